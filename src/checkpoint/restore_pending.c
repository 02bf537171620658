/* Restoring events, messages in flight and keys. */
#include "base/error.h"
#include "calendar/calendar.h"
#include "checkpoint/restore.h"
#include "executor/control.h"
#include "model/event.h"
#include "model/keyring.h"

#include <inttypes.h>
#include <stdlib.h>

/* An event or a message, as far as it has been read. It owns its value. A function that returns
 * false while `part` has not failed has dropped it. */
typedef struct {
    tac__restorer *restorer;
    tac__cbor_reader *part;
    tac_time time;
    uint64_t order;
    tac__event event;
    bool is_of_new_model;
} pending_item;

static tac__outbox *outbox_of(const tac__restorer *restorer) {
    return restorer->draft;
}

/* The resolution that its times are written in. */
static int digits_of(const pending_item *self) {
    return self->is_of_new_model ? tac__resolution.digits : self->restorer->head.digits;
}

static bool corrupt(tac__cbor_reader *part, const char *fault) {
    return tac__cbor_fail(part, TAC_ERR_FORMAT, "%s", fault);
}

static bool fail_for_memory(const tac__restorer *restorer, tac__cbor_reader *part) {
    tac__explain_no_memory(&restorer->sim->bench, part->error);
    part->failed = true;
    return false;
}

typedef struct {
    tac__span member;
    bool is_array;
    uint64_t index;
} port_name;

/* A name, or a name and an index. */
static bool read_port_name(tac__cbor_reader *part, port_name *read) {
    tac__cbor_item first;
    if (!tac__cbor_next(part, &first))
        return false;
    *read =
        (port_name){.is_array = first.kind == TAC__CBOR_ARRAY && first.number == TAC__PAIR_ITEMS};
    if (read->is_array)
        return tac__cbor_get_span(part, &read->member) &&
               tac__cbor_get_unsigned(part, &read->index);
    if (!tac__cbor_is_span(&first))
        return tac__cbor_mismatch(part, "a port", &first);
    read->member = first.span;
    return true;
}

static const tac__port_info *find_member(const tac__class *class_, tac__span name) {
    const tac__port_info *renamed = NULL;
    for (const tac__port_info *info = class_->ports; info; info = info->next) {
        if (tac__span_is(name, info->name))
            return info;
        if (class_->former_names && tac__was_named(class_, info->name, name))
            renamed = info;
    }
    return renamed;
}

static tac__port *find_port(tac__model *model, const port_name *name, unsigned kinds) {
    const tac__port_info *info = find_member(model->class_, name->member);
    if (!info || !(info->kind & kinds) || info->is_array != name->is_array)
        return NULL;
    size_t count;
    char *ports = (char *)tac__member_ports(model, info, &count);
    if (name->index >= count)
        return NULL;
    tac__port *port = (tac__port *)(ports + name->index * info->stride);
    return port->info->alias ? NULL : port;
}

static tac__port *read_port(const pending_item *self, tac__model *model, unsigned kinds) {
    tac__cbor_reader *part = self->part;
    port_name name;
    if (!read_port_name(part, &name))
        return NULL;
    tac__port *port = find_port(model, &name, kinds);
    if (port)
        return port;
    tac_text member = tac__span_text(name.member);
    if (!tac__change_of_type(&self->restorer->changes,
                             "%s.%s is gone, and what was pending on it is dropped",
                             model->class_->spec.name, member.text))
        tac__cbor_fail(part, TAC_ERR_NAME,
                       "something is pending on %s.%s, which is no such port here", model->path,
                       name.is_array ? TAC_INDEXED(member.text, name.index) : member.text);
    return NULL;
}

static bool read_payload(pending_item *self, tac__port *to) {
    const tac__value_info *value_info = &to->info->value;
    tac__envelope *envelope = &self->event.inner;
    void *space = &envelope->payload;
    if (!value_info->is_small) {
        space = tac__pool_take(&outbox_of(self->restorer)->pool, value_info->size);
        if (!space)
            return fail_for_memory(self->restorer, self->part);
        envelope->payload.box = memset(space, 0, value_info->size);
    }
    envelope->to = to;
    if (tac__read_value(self->restorer, self->part,
                        (tac__target){to->info->name, value_info->type, space, NULL}))
        return true;
    tac__error_within(self->part->error, "a value pending on %s", to->info->name);
    return false;
}

static bool read_cause(pending_item *self) {
    uint64_t cause;
    if (tac__cbor_get_unsigned(self->part, &cause) && outbox_of(self->restorer)->tracks_causes)
        self->event.cause.number = cause;
    return !self->part->failed;
}

