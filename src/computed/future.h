/* A value that is still to be computed. Its event is addressed to it, and it passes that on.
 *
 * A future belongs to whoever has its envelope. Another thread touches it only between claiming it
 * from the backlog and marking it done. */
#ifndef TACTUS_COMPUTED_FUTURE_H
#define TACTUS_COMPUTED_FUTURE_H

#include "computed/computation.h"
#include "model/envelope.h"

typedef enum tac__future_state {
    TAC__UNFINISHED,
    TAC__AWAITED, /* and its owner is asleep until it is done */
    TAC__DONE,
} tac__future_state;

/* A worker writes only the first cache line, and reads no port. The argument follows it. */
typedef struct tac__future {
    tac__port address;
    tac__envelope result; /* to the user's port */
    tac__computation *computation;
    _Atomic tac__future_state state;
    int rounding;                      /* the mode in which it was scheduled */
    struct tac__future *_Atomic *slot; /* in the backlog, unless it is the owner's alone */
    const tac__value_info *value_info; /* of the result */
    const tac_type *bytes_in_argument; /* the argument's type, if it holds any */
    tac__audit audit;                  /* of all the bytes that it holds */
    struct tac__future *next;          /* once it is abandoned */
} tac__future;

/* NULL on no memory, which is not reported. */
tac__future *tac__future_new(tac__outbox *outbox, tac__port *to, tac__computation *computation,
                             const void *argument);

/* For the thread that has it to itself, which then marks it done. */
void tac__future_compute(tac__future *future);

/* With its result, if it has one. No other thread is at work on it. */
void tac__future_free(tac__outbox *outbox, tac__future *future);

static inline bool tac__future_is_done(const tac__future *future) {
    return atomic_load_explicit(&future->state, memory_order_acquire) == TAC__DONE;
}

/* Turns a pending entry with a computed value into one that has that value, for whoever must see
 * it early. Any other is left as it is. For the host, between steps. */
void tac__entry_settle(tac__entry *entry);

#endif
