/* What the letters in an inbox say, and how they become events. */
#ifndef TACTUS_REALTIME_LETTER_H
#define TACTUS_REALTIME_LETTER_H

#include "realtime/gate.h"

/* What a letter has if it is more than an injection. */
typedef struct tac__appointment {
    alignas(16) tac_when when;
    uint64_t claim; /* or 0 */
} tac__appointment;

/* With the lock: adds a letter with a copy of `value`. With no timing it is an injection; with no
 * port, it cancels the timing's claim. */
tac_status tac__letter_post(tac__inbox *inbox, tac__port *port, const tac__appointment *timing,
                            const void *value);

/* The times that a batch of letters is given. */
typedef struct tac__postmark {
    tac_time injections; /* when those are due */
    tac_time present;    /* what delays count from */
} tac__postmark;

/* Schedules and cancels as the letters say, and leaves none. On the host's thread. */
tac_status tac__letters_deliver(tac__letters *letters, tac__gate *gate, tac__postmark postmark);

/* The same, but it leaves the injections, and all that follows an error. */
tac_status tac__letters_deliver_timed(tac__letters *letters, tac__gate *gate, tac_time present);

void tac__letters_discard(tac__letters *letters);

#endif
