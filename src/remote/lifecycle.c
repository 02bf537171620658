/* Building, starting and ending simulations. A new one is made ready beside any that is running,
 * and takes its place only if all went well. */
#include "executor/control.h"
#include "remote/argument.h"
#include "remote/calls.h"

#include <stdlib.h>
#include <tactus/checkpoint.h>

/* What a Build, an Init or a Restore was asked for. */
typedef struct {
    void (*work)(tac__task *task);
    void (*done)(tac__task *task);
    ProtobufCBinaryData input; /* the configuration, or the saved state */
    tac_date epoch;
    bool then_runs;
} lifecycle_request;

typedef struct {
    tac__task task;
    uv_work_t pooled;
    tac__remote *remote;
    tac__call *call;
    tac__instance *instance;
    lifecycle_request asked;
    uint64_t terminations; /* the server's count when it began */
    bool has_succeeded;
    tac__refusal why;
} lifecycle_task;

static void work_in_pool(uv_work_t *pooled) {
    lifecycle_task *self = pooled->data;
    self->task.work(&self->task);
}

static void done_in_pool(uv_work_t *pooled, int status) {
    lifecycle_task *self = pooled->data;
    if (status == UV_ECANCELED)
        tac__refuse(&self->why, TAC__CODE(INTERNAL_ERROR), "the call was cancelled");
    self->task.done(&self->task);
}

static void on_cancel(void *pooled) {
    uv_cancel(pooled);
}

/* It must not wait behind a run, which may have no end. So it goes to libuv's pool, unless the host
 * is free. `instance` is NULL for a Build. */
static bool submit(tac__remote *remote, tac__call *call, tac__instance *instance,
                   lifecycle_request asked, tac__refusal *why) {
    lifecycle_task *self = malloc(sizeof *self);
    if (!self)
        return tac__refuse_for_memory(why);
    *self = (lifecycle_task){.task = {.work = asked.work, .done = asked.done},
                             .pooled.data = self,
                             .remote = remote,
                             .call = call,
                             .instance = instance ? tac__instance_retain(instance) : NULL,
                             .asked = asked,
                             .terminations = remote->terminations};
    if (tac__dispatcher_is_idle(&remote->dispatcher)) {
        tac__dispatcher_submit(&remote->dispatcher, &self->task);
    } else {
        tac__call_on_cancel(call, on_cancel, &self->pooled);
        uv_queue_work(&remote->loop, &self->pooled, work_in_pool, done_in_pool);
    }
    return true;
}

static void replace(tac__instance **place, tac__instance *instance) {
    tac__instance *old = *place;
    *place = instance ? tac__instance_retain(instance) : NULL;
    tac__instance_release(old);
}

static void answer_and_free(lifecycle_task *self) {
    if (!self->has_succeeded)
        tac__reply_refusal(self->call, &self->why);
    else if (!self->asked.then_runs) /* otherwise the run answers */
        tac__reply_done(self->call);
    tac__instance_release(self->instance);
    free(self);
}

/* Ending */

/* Its tasks see that it is retired, and the last of them frees it. */
static void retire_running(tac__remote *remote) {
    if (!remote->running)
        return;
    remote->running->is_retired = true;
    tac_injector_halt(remote->running->injector);
    tac__waiters_end(remote);
    replace(&remote->running, NULL);
}

void tac__remote_terminate(tac__remote *remote) {
    remote->terminations++;
    retire_running(remote);
    if (remote->latest && remote->latest->phase != TAC__INSTANCE_BUILT)
        replace(&remote->latest, NULL);
}

TAC__RPC(terminate, Terminate) {
    tac__remote_terminate(remote);
    tac__reply_done(call);
    return true;
}

/* Building */

static void build(tac__task *task) {
    lifecycle_task *self = (lifecycle_task *)task;
    self->instance = tac__instance_build(self->remote->builder, self->asked.input, &self->why);
    self->has_succeeded = self->instance != NULL;
}

