/* --trace and its filters. */
#include "cli/feature.h"

typedef struct {
    tac__texts files, paths, state;
    tac_time from, until;
} settings;

#ifdef TACTUS_WITH_TRACE

#include "trace/tracer.h"

#include <limits.h>

static tac_status validate(tac__run *plan, void *own) {
    const settings *self = own;
    for (size_t i = 0; i < self->files.count; i++)
        if (!tac__trace_format_for(self->files.items[i], &plan->error))
            return plan->error.status;
    if (TAC__MAX(self->paths.count, self->state.count) > TAC_TRACE_PATHS_MAX)
        return tac__error_set(
            &plan->error, TAC_ERR_LIMIT, "--trace-%s may be given %d times at most",
            self->paths.count > self->state.count ? "path" : "state", TAC_TRACE_PATHS_MAX);
    if (self->from < 0 || self->until < 0)
        return tac__error_set(&plan->error, TAC_ERR_RANGE,
                              "--trace-from and --trace-until cannot be negative");
    if (tac__run_has(plan, "trace-until") && self->until < self->from)
        return tac__error_set(&plan->error, TAC_ERR_RANGE, "--trace-until is before --trace-from");
    return TAC_OK;
}

static tac_trace_filter filter_of(const tac__run *run, const settings *self) {
    bool ends = tac__run_has(run, "trace-until") && self->until < TAC_TIME_MAX;
    tac_trace_filter filter = {.from = self->from, .before = ends ? self->until + 1 : 0};
    for (size_t i = 0; i < self->paths.count; i++)
        filter.paths[i] = self->paths.items[i];
    for (size_t i = 0; i < self->state.count; i++)
        filter.state[i] = self->state.items[i];
    return filter;
}

/* A server's later benches have their number before the extension, and tests their names, so that
 * no trace is lost. */
static tac_status open_file(const tac__run *run, const char *name, const tac_trace_filter *filter) {
    if (run->build <= 1 && !run->label)
        return tac_trace_start(run->sim, name, filter);
    const char *extension = strrchr(name, '.');
    char number[sizeof "4294967295"];
    snprintf(number, sizeof number, "%u", run->build);
    char numbered[2 * PATH_MAX];
    snprintf(numbered, sizeof numbered, "%.*s-%s%s", (int)(extension - name), name,
             run->label ? run->label : number, extension);
    return tac_trace_start(run->sim, numbered, filter);
}

/* The filter is checked now, so that a bad one is the fault of the command line. */
static tac_status open_files(tac__run *run, void *own) {
    const settings *self = own;
    tac_trace_filter filter = filter_of(run, self);
    tac_status status = tac__trace_check_filter(run->sim, &filter);
    for (size_t i = 0; !status && i < self->files.count; i++)
        status = open_file(run, self->files.items[i], &filter);
    return status;
}

static tac_status check_files(tac__run *run, void *own) {
    (void)own;
    return tac__trace_check_resumed(run->sim);
}

static tac_status finish(tac__run *run, void *own) {
    (void)own;
    return tac_trace_finish(run->sim);
}

#endif

static const tac__option options[] = {
    {"trace", "FILE", "Write every message to FILE: .vcd, .csv, .jsonl, .pftrace or .json",
     offsetof(settings, files), .repeats = true, .file = TAC__WRITES_FILE,
     .excludes = "runs sweep"},
    {"trace-path", "PATTERN", "Trace only these paths, as in 'sat.*.heater'; or not '!these'",
     offsetof(settings, paths), .repeats = true, .needs = "trace"},
    {"trace-state", "PATTERN", "Also trace each change of these members, as in 'sat.pid.*'",
     offsetof(settings, state), .repeats = true, .needs = "trace"},
    {"trace-from", "TIME", "Trace nothing before this time", offsetof(settings, from),
     .type = TAC_TYPE(tac_duration), .needs = "trace"},
    {"trace-until", "TIME", "Trace nothing after this time", offsetof(settings, until),
     .type = TAC_TYPE(tac_duration), .needs = "trace"},
    {0},
};

const tac__feature tac__trace_feature = {
    "Observing",          options,
    sizeof(settings),
#ifdef TACTUS_WITH_TRACE
    .validate = validate, .prepare = open_files,
    .open = check_files,  .finish = finish,
#else
    .lacks = "tactus_trace",
#endif
};
