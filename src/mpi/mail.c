/* Messages between ranks. Each is its time, its lane, any cause, and its value. Those of one lane
 * stay in order, and the receiver's queue places them by lane, as it does between shards. */
#include "model/event.h"
#include "model/wire.h"
#include "mpi/body.h"
#include "mpi/partition.h"

typedef struct {
    uint64_t time;
    uint32_t lane, has_cause;
} label;

/* Not tac__discard(), which would read the receiver, and so bring it back into memory. */
static void load_value(tac__outbox *outbox, tac__buffer *out, const tac__value_info *value_info,
                       tac__parcel payload) {
    if (value_info->is_small) {
        tac__buffer_add(out, &payload, sizeof payload);
        return;
    }
    tac__body_add_value(out, value_info->type, payload.box, value_info->size);
    tac__payload_release(value_info, payload.box);
    tac__pool_give(&outbox->pool, payload.box, value_info->size);
}

/* Returns the rank that it is for. */
static unsigned load_message(tac_mpi *mpi, tac__outbox *outbox, const tac__entry *entry) {
    tac__envelope envelope = tac__envelope_in(entry);
    tac__event *event = tac__is_event(envelope.to) ? (tac__event *)envelope.to : NULL;
    if (event)
        envelope = event->inner;
    const tac__link *link = (const tac__link *)envelope.to;
    unsigned rank = link->hop.shard - (unsigned)TAC__FIRST_PEER;
    tac__buffer *out = &mpi->out[rank];
    tac__buffer_add(out, &(label){entry->key, link->hop.lane, event != NULL}, sizeof(label));
    if (event) {
        tac__buffer_add(out, &event->cause, sizeof event->cause);
        tac__pool_give(&outbox->pool, event, sizeof *event);
    }
    load_value(outbox, out, link->value_info, envelope.payload);
    return rank;
}

tac__arrival_times tac__mail_load(tac__partition *self) {
    tac__arrival_times times = {TAC__NEVER, TAC_TIME_NEVER};
    for (unsigned i = 0; tac__sim_outbox(self->sim, i); i++) {
        tac__outbox *outbox = tac__sim_outbox(self->sim, i);
        tac__entries *mail = &outbox->to_peers.entries;
        if (mail->count && outbox->to_peers.earliest <= times.anywhere.time)
            times.anywhere = (tac__stamp){outbox->to_peers.earliest, 0};
        for (size_t k = 0; k < mail->count; k++)
            if (load_message(self->mpi, outbox, &mail->items[k]) == 0)
                times.on_first_rank = TAC__MIN(times.on_first_rank, (tac_time)mail->items[k].key);
        mail->count = 0;
    }
    return times;
}

/* A binary search with no branch to mispredict. The lane is always there. */
static tac__link *link_of(const tac__sort_list *arrivals, uint32_t lane) {
    const tac__sort_item *first = arrivals->items;
    for (size_t count = arrivals->count; count > 1; count -= count / 2)
        first += first[count / 2].key <= lane ? count / 2 : 0;
    return first->item;
}

static bool unload_value(tac__outbox *outbox, tac__body *from, const tac__value_info *value_info,
                         tac__parcel *payload) {
    if (value_info->is_small) {
        tac__body_take(from, payload, sizeof *payload);
        return true;
    }
    payload->box = tac__pool_take(&outbox->pool, value_info->size);
    if (payload->box)
        tac__body_take_value(from, value_info->type, payload->box, value_info->size);
    return payload->box != NULL;
}

static bool add_cause(tac__outbox *outbox, tac__envelope *envelope, tac__cause cause) {
    tac__event *event = tac__event_wrap(outbox, envelope);
    if (event)
        event->cause = cause;
    return event != NULL;
}

static bool unload_message(tac__partition *self, tac__body *from) {
    label head;
    tac__cause cause = {0};
    tac__body_take(from, &head, sizeof head);
    if (head.has_cause)
        tac__body_take(from, &cause, sizeof cause);
    tac__link *link = link_of(&self->arrivals, head.lane);
    tac__outbox *outbox = tac__outbox_of(link->hop.port.model);
    tac__envelope envelope = {.to = &link->hop.port};
    if (!unload_value(outbox, from, link->value_info, &envelope.payload))
        return false;
    if (from->lacks_bytes || (head.has_cause && !add_cause(outbox, &envelope, cause)) ||
        !tac__sim_receive(outbox, tac__entry_for((tac_time)head.time, envelope))) {
        tac__discard(outbox, &envelope);
        return false;
    }
    return true;
}

bool tac__mail_unload(tac__partition *self) {
    bool fits = true;
    for (unsigned i = 0; i < self->mpi->size; i++)
        for (tac__body from = self->mpi->in[i]; fits && from.next != from.end;)
            fits = unload_message(self, &from);
    return fits;
}
