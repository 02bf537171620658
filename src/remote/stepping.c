/* The calls that need the simulation to themselves, and so wait their turn as chores. */
#include "executor/step.h"
#include "remote/argument.h"
#include "remote/calls.h"
#include "remote/items.h"

#include <stdlib.h>
#include <tactus/checkpoint.h>

typedef struct task task;

typedef struct {
    bool (*perform)(task *self); /* on the host; false, with `why` */
    void (*answer)(task *self);  /* on the loop's thread, if that went well */
} task_kind;

struct task {
    tac__chore chore;
    const task_kind *kind;
    tac__relay *relay;
    tac__call *call;
    tac__rig *rig;

    tac_when deadline;
    const tac__endpoint *source;
    ProtobufCBinaryData payload;

    tac__buffer replies;
    tac_bytes state;
    bool has_succeeded;
    tac__refusal why;
};

static void free_task(task *self) {
    tac__rig_release(self->rig);
    tac__buffer_free(&self->replies);
    tac_bytes_release(&self->state);
    free(self);
}

static bool is_usable(task *self) {
    const tac__rig *rig = self->rig;
    if (rig->is_retired)
        return tac__rig_judge(rig, TAC_HALTED, &self->why);
    return rig->sim->bench.stage != TAC__FAILED ||
           tac__refuse(&self->why, TAC__CODE(SIMULATION_TERMINATED), "the simulation failed %s",
                       tac_sim_error(rig->sim));
}

static void work(tac__chore *chore) {
    task *self = (task *)chore;
    self->has_succeeded = is_usable(self) && self->kind->perform(self);
}

static void done(tac__chore *chore) {
    task *self = (task *)chore;
    if (self->has_succeeded)
        self->kind->answer(self);
    else
        tac__reply_refusal(self->call, &self->why);
    free_task(self);
}

/* One that has begun goes on, since other clients may be using the run. */
static void cancel(void *data) {
    task *self = data;
    if (!tac__relay_withdraw(self->relay, &self->chore))
        return;
    tac__call_fail(self->call, TAC__GRPC_CANCELLED, "the call was cancelled");
    free_task(self);
}

/* The caller adds the arguments, before the loop goes on. */
static task *submit(tac__remote *remote, tac__call *call, const task_kind *kind,
                    tac__refusal *why) {
    if (!tac__remote_running(remote, why))
        return NULL;
    task *self = malloc(sizeof *self);
    if (!self) {
        tac__refuse_for_memory(why);
        return NULL;
    }
    *self = (task){.chore = {.work = work, .done = done},
                   .kind = kind,
                   .relay = &remote->relay,
                   .call = call,
                   .rig = tac__rig_retain(remote->running)};
    tac__call_on_cancel(call, cancel, self);
    tac__relay_submit(self->relay, &self->chore);
    return self;
}

static bool judge(task *self, tac_status status) {
    return tac__rig_judge(self->rig, status, &self->why);
}

static bool collect(task *self, tac_time limit) {
    return judge(self, tac__rig_collect(self->rig, limit));
}

/* Making time pass */

static void answer_time(task *self) {
    tac__reply_time(self->call, self->rig->epoch, tac_now(self->rig->sim));
}

static bool step(task *self) {
    return collect(self, TAC_TIME_MAX) && judge(self, tac_step(self->rig->sim));
}

static bool run(task *self) {
    return collect(self, TAC_TIME_MAX) && judge(self, tac_run(self->rig->sim));
}

static bool step_until(task *self) {
    tac_time now = tac_now(self->rig->sim);
    tac_time deadline = self->deadline.time;
    if (!self->deadline.is_absolute && __builtin_add_overflow(now, deadline, &deadline))
        return tac__refuse(&self->why, TAC__CODE(INVALID_DEADLINE),
                           "the deadline is over 292 years from the start");
    if (deadline < now)
        return tac__refuse(&self->why, TAC__CODE(INVALID_DEADLINE), "the deadline is in the past");
    return collect(self, deadline) && judge(self, tac_run_until(self->rig->sim, deadline));
}

TAC__RPC(step, Step) {
    static const task_kind kind = {step, answer_time};
    return submit(remote, call, &kind, why);
}

bool tac__remote_run(tac__remote *remote, tac__call *call, tac__refusal *why) {
    static const task_kind kind = {run, answer_time};
    return submit(remote, call, &kind, why);
}

