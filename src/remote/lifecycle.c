/* Building, starting and ending simulations. A new one is made ready beside any that is running,
 * and takes its place only if all went well. */
#include "executor/sim.h"
#include "remote/argument.h"
#include "remote/calls.h"

#include <stdlib.h>
#include <tactus/checkpoint.h>

typedef struct {
    tac__chore chore;
    uv_work_t pooled;
    tac__remote *remote;
    tac__call *call;
    tac__rig *rig;
    ProtobufCBinaryData input; /* the configuration, or the saved state */
    tac_date epoch;
    uint64_t terminations; /* when it began */
    bool then_runs, has_succeeded;
    tac__refusal why;
} errand;

static void work_in_pool(uv_work_t *pooled) {
    tac__chore *chore = pooled->data;
    chore->work(chore);
}

static void done_in_pool(uv_work_t *pooled, int status) {
    errand *self = pooled->data;
    if (status == UV_ECANCELED)
        tac__refuse(&self->why, TAC__CODE(INTERNAL_ERROR), "the call was cancelled");
    self->chore.done(&self->chore);
}

static void cancel(void *pooled) {
    uv_cancel(pooled);
}

/* It must not wait behind a run, which may have no end. So it goes to libuv's pool, unless the host
 * is free. */
static bool send_out(errand model, tac__chore chore, tac__refusal *why) {
    tac__remote *remote = model.remote;
    errand *self = malloc(sizeof *self);
    if (!self)
        return tac__refuse_for_memory(why);
    *self = model;
    self->chore = chore;
    self->terminations = remote->terminations;
    if (tac__relay_is_idle(&remote->relay)) {
        tac__relay_submit(&remote->relay, &self->chore);
        return true;
    }
    self->pooled.data = self;
    tac__call_on_cancel(self->call, cancel, &self->pooled);
    uv_queue_work(&remote->loop, &self->pooled, work_in_pool, done_in_pool);
    return true;
}

static void replace(tac__rig **place, tac__rig *rig) {
    tac__rig *old = *place;
    *place = rig ? tac__rig_retain(rig) : NULL;
    tac__rig_release(old);
}

static void conclude(errand *self) {
    if (!self->has_succeeded)
        tac__reply_refusal(self->call, &self->why);
    else if (!self->then_runs)
        tac__reply_done(self->call);
    tac__rig_release(self->rig);
    free(self);
}

/* Ending */

/* Its chores see that it is retired, and the last of them frees it. */
static void retire_running(tac__remote *remote) {
    if (!remote->running)
        return;
    remote->running->is_retired = true;
    tac_injector_halt(remote->running->injector);
    tac__waiters_dismiss(remote);
    replace(&remote->running, NULL);
}

void tac__remote_terminate(tac__remote *remote) {
    remote->terminations++;
    retire_running(remote);
    if (remote->latest && remote->latest->phase != TAC__RIG_BUILT)
        replace(&remote->latest, NULL);
}

TAC__RPC(terminate, Terminate) {
    tac__remote_terminate(remote);
    tac__reply_done(call);
    return true;
}

/* Building */

static void build(tac__chore *chore) {
    errand *self = (errand *)chore;
    self->rig = tac__rig_build(self->remote->builder, self->input, &self->why);
    self->has_succeeded = self->rig != NULL;
}

static void after_build(tac__chore *chore) {
    errand *self = (errand *)chore;
    if (self->has_succeeded) {
        self->rig->serial = ++self->remote->rigs_built;
        replace(&self->remote->latest, self->rig);
    }
    conclude(self);
}

TAC__RPC(build, Build) {
    return send_out((errand){.remote = remote, .call = call, .input = request->cfg},
                    (tac__chore){.work = build, .done = after_build}, why);
}

/* Starting */

static void init(tac__chore *chore) {
    errand *self = (errand *)chore;
    tac_sim *sim = self->rig->sim;
    sim->bench.has_epoch = true;
    sim->bench.epoch = self->epoch;
    self->has_succeeded = tac__rig_judge(self->rig, tac_start(sim), &self->why);
}

static void restore(tac__chore *chore) {
    errand *self = (errand *)chore;
    tac_sim *sim = self->rig->sim;
    self->has_succeeded =
        tac_restore_bytes(sim, self->input.data, self->input.len) == TAC_OK ||
        tac__refuse(&self->why, TAC__CODE(RESTORE_ERROR), "%s", tac_sim_error(sim));
    if (sim->bench.has_epoch)
        self->epoch = sim->bench.epoch;
}

static bool take_over(errand *self) {
    tac__remote *remote = self->remote;
    if (self->terminations != remote->terminations)
        return tac__refuse(&self->why, TAC__CODE(SIMULATION_TERMINATED),
                           "the simulation was terminated as it started");
    retire_running(remote);
    self->rig->phase = TAC__RIG_STARTED;
    self->rig->epoch = self->epoch;
    replace(&remote->running, self->rig);
    return !self->then_runs || tac__remote_run(remote, self->call, &self->why);
}

/* A refused restore leaves the bench as it was, but a failed start is the end of it. */
static void after_start(tac__chore *chore) {
    errand *self = (errand *)chore;
    if (self->has_succeeded)
        self->has_succeeded = take_over(self);
    else if (self->rig->sim->bench.stage == TAC__BUILDING && !tac_sim_status(self->rig->sim))
        self->rig->phase = TAC__RIG_BUILT;
    else if (self->remote->latest == self->rig)
        replace(&self->remote->latest, self->remote->running);
    conclude(self);
}

static bool start(errand model, void work(tac__chore *), tac__refusal *why) {
    tac__rig *rig = model.rig = tac__remote_latest(model.remote, why);
    if (!rig)
        return false;
    if (rig->phase != TAC__RIG_BUILT)
        return tac__refuse(why, TAC__CODE(BENCH_NOT_BUILT),
                           "the bench has been started already: call Build again");
    if (!send_out(model, (tac__chore){.work = work, .done = after_start}, why))
        return false;
    tac__rig_retain(rig)->phase = TAC__RIG_STARTING;
    return true;
}

TAC__RPC(init, Init) {
    errand model = {.remote = remote, .call = call};
    return tac__read_date(request->time, &model.epoch, why) && start(model, init, why);
}

TAC__RPC(init_and_run, Init) {
    errand model = {.remote = remote, .call = call, .then_runs = true};
    return tac__read_date(request->time, &model.epoch, why) && start(model, init, why);
}

TAC__RPC(restore, Restore) {
    return start((errand){.remote = remote, .call = call, .input = request->state}, restore, why);
}

TAC__RPC(restore_and_run, Restore) {
    errand model = {.remote = remote, .call = call, .input = request->state, .then_runs = true};
    return start(model, restore, why);
}
