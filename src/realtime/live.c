#include "realtime/live.h"

static tac__live *live_in(tac__driver *driver) {
    return driver ? TAC__CONTAINER(driver, tac__live, driver) : NULL;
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
    tac__inbox_ring(&live_in(driver)->gate->inbox);
}

static void retire(tac__driver *driver) {
    tac__live *live = live_in(driver);
    if (live->step)
        live->step->abandon(live->step);
    live->sim->bench.sink_guard = NULL;
    tac__gate_close(live->gate);
    tac__vector_free(NULL, &live->taken);
}

static tac_status make_live(tac_sim *sim) {
    tac__live *live = tac__arena_new(&sim->bench.arena, tac__live);
    if (!live)
        return tac__report_memory(tac__model_of(sim));
    live->gate = tac__gate_new(sim, sim->config.max_inbox_bytes);
    if (!live->gate)
        return tac__report_memory(tac__model_of(sim));
    live->driver = (tac__driver){run_to, collect, wake, retire};
    live->sim = sim;
    sim->driver = &live->driver;
    return TAC_OK;
}

tac_status tac__live_require(tac_sim *sim, const char *action, tac__live **live) {
    tac_status status = tac__require_host(tac__model_of(sim), action);
    if (!status && sim->bench.ranks)
        status =
            tac__report(tac__model_of(sim), TAC_ERR_STATE,
                        "cannot %s on MPI ranks, which have no real time or outside input", action);
    if (!status && !sim->driver)
        status = make_live(sim);
    *live = live_in(sim->driver);
    return status;
}

tac_status tac_set_pacing(tac_sim *sim, const tac_pacing *pacing) {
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

tac_lag tac_sim_lag(const tac_sim *sim) {
    const tac__live *live = live_in(sim->driver);
    return live && live->pacer.lags ? tac__lags_summary(live->pacer.lags) : (tac_lag){0};
}
