/* The calls that need the simulation to themselves, and so wait their turn as tasks. */
#include "executor/control.h"
#include "remote/argument.h"
#include "remote/calls.h"
#include "remote/items.h"

#include <stdlib.h>
#include <tactus/checkpoint.h>

typedef struct step_task step_task;

/* What a call asks for. It has those of the last three that it needs. */
typedef struct {
    bool (*perform)(step_task *self); /* on the host; false, with `why` */
    void (*answer)(step_task *self);  /* on the loop's thread, if that went well */
    tac_when deadline;
    const tac__endpoint *source;
    ProtobufCBinaryData payload;
} step_request;

struct step_task {
    tac__task task;
    tac__dispatcher *dispatcher;
    tac__call *call;
    tac__instance *instance;
    step_request asked;

    tac__buffer replies;
    tac_bytes state;
    bool has_succeeded;
    tac__refusal *why;
};

static void free_task(step_task *self) {
    tac__instance_release(self->instance);
    tac__buffer_free(&self->replies);
    tac_bytes_release(&self->state);
    free(self);
}

static bool is_usable(step_task *self) {
    const tac__instance *instance = self->instance;
    if (instance->is_retired)
        return tac__instance_check(instance, TAC_HALTED, self->why);
    if (instance->sim->bench.stage == TAC__FAILED)
        return tac__refuse(self->why, TAC__CODE(SIMULATION_TERMINATED), "the simulation failed %s",
                           tac_sim_error(instance->sim));
    return true;
}

static void work(tac__task *task) {
    step_task *self = (step_task *)task;
    self->has_succeeded = is_usable(self) && self->asked.perform(self);
}

static void done(tac__task *task) {
    step_task *self = (step_task *)task;
    if (self->has_succeeded)
        self->asked.answer(self);
    else
        tac__reply_refusal(self->call, self->why);
    free_task(self);
}

/* One that has begun goes on, since other clients may be using the run. */
static void on_cancel(void *data) {
    step_task *self = data;
    if (!tac__dispatcher_withdraw(self->dispatcher, &self->task))
        return;
    tac__call_fail(self->call, TAC__GRPC_CANCELLED, "the call was cancelled");
    free_task(self);
}

static bool submit(tac__remote *remote, tac__call *call, step_request asked, tac__refusal *why) {
    if (!tac__remote_running(remote, why))
        return false;
    step_task *self = malloc(sizeof *self);
    if (!self)
        return tac__refuse_for_memory(why);
    *self = (step_task){.task = {.work = work, .done = done},
                        .dispatcher = &remote->dispatcher,
                        .call = call,
                        .instance = tac__instance_retain(remote->running),
                        .asked = asked,
                        .why = &remote->step_refusal};
    tac__call_on_cancel(call, on_cancel, self);
    tac__dispatcher_submit(self->dispatcher, &self->task);
    return true;
}

static bool check(step_task *self, tac_status status) {
    return tac__instance_check(self->instance, status, self->why);
}

static bool collect(step_task *self, tac_time limit) {
    return check(self, tac__instance_collect(self->instance, limit));
}

/* Making time pass */

static void answer_time(step_task *self) {
    tac__reply_time(self->call, self->instance->epoch, tac_now(self->instance->sim));
}

static bool step(step_task *self) {
    return collect(self, TAC_TIME_MAX) && check(self, tac_step(self->instance->sim));
}

static bool run(step_task *self) {
    return collect(self, TAC_TIME_MAX) && check(self, tac_run(self->instance->sim));
}

static bool step_until(step_task *self) {
    tac_time now = tac_now(self->instance->sim);
    tac_time deadline = self->asked.deadline.time;
    if (!self->asked.deadline.is_absolute && __builtin_add_overflow(now, deadline, &deadline))
        return tac__refuse(self->why, TAC__CODE(INVALID_DEADLINE),
                           "the deadline is over %s from the start", tac__time_span());
    if (deadline < now)
        return tac__refuse(self->why, TAC__CODE(INVALID_DEADLINE), "the deadline is in the past");
    return collect(self, deadline) && check(self, tac_run_until(self->instance->sim, deadline));
}

TAC__RPC(step, Step) {
    return submit(remote, call, (step_request){.perform = step, .answer = answer_time}, why);
}

