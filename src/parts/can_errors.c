/* The error counters of CAN nodes, bus-off, and recovery from it. */
#include "parts/can_wire.h"

enum { MOST_ACTIVE = 127, MOST_PASSIVE = 255, LULL_BITS = 11, LULLS_TO_RECOVER = 128 };

/* The idle time counts up to the start of an attempt. */
static uint64_t lulls_by_now(const tac_can_bus *bus) {
    const tac__can_attempt *attempt = &bus->wire->attempt;
    if (!tac__can_check_rates(bus))
        return attempt->lulls;
    tac_time now = tac_now(bus);
    tac_time until = attempt->is_under_way && attempt->start < now ? attempt->start : now;
    return attempt->lulls +
           (uint64_t)((until - attempt->idle_since) / tac__can_bit_times(bus, LULL_BITS));
}

/* Every frame ends with one, and so does an error. */
void tac__can_count_lulls(tac_can_bus *bus) {
    bus->wire->attempt.lulls = lulls_by_now(bus) + 1;
}

static void publish(tac_can_bus *bus, size_t node) {
    tac_can_status *status = &bus->wire->nodes[node].controller.status;
    bool is_passive = status->transmit_errors > MOST_ACTIVE || status->receive_errors > MOST_ACTIVE;
    status->state = status->transmit_errors > MOST_PASSIVE ? TAC_CAN_BUS_OFF
                    : is_passive                           ? TAC_CAN_PASSIVE
                                                           : TAC_CAN_ACTIVE;
    tac_send(&bus->status[node], *status);
}

/* It looks again when the lulls that it lacks would have passed on an idle bus. */
void tac__can_check_recovery(tac_can_bus *bus, size_t node) {
    if (node >= bus->wire->count || !bus->wire->nodes[node].controller.recovered_at ||
        !tac__can_check_rates(bus))
        return;
    tac__can_controller *controller = &bus->wire->nodes[node].controller;
    uint64_t lulls = lulls_by_now(bus);
    if (lulls < controller->recovered_at) {
        tac_duration lull = tac__can_bit_times(bus, LULL_BITS);
        tac_schedule(&bus->recovery,
                     tac_after((tac_duration)(controller->recovered_at - lulls) * lull), node);
        return;
    }
    controller->recovered_at = 0;
    controller->status = (tac_can_status){0};
    bus->wire->attempt.nodes_off--;
    publish(bus, node);
}

void tac__can_start_recovery(tac_can_bus *bus, size_t node) {
    tac__can_controller *controller = &bus->wire->nodes[node].controller;
    if (controller->status.state != TAC_CAN_BUS_OFF || controller->recovered_at)
        return;
    controller->recovered_at = lulls_by_now(bus) + LULLS_TO_RECOVER;
    tac__can_check_recovery(bus, node);
}

static void go_off(tac_can_bus *bus, size_t index) {
    tac__can_node *node = &bus->wire->nodes[index];
    tac_counter_add(&node->dropped, node->controller.waiting.count);
    tac_list_clear(&node->controller.waiting);
    bus->wire->attempt.nodes_off++;
    if (bus->recovers)
        tac__can_start_recovery(bus, index);
}

/* A node that is merely alone on the bus never goes beyond passive. */
static void count_transmit_error(tac_can_bus *bus, size_t sender) {
    tac_can_status *status = &bus->wire->nodes[sender].controller.status;
    if (bus->wire->attempt.outcome == TAC__CAN_UNACKNOWLEDGED && status->state == TAC_CAN_PASSIVE)
        return;
    status->transmit_errors += 8;
    publish(bus, sender);
    if (status->state == TAC_CAN_BUS_OFF)
        go_off(bus, sender);
}

void tac__can_count_error(tac_can_bus *bus) {
    tac__can_wire *wire = bus->wire;
    tac_counter_add(&bus->errors, 1);
    for (size_t i = 0; i < wire->count; i++) {
        tac_can_status *status = &wire->nodes[i].controller.status;
        if (i == wire->attempt.sender) {
            count_transmit_error(bus, i);
        } else if (status->state != TAC_CAN_BUS_OFF && status->receive_errors < MOST_PASSIVE) {
            status->receive_errors++;
            publish(bus, i);
        }
    }
}

void tac__can_count_success(tac_can_bus *bus, size_t node, bool is_sender) {
    tac_can_status *status = &bus->wire->nodes[node].controller.status;
    if (is_sender)
        status->transmit_errors--;
    else if (--status->receive_errors > MOST_ACTIVE)
        status->receive_errors = MOST_ACTIVE;
    publish(bus, node);
}
