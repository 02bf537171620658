/* What the letters in an inbox say, and how they become events. */
#ifndef TACTUS_REALTIME_LETTER_H
#define TACTUS_REALTIME_LETTER_H

#include "realtime/inbox.h"

/* What a letter has if it schedules or cancels. */
typedef struct tac__letter_timing {
    alignas(16) tac_when when;
    uint64_t proxy; /* the number of its proxy key, or 0 */
} tac__letter_timing;

/* With the lock: adds a letter with a copy of `value`. With no timing it is an injection; with no
 * port, it cancels the event of the timing's proxy key. */
tac_status tac__letter_post(tac__inbox *inbox, tac__port *port, const tac__letter_timing *timing,
                            const void *value);

/* The times that a batch of letters is given. */
typedef struct tac__delivery_times {
    tac_time injections; /* when its injections are due */
    tac_time present;    /* what its delays count from */
} tac__delivery_times;

/* Schedules and cancels as the letters say, and leaves none. On the host's thread. */
tac_status tac__letters_deliver(tac__letters *letters, tac__inbox *inbox,
                                tac__delivery_times times);

/* The same for the letters with a timing. The injections stay, as does all after an error. */
tac_status tac__letters_deliver_timed(tac__letters *letters, tac__inbox *inbox, tac_time present);

void tac__letters_discard(tac__letters *letters);

#endif
