/* An envelope with options: a key, a phase, a repetition or a cause. A plain one needs none of
 * this, and waits in the queue as it is. */
#ifndef TACTUS_MODEL_EVENT_H
#define TACTUS_MODEL_EVENT_H

#include "model/envelope.h"
#include "model/recurrence.h"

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
tac__event *tac__event_wrap(tac__outbox *outbox, tac__envelope *envelope);

/* Cancels the model's event with this serial, if there is one. */
bool tac__event_cancel(tac__model *model, uint64_t serial);

/* Frees the cancelled events in the outbox's queue, once they may be half of it. */
void tac__events_purge(tac__outbox *outbox);

#endif
