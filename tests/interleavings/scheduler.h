/* Runs threaded code in every order, on one real thread.
 *
 * Threads are coroutines, which may be switched at each atomic operation, lock, wait and wake-up.
 * A scenario is run once for each way of choosing, up to a bound on how often a thread that could
 * have gone on is pre-empted. No wait has a timeout, so a lost wake-up shows as a deadlock. Memory
 * is sequentially consistent: weaker orders are left to ThreadSanitizer. */
#ifndef TESTS_INTERLEAVINGS_SCHEDULER_H
#define TESTS_INTERLEAVINGS_SCHEDULER_H

#include <stdbool.h>
#include <stddef.h>

/* Returns what went wrong in some order, or "". */
const char *explore(void (*scenario)(void *unused), unsigned most_preemptions);

/* How many orders that tried. */
size_t orders_tried(void);

/* The rest is for the threads of a scenario. */

unsigned spawn(void (*run)(void *argument), void *argument);
void join(unsigned number);
void maybe_switch(void);

/* Lets another thread go first, if any can. For loops that have no other end. */
void give_way(void);

void await(const bool *condition);

/* Ends the exploration with `what` as its fault, unless `is_true`. */
void require(bool is_true, const char *what);

#endif