/* What events and messages both start with. */
static bool read_common_items(pending_item *self, tac__model *model) {
    if (!tac__cbor_get_time(self->part, digits_of(self), &self->time))
        return false;
    if (self->time < self->restorer->head.time && !self->is_of_new_model)
        return corrupt(self->part, "something is pending in the past");
    tac__port *to = read_port(self, model, TAC__SCHEDULABLE | TAC__TASKS);
    return to && read_payload(self, to) && read_cause(self);
}

/* A period is an integer, and a rate a float. Anything else makes a period of 0, which is refused.
 */
static tac_when repeating_from(tac_time origin, const tac__cbor_item *repetition) {
    if (repetition->kind == TAC__CBOR_DOUBLE)
        return tac_repeat_hz(tac_at(origin), repetition->as_double);
    tac_time period = repetition->kind == TAC__CBOR_UNSIGNED ? (tac_time)repetition->number : 0;
    return tac_repeat(tac_at(origin), period);
}

/* A rate's occurrence was rounded to the file's resolution, and in version 1 perhaps the other way.
 * If this resolution is finer, the event moves to its true time. */
static bool fall_into_step(pending_item *self) {
    const tac__recurrence *recurrence = &self->event.recurrence;
    tac_time unit;
    tac__time_convert(1, digits_of(self), tac__resolution.digits, &unit);
    tac_time tolerance = recurrence->repeat == TAC_BY_RATE ? TAC__MAX(unit, 1) : 0;
    tac_time due = tac__recurrence_time(recurrence);
    if (due < 0 || llabs(due - self->time) > tolerance)
        return false;
    if (tolerance > 1)
        self->time = TAC__MAX(due, self->restorer->head.time);
    return true;
}

static bool read_recurrence(pending_item *self) {
    if (tac__cbor_take_null(self->part))
        return true;
    tac_time origin;
    uint64_t occurrence;
    tac__cbor_item repetition;
    if (!tac__cbor_get_record(self->part, TAC__RHYTHM_ITEMS) ||
        !tac__cbor_get_time(self->part, digits_of(self), &origin) ||
        !tac__cbor_get_unsigned(self->part, &occurrence) ||
        !tac__cbor_next(self->part, &repetition))
        return false;
    tac__recurrence *recurrence = &self->event.recurrence;
    tac_when when = repeating_from(origin, &repetition);
    if (!tac__convert_time(self->part, digits_of(self), &when.period))
        return false;
    tac_time first;
    const char *fault = tac__recurrence_plan(recurrence, &when, 0, &first);
    if (fault)
        return corrupt(self->part, fault);
    recurrence->occurrence = occurrence;
    if (!fall_into_step(self))
        return corrupt(self->part, "a periodic event is out of step with its period");
    return true;
}

static bool read_event(pending_item *self, tac__model *model) {
    uint64_t phase;
    if (!tac__cbor_get_record(self->part, TAC__EVENT_ITEMS) || !read_common_items(self, model))
        return false;
    if (!tac__cbor_get_unsigned(self->part, &phase) || phase > TAC_PHASE_MAX)
        return corrupt(self->part, "an event has no such phase");
    self->event.hop.phase = (uint8_t)phase;
    tac__cbor_get_unsigned(self->part, &self->order);
    if (!tac__cbor_get_unsigned(self->part, &self->event.serial) ||
        self->event.serial > (model->keys ? model->keys->last_serial : 0))
        return corrupt(self->part, "an event has a key that was never given out");
    return read_recurrence(self);
}

static const tac__port *read_sender(const pending_item *self) {
    tac__span path;
    if (!tac__cbor_get_span(self->part, &path))
        return NULL;
    tac__model *sender = tac__model_named(&self->restorer->sim->bench, path);
    if (sender)
        return read_port(self, sender, TAC__OUTPUTS);
    if (!self->restorer->changes.are_allowed) /* otherwise that model is listed as gone */
        corrupt(self->part, "a message comes from no model");
    return NULL;
}

/* A message in flight is addressed to its connection's link. If the connection has no latency in
 * this bench it has no link either, and the message becomes an event that has the lane. */
