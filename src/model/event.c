#include "model/event.h"

#include "model/keyring.h"

/* Below this many, a purge costs more than the cancelled events do. */
enum { FEWEST_TO_PURGE = 64 };

tac__event *tac__event_wrap(tac__outbox *outbox, tac__envelope *envelope) {
    tac__event *event = tac__pool_take(&outbox->pool, sizeof *event);
    if (!event)
        return NULL;
    const tac__port *to = envelope->to;
    event->hop = to->info->is_hop ? *(const tac__hop *)to : (tac__hop){.port = *to};
    event->hop.port.info = &tac__event_info;
    event->inner.to = envelope->to;
    event->inner.payload.low = envelope->payload.low;
    event->inner.payload.high = envelope->payload.high;
    event->serial = 0;
    event->recurrence.repeat = TAC_ONCE;
    event->cause = outbox->cause;
    *envelope = (tac__envelope){.to = &event->hop.port};
    return event;
}

/* Leaves the inner envelope to the caller. */
static void retire(tac__outbox *outbox, tac__event *event) {
    tac__model *model = event->hop.port.model;
    if (event->serial)
        tac__keyring_remove(model, tac__keyring_find(model, event->serial));
    tac__pool_give(&outbox->pool, event, sizeof *event);
}

static void discard_event(tac__outbox *outbox, const tac__envelope *envelope) {
    tac__event *event = (tac__event *)envelope->to;
    tac__envelope inner = event->inner;
    retire(outbox, event);
    tac__discard(outbox, &inner);
}

/* Schedules the next occurrence, and gives `*due` a value of its own. */
static bool repeat(tac__outbox *outbox, tac__event *event, tac__envelope *due) {
    tac__port *port = event->inner.to;
    event->recurrence.occurrence++;
    if (!port->info->value.is_small && tac__seal(outbox, port, event->inner.payload.box, due)) {
        *due = event->inner;
        return false;
    }
    tac__post_at(outbox, tac__recurrence_time(&event->recurrence), &event->hop.port,
                 (tac__parcel){0});
    return true;
}

static void receive_event(tac__model *model, const tac__envelope *envelope) {
    tac__outbox *outbox = tac__outbox_of(model);
    tac__event *event = (tac__event *)envelope->to;
    if (event->hop.is_cancelled) {
        discard_event(outbox, envelope);
        return;
    }
    tac__envelope due = event->inner;
    outbox->cause = event->cause;
    if (event->recurrence.repeat == TAC_ONCE || !repeat(outbox, event, &due))
        retire(outbox, event);
    tac__deliver(model, &due);
    outbox->cause = (tac__cause){0};
}

const tac__port_info tac__event_info = {
    .receive = receive_event, .discard = discard_event, .is_hop = true};

bool tac__event_cancel(tac__model *model, uint64_t serial) {
    tac__key_slot *slot = tac__keyring_find(model, serial);
    if (!slot || !tac__is_event(slot->item))
        return false;
    tac__event *event = (tac__event *)slot->item;
    event->hop.is_cancelled = true;
    event->serial = 0;
    tac__keyring_remove(model, slot);

    tac__outbox *outbox = tac__outbox_of(model);
    outbox->cancellations++;
    if (outbox->queue)
        tac__events_purge(outbox);
    return true;
}

static bool keep_if_live(tac__entry *entry, void *outbox) {
    tac__envelope envelope = tac__envelope_in(entry);
    if (!tac__is_cancelled(envelope.to))
        return true;
    discard_event(outbox, &envelope);
    return false;
}

void tac__events_purge(tac__outbox *outbox) {
    if (outbox->cancellations < FEWEST_TO_PURGE + outbox->queue->count / 2)
        return;
    tac__radix_filter(outbox->queue, keep_if_live, outbox);
    outbox->cancellations = 0;
}
