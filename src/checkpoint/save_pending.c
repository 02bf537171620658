/* Saving what waits in the queues, in an order that does not show how they were laid out. */
#include "checkpoint/checkpoint.h"
#include "checkpoint/format.h"
#include "checkpoint/save.h"
#include "computed/future.h"
#include "executor/control.h"
#include "model/event.h"

#include <stdlib.h>

enum { PREFETCH_AHEAD = 8 };

static uint32_t lane_of(const tac__pending *pending) {
    return (uint32_t)pending->phase_and_lane;
}

/* Listing. */

/* There is room for every entry. */
static bool note_entry(tac__entry *entry, void *context) {
    tac__saver *saver = context;
    const tac__port *to = entry->tag.pointer;
    bool is_past = saver->outlook_from && (tac_time)entry->key <= *saver->outlook_from &&
                   !tac__periodic_in(entry);
    if (is_past || tac__is_cancelled(to))
        return true;
    tac__entry_settle(entry);
    to = entry->tag.pointer;
    uint64_t phase_and_lane = tac__order_of(to);
    tac__pending *pending = &saver->pending.items[saver->pending.count++];
    *pending = (tac__pending){*entry, phase_and_lane, 0, to->model->index, to->model->island};
    saver->by_model.items[saver->by_model.count++] = (tac__sort_item){phase_and_lane, pending};
    return true;
}

static bool list_pending(tac__saver *saver) {
    size_t most = tac__sim_pending_count(saver->sim);
    if (!tac__vector_reserve(NULL, &saver->pending, most) ||
        !tac__vector_reserve(NULL, &saver->by_model, most))
        return false;
    tac__sim_visit_pending(saver->sim, note_entry, saver);
    return true;
}

/* The order of events matters only within one island, time and phase. Before the start, an island
 * goes by the index of one of its models. */
static bool number_ties(const tac__sort_list *in_turn, size_t models) {
    const tac__pending **latest = calloc(models + 1, sizeof(tac__pending *));
    if (!latest)
        return false;
    for (size_t i = 0; i < in_turn->count; i++) {
        tac__pending *each = in_turn->items[i].item;
        const tac__pending *before = latest[each->island];
        if (before && before->entry.key == each->entry.key &&
            before->phase_and_lane == each->phase_and_lane)
            each->order = before->order + 1;
        latest[each->island] = each;
    }
    free((void *)latest);
    return true;
}

static uint64_t time_of(const tac__pending *pending) {
    return pending->entry.key;
}

/* Each model has two lists: its events, and then its messages. */
static uint64_t list_number(uint32_t model, bool of_messages) {
    return 2 * (uint64_t)model + (of_messages ? 1 : 0);
}

static uint64_t list_of(const tac__pending *pending) {
    return list_number(pending->model, lane_of(pending) != 0);
}

static bool sort_by(tac__sort_list *sorted, uint64_t (*key_of)(const tac__pending *pending)) {
    for (size_t i = 0; i < sorted->count; i++)
        sorted->items[i].key = key_of(sorted->items[i].item);
    return tac__sort(NULL, sorted);
}

/* The sorts are stable, so each breaks its ties as the one before it left them. */
bool tac__list_pending(tac__saver *saver) {
    tac__sort_list *sorted = &saver->by_model;
    return list_pending(saver) && tac__sort(NULL, sorted) && sort_by(sorted, time_of) &&
           number_ties(sorted, saver->sim->bench.models.count) && sort_by(sorted, list_of);
}

/* Writing. */

static void add_port(tac__buffer *out, const tac__port *port) {
    const tac__port_info *info = port->info;
    if (!info->is_array) {
        tac__cbor_add_text(out, info->name);
        return;
    }
    tac__cbor_add_array(out, TAC__PAIR_ITEMS);
    tac__cbor_add_text(out, info->name);
    tac__cbor_add_unsigned(out, tac__index_of(port));
}

