/* The host's side of a test procedure: awaiting a value, and expectations. */
#include <tactus/test.h>

#include "executor/control.h"
#include "ranks/ranks.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

static tac__goal goal_after(const tac_sim *sim, tac_time timeout) {
    tac__goal goal = {TAC__TO_DEADLINE, .is_single = true};
    if (timeout == TAC_TIME_NEVER || __builtin_add_overflow(tac_now(sim), timeout, &goal.limit))
        return (tac__goal){TAC__ONE_INSTANT, true, TAC_TIME_MAX};
    return goal;
}

tac_status tac__await(const tac__port *sink, void *value, tac_time timeout) {
    if (!sink->model)
        return TAC_ERR_PORT;
    tac_sim *sim = tac__sim_of(sink->model);
    tac_status status = tac_start(sim);
    tac__goal goal = goal_after(sim, timeout);
    for (; status >= 0; status = tac__sim_run_to(sim, goal)) {
        if (tac__on_any_rank(&sim->bench, tac__take(sink, value, NULL)))
            return TAC_OK;
        if (status)
            return status == TAC_DEADLINE ? TAC_TIMED_OUT : status;
    }
    return status;
}

/* An earlier error is the likely cause, so it is kept. */
bool tac__unexpected(tac_sim *sim, const char *file, int line, const char *format, ...) {
    char cause[TAC_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (!tac_sim_status(sim))
        tac__report(tac__model_of(sim), TAC_ERR_MODEL, "%s:%d: %s", file, line, cause);
    return false;
}

bool tac__expect_equal(tac_sim *sim, const char *file, int line, const char *text, int64_t actual,
                       int64_t expected) {
    return actual == expected ||
           tac__unexpected(sim, file, line, "expected %s to be %" PRId64 ", and it is %" PRId64,
                           text, expected, actual);
}

bool tac__expect_near(tac_sim *sim, const char *file, int line, const char *text, double actual,
                      double expected, double tolerance) {
    return actual == expected || fabs(actual - expected) <= tolerance ||
           tac__unexpected(sim, file, line, "expected %s to be %.10g ± %g, and it is %.10g", text,
                           expected, tolerance, actual);
}
