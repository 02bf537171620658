/* Little of this is safe in a signal handler. But the process is lost anyway, and dies of its
 * signal even if this crashes or hangs. */
#include "cli/crash.h"

#include "cli/watch.h"
#include "computed/backlog.h"
#include "executor/control.h"
#include "model/stray.h"
#include "os/crash.h"
#include "os/thread.h"

#include <stdio.h>
#include <stdlib.h>

#ifdef TACTUS_WITH_TRACE
#include "trace/tracer.h"
#endif

static const tac__command *crashing;
static uv_thread_t main_thread;
static unsigned forks;

/* The run whose handler this thread was in, with its outbox; or else the one that it hosts. */
static tac__run *own_run(tac__outbox **outbox) {
    tac__run *runs = crashing->watch->runs;
    for (tac__run *run = runs; run; run = run->next_watched) {
        *outbox = tac__bench_caller(&run->sim->bench);
        if (*outbox)
            return run;
    }
    uv_thread_t self = uv_thread_self();
    return runs && !runs->is_quiet && uv_thread_equal(&self, &main_thread) ? runs : NULL;
}

static void complete_output(const tac__run *run) {
#ifdef TACTUS_WITH_TRACE
    tac__trace_salvage(run->sim);
#else
    (void)run;
#endif
    fflush(stdout);
}

void tac__end_with_error(const tac__run *run, const tac_error *error) {
    tac_error copy = *error;
    tac__sim_release_through_failure(run->sim);
    complete_output(run);
    tac__watch_hold(run->command->watch);
    tac__complain(run->command, copy.message);
    _Exit(EXIT_FAILURE);
}

/* Optimised code can miss this mistake, and the next message to the model then crashes. */
static bool name_overwritten_model(const tac__bench *bench) {
    for (size_t i = 0; i < bench->models.count; i++) {
        const tac__model *model = bench->models.items[i];
        if (!tac__is_overwritten(model))
            continue;
        char message[TAC_MESSAGE_SIZE];
        snprintf(message, sizeof message, TAC__OVERWRITTEN, model->path, model->class_->spec.name);
        tac__complain(crashing, message);
        return true;
    }
    return false;
}

static void name_computation(const char *cause) {
    const char *name = tac__backlog_in_hand();
    if (!name)
        return;
    char message[TAC_MESSAGE_SIZE];
    snprintf(message, sizeof message, "the computation %s crashed (%s)", name, cause);
    tac__complain(crashing, message);
}

static void report(const char *cause, bool is_first) {
    tac__outbox *outbox = NULL;
    tac__watch_hold(crashing->watch);
    tac__run *run = own_run(&outbox);
    tac__watch_release(crashing->watch);
    name_computation(cause);
    if (!run)
        return;
    bool is_explained = is_first && name_overwritten_model(&run->sim->bench);
    if (outbox) {
        tac__sim_abandon(run->sim, outbox, is_first);
        const tac_error *earlier = is_first ? tac__sim_earlier_error(run->sim, outbox) : NULL;
        if (earlier)
            tac__end_with_error(run, earlier);
        char message[TAC_MESSAGE_SIZE];
        snprintf(message, sizeof message, "at %s in %s: the handler crashed (%s)",
                 tac_time_text(outbox->front.now).text, outbox->front.acting->path, cause);
        if (!is_explained) /* or else this handler may be innocent */
            tac__complain(crashing, message);
    }
    if (!is_first)
        return;
    if (outbox)
        tac__sim_salvage(run->sim, outbox);
    complete_output(run);
    if (is_explained)
        _Exit(EXIT_FAILURE);
}

/* A handler that calls exit() would lose its trace just the same. */
static void report_exit(void) {
    if (crashing && forks == tac__fork_count())
        report("Called exit", true);
}

void tac__crash_reports_start(const tac__command *command) {
    static bool is_registered;
    is_registered = is_registered || atexit(report_exit) == 0;
    forks = tac__fork_count();
    crashing = command;
    main_thread = uv_thread_self();
    tac__crashes_catch(report);
}

void tac__crash_reports_stop(void) {
    tac__crashes_release();
    crashing = NULL;
}
