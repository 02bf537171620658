#include "remote/dispatcher.h"

/* The longest that the loop stands still. Under a stream of short tasks, the standby thread wakes
 * for nothing this often. */
enum { MAX_STALL_MS = 2 };

/* It is not called off after a task, so most tasks find it alerted and make no system call. */
static void alert_standby(tac__dispatcher *self) {
    if (!atomic_exchange(&self->is_alerted, true))
        uv_sem_post(&self->alert);
}

/* If the host holds the lock, it will alert this thread again when it next leaves. */
static void stand_by(void *data) {
    tac__dispatcher *self = data;
    while (!self->is_stopping) {
        uv_sem_wait(&self->alert);
        uv_sleep(MAX_STALL_MS);
        self->is_alerted = false;
        if (uv_mutex_trylock(&self->loop_lock))
            continue;
        while (!self->is_recalled)
            uv_run(self->loop, UV_RUN_ONCE);
        uv_mutex_unlock(&self->loop_lock);
    }
}

static void leave_loop(tac__dispatcher *self) {
    uv_ref((uv_handle_t *)&self->recall); /* so that the loop stays alive */
    uv_mutex_unlock(&self->loop_lock);
    alert_standby(self);
}

static void return_to_loop(tac__dispatcher *self) {
    if (uv_mutex_trylock(&self->loop_lock)) {
        self->is_recalled = true;
        uv_async_send(&self->recall);
        uv_mutex_lock(&self->loop_lock);
        self->is_recalled = false;
    }
    uv_unref((uv_handle_t *)&self->recall);
}

static void run_task(tac__dispatcher *self, tac__task *task) {
    TAILQ_REMOVE(&self->waiting, task, link);
    self->current = task;
    leave_loop(self);
    task->work(task);
    return_to_loop(self);
    self->current = NULL;
    task->done(task);
}

void tac__dispatcher_run(tac__dispatcher *self) {
    for (;;) {
        uv_run_mode mode = TAILQ_EMPTY(&self->waiting) ? UV_RUN_ONCE : UV_RUN_NOWAIT;
        bool is_alive = uv_run(self->loop, mode);
        if (!TAILQ_EMPTY(&self->waiting))
            run_task(self, TAILQ_FIRST(&self->waiting));
        else if (!is_alive)
            return;
    }
}

void tac__dispatcher_submit(tac__dispatcher *self, tac__task *task) {
    TAILQ_INSERT_TAIL(&self->waiting, task, link);
    uv_stop(self->loop); /* so that this turn of the loop does not block */
}

bool tac__dispatcher_withdraw(tac__dispatcher *self, tac__task *task) {
    if (task == self->current)
        return false;
    TAILQ_REMOVE(&self->waiting, task, link);
    return true;
}

static bool start_standby(tac__dispatcher *self) {
    if (uv_async_init(self->loop, &self->recall, NULL))
        return false;
    uv_unref((uv_handle_t *)&self->recall);
    if (uv_thread_create(&self->standby, stand_by, self) == 0)
        return true;
    uv_close((uv_handle_t *)&self->recall, NULL);
    return false;
}

bool tac__dispatcher_start(tac__dispatcher *self, uv_loop_t *loop) {
    *self = (tac__dispatcher){.loop = loop};
    TAILQ_INIT(&self->waiting);
    if (uv_mutex_init(&self->loop_lock))
        return false;
    if (uv_sem_init(&self->alert, 0) == 0) {
        if (start_standby(self)) {
            uv_mutex_lock(&self->loop_lock);
            return true;
        }
        uv_sem_destroy(&self->alert);
    }
    uv_mutex_destroy(&self->loop_lock);
    return false;
}

void tac__dispatcher_stop(tac__dispatcher *self) {
    self->is_stopping = true;
    uv_sem_post(&self->alert);
    uv_thread_join(&self->standby);
    uv_sem_destroy(&self->alert);
    uv_close((uv_handle_t *)&self->recall, NULL);
    uv_mutex_unlock(&self->loop_lock);
    uv_mutex_destroy(&self->loop_lock);
}
