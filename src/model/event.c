#include "model/event.h"

#include "model/keyring.h"

#include <math.h>

/* Below this many, a purge costs more than the cancelled events do. */
enum { FEWEST_TO_PURGE = 64 };

static const char *refuse_period(void) {
    static const char *const least[] = {
        "a period is at least 1 s",  "a period is at least 1 ms", "a period is at least 1 us",
        "a period is at least 1 ns", "a period is at least 1 ps", "a period is at least 1 fs",
    };
    return least[tac__time_digits() / 3];
}

static const char *refuse_rate(double hz) {
    static const char *const needs[] = {
        "a rate above 1 Hz needs TAC_RESOLUTION=TAC_MILLISECOND",
        "a rate above 1 kHz needs TAC_RESOLUTION=TAC_MICROSECOND",
        "a rate above 1 MHz needs TAC_RESOLUTION=TAC_NANOSECOND",
        "a rate above 1 GHz needs TAC_RESOLUTION=TAC_PICOSECOND",
        "a rate above 1 THz needs TAC_RESOLUTION=TAC_FEMTOSECOND",
    };
    for (int digits = 3; hz > 0 && digits <= TAC__MOST_DIGITS; digits += 3)
        if (hz <= (double)tac__time_unit_of(digits)->per_second)
            return needs[digits / 3 - 1];
    return "a rate is above 0 Hz, and at most one in each unit of time";
}

static const char *plan_repetition(tac__recurrence *recurrence, const tac_when *when) {
    *recurrence = (tac__recurrence){.repeat = when->repeat, .occurrence = when->skips_first};
    if (when->repeat == TAC_BY_RATE) {
        if (isnan(when->hz) || when->hz <= 0 || when->hz > TAC_HZ_MAX)
            return refuse_rate(when->hz);
        recurrence->hz = when->hz;
        if (fmod(TAC_HZ_MAX, when->hz) == 0)
            recurrence->period = tac__periods_at_rate(1, when->hz);
    } else if (when->repeat != TAC_ONCE) {
        if (when->period == TAC_TIME_INVALID)
            return "the period is NaN or out of range";
        if (when->period <= 0)
            return refuse_period();
        recurrence->period = when->period;
    }
    return NULL;
}

const char *tac__recurrence_plan(tac__recurrence *recurrence, const tac_when *when, tac_time now,
                                 tac_time *first) {
    const char *fault = plan_repetition(recurrence, when);
    if (fault)
        return fault;
    if (when->time == TAC_TIME_INVALID)
        return "the time is NaN or out of range";
    recurrence->origin = tac__time_after(when->is_absolute ? 0 : now, when->time);
    *first = tac__recurrence_time(recurrence);
    if (when->phase < 0 || when->phase > TAC_PHASE_MAX)
        return "a phase is from 0 to " TAC__TEXT(TAC_PHASE_MAX);
    return NULL;
}

/* Leaves the inner envelope to the caller. */
TAC__INLINE void retire(tac__outbox *outbox, tac__event *event) {
    tac__model *model = event->hop.port.model;
    if (event->serial)
        tac__keyring_remove(model, tac__keyring_find(model, event->serial));
    tac__pool_give(&outbox->pool, event, sizeof *event);
}

static inline void discard_event(tac__outbox *outbox, const tac__envelope *envelope) {
    tac__event *event = (tac__event *)envelope->to;
    if (!event->inner.to->info->value.is_small)
        tac__discard(outbox, &event->inner);
    retire(outbox, event);
}

/* Schedules the next occurrence, and gives `*due` a value of its own. */
TAC__INLINE bool repeat(tac__outbox *outbox, tac__event *event, tac__envelope *due) {
    tac__port *port = event->inner.to;
    event->recurrence.occurrence++;
    if (!port->info->value.is_small && tac__seal(outbox, port, event->inner.payload.box, due)) {
        *due = event->inner;
        return false;
    }
    tac__post_own_at(outbox, tac__recurrence_time(&event->recurrence), &event->hop.port,
                     (tac__parcel){0});
    return true;
}

__attribute__((noinline)) static void receive_any_event(tac__model *model,
                                                        const tac__envelope *envelope) {
    tac__outbox *outbox = tac__outbox_of(model);
    tac__event *event = (tac__event *)envelope->to;
    if (event->hop.is_cancelled) {
        discard_event(outbox, envelope);
        return;
    }
    tac__envelope due = tac__read_envelope(&event->inner);
    tac__copy_cause(&outbox->cause, &event->cause);
    if (event->recurrence.repeat == TAC_ONCE || !repeat(outbox, event, &due))
        retire(outbox, event);
    tac__deliver(model, &due);
    outbox->cause = (tac__cause){0};
}

TAC__INLINE bool repeat_quickly(tac__radix *queue, tac__event *event) {
    tac__recurrence next = event->recurrence;
    next.occurrence++;
    tac__envelope envelope = {.to = &event->hop.port};
    if (!tac__radix_push_quickly(queue, tac__entry_for(tac__recurrence_time(&next), envelope)))
        return false;
    event->recurrence.occurrence++;
    return true;
}

/* Most events are ticks, with a period and a small value, which need no call to come round again.
 */
static void receive_event(tac__model *model, const tac__envelope *envelope) {
    tac__event *event = (tac__event *)envelope->to;
    tac__radix *queue = tac__outbox_of(model)->direct;
    if (!event->recurrence.period || event->hop.is_cancelled || !queue ||
        !event->inner.to->info->value.is_small || !repeat_quickly(queue, event)) {
        receive_any_event(model, envelope);
        return;
    }
    tac__envelope due = tac__read_envelope(&event->inner);
    tac__deliver(model, &due);
}

const tac__port_info tac__event_info = {
    .receive = receive_event, .discard = discard_event, .is_hop = true};

bool tac__event_cancel(tac__model *model, uint64_t serial) {
    tac__key_slot *slot = tac__keyring_find(model, serial);
    if (!slot || !tac__is_event(slot->item))
        return false;
    tac__event *event = (tac__event *)slot->item;
    event->serial = 0;
    tac__keyring_remove(model, slot);
    if (TAC__UNLIKELY(event->inner.to->info->cancel))
        event->inner.to->info->cancel(event->inner.to);
    tac__hop_cancel(&event->hop);
    return true;
}

void tac__hop_cancel(tac__hop *hop) {
    tac__outbox *outbox = tac__outbox_of(hop->port.model);
    hop->is_cancelled = true;
    outbox->cancellations++;
    if (outbox->queue)
        tac__events_purge(outbox);
}

static bool keep_if_live(tac__entry *entry, void *outbox) {
    if (!tac__is_cancelled(entry->tag.pointer))
        return true;
    tac__discard_entry(outbox, entry);
    return false;
}

void tac__events_purge(tac__outbox *outbox) {
    if (outbox->cancellations < FEWEST_TO_PURGE + outbox->queue->count / 2)
        return;
    outbox->cancellations = 0;
    tac__radix_filter(outbox->queue, keep_if_live, outbox);
}