bool tac__remote_run(tac__remote *remote, tac__call *call, tac__refusal *why) {
    return submit(remote, call, (step_request){.perform = run, .answer = answer_time}, why);
}

TAC__RPC(run, Run) {
    return tac__remote_run(remote, call, why);
}

TAC__RPC(step_until, StepUntil) {
    const tac__instance *instance = tac__remote_running(remote, why);
    step_request asked = {.perform = step_until, .answer = answer_time};
    if (!instance ||
        !TAC__READ_DEADLINE(request, STEP_UNTIL_REQUEST, instance->epoch, &asked.deadline, why))
        return false;
    return submit(remote, call, asked, why);
}

/* Events and queries */

/* As in NeXosim, these calls consume a pending halt too. */
static bool deliver_payload(step_task *self, bool deliver(step_task *self, const void *value)) {
    const tac_type *type = tac__type_of(self->asked.source);
    void *value = tac__read_payload(self->asked.payload, type, self->instance->epoch, self->why);
    if (!value)
        return false;
    bool is_delivered =
        tac__sim_takes_halt(self->instance->sim) ? check(self, TAC_HALTED) : deliver(self, value);
    tac__value_free(type, value);
    return is_delivered;
}

static bool send_event(step_task *self, const void *event) {
    return check(self, tac__process(self->asked.source->port, event));
}

static bool ask(step_task *self, tac__port *replier, const void *request) {
    const tac_type *type = replier->info->reply.type;
    void *reply = tac__argument_new(type, self->why);
    if (!reply)
        return false;
    bool has_reply = check(self, tac__query_now(replier, request, reply));
    if (has_reply)
        tac__item_add(&self->replies, type, reply, &self->instance->epoch);
    tac__value_free(type, reply);
    if (self->replies.status)
        return tac__refuse_for_memory(self->why);
    return has_reply;
}

static bool ask_all(step_task *self, const void *request) {
    size_t count = tac__catalogue_count_sharing(&self->instance->catalogue, self->asked.source);
    for (size_t i = 0; i < count; i++)
        if (!ask(self, self->asked.source[i].port, request))
            return false;
    size_t size = self->replies.size + TAC__ITEMS_END_BYTES;
    return tac__reply_fits(size, TAC__CODE(INVALID_MESSAGE), self->why);
}

static bool process_event(step_task *self) {
    return deliver_payload(self, send_event);
}

static bool process_query(step_task *self) {
    return deliver_payload(self, ask_all);
}

static void answer_done(step_task *self) {
    tac__reply_done(self->call);
}

static void answer_replies(step_task *self) {
    tac__reply_items(self->call, &self->replies);
}

static bool submit_to_source(tac__remote *remote, tac__call *call, tac__role role,
                             const Simulation__V1__Path *path, step_request asked,
                             tac__refusal *why) {
    const tac__instance *instance = tac__remote_running(remote, why);
    if (!instance)
        return false;
    asked.source = tac__catalogue_find(&instance->catalogue, role, path, why);
    return asked.source && submit(remote, call, asked, why);
}

TAC__RPC(process_event, ProcessEvent) {
    step_request asked = {process_event, answer_done, .payload = request->event};
    return submit_to_source(remote, call, TAC__EVENT_SOURCE, request->source, asked, why);
}

TAC__RPC(process_query, ProcessQuery) {
    step_request asked = {process_query, answer_replies, .payload = request->request};
    return submit_to_source(remote, call, TAC__QUERY_SOURCE, request->source, asked, why);
}

/* Saving */

static bool save(step_task *self) {
    tac_sim *sim = self->instance->sim;
    if (!collect(self, TAC_TIME_MAX))
        return false;
    if (tac_save_bytes(sim, &self->state) != TAC_OK)
        return tac__refuse(self->why, TAC__CODE(SAVE_ERROR), "%s", tac_sim_error(sim));
    return true;
}

static void answer_state(step_task *self) {
    Simulation__V1__SaveReply reply;
    tac__simulation__v1__save_reply__init(&reply);
    reply.result_case = SIMULATION__V1__SAVE_REPLY__RESULT_STATE;
    reply.state = (ProtobufCBinaryData){self->state.size, (uint8_t *)self->state.data};
    tac__reply_bounded(self->call, &reply.base, TAC__CODE(SAVE_ERROR));
}

TAC__RPC(save, Save) {
    return submit(remote, call, (step_request){.perform = save, .answer = answer_state}, why);
}
