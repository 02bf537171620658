/* Runs a loop, and chores that may take any time, without a hand-over between threads for each
 * chore.
 *
 * One thread, the host, runs the loop, and puts it down to work on a chore. Most chores are over in
 * microseconds, and the host picks the loop up again. If one is not, an alarm wakes a deputy, who
 * runs the loop until the host is back. So chores all run on one thread, and the loop never stands
 * still for long. "The loop's thread" is whichever of the two has the baton.
 */
#ifndef TACTUS_REMOTE_RELAY_H
#define TACTUS_REMOTE_RELAY_H

#include <stdatomic.h>
#include <sys/queue.h>
#include <tactus/status.h>
#include <uv.h>

typedef struct tac__chore {
    void (*work)(struct tac__chore *chore); /* on the host, while the loop may be running */
    void (*done)(struct tac__chore *chore); /* then, on the loop's thread */
    TAILQ_ENTRY(tac__chore) link;
} tac__chore;

typedef struct tac__relay {
    uv_loop_t *loop;
    TAILQ_HEAD(, tac__chore) waiting;
    tac__chore *at_work;
    uv_mutex_t baton;
    uv_thread_t deputy;
    uv_async_t recall;
    int alarm; /* a timer's descriptor */
    atomic_bool is_alarm_set, is_recalled, is_over;
} tac__relay;

/* These three are for the host. False if the system lacks a thread or a descriptor. */
bool tac__relay_start(tac__relay *relay, uv_loop_t *loop);

/* Returns once there is no chore, and nothing keeps the loop alive. */
void tac__relay_run(tac__relay *relay);

/* The relay must then last until the loop has been run again. */
void tac__relay_stop(tac__relay *relay);

/* These three are for the loop's thread. Chores run one at a time, in this order. */
void tac__relay_submit(tac__relay *relay, tac__chore *chore);

static inline bool tac__relay_is_idle(const tac__relay *relay) {
    return !relay->at_work && TAILQ_EMPTY(&relay->waiting);
}

/* False if its work has begun, so that `done` is still to come. */
bool tac__relay_withdraw(tac__relay *relay, tac__chore *chore);

#endif
