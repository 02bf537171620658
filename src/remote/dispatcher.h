/* Runs a loop, and tasks that may take any time, without a switch of threads for each task.
 *
 * One thread, the host, runs the loop, and leaves it to work on a task. Most tasks are over in
 * microseconds, and the host returns to the loop. If one is not, a standby thread
 * runs the loop until the host is back. So tasks all run on one thread, and the loop never
 * stands still for long. "The loop's thread" is whichever of the two holds `loop_lock`.
 */
#ifndef TACTUS_REMOTE_DISPATCHER_H
#define TACTUS_REMOTE_DISPATCHER_H

#include <stdatomic.h>
#include <sys/queue.h>
#include <tactus/status.h>
#include <uv.h>

typedef struct tac__task {
    void (*work)(struct tac__task *task); /* on the host, while the loop may be running */
    void (*done)(struct tac__task *task); /* then, on the loop's thread */
    TAILQ_ENTRY(tac__task) link;
} tac__task;

typedef struct tac__dispatcher {
    uv_loop_t *loop;
    TAILQ_HEAD(, tac__task) waiting;
    tac__task *current;
    uv_mutex_t loop_lock;
    uv_thread_t standby;
    uv_async_t recall; /* makes the standby thread leave the loop */
    uv_sem_t alert;    /* has it look, a moment later, whether the host is still away */
    atomic_bool is_alerted, is_recalled, is_stopping;
} tac__dispatcher;

/* These three are for the host. False if the system lacks a thread or a descriptor. */
bool tac__dispatcher_start(tac__dispatcher *self, uv_loop_t *loop);

/* Returns once there is no task, and nothing keeps the loop alive. */
void tac__dispatcher_run(tac__dispatcher *self);

/* The dispatcher must then last until the loop has been run again. */
void tac__dispatcher_stop(tac__dispatcher *self);

/* These three are for the loop's thread. Tasks run one at a time, in the order of submission. */
void tac__dispatcher_submit(tac__dispatcher *self, tac__task *task);

static inline bool tac__dispatcher_is_idle(const tac__dispatcher *self) {
    return !self->current && TAILQ_EMPTY(&self->waiting);
}

/* False if its work has begun, so that `done` is still to come. */
bool tac__dispatcher_withdraw(tac__dispatcher *self, tac__task *task);

#endif
