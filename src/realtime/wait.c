/* Waiting for the wall clock or for input. A libuv loop can be woken from a signal handler, but its
 * timers count whole milliseconds. So a wait sleeps in a loop for as long as it safely can, naps on
 * a condition variable, and spins for the last moment. */
#include "os/process.h"
#include "os/thread.h"
#include "realtime/live.h"

enum {
    /* The system may wake a sleeper late by a fixed time, plus a thousandth of the sleep. So a
     * sleep is cut short by the first of these, and by one part in the second. */
    OVERSLEEP_NS = 150000,
    OVERSLEEP_DIVISOR = 512,
    /* How often a clock of the user's is read, since it may go at any speed. */
    USER_CLOCK_POLL_NS = 1000000,
    NS_PER_MS = 1000000,
};

typedef struct tac__sleeper {
    uv_loop_t loop;
    uv_async_t bell;
    uv_timer_t alarm;
    unsigned forks;
} tac__sleeper;

/* A forked child that ran its parent's loop would take the parent's wake-ups. */
static bool has_sleeper(const tac__live *live) {
    return live->sleeper && live->sleeper->forks == tac__fork_count();
}

static int open_sleeper(tac__sleeper *sleeper) {
    int failure = tac__loop_init(&sleeper->loop);
    if (failure)
        return failure;
    sleeper->forks = tac__fork_count();
    uv_timer_init(&sleeper->loop, &sleeper->alarm);
    failure = uv_async_init(&sleeper->loop, &sleeper->bell, NULL);
    if (failure)
        tac__loop_close(&sleeper->loop);
    return failure;
}

tac_status tac__live_prepare_wait(tac__live *live) {
    const tac__model *root = tac__model_of(live->sim);
    if (!has_sleeper(live)) {
        tac__sleeper *sleeper = tac__arena_new(&live->sim->bench.arena, tac__sleeper);
        if (!sleeper)
            return tac__report_memory(root);
        int failure = open_sleeper(sleeper);
        if (failure)
            return tac__report(root, TAC_ERR_IO, "cannot wait for the clock or for input: %s",
                               uv_strerror(failure));
        live->sleeper = sleeper;
    }
    tac__inbox_set_bell(live->inbox, &live->sleeper->bell);
    return TAC_OK;
}

void tac__live_free_sleeper(tac__live *live) {
    tac__inbox_set_bell(live->inbox, NULL);
    if (has_sleeper(live))
        tac__loop_close(&live->sleeper->loop);
}

static bool has_input_or_halt(const tac__live *live) {
    return tac__inbox_has_news(live->inbox) || tac__sim_wants_halt(live->sim);
}

static void on_alarm(uv_timer_t *alarm) {
    uv_stop(alarm->loop);
}

/* A halt always rings the bell, so one that comes just before the sleep still ends it. During a nap
 * it waits for the nap's end. A timer may be a millisecond late. */
static void sleep_for(tac__live *live, tac_time timeout) {
    tac__sleeper *sleeper = live->sleeper;
    uint64_t milliseconds = (uint64_t)timeout / NS_PER_MS;
    if (milliseconds < 2) {
        tac__inbox_nap(live->inbox, (uint64_t)timeout);
    } else if (tac__inbox_look_away(live->inbox, TAC__ASLEEP)) {
        uv_update_time(&sleeper->loop);
        if (timeout != TAC_TIME_MAX)
            uv_timer_start(&sleeper->alarm, on_alarm, milliseconds - 1, 0);
        uv_run(&sleeper->loop, UV_RUN_ONCE);
        uv_timer_stop(&sleeper->alarm);
    }
}

static void wait_for_system_clock(tac__live *live, tac_time due, tac_time left) {
    if (left > OVERSLEEP_NS) {
        sleep_for(live, left - OVERSLEEP_NS);
        return;
    }
    while ((tac_time)uv_hrtime() < due && !has_input_or_halt(live))
        continue;
}

tac_time tac__live_step_max_sleep(const tac__live_step *step) {
    const tac__pacer *pacer = &step->live->pacer;
    if (step->due == TAC_TIME_MAX)
        return TAC_TIME_MAX;
    tac_time left = step->due - tac__pacer_wall(pacer);
    left = TAC__MAX(left, 0);
    return pacer->settings.clock.now ? TAC__MIN(left, USER_CLOCK_POLL_NS)
                                     : left - left / OVERSLEEP_DIVISOR;
}

void tac__live_step_wait(tac__live_step *step) {
    tac__live *live = step->live;
    const tac_clock *clock = &live->pacer.settings.clock;
    bool has_end = step->due != TAC_TIME_MAX;
    if (has_input_or_halt(live))
        return;
    if (has_end && clock->sleep)
        clock->sleep(clock->context, step->due);
    else if (has_end && !clock->now)
        wait_for_system_clock(live, step->due, tac__live_step_max_sleep(step));
    else
        sleep_for(live, tac__live_step_max_sleep(step));
}
