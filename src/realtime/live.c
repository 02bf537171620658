#include "realtime/live.h"

#include "calendar/calendar.h"
#include "os/thread.h"
#include "realtime/wall.h"
#include "type/initialiser.h"

#include <stdio.h>

static tac__live *live_in(tac__driver *driver) {
    return driver ? TAC__CONTAINER(driver, tac__live, driver) : NULL;
}

tac__live *tac__live_of(const tac_sim *sim) {
    return live_in(sim->driver);
}

static tac_status run_to(tac__driver *driver, tac__goal goal) {
    tac__live_step step;
    tac_status status = tac__live_step_begin(&step, live_in(driver), goal);
    if (status)
        return status;
    for (;;) {
        tac__turn_result outcome = tac__live_step_turn(&step);
        if (outcome == TAC__STEP_ENDED)
            return step.result;
        if (outcome == TAC__STEP_WAITS)
            tac__live_step_wait(&step);
    }
}

static tac_status collect(tac__driver *driver) {
    return tac__live_collect(live_in(driver));
}

static void wake(tac__driver *driver) {
    tac__inbox_ring(live_in(driver)->inbox);
}

static tac_status drain_feeds(tac__live *live, bool can_wait, tac_error *first) {
    *first = (tac_error){0};
    for (tac__feed *feed = live->feeds; feed; feed = feed->next) {
        tac_error error;
        if (feed->drain(feed, can_wait, &error) && !first->status)
            *first = error;
    }
    return first->status;
}

tac_status tac__live_drain(tac__live *live, bool can_wait) {
    tac_error error;
    if (drain_feeds(live, can_wait, &error))
        tac__report(tac__model_of(live->sim), error.status, "%s", error.message);
    return error.status;
}

static void finish(tac__driver *driver) {
    tac__live_drain(live_in(driver), true);
}

/* tac_sim_free() has no way to return a loss, so it is printed, unless an error was there to see.
 */
static void retire(tac__driver *driver) {
    tac__live *live = live_in(driver);
    if (live->step)
        live->step->abandon(live->step);
    tac_error error;
    if (drain_feeds(live, false, &error) && !tac_sim_status(live->sim))
        fprintf(stderr, "error at the end of the simulation: %s\n", error.message);
    tac__live_free_sleeper(live);
    tac__fine_timers_stop();
    live->sim->bench.sink_guard = NULL;
    tac__inbox_close(live->inbox);
    tac__vector_free(NULL, &live->taken);
}

static tac_status make_live(tac_sim *sim) {
    tac__live *live = tac__arena_new(&sim->bench.arena, tac__live);
    if (!live)
        return tac__report_memory(tac__model_of(sim));
    live->inbox = tac__inbox_new(sim, sim->config.max_inbox_bytes);
    if (!live->inbox)
        return tac__report_memory(tac__model_of(sim));
    live->driver = (tac__driver){run_to, collect, wake, finish, retire};
    live->sim = sim;
    sim->driver = &live->driver;
    tac__fine_timers_start();
    return TAC_OK;
}

tac_status tac__live_require(tac_sim *sim, const char *action, tac__live **live) {
    tac_status status = tac__require_host(tac__model_of(sim), action);
    if (!status && sim->peers)
        status =
            tac__report(tac__model_of(sim), TAC_ERR_STATE,
                        "cannot %s on MPI ranks, which have no real time or outside input", action);
    if (!status && !sim->driver)
        status = make_live(sim);
    *live = live_in(sim->driver);
    return status;
}

tac_status tac__set_pacing_ns(tac_sim *sim, const tac_pacing *pacing) {
    tac__live *live;
    tac_status status = tac__live_require(sim, "set the pacing", &live);
    if (status)
        return status;
    if (!live->pacer.lags)
        live->pacer.lags = tac__arena_new(&sim->bench.arena, tac__lags);
    if (!live->pacer.lags)
        return tac__report_memory(tac__model_of(sim));
    const char *mistake = tac__pacer_set(&live->pacer, pacing);
    if (mistake)
        return tac__report(tac__model_of(sim), TAC_ERR_RANGE, "cannot set the pacing: %s", mistake);
    return TAC_OK;
}

tac_status(tac_set_pacing)(tac_sim *sim, const tac_pacing *pacing) {
    if (!pacing)
        return tac__set_pacing_ns(sim, NULL);
    tac_pacing in_ns = *pacing;
    if (pacing->tolerance > 0)
        in_ns.tolerance = TAC__MAX(tac__time_to_ns(pacing->tolerance), 1);
    return tac__set_pacing_ns(sim, &in_ns);
}

/* C would silently cut `.tolerance = 0.5` to nothing. */
tac_status tac__set_pacing_as_written(tac_sim *sim, const tac_pacing *pacing, const char *text) {
    if (tac__initialiser_gives_floating(text, ".tolerance"))
        return tac__report(tac__model_of(sim), TAC_ERR_ARGUMENT,
                           "the tolerance is given a floating number: " TAC__NOT_A_TIME);
    return (tac_set_pacing)(sim, pacing);
}

tac_status(tac_set_tick)(tac_sim *sim, tac_time period) {
    if (period < 0)
        return tac__report(tac__model_of(sim), TAC_ERR_RANGE,
                           "cannot set the tick: it is negative or out of range");
    tac__live *live;
    tac_status status = tac__live_require(sim, "set the tick", &live);
    if (!status)
        live->tick = period;
    return status;
}

tac_lag tac__sim_lag_ns(const tac_sim *sim) {
    const tac__live *live = tac__live_of(sim);
    return live && live->pacer.lags ? tac__lags_summary(live->pacer.lags) : (tac_lag){0};
}

tac_lag tac_sim_lag(const tac_sim *sim) {
    tac_lag lag = tac__sim_lag_ns(sim);
    lag.mean = tac__time_from_ns(lag.mean);
    lag.p99 = tac__time_from_ns(lag.p99);
    lag.worst = tac__time_from_ns(lag.worst);
    return lag;
}