static void after_build(tac__task *task) {
    lifecycle_task *self = (lifecycle_task *)task;
    if (self->has_succeeded) {
        self->instance->serial = ++self->remote->instances_built;
        replace(&self->remote->latest, self->instance);
    }
    answer_and_free(self);
}

TAC__RPC(build, Build) {
    lifecycle_request asked = {build, after_build, .input = request->cfg};
    return submit(remote, call, NULL, asked, why);
}

/* Starting */

static void init(tac__task *task) {
    lifecycle_task *self = (lifecycle_task *)task;
    tac_sim *sim = self->instance->sim;
    sim->bench.has_epoch = true;
    sim->bench.epoch = self->asked.epoch;
    self->has_succeeded = tac__instance_check(self->instance, tac_start(sim), &self->why);
}

static void restore(tac__task *task) {
    lifecycle_task *self = (lifecycle_task *)task;
    tac_sim *sim = self->instance->sim;
    const ProtobufCBinaryData *state = &self->asked.input;
    tac_error error;
    if (self->remote->builder->vet(self->instance->draft, state->data, state->len, &error))
        tac__refuse(&self->why, TAC__CODE(RESTORE_ERROR), "cannot restore: %s", error.message);
    else if (tac_restore_bytes(sim, state->data, state->len))
        tac__refuse(&self->why, TAC__CODE(RESTORE_ERROR), "%s", tac_sim_error(sim));
    else
        self->has_succeeded = true;
    if (sim->bench.has_epoch)
        self->asked.epoch = sim->bench.epoch;
}

static bool make_running(lifecycle_task *self) {
    tac__remote *remote = self->remote;
    if (self->terminations != remote->terminations)
        return tac__refuse(&self->why, TAC__CODE(SIMULATION_TERMINATED),
                           "the simulation was terminated as it started");
    retire_running(remote);
    self->instance->phase = TAC__INSTANCE_STARTED;
    self->instance->epoch = self->asked.epoch;
    replace(&remote->running, self->instance);
    return self->asked.then_runs ? tac__remote_run(remote, self->call, &self->why) : true;
}

/* A refused restore leaves the bench as it was, but a failed start is the end of it. */
static void after_start(tac__task *task) {
    lifecycle_task *self = (lifecycle_task *)task;
    if (self->has_succeeded)
        self->has_succeeded = make_running(self);
    else if (self->instance->sim->bench.stage == TAC__BUILDING &&
             !tac_sim_status(self->instance->sim))
        self->instance->phase = TAC__INSTANCE_BUILT;
    else if (self->remote->latest == self->instance)
        replace(&self->remote->latest, self->remote->running);
    answer_and_free(self);
}

static bool start(tac__remote *remote, tac__call *call, lifecycle_request asked,
                  tac__refusal *why) {
    tac__instance *instance = tac__remote_latest(remote, why);
    if (!instance)
        return false;
    if (instance->phase != TAC__INSTANCE_BUILT)
        return tac__refuse(why, TAC__CODE(BENCH_NOT_BUILT),
                           "the bench has been started already: call Build again");
    if (!submit(remote, call, instance, asked, why))
        return false;
    instance->phase = TAC__INSTANCE_STARTING;
    return true;
}

TAC__RPC(init, Init) {
    lifecycle_request asked = {init, after_start, .then_runs = false};
    return tac__read_date(request->time, &asked.epoch, why) && start(remote, call, asked, why);
}

TAC__RPC(init_and_run, Init) {
    lifecycle_request asked = {init, after_start, .then_runs = true};
    return tac__read_date(request->time, &asked.epoch, why) && start(remote, call, asked, why);
}

TAC__RPC(restore, Restore) {
    lifecycle_request asked = {restore, after_start, .input = request->state};
    return start(remote, call, asked, why);
}

TAC__RPC(restore_and_run, Restore) {
    lifecycle_request asked = {restore, after_start, .input = request->state, .then_runs = true};
    return start(remote, call, asked, why);
}
