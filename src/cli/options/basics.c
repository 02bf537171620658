/* --until, --threads, --always-share and --log. */
#include "cli/feature.h"
#include "cli/study_log.h"
#include "cli/watch.h"

#include <tactus/log.h>

TAC_ENUM(tac_log_level, (TAC_LOG_DEBUG, "debug"), (TAC_LOG_INFO, "info"),
         (TAC_LOG_WARNING, "warning"), (TAC_LOG_ERROR, "error"), (TAC_LOG_OFF, "off"));

typedef struct {
    tac_time until;
    int threads;
    bool always_share;
    tac_log_level log;
} basics;

static tac_status apply(tac__run *plan, void *own) {
    const basics *given = own;
    if (given->until < 0)
        return tac__error_set(&plan->error, TAC_ERR_RANGE, "--until: %s is before the start",
                              tac_time_text(given->until).text);
    if (tac__run_has(plan, "until"))
        plan->until = given->until;
    if (tac__run_has(plan, "threads")) {
        if (given->threads < 1 || given->threads > TAC_THREADS_MAX)
            return tac__error_set(&plan->error, TAC_ERR_RANGE, "--threads: %d is not from 1 to %d",
                                  given->threads, TAC_THREADS_MAX);
        plan->config.threads = (unsigned)given->threads;
    }
    plan->config.always_share |= given->always_share;
    return TAC_OK;
}

static void print_log_line(const tac_log_line *line, void *context) {
    const tac__run *run = context;
    if (run->study_log) {
        tac__study_log_add(run->study_log, run->index, line);
        return;
    }
    tac__watch_hold(run->command->watch);
    tac_log_print(line, stderr);
    tac__watch_release(run->command->watch);
}

static tac_status start_log(tac__run *run, void *own) {
    const basics *given = own;
    bool is_wanted = !run->is_quiet || tac__run_has(run, "log");
    tac_set_logger(run->sim, given->log, is_wanted ? print_log_line : NULL, run);
    return TAC_OK;
}

static const tac__option options[] = {
    {"until", "TIME", "Stop at this time from the start, such as 90s or 1h30m",
     offsetof(basics, until), .type = TAC_TYPE(tac_duration)},
    {"threads", "N", "Use at most N threads (default: one for each core)",
     offsetof(basics, threads), .type = TAC_TYPE(int32_t)},
    {"always-share", .help = "Share all work among the threads, whatever it costs",
     offsetof(basics, always_share)},
    {"log", "LEVEL", "Log from debug, info, warning or error up, or off", offsetof(basics, log),
     .type = TAC_TYPE(tac_log_level), .initial = "warning"},
    {0},
};

const tac__feature tac__basics_feature = {"Running",         options,
                                          sizeof(basics),    .is_always_on = true,
                                          .validate = apply, .equip = start_log};
