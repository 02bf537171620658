/* The futures that idle workers may compute, oldest first. */
#ifndef TACTUS_COMPUTED_BACKLOG_H
#define TACTUS_COMPUTED_BACKLOG_H

#include "computed/future.h"

typedef struct tac__backlog tac__backlog;

/* The simulation's, which is made on first use, if it has room for one more future. NULL if the
 * workers have enough to do, or there are none. Any thread. */
tac__backlog *tac__backlog_with_room(tac_sim *sim);

/* If the room has been taken meanwhile, the future stays with its owner. */
void tac__backlog_offer(tac__backlog *self, tac__future *future);

/* The rest is for the owner of a future that has a slot. */

/* Takes it back. False if another thread has claimed it. */
bool tac__backlog_withdraw(tac__future *future);

/* Returns when that thread is done, and computes others meanwhile. */
void tac__backlog_await(tac__future *future);

/* Has it freed some time after that thread is done. */
void tac__backlog_abandon(tac__outbox *outbox, tac__future *future);

/* The name of the function that this thread is computing for another, or NULL. For a crash. */
const char *tac__backlog_in_hand(void);

#endif
