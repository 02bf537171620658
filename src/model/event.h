/* An envelope with options: a key, a phase, a repetition or a cause. A plain one needs none of
 * this, and waits in the queue as it is. */
#ifndef TACTUS_MODEL_EVENT_H
#define TACTUS_MODEL_EVENT_H

#include "base/time.h"
#include "model/cause.h"

/* Occurrence n is n periods after `origin`. */
typedef struct tac__recurrence {
    tac_repetition repeat;
    tac_time origin;
    tac_time period; /* for a rate too, if that is exact; otherwise 0 */
    double hz;
    uint64_t occurrence;
} tac__recurrence;

/* The time of the current occurrence, which may be TAC_TIME_NEVER. */
static inline tac_time tac__recurrence_time(const tac__recurrence *recurrence) {
    tac_time offset = 0;
    if (recurrence->repeat == TAC_BY_RATE && !recurrence->period)
        offset = tac__periods_at_rate(recurrence->occurrence, recurrence->hz);
    else if (__builtin_mul_overflow(recurrence->occurrence, recurrence->period, &offset))
        return TAC_TIME_NEVER;
    return tac__time_after(recurrence->origin, offset);
}

/* Works out the recurrence and the first time that `when` means at `now`. Returns NULL, or else
 * says what is out of range. Whether that time is in the past is for the caller to check. */
const char *tac__recurrence_plan(tac__recurrence *recurrence, const tac_when *when, tac_time now,
                                 tac_time *first);

typedef struct tac__event {
    tac__hop hop;
    tac__envelope inner;
    uint64_t serial; /* of its key, or 0 */
    tac__recurrence recurrence;
    tac__cause cause;
} tac__event;

extern const tac__port_info tac__event_info;

static inline bool tac__is_event(const tac__port *port) {
    return port->info == &tac__event_info;
}

/* Moves an envelope into a new event, to which it is then addressed. NULL on no memory. */
TAC__INLINE tac__event *tac__event_wrap(tac__outbox *outbox, tac__envelope *envelope) {
    tac__event *event = tac__pool_take(&outbox->pool, sizeof *event);
    if (!event)
        return NULL;
    const tac__port *to = envelope->to;
    if (to->info->is_hop)
        event->hop = *(const tac__hop *)to;
    else
        event->hop = (tac__hop){.port.model = to->model};
    event->hop.port.info = &tac__event_info;
    event->inner.to = envelope->to;
    event->inner.payload.low = envelope->payload.low;
    event->inner.payload.high = envelope->payload.high;
    event->serial = 0;
    event->recurrence.repeat = TAC_ONCE;
    event->recurrence.period = 0;
    tac__copy_cause(&event->cause, &outbox->cause);
    *envelope = (tac__envelope){.to = &event->hop.port};
    return event;
}

/* Schedules on `port`, with the usual checks, an empty envelope to `address`, which is to pass a
 * value on to it. It happens once, and no host observer is told. The caller may use the port. */
tac_status tac__schedule_through(tac__port *port, const tac_when *when, tac__port *address,
                                 tac_key *key);

/* Makes the event with this key the timer's, and cancels the one that it had. */
void tac__timer_replace(tac__timer *timer, tac_key key);

/* Cancels the model's event with this serial, if there is one. */
bool tac__event_cancel(tac__model *model, uint64_t serial);

/* Has the one envelope that is addressed to a hop discarded, perhaps at once. It has no key. */
void tac__hop_cancel(tac__hop *hop);

/* Frees the cancelled events in the outbox's queue, once they may be half of it. */
void tac__events_purge(tac__outbox *outbox);

#endif
