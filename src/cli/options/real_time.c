/* --real-time and its companions, and --watchdog. */
#include "cli/feature.h"
#include "codec/time_parse.h"
#include "realtime/live.h"
#include "realtime/wall.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

TAC_ENUM(tac_overrun, (TAC_CATCH_UP, "catch-up"), (TAC_SLIP, "slip"), (TAC_FAIL, "fail"));

typedef struct {
    const char *tolerance, *watchdog;
    tac_pacing pacing; /* with its tolerance in nanoseconds */
    int64_t watchdog_ns;
    tac_time tick;
    bool shows_lag;
    const tac__run *run;
    atomic_bool has_ended;
} real_time;

static tac_status refuse_unless_positive(tac__run *plan, const char *option, bool is_positive) {
    if (is_positive || !tac__run_has(plan, option))
        return TAC_OK;
    return tac__error_set(&plan->error, TAC_ERR_RANGE, "--%s must be above zero", option);
}

static tac_status read_wall_time(tac__run *plan, const char *option, const char *text,
                                 int64_t *nanoseconds) {
    if (text && tac__time_parse_in(text, TAC__NANOSECOND_DIGITS, nanoseconds, &plan->error))
        tac__error_within(&plan->error, "--%s", option);
    return plan->error.status;
}

static tac_status validate(tac__run *plan, void *own) {
    real_time *given = own;
    if (read_wall_time(plan, "tolerance", given->tolerance, &given->pacing.tolerance) ||
        read_wall_time(plan, "watchdog", given->watchdog, &given->watchdog_ns) ||
        refuse_unless_positive(plan, "real-time", given->pacing.scale > 0) ||
        refuse_unless_positive(plan, "tolerance", given->pacing.tolerance > 0) ||
        refuse_unless_positive(plan, "tick", given->tick > 0))
        return plan->error.status;
    return TAC_OK;
}

/* A handler that does return fails the run in the usual way, which completes the files. A server
 * has more to lose, so it waits longer. */
static void give_up_unless_it_ends(const char *message, void *own) {
    enum { GRACE_MS = 1000, SERVER_GRACE_MS = 30000 };
    real_time *self = own;
    int grace = self->run->build ? SERVER_GRACE_MS : GRACE_MS;
    for (int waited = 0; waited < grace && !self->has_ended; waited++)
        uv_sleep(1);
    if (self->has_ended)
        return;
    fprintf(stderr, "%s: %s\n", self->run->command->name, message);
    _Exit(EXIT_FAILURE);
}

static bool is_paced(const tac_sim *sim) {
    const tac__live *live = tac__live_of(sim);
    return live && live->pacer.is_on;
}

static tac_status prepare(tac__run *run, void *own) {
    real_time *self = own;
    tac_status status = TAC_OK;
    self->run = run;
    if (tac__run_has(run, "real-time"))
        status = tac__set_pacing_ns(run->sim, &self->pacing);
    if (!status && self->shows_lag && !is_paced(run->sim))
        status = tac__error_set(&run->error, TAC_ERR_ARGUMENT,
                                "--lag needs --real-time, since the bench does not pace itself");
    if (!status && self->tick)
        status = tac_set_tick(run->sim, self->tick);
    if (!status && tac__run_has(run, "watchdog"))
        status = tac__set_watchdog_ns(run->sim, self->watchdog_ns, give_up_unless_it_ends, self);
    return status;
}

static tac_status note_end(tac__run *run, void *own) {
    (void)run;
    ((real_time *)own)->has_ended = true;
    return TAC_OK;
}

static tac_status print_lag(tac__run *run, void *own) {
    tac_lag lag = tac__sim_lag_ns(run->sim);
    if (((const real_time *)own)->shows_lag)
        printf("lag: mean %s, 99th percentile %s, worst %s; %" PRIu64 " of %" PRIu64
               " instants overran\n",
               tac__wall_text(lag.mean).text, tac__wall_text(lag.p99).text,
               tac__wall_text(lag.worst).text, lag.overruns, lag.instants);
    return TAC_OK;
}

static const tac__option options[] = {
    {"real-time", "SCALE", "Keep to the wall clock, or to SCALE times its speed",
     offsetof(real_time, pacing.scale), .type = TAC_TYPE(double), .implied = "1"},
    {"overrun", "POLICY", "When too late: catch-up, slip or fail",
     offsetof(real_time, pacing.overrun), .type = TAC_TYPE(tac_overrun), .initial = "catch-up",
     .needs = "real-time"},
    {"tolerance", "TIME", "How late is too late (default: 10ms)", offsetof(real_time, tolerance),
     .needs = "real-time"},
    {"tick", "TIME", "Let time pass in such steps while nothing is due", offsetof(real_time, tick),
     .type = TAC_TYPE(tac_duration)},
    {"lag", .help = "Print how late the instants started", offsetof(real_time, shows_lag),
     .excludes = "runs sweep"},
    {"watchdog", "TIME", "Fail if one instant takes longer on the wall clock",
     .offset = offsetof(real_time, watchdog)},
    {0},
};

const tac__feature tac__real_time_feature = {
    "Real time",         options,
    sizeof(real_time),   .validate = validate,
    .prepare = prepare,  .finish = note_end,
    .report = print_lag,
};
