/* Waiting for the wall clock or for input: asleep, but for the last moment. */
#include "realtime/live.h"

enum {
    /* The system wakes a sleeper late, by up to this and a thousandth of the sleep. */
    OVERSLEEP_NS = 150000,
    OVERSLEEP_SHARE = 512,
    /* How often a clock of the user's is read, since it may go at any speed. */
    FOREIGN_NAP_NS = 1000000,
};

static bool is_disturbed(const tac__live *live) {
    return tac__inbox_has_news(&live->gate->inbox) || atomic_load(&live->sim->wants_halt);
}

/* A halt always rings, so one that comes after the last look still ends the sleep. */
static void doze(tac__live *live, tac_time timeout) {
    tac__inbox *inbox = &live->gate->inbox;
    if (tac__inbox_look_away(inbox, TAC__ASLEEP))
        tac__inbox_sleep(inbox, timeout);
}

static void wait_for_system_clock(tac__live *live, tac_time due, tac_time left) {
    if (left > OVERSLEEP_NS)
        doze(live, left - OVERSLEEP_NS);
    else
        while ((tac_time)uv_hrtime() < due && !is_disturbed(live))
            continue;
}

tac_time tac__journey_longest_nap(const tac__journey *journey) {
    const tac__pacer *pacer = &journey->live->pacer;
    if (journey->due == TAC_TIME_MAX)
        return TAC_TIME_MAX;
    tac_time left = journey->due - tac__pacer_wall(pacer);
    left = TAC__MAX(left, 0);
    return pacer->settings.clock.now ? TAC__MIN(left, FOREIGN_NAP_NS)
                                     : left - left / OVERSLEEP_SHARE;
}

void tac__journey_wait(tac__journey *journey) {
    tac__live *live = journey->live;
    const tac_clock *clock = &live->pacer.settings.clock;
    bool has_end = journey->due != TAC_TIME_MAX;
    if (is_disturbed(live))
        return;
    if (has_end && clock->sleep)
        clock->sleep(clock->context, journey->due);
    else if (has_end && !clock->now)
        wait_for_system_clock(live, journey->due, tac__journey_longest_nap(journey));
    else
        doze(live, tac__journey_longest_nap(journey));
}
