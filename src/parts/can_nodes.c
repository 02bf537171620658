/* Setting up the nodes of a CAN bus, and saving them. */
#include "inspect/settled.h"
#include "parts/can_frame.h"
#include "parts/can_wire.h"

#include <stdlib.h>

TAC_ENUM(tac__can_outcome, (TAC__CAN_SUCCESS, "success"), (TAC__CAN_CORRUPTED, "corrupted"),
         (TAC__CAN_UNACKNOWLEDGED, "unacknowledged"));
TAC_STRUCT(tac__can_attempt, number, sender, (start, tac_time), (outcome, tac__can_outcome),
           is_under_way, nodes_off, lulls, (idle_since, tac_time));
TAC_STRUCT(tac__can_controller, (waiting, tac__can_entries), (status, tac_can_status),
           (suspended_until, tac_time), recovered_at, disturbances);

static tac__can_wire *new_wire(size_t count) {
    tac__can_wire *wire = calloc(1, sizeof *wire + count * sizeof *wire->nodes);
    if (wire)
        wire->count = count;
    return wire;
}

void tac__can_wire_free(tac__can_wire *wire) {
    for (size_t i = 0; wire && i < wire->count; i++) {
        tac_list_clear(&wire->nodes[i].controller.waiting);
        tac_list_clear(&wire->nodes[i].filters);
    }
    free(wire);
}

void tac__can_wire_build(tac_can_bus *bus) {
    if (bus->nodes < 1 || bus->nodes > TAC_CAN_NODES_MAX) {
        tac_fail(bus, "a CAN bus has from 1 to %d nodes, not %zu", TAC_CAN_NODES_MAX, bus->nodes);
        return;
    }
    tac__can_check_rates(bus);
    if (!bus->queue_size)
        tac_fail(bus, "queue_size is at least 1");
    TAC__SETTLE(bus, nodes);
    tac_make_ports(bus, &bus->send, bus->nodes);
    tac_make_ports(bus, &bus->receive, bus->nodes);
    tac_make_ports(bus, &bus->sent, bus->nodes);
    tac_make_ports(bus, &bus->status, bus->nodes);
    tac_make_ports(bus, &bus->disturb, bus->nodes);
    tac_make_ports(bus, &bus->restart, bus->nodes);
    tac__can_make_tables();
    bus->wire = new_wire(bus->nodes);
    if (!bus->wire)
        tac_fail(bus, "out of memory");
}

/* NULL after a mistake, this one or an earlier. */
static tac__can_node *node_at(tac_can_bus *bus, size_t index) {
    if (bus->wire && index >= bus->wire->count)
        tac_fail(bus, "it has %zu nodes, so there is no node %zu", bus->wire->count, index);
    return bus->wire && index < bus->wire->count ? &bus->wire->nodes[index] : NULL;
}

void tac_can_accept(tac_can_bus *bus, size_t node, tac_can_filter filter) {
    tac__can_node *found = node_at(bus, node);
    const char *objection = tac_can_objection(
        &(tac_can_frame){.id = filter.id & filter.mask, .is_extended = filter.is_extended});
    if (objection)
        tac_fail(bus, "a filter of node %zu would pass nothing: %s", node, objection);
    else if (found)
        tac_list_push(bus, &found->filters, filter);
}

void tac_can_keep_order(tac_can_bus *bus, size_t node) {
    tac__can_node *found = node_at(bus, node);
    if (found)
        found->keeps_order = true;
}

void tac__can_wire_save(const tac_can_bus *bus, tac_archive *archive) {
    const tac__can_wire *wire = bus->wire;
    if (!wire)
        return;
    tac_save_value(archive, "attempt", tac__can_attempt, &wire->attempt);
    for (size_t i = 0; i < wire->count; i++) {
        const tac__can_node *node = &wire->nodes[i];
        tac_save_value(archive, TAC_INDEXED("node", i), tac__can_controller, &node->controller);
        tac_save_value(archive, TAC_INDEXED("response", i), tac_tally, &node->response);
        tac_save_value(archive, TAC_INDEXED("dropped", i), tac_counter, &node->dropped);
    }
}

/* The bus indexes by these, so a damaged checkpoint must not get them past. */
static bool is_sound(const tac__can_wire *wire) {
    const tac__can_attempt *attempt = &wire->attempt;
    for (size_t i = 0; i < wire->count; i++) {
        const tac__can_entries *waiting = &wire->nodes[i].controller.waiting;
        for (size_t j = 0; j < waiting->count; j++)
            if (tac_can_objection(&waiting->items[j].frame))
                return false;
    }
    return !attempt->is_under_way ||
           (attempt->sender < wire->count && wire->nodes[attempt->sender].controller.waiting.count);
}

void tac__can_wire_load(tac_can_bus *bus, const tac_can_bus *built, tac_archive *archive) {
    tac__can_wire *wire = bus->wire = new_wire(built->wire->count);
    if (!wire) {
        tac_refuse(archive, "out of memory");
        return;
    }
    tac_load_value(archive, "attempt", tac__can_attempt, &wire->attempt);
    for (size_t i = 0; i < wire->count; i++) {
        tac__can_node *node = &wire->nodes[i];
        tac_load_value(archive, TAC_INDEXED("node", i), tac__can_controller, &node->controller);
        tac_load_value(archive, TAC_INDEXED("response", i), tac_tally, &node->response);
        tac_load_value(archive, TAC_INDEXED("dropped", i), tac_counter, &node->dropped);
        tac_list_assign(&node->filters, built->wire->nodes[i].filters);
        node->keeps_order = built->wire->nodes[i].keeps_order;
    }
    if (!is_sound(wire))
        tac_refuse(archive, "its frames do not fit this bus");
}
