#include "remote/mock.h"

#include "base/memory.h"
#include "simulation.pb-c.h"

#include <stdio.h>

static void count_outcome(void *data, bool written) {
    mock *self = data;
    *(written ? &self->written : &self->unwritten) += 1;
}

static void track(mock *self, tac__call *call) {
    self->started++;
    tac__call_on_settle(call, count_outcome, self);
}

static void reply_bytes(tac__call *call, void *bytes, size_t size) {
    Simulation__V1__RestoreRequest reply = SIMULATION__V1__RESTORE_REQUEST__INIT;
    reply.state = (ProtobufCBinaryData){.len = size, .data = bytes};
    tac__call_reply(call, &reply.base);
}

static void echo(void *owner, tac__call *call, const ProtobufCMessage *request) {
    track(owner, call);
    tac__call_reply(call, request);
}

/* Replies with as many zeros as the request's first field says. */
static void inflate(void *owner, tac__call *call, const ProtobufCMessage *request) {
    static uint8_t zeros[MOCK_MOST_BYTES];
    track(owner, call);
    reply_bytes(call, zeros,
                TAC__MIN(((const Simulation__V1__EventKey *)request)->subkey1, sizeof zeros));
}

static void refuse(void *owner, tac__call *call, const ProtobufCMessage *request) {
    track(owner, call);
    tac__call_fail(call, TAC__GRPC_UNAVAILABLE, "%s",
                   ((const Simulation__V1__Error *)request)->message);
}

static void answer(mock_waiter *waiter) {
    tac__call *call = waiter->call;
    if (!call)
        return;
    waiter->call = NULL;
    waiter->mock->waiting--;
    tac__call_reply(call, waiter->request);
}

void mock_release(mock *self) {
    while (self->waiter_count)
        answer(&self->waiters[--self->waiter_count]);
}

static void count_cancel(void *data) {
    mock_waiter *waiter = data;
    waiter->mock->cancelled++;
}

static void answer_cancel(void *data) {
    count_cancel(data);
    answer(data);
}

static void keep(mock *self, tac__call *call, const ProtobufCMessage *request,
                 void (*cancelled)(void *data)) {
    if (self->waiter_count == MOCK_MOST_WAITERS)
        mock_release(self);
    mock_waiter *waiter = &self->waiters[self->waiter_count++];
    *waiter = (mock_waiter){self, call, request};
    self->waiting++;
    track(self, call);
    tac__call_on_cancel(call, cancelled, waiter);
}

/* Waits for a release or a cancellation, as a read of a sink does. */
static void await(void *owner, tac__call *call, const ProtobufCMessage *request) {
    keep(owner, call, request, answer_cancel);
}

/* Waits for a release even if cancelled, as a call that another thread works on does. */
static void hold(void *owner, tac__call *call, const ProtobufCMessage *request) {
    keep(owner, call, request, count_cancel);
}

static void release(void *owner, tac__call *call, const ProtobufCMessage *request) {
    mock_release(owner);
    tac__call_reply(call, request);
}

static void report(void *owner, tac__call *call, TAC__UNUSED const ProtobufCMessage *request) {
    const mock *self = owner;
    char text[256];
    int size = snprintf(text, sizeof text,
                        "waiting=%d cancelled=%d written=%d unwritten=%d bytes=%zu", self->waiting,
                        self->cancelled, self->written, self->unwritten, self->service.held_bytes);
    reply_bytes(call, text, (size_t)size);
}

static void tell_time(TAC__UNUSED void *owner, tac__call *call,
                      TAC__UNUSED const ProtobufCMessage *request) {
    Google__Protobuf__Timestamp time = GOOGLE__PROTOBUF__TIMESTAMP__INIT;
    time.seconds = -12;
    time.nanos = 34;
    Simulation__V1__TimeReply reply = SIMULATION__V1__TIME_REPLY__INIT;
    reply.result_case = SIMULATION__V1__TIME_REPLY__RESULT_TIME;
    reply.time = &time;
    tac__call_reply(call, &reply.base);
}

void mock_init(mock *self, tac__service_limits limits) {
    static const tac__method methods[] = {
        {"Echo", &tac__simulation__v1__restore_request__descriptor, echo},
        {"EchoPaths", &tac__simulation__v1__get_event_sink_schemas_request__descriptor, echo},
        {"EchoEvent", &tac__simulation__v1__schedule_event_request__descriptor, echo},
        {"Inflate", &tac__simulation__v1__event_key__descriptor, inflate},
        {"Refuse", &tac__simulation__v1__error__descriptor, refuse},
        {"Wait", &tac__simulation__v1__restore_request__descriptor, await},
        {"Hold", &tac__simulation__v1__restore_request__descriptor, hold},
        {"Release", &tac__google__protobuf__empty__descriptor, release},
        {"Report", &tac__google__protobuf__empty__descriptor, report},
        {"Time", &tac__simulation__v1__time_request__descriptor, tell_time},
    };
    *self = (mock){.service = {.name = "simulation.v1.Simulation",
                               .methods = methods,
                               .method_count = TAC__LENGTH(methods),
                               .owner = self,
                               .limits = limits}};
}
