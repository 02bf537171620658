/* Waiting for the wall clock or for input: asleep, but for the last moment. */
#include "base/error.h"
#include "realtime/live.h"

#include <errno.h>

enum {
    /* The system may wake a sleeper late by a fixed time, plus a thousandth of the sleep. So a
     * sleep is cut short by the first of these, and by one part in the second. */
    OVERSLEEP_NS = 150000,
    OVERSLEEP_DIVISOR = 512,
    /* How often a clock of the user's is read, since it may go at any speed. */
    USER_CLOCK_POLL_NS = 1000000,
};

tac_status tac__live_open_bell(const tac__live *live) {
    if (tac__inbox_open_bell(&live->gate->inbox))
        return TAC_OK;
    return tac__report(tac__model_of(live->sim), TAC_ERR_IO,
                       "cannot wait for the clock or for input: %s", tac__system_error(errno));
}

static bool has_input_or_halt(const tac__live *live) {
    return tac__inbox_has_news(&live->gate->inbox) || atomic_load(&live->sim->wants_halt);
}

/* A halt always wakes the executor, so one that comes just before the sleep still ends it. */
static void sleep_for(tac__live *live, tac_time timeout) {
    tac__inbox *inbox = &live->gate->inbox;
    if (tac__inbox_look_away(inbox, TAC__ASLEEP))
        tac__inbox_sleep(inbox, timeout);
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