TAC__RPC(run, Run) {
    return tac__remote_run(remote, call, why);
}

TAC__RPC(step_until, StepUntil) {
    static const task_kind kind = {step_until, answer_time};
    const tac__rig *rig = tac__remote_running(remote, why);
    tac_when deadline;
    if (!rig || !TAC__READ_DEADLINE(request, STEP_UNTIL_REQUEST, rig->epoch, &deadline, why))
        return false;
    task *self = submit(remote, call, &kind, why);
    if (self)
        self->deadline = deadline;
    return self;
}

/* Events and queries */

/* As in NeXosim, these calls consume a pending halt too. */
static bool deliver_payload(task *self, bool deliver(task *self, const void *value)) {
    const tac_type *type = tac__type_of(self->source);
    void *value = tac__read_payload(self->payload, type, self->rig->epoch, &self->why);
    bool is_delivered = value && (tac__sim_takes_halt(self->rig->sim) ? judge(self, TAC_HALTED)
                                                                      : deliver(self, value));
    tac__value_free(type, value);
    return is_delivered;
}

static bool tell(task *self, const void *event) {
    return judge(self, tac__process(self->source->port, event));
}

static bool ask(task *self, tac__port *replier, const void *request) {
    const tac_type *type = replier->info->reply.type;
    void *reply = tac__value_new(type, &self->why);
    bool has_reply = reply && judge(self, tac__query_now(replier, request, reply));
    if (has_reply)
        tac__item_add(&self->replies, type, reply, &self->rig->epoch);
    tac__value_free(type, reply);
    return has_reply && (!self->replies.status || tac__refuse_for_memory(&self->why));
}

static bool ask_all(task *self, const void *request) {
    size_t count = tac__catalogue_namesakes(&self->rig->catalogue, self->source);
    for (size_t i = 0; i < count; i++)
        if (!ask(self, self->source[i].port, request))
            return false;
    size_t size = self->replies.size + TAC__LARGEST_REPLY - TAC__ROOM_FOR_ITEMS;
    return tac__reply_fits(size, TAC__CODE(INVALID_MESSAGE), &self->why);
}

static bool process_event(task *self) {
    return deliver_payload(self, tell);
}

static bool process_query(task *self) {
    return deliver_payload(self, ask_all);
}

static void answer_done(task *self) {
    tac__reply_done(self->call);
}

static void answer_replies(task *self) {
    tac__reply_items(self->call, &self->replies);
}

static bool submit_payload(tac__remote *remote, tac__call *call, tac__role role,
                           const Simulation__V1__Path *path, ProtobufCBinaryData payload,
                           tac__refusal *why) {
    static const task_kind kinds[] = {[TAC__EVENT_SOURCE] = {process_event, answer_done},
                                      [TAC__QUERY_SOURCE] = {process_query, answer_replies}};
    const tac__rig *rig = tac__remote_running(remote, why);
    const tac__endpoint *source =
        rig ? tac__catalogue_find(&rig->catalogue, role, path, why) : NULL;
    task *self = source ? submit(remote, call, &kinds[role], why) : NULL;
    if (!self)
        return false;
    self->source = source;
    self->payload = payload;
    return true;
}

TAC__RPC(process_event, ProcessEvent) {
    return submit_payload(remote, call, TAC__EVENT_SOURCE, request->source, request->event, why);
}

TAC__RPC(process_query, ProcessQuery) {
    return submit_payload(remote, call, TAC__QUERY_SOURCE, request->source, request->request, why);
}

/* Saving */

static bool save(task *self) {
    tac_sim *sim = self->rig->sim;
    return collect(self, TAC_TIME_MAX) &&
           (tac_save_bytes(sim, &self->state) == TAC_OK ||
            tac__refuse(&self->why, TAC__CODE(SAVE_ERROR), "%s", tac_sim_error(sim)));
}

static void answer_state(task *self) {
    Simulation__V1__SaveReply reply;
    simulation__v1__save_reply__init(&reply);
    reply.result_case = SIMULATION__V1__SAVE_REPLY__RESULT_STATE;
    reply.state = (ProtobufCBinaryData){self->state.size, (uint8_t *)self->state.data};
    tac__reply_bounded(self->call, &reply.base, TAC__CODE(SAVE_ERROR));
}

TAC__RPC(save, Save) {
    static const task_kind kind = {save, answer_state};
    return submit(remote, call, &kind, why);
}