static void add_recurrence(tac__buffer *out, const tac__recurrence *recurrence, int digits) {
    if (recurrence->repeat == TAC_ONCE) {
        tac__cbor_add_null(out);
        return;
    }
    tac__cbor_add_array(out, TAC__RHYTHM_ITEMS);
    tac__cbor_add_signed(out, tac__time_as_filed(recurrence->origin, digits));
    tac__cbor_add_unsigned(out, recurrence->occurrence);
    if (recurrence->repeat == TAC_BY_RATE)
        tac__cbor_add_double(out, recurrence->hz);
    else
        tac__cbor_add_signed(out, tac__time_as_filed(recurrence->period, digits));
}

static void add_route(tac__saver *saver, tac__buffer *out, uint32_t lane) {
    if (out->status || !tac__routes_list(&saver->routes, &saver->sim->bench)) {
        out->status = TAC_ERR_MEMORY;
        return;
    }
    const tac__route *route = &saver->routes.by_number[lane - 1];
    tac__cbor_add_text(out, route->from->port.model->path);
    add_port(out, &route->from->port);
    tac__cbor_add_unsigned(out, route->ordinal);
}

/* Only a recording meets an undescribed value here. */
static void add_value(tac__buffer *out, const tac__value_info *value_info,
                      const tac__envelope *envelope) {
    if (tac__type_is_described(value_info->type))
        tac__cbor_add_value(out, value_info->type, tac__value_in(envelope, value_info), NULL);
    else
        tac__cbor_add_null(out);
}

/* Whether the engine wrapped an envelope does not show: a plain one is an event with no options. */
static void add_pending(tac__saver *saver, tac__buffer *out, const tac__pending *pending) {
    const tac__event plain = {.inner = tac__envelope_in(&pending->entry)};
    const tac__event *event =
        tac__is_event(plain.inner.to) ? (const tac__event *)plain.inner.to : &plain;
    const tac__port *to = event->inner.to;
    if (to->info->is_hop)
        to = ((const tac__link *)to)->to;

    tac__cbor_add_array(out, lane_of(pending) ? TAC__MESSAGE_ITEMS : TAC__EVENT_ITEMS);
    tac__cbor_add_signed(out, tac__time_as_filed((tac_time)pending->entry.key, saver->digits));
    add_port(out, to);
    add_value(out, &to->info->value, &event->inner);
    tac__cbor_add_unsigned(out, saver->is_for_comparing ? 0 : event->cause.number);
    if (lane_of(pending)) {
        add_route(saver, out, lane_of(pending));
        return;
    }
    tac__cbor_add_unsigned(out, tac__phase_in(pending->phase_and_lane));
    tac__cbor_add_unsigned(out, pending->order);
    tac__cbor_add_unsigned(out, event->serial);
    add_recurrence(out, &event->recurrence, saver->digits);
}

static const tac__pending *pending_at(const tac__sort_list *all, size_t index) {
    return all->items[TAC__MIN(index, all->count - 1)].item;
}

/* In the order of models, the entries and what they point to are scattered all over memory. */
static void prefetch_after(const tac__sort_list *all, size_t index) {
    __builtin_prefetch(pending_at(all, index + 2 * (size_t)PREFETCH_AHEAD));
    __builtin_prefetch(&pending_at(all, index + 2 * (size_t)PREFETCH_AHEAD)->order);
    const char *address = pending_at(all, index + PREFETCH_AHEAD)->entry.tag.pointer;
    __builtin_prefetch(address);
    __builtin_prefetch(address + TAC__CACHE_LINE);
}

static void add_list(tac__saver *saver, tac__buffer *out, uint64_t number) {
    const tac__sort_list *all = &saver->by_model;
    while (saver->next < all->count && all->items[saver->next].key < number)
        saver->next++;
    size_t first = saver->next;
    while (saver->next < all->count && all->items[saver->next].key == number)
        saver->next++;
    tac__cbor_add_array(out, saver->next - first);
    for (size_t i = first; i < saver->next; i++) {
        prefetch_after(all, i);
        add_pending(saver, out, all->items[i].item);
    }
}

void tac__save_pending(tac__saver *saver, const tac__model *model, tac__buffer *out) {
    add_list(saver, out, list_number(model->index, false));
    add_list(saver, out, list_number(model->index, true));
}