static bool read_message(pending_item *self, tac__model *model) {
    tac__routes *routes = &self->restorer->routes;
    uint64_t ordinal;
    if (!tac__cbor_get_record(self->part, TAC__MESSAGE_ITEMS) || !read_common_items(self, model))
        return false;
    const tac__port *from = read_sender(self);
    if (!from || !tac__cbor_get_unsigned(self->part, &ordinal))
        return false;
    if (!tac__routes_list(routes, tac__bench_of(model)))
        return tac__cbor_no_memory(self->part);
    const tac__route *route = tac__routes_find(routes, from, self->event.inner.to, ordinal);
    if (!route &&
        tac__change_of_model(&self->restorer->changes,
                             "a message from %s to %s has no connection, and is dropped",
                             tac__path_of(from).text, tac__path_of(self->event.inner.to).text))
        return false;
    if (!route)
        return tac__cbor_fail(self->part, TAC_ERR_PORT,
                              "a message is on its way from %s to %s, by a connection that this "
                              "bench lacks",
                              tac__path_of(from).text, tac__path_of(self->event.inner.to).text);
    tac__wire wire = tac__wire_at(route->from, route->position);
    self->event.inner.to = wire.to;
    self->event.hop.lane = wire.is_link ? 0 : wire.number + 1;
    return true;
}

static bool has_options(const tac__event *event) {
    return event->hop.phase || event->hop.lane || event->serial || event->cause.number ||
           event->recurrence.repeat != TAC_ONCE;
}

/* After a failure, `*envelope` still owns all that there is to discard. */
static bool add_options(const pending_item *self, tac__envelope *envelope) {
    tac__outbox *outbox = outbox_of(self->restorer);
    tac__event *event = tac__event_wrap(outbox, envelope);
    if (!event)
        return false;
    event->hop.phase = self->event.hop.phase;
    event->hop.lane |= self->event.hop.lane;
    event->recurrence = self->event.recurrence;
    event->cause = self->event.cause;
    if (!self->event.serial)
        return true;
    tac__model *model = event->hop.port.model;
    if (!tac__keyring_reserve(model, &outbox->pool))
        return false;
    event->serial = self->event.serial;
    model->keys->slots[model->keys->count++] = (tac__key_slot){event->serial, &event->hop.port};
    return true;
}

/* The undo log frees the keyring whole, so the event must not take its key out of it. */
static void discard(tac__outbox *outbox, tac__envelope envelope) {
    if (tac__is_event(envelope.to))
        ((tac__event *)envelope.to)->serial = 0;
    tac__discard(outbox, &envelope);
}

/* Events at the same time must enter the queue in their saved order. The first of them can enter
 * at once, and the others wait for tac__restore_queue(). */
static bool enqueue(pending_item *self, tac__envelope *envelope) {
    tac__restorer *restorer = self->restorer;
    if (has_options(&self->event) && !add_options(self, envelope))
        return fail_for_memory(restorer, self->part);
    tac__entry entry = tac__entry_for(self->time, *envelope);
    bool fits = self->order ? tac__vector_push(NULL, &restorer->entries,
                                               (tac__ordered_entry){entry, self->order})
                            : tac__radix_push(outbox_of(restorer)->queue, entry);
    if (!fits)
        return fail_for_memory(restorer, self->part);
    return true;
}

/* Moves a periodic event to its first occurrence after `now`, and returns the time of that. */
static tac_time skip_past(tac__recurrence *recurrence, tac_time now) {
    for (uint64_t step = UINT64_C(1) << 62; step > 0; step /= 2) {
        recurrence->occurrence += step;
        if (tac__recurrence_time(recurrence) > now)
            recurrence->occurrence -= step;
    }
    recurrence->occurrence++;
    return tac__recurrence_time(recurrence);
}

/* A new model's events come after those that were saved, and it has missed those of the past. */
static bool catch_up(pending_item *self, const tac__model *model) {
    tac_time now = self->restorer->head.time;
    self->order = UINT64_MAX;
    if (self->time < now && self->event.recurrence.repeat != TAC_ONCE)
        self->time = skip_past(&self->event.recurrence, now);
    if (self->time >= now)
        return true;
    tac__change_of_model(&self->restorer->changes, "an event of %s at %s is past, and is dropped",
                         model->path, tac_time_text(self->time).text);
    return false;
}

static bool read_list(tac__restorer *restorer, tac__cbor_reader *part, tac__model *model,
                      bool (*read)(pending_item *self, tac__model *model)) {
    size_t count;
    if (!tac__cbor_get_array(part, &count))
        return false;
    bool is_new = !restorer->parts[model->index].data;
    for (size_t i = 0; i < count && !part->failed; i++) {
        const uint8_t *start = part->at;
        pending_item next = {.restorer = restorer, .part = part, .is_of_new_model = is_new};
        bool is_read = read(&next, model) && (!is_new || catch_up(&next, model));
        tac__envelope envelope = next.event.inner;
        if (is_read && enqueue(&next, &envelope))
            continue;
        if (envelope.to)
            discard(outbox_of(restorer), envelope);
        part->at = start;
        tac__cbor_skip(part);
    }
    return !part->failed;
}

