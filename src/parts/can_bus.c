/* Arbitration and delivery on a CAN bus. A frame starts at once, and starts over if a rival comes
 * in the same instant. So arbitration needs no event or phase of its own. */
#include "parts/can_frame.h"
#include "parts/can_wire.h"
#include "parts/exported.h"

#include <math.h>
#include <tactus/random.h>

enum {
    ERROR_BITS = 17,     /* flag, delimiter and intermission */
    BITS_AFTER_ACK = 11, /* which an error takes the place of */
    SUSPENSION_BITS = 8,
};

/* Starting an attempt. */

/* The share of a frame that goes by before a corrupted bit: 1 or more if there is none. */
static double share_before_error(tac_can_bus *self, unsigned bits) {
    if (self->bit_error_rate == 0)
        return 1;
    return floor(tac_exponential(self, 1) / -log1p(-self->bit_error_rate)) / bits;
}

static tac_duration decide_outcome(tac_can_bus *self, const tac__can_controller *sender) {
    tac__can_attempt *attempt = &self->wire->attempt;
    const tac_can_frame *frame = &sender->waiting.items[0].frame;
    tac__can_bits bits = tac__can_count_bits(frame, self->stuffs_worst_case);
    double length = frame->switches_rate ? bits.slow + bits.fast * self->bit_rate / self->data_rate
                                         : bits.slow + bits.fast;
    double share = share_before_error(self, bits.slow + bits.fast - BITS_AFTER_ACK);
    attempt->outcome = share < 1 || sender->disturbances             ? TAC__CAN_CORRUPTED
                       : attempt->nodes_off + 1 == self->wire->count ? TAC__CAN_UNACKNOWLEDGED
                                                                     : TAC__CAN_SUCCESS;
    if (attempt->outcome != TAC__CAN_SUCCESS)
        length = ceil(fmin(share, 1) * (length - BITS_AFTER_ACK)) + ERROR_BITS;
    return tac__can_bit_times(self, length);
}

static void arbitrate(tac_can_bus *self) {
    tac__can_wire *wire = self->wire;
    tac__can_attempt *attempt = &wire->attempt;
    const tac_time now = tac_now(self);
    const tac__can_controller *winner = NULL;
    for (size_t i = 0; i < wire->count; i++) {
        const tac__can_controller *rival = &wire->nodes[i].controller;
        if (!rival->waiting.count)
            continue;
        tac_time start = rival->suspended_until > now ? rival->suspended_until : now;
        if (!winner || start < attempt->start ||
            (start == attempt->start && rival->waiting.items->rank < winner->waiting.items->rank)) {
            winner = rival;
            attempt->sender = i;
            attempt->start = start;
        }
    }
    attempt->is_under_way = winner != NULL;
    if (attempt->is_under_way != (self->load.value != 0))
        tac_level_set(self, &self->load, attempt->is_under_way);
    if (winner && tac__can_check_rates(self))
        tac_schedule(&self->end, tac_after(attempt->start - now + decide_outcome(self, winner)),
                     ++attempt->number);
}

/* Behind those of its rank or better, and behind the first `fixed`. */
static size_t place_for(const tac__can_node *node, uint32_t rank, size_t fixed) {
    const tac__can_entries *waiting = &node->controller.waiting;
    size_t place = waiting->count;
    while (!node->keeps_order && place > fixed && waiting->items[place - 1].rank > rank)
        place--;
    return place;
}

/* Whether a frame that has just come first in its node would not simply lose. */
static bool contests(const tac_can_bus *self, size_t index, uint32_t rank) {
    const tac__can_attempt *attempt = &self->wire->attempt;
    return !attempt->is_under_way || attempt->start > tac_now(self) || index == attempt->sender ||
           rank <= self->wire->nodes[attempt->sender].controller.waiting.items->rank;
}

TAC_ARRAY_HANDLER(tac_can_bus, send, size_t index, tac_can_frame frame) {
    const tac__can_attempt *attempt = &self->wire->attempt;
    tac__can_node *node = &self->wire->nodes[index];
    tac__can_entries *waiting = &node->controller.waiting;
    const char *objection = tac_can_objection(&frame);
    if (objection) {
        tac_fail(self, "node %zu sent the identifier 0x%X with %u bytes, but %s", index,
                 (unsigned)frame.id, frame.size, objection);
        return;
    }
    if (node->controller.status.state == TAC_CAN_BUS_OFF || waiting->count >= self->queue_size) {
        tac_counter_add(&node->dropped, 1);
        return;
    }
    const bool is_taken = attempt->is_under_way && attempt->start < tac_now(self);
    const uint32_t rank = tac__can_rank(&frame);
    const size_t place = place_for(node, rank, is_taken && attempt->sender == index);
    if (tac_list_insert(self, waiting, place, (tac__can_entry){tac_now(self), rank, frame}))
        return;
    if (!is_taken && place == 0 && contests(self, index, rank))
        arbitrate(self);
}

