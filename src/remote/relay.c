#include "remote/relay.h"

#include <sys/timerfd.h>
#include <unistd.h>

/* The longest that the loop is left alone. Under a stream of short chores, the deputy wakes for
 * nothing this often. */
enum { PATIENCE_NS = 2000000 };

/* It is not cleared after a chore, so most chores find it set and make no system call. */
static void set_alarm(tac__relay *relay) {
    if (!atomic_exchange(&relay->is_alarm_set, true))
        timerfd_settime(relay->alarm, 0, &(struct itimerspec){.it_value.tv_nsec = PATIENCE_NS},
                        NULL);
}

/* If the host has the baton, it will see that the alarm is spent before it next puts it down. */
static void deputise(void *data) {
    tac__relay *relay = data;
    while (!relay->is_over) {
        uint64_t rings;
        if (read(relay->alarm, &rings, sizeof rings) < 0)
            continue;
        relay->is_alarm_set = false;
        if (uv_mutex_trylock(&relay->baton))
            continue;
        while (!relay->is_recalled)
            uv_run(relay->loop, UV_RUN_ONCE);
        uv_mutex_unlock(&relay->baton);
    }
}

static void put_loop_down(tac__relay *relay) {
    uv_ref((uv_handle_t *)&relay->recall); /* so that the deputy always has something to wait for */
    uv_mutex_unlock(&relay->baton);
    set_alarm(relay);
}

static void pick_loop_up(tac__relay *relay) {
    if (uv_mutex_trylock(&relay->baton)) {
        relay->is_recalled = true;
        uv_async_send(&relay->recall);
        uv_mutex_lock(&relay->baton);
        relay->is_recalled = false;
    }
    uv_unref((uv_handle_t *)&relay->recall);
}

static void do_chore(tac__relay *relay, tac__chore *chore) {
    TAILQ_REMOVE(&relay->waiting, chore, link);
    relay->at_work = chore;
    put_loop_down(relay);
    chore->work(chore);
    pick_loop_up(relay);
    relay->at_work = NULL;
    chore->done(chore);
}

void tac__relay_run(tac__relay *relay) {
    for (;;) {
        uv_run_mode mode = TAILQ_EMPTY(&relay->waiting) ? UV_RUN_ONCE : UV_RUN_NOWAIT;
        bool is_alive = uv_run(relay->loop, mode);
        if (!TAILQ_EMPTY(&relay->waiting))
            do_chore(relay, TAILQ_FIRST(&relay->waiting));
        else if (!is_alive)
            return;
    }
}

void tac__relay_submit(tac__relay *relay, tac__chore *chore) {
    TAILQ_INSERT_TAIL(&relay->waiting, chore, link);
    uv_stop(relay->loop); /* in case this turn is yet to wait */
}

bool tac__relay_withdraw(tac__relay *relay, tac__chore *chore) {
    if (chore == relay->at_work)
        return false;
    TAILQ_REMOVE(&relay->waiting, chore, link);
    return true;
}

static bool hire_deputy(tac__relay *relay) {
    if (uv_async_init(relay->loop, &relay->recall, NULL))
        return false;
    uv_unref((uv_handle_t *)&relay->recall);
    if (uv_thread_create(&relay->deputy, deputise, relay) == 0)
        return true;
    uv_close((uv_handle_t *)&relay->recall, NULL);
    return false;
}

bool tac__relay_start(tac__relay *relay, uv_loop_t *loop) {
    *relay = (tac__relay){.loop = loop};
    TAILQ_INIT(&relay->waiting);
    if (uv_mutex_init(&relay->baton))
        return false;
    relay->alarm = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC);
    if (relay->alarm >= 0) {
        if (hire_deputy(relay)) {
            uv_mutex_lock(&relay->baton);
            return true;
        }
        close(relay->alarm);
    }
    uv_mutex_destroy(&relay->baton);
    return false;
}

void tac__relay_stop(tac__relay *relay) {
    relay->is_over = true;
    set_alarm(relay);
    uv_thread_join(&relay->deputy);
    close(relay->alarm);
    uv_close((uv_handle_t *)&relay->recall, NULL);
    uv_mutex_unlock(&relay->baton);
    uv_mutex_destroy(&relay->baton);
}