/* Keys. */

static bool open_keyring(tac__restorer *restorer, tac__cbor_reader *part, tac__model *model) {
    uint64_t last_serial;
    if (!tac__cbor_get_unsigned(part, &last_serial) || last_serial > INT64_MAX)
        return corrupt(part, "it has given out too many keys");
    if ((model->keys || last_serial) && !tac__undo_keys(&restorer->undo, model))
        return tac__cbor_no_memory(part);
    if (last_serial == 0)
        return true;
    if (!tac__keyring_reserve(model, &outbox_of(restorer)->pool))
        return fail_for_memory(restorer, part);
    model->keys->last_serial = last_serial;
    return true;
}

static int compare_serials(const void *first, const void *second) {
    uint64_t a = ((const tac__key_slot *)first)->serial;
    uint64_t b = ((const tac__key_slot *)second)->serial;
    return (a > b) - (a < b);
}

static bool close_keyring(tac__cbor_reader *part, tac__keyring *ring) {
    ring->live = ring->count;
    if (ring->live > 1)
        qsort(ring->slots, ring->live, sizeof *ring->slots, compare_serials);
    for (size_t i = 1; i < ring->live; i++)
        if (ring->slots[i - 1].serial == ring->slots[i].serial)
            return corrupt(part, "two events have one key");
    return true;
}

bool tac__restore_pending(tac__restorer *restorer, tac__cbor_reader *part, tac__model *model) {
    return open_keyring(restorer, part, model) && read_list(restorer, part, model, read_event) &&
           (!model->keys || close_keyring(part, model->keys)) &&
           read_list(restorer, part, model, read_message);
}

/* What it has pending goes through the same format as the rest. */
bool tac__start_new_model(tac__restorer *restorer, tac__model *model) {
    tac__buffer *pending = &restorer->built.part;
    pending->size = 0;
    tac__cbor_add_unsigned(pending, model->keys ? model->keys->last_serial : 0);
    tac__save_pending(&restorer->built, model, pending);
    tac__cbor_reader part = tac__cbor_open(pending->data, pending->size, restorer->error);
    tac__ordered_entry init = {
        tac__entry_for(restorer->head.time, (tac__envelope){.to = &model->init}), UINT64_MAX - 1};
    bool has_init = restorer->is_unstarted && model->class_->spec.init;
    if (pending->status || (has_init && !tac__vector_push(NULL, &restorer->entries, init)))
        return tac__cbor_no_memory(&part);
    return tac__restore_pending(restorer, &part, model);
}

/* The queue. It keeps ties in the order of pushing, and the executor sorts by phase and lane. */

static bool push_in_order(tac__restorer *restorer, tac__sort_list *ranking) {
    if (!tac__vector_reserve(NULL, ranking, restorer->entries.count))
        return false;
    for (size_t i = 0; i < restorer->entries.count; i++) {
        tac__ordered_entry *each = &restorer->entries.items[i];
        ranking->items[ranking->count++] = (tac__sort_item){each->order, &each->entry};
    }
    if (!tac__sort(NULL, ranking))
        return false;
    for (size_t i = 0; i < ranking->count; i++) {
        tac__entry *entry = ranking->items[i].item;
        if (!tac__radix_push(outbox_of(restorer)->queue, *entry))
            return false;
        entry->tag.pointer = NULL; /* the queue owns it now */
    }
    restorer->entries.count = 0;
    return true;
}

bool tac__restore_queue(tac__restorer *restorer) {
    tac__sort_list ranking = {0};
    bool fits = push_in_order(restorer, &ranking);
    tac__vector_free(NULL, &ranking);
    if (!fits)
        tac__explain_no_memory(&restorer->sim->bench, restorer->error);
    return fits;
}

static bool discard_entry(tac__entry *entry, void *outbox) {
    if (entry->tag.pointer)
        discard(outbox, tac__envelope_in(entry));
    return false;
}

void tac__discard_pending(tac__restorer *restorer) {
    for (size_t i = 0; i < restorer->entries.count; i++)
        discard_entry(&restorer->entries.items[i].entry, outbox_of(restorer));
    tac__sim_close_draft(restorer->sim, discard_entry);
}