/* Ending it. */

static bool accepts(const tac__can_node *node, const tac_can_frame *frame) {
    for (size_t i = 0; i < node->filters.count; i++) {
        const tac_can_filter *filter = &node->filters.items[i];
        if (filter->is_extended == frame->is_extended && !((filter->id ^ frame->id) & filter->mask))
            return true;
    }
    return !node->filters.count;
}

static void deliver(tac_can_bus *self, size_t sender) {
    tac__can_node *nodes = self->wire->nodes;
    const tac__can_entry *entry = nodes[sender].controller.waiting.items;
    for (size_t i = 0; i < self->wire->count; i++) {
        const tac_can_status *status = &nodes[i].controller.status;
        if (status->state == TAC_CAN_BUS_OFF)
            continue;
        if (i == sender ? status->transmit_errors : status->receive_errors)
            tac__can_count_success(self, i, i == sender);
        if (i != sender && accepts(&nodes[i], &entry->frame))
            tac_send(&self->receive[i], entry->frame);
    }
    tac_send(&self->sent[sender], entry->frame);
    tac_send(&self->frames, entry->frame);
    tac_counter_add(&self->carried, 1);
    tac_tally_add(&nodes[sender].response, tac_to_seconds(tac_now(self) - entry->queued));
    tac_list_pop_first(&nodes[sender].controller.waiting, NULL);
}

/* A better frame may have come to the node meanwhile. */
static void requeue(tac_can_bus *self, tac__can_node *node) {
    tac__can_entries *waiting = &node->controller.waiting;
    size_t place = 0;
    while (!node->keeps_order && place + 1 < waiting->count &&
           waiting->items[place + 1].rank < waiting->items[0].rank)
        place++;
    tac__can_entry entry;
    if (place && tac_list_pop_first(waiting, &entry))
        tac_list_insert(self, waiting, place, entry);
}

TAC_HANDLER(tac_can_bus, end, uint64_t number) {
    tac__can_attempt *attempt = &self->wire->attempt;
    if (number != attempt->number || !attempt->is_under_way)
        return;
    tac__can_node *sender = &self->wire->nodes[attempt->sender];
    if (attempt->nodes_off)
        tac__can_count_lulls(self);
    attempt->is_under_way = false;
    attempt->idle_since = tac_now(self);
    if (attempt->outcome == TAC__CAN_SUCCESS) {
        deliver(self, attempt->sender);
    } else {
        sender->controller.disturbances -= sender->controller.disturbances > 0;
        requeue(self, sender);
        tac__can_count_error(self);
    }
    if (sender->controller.status.state == TAC_CAN_PASSIVE)
        sender->controller.suspended_until =
            tac_now(self) + tac__can_bit_times(self, SUSPENSION_BITS);
    arbitrate(self);
}

/* The rest of the model. */

TAC_ARRAY_HANDLER(tac_can_bus, disturb, size_t index, unsigned attempts) {
    const tac__can_attempt *attempt = &self->wire->attempt;
    self->wire->nodes[index].controller.disturbances = attempts;
    if (attempt->is_under_way && attempt->sender == index && attempt->start >= tac_now(self))
        arbitrate(self);
}

TAC_ARRAY_HANDLER(tac_can_bus, restart, size_t index) {
    tac__can_start_recovery(self, index);
}

TAC_HANDLER(tac_can_bus, recovery, uint64_t node) {
    tac__can_check_recovery(self, (size_t)node);
}

TAC_BUILD(tac_can_bus) {
    tac__can_wire_build(self);
}

TAC_SAVE(tac_can_bus) {
    tac__can_wire_save(self, archive);
}

TAC_LOAD(tac_can_bus) {
    tac__can_wire_load(self, built, archive);
}

TAC_DROP(tac_can_bus) {
    tac__can_wire_free(self->wire);
}

TAC_MODEL(tac_can_bus,
          TAC_PORTS(send, receive, sent, status, disturb, restart, frames, end, recovery),
          TAC_STATE(load, carried, errors),
          TAC_PARAMETERS((nodes, 0, "How many nodes there are"),
                         (bit_rate, 500e3, "In bits a second"),
                         (data_rate, 2e6, "That of FD frames that switch their rate"),
                         (bit_error_rate, 0, "The chance that a bit is corrupted"),
                         (queue_size, 1024, "How many frames may wait in a node"),
                         (stuffs_worst_case, false, "Count the most stuff bits possible"),
                         (recovers, true, "Whether a node recovers from bus-off by itself")));
