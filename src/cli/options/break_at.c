/* --break-at. */
#include "cli/feature.h"
#include "model/hooks.h"
#include "model/report.h"
#include "os/process.h"

#include <stdio.h>
#include <tactus/time_text.h>

typedef struct {
    tac__observer observer;
    tac_time time;
    const char *program;
    bool has_stopped;
} breakpoint;

static tac_status validate(tac__run *plan, void *own) {
    const breakpoint *self = own;
    if (self->time < 0)
        return tac__error_set(&plan->error, TAC_ERR_RANGE, "--break-at: %s is before the start",
                              tac_time_text(self->time).text);
    /* On more, some models would be ahead of that time, and others in the midst of a handler. */
    plan->config.threads = 1;
    return TAC_OK;
}

static void stop_if_due(tac__observer *observer, tac__outbox *outbox,
                        const tac__delivery *delivery) {
    breakpoint *self = (breakpoint *)observer;
    if (self->has_stopped || outbox->front.now < self->time)
        return;
    self->has_stopped = true;
    fflush(stdout);
    fprintf(stderr, "%s: break at %s, before %s%s\n", self->program,
            tac_time_text(outbox->front.now).text, delivery->port ? "" : "the init of ",
            delivery->port ? tac__path_of(delivery->port).text : delivery->model->path);
    tac__break_into_debugger();
}

static tac_status observe(tac__run *run, void *own) {
    breakpoint *self = own;
    self->observer.before = stop_if_due;
    self->program = run->command->name;
    return tac__bench_observe(tac__bench_of(tac__model_of(run->sim)), &self->observer);
}

static const tac__option options[] = {
    {"break-at", "TIME", "Stop in the debugger before the first handler from this time on",
     offsetof(breakpoint, time), .type = TAC_TYPE(tac_duration),
     .excludes = "threads always-share runs sweep serve check list mpi"},
    {0},
};

const tac__feature tac__break_at_feature = {"Observing", options, sizeof(breakpoint),
                                            .validate = validate, .prepare = observe};
