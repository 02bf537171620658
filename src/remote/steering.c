/* The calls that reach a simulation through its injector, and so are answered during a run. */
#include "realtime/proxy_keys.h"
#include "remote/argument.h"
#include "remote/calls.h"
#include "type/walk.h"

TAC__RPC(time, Time) {
    const tac__instance *instance = tac__remote_running(remote, why);
    if (!instance)
        return false;
    tac_time now = 0;
    tac_injector_time(instance->injector, &now);
    tac__reply_time(call, instance->epoch, now);
    return true;
}

TAC__RPC(halt, Halt) {
    const tac__instance *instance = tac__remote_running(remote, why);
    if (!instance)
        return false;
    tac_injector_halt(instance->injector);
    tac__reply_done(call);
    return true;
}

static bool is_accepted(tac_status status, tac__refusal *why) {
    switch (status) {
    case TAC_OK:
        return true;
    case TAC_ERR_PAST:
        return tac__refuse(why, TAC__CODE(INVALID_DEADLINE), "the deadline is not in the future");
    case TAC_ERR_RANGE:
        return tac__refuse(why, TAC__CODE(INVALID_DEADLINE),
                           "the deadline is in the past, or over %s from the start",
                           tac__time_span());
    case TAC_ERR_ARGUMENT:
        return tac__refuse(why, TAC__CODE(INVALID_KEY), "the key is unknown, cancelled or past");
    case TAC_ERR_LIMIT:
        return tac__refuse(why, TAC__CODE(INVALID_MESSAGE),
                           "the event is larger than the whole inbox (max_inbox_bytes)");
    case TAC_ERR_FULL:
        return tac__refuse(why, TAC__CODE(INTERNAL_ERROR),
                           "the inbox is full (max_inbox_bytes) until the simulation steps");
    default:
        return tac__refuse(why, TAC__CODE(INTERNAL_ERROR), "%s", tac_status_meaning(status));
    }
}

static bool is_time(const tac_type *type) {
    return type->kind == TAC_KIND_TIME;
}

/* Empties a full inbox, so that a script may schedule any number of events before it steps. That is
 * for the host, which this thread is while there is no task. */
static bool make_room(const tac__remote *remote, tac_status posted) {
    return posted == TAC_ERR_FULL && tac__dispatcher_is_idle(&remote->dispatcher) &&
           tac__instance_collect(remote->running, TAC_TIME_MAX) == TAC_OK;
}

/* With no `when`, the event is for as soon as possible. */
static bool post(const tac__remote *remote, const tac__instance *instance,
                 const Simulation__V1__Path *path, ProtobufCBinaryData payload,
                 const tac_when *when, tac_key *key, tac__refusal *why) {
    const tac__endpoint *source =
        tac__catalogue_find(&instance->catalogue, TAC__EVENT_SOURCE, path, why);
    if (!source)
        return false;
    const tac_type *type = tac__type_of(source);
    if (instance->phase != TAC__INSTANCE_STARTED && tac__type_contains(type, is_time))
        return tac__refuse(why, TAC__CODE(SIMULATION_NOT_STARTED),
                           "an event with a time in it must wait for Init, which sets the date");
    void *event = tac__read_payload(payload, type, instance->epoch, why);
    if (!event)
        return false;
    tac_status status = when ? tac__inject_at(instance->injector, source->port, *when, event, key)
                             : tac__inject(instance->injector, source->port, event);
    if (when && make_room(remote, status))
        status = tac__inject_at(instance->injector, source->port, *when, event, key);
    tac__value_free(type, event);
    return is_accepted(status, why);
}

TAC__RPC(inject_event, InjectEvent) {
    const tac__instance *instance = tac__remote_latest(remote, why);
    if (!instance || !post(remote, instance, request->source, request->event, NULL, NULL, why))
        return false;
    tac__reply_done(call);
    return true;
}

static bool add_period(const Google__Protobuf__Duration *period, tac_when *when,
                       tac__refusal *why) {
    tac_error cause;
    *when = tac_repeat(*when, 0);
    if (tac__read_duration(period, tac__resolution.digits, &when->period, &cause))
        return tac__refuse(why, TAC__CODE(INVALID_PERIOD), "the period %s", cause.message);
    if (when->period <= 0)
        return tac__refuse(why, TAC__CODE(INVALID_PERIOD), "a period must be above zero");
    return true;
}

/* The engine would keep such an event pending for ever, but the protocol has an error for it. */
static bool is_past_end_of_time(const tac__instance *instance, tac_when when) {
    tac_time now;
    return !when.is_absolute && when.time > TAC_TIME_MAX / 2 &&
           !tac_injector_time(instance->injector, &now) && when.time > TAC_TIME_MAX - now;
}

static void reply_key(tac__call *call, uint64_t instance_serial, tac_key key) {
    Simulation__V1__EventKey sent = SIMULATION__V1__EVENT_KEY__INIT;
    sent.subkey1 = instance_serial;
    sent.subkey2 = key.serial;
    Simulation__V1__ScheduleEventReply reply = SIMULATION__V1__SCHEDULE_EVENT_REPLY__INIT;
    reply.result_case = SIMULATION__V1__SCHEDULE_EVENT_REPLY__RESULT_KEY;
    reply.key = &sent;
    tac__call_reply(call, &reply.base);
}

TAC__RPC(schedule_event, ScheduleEvent) {
    const tac__instance *instance = tac__remote_running(remote, why);
    tac_when when;
    if (!instance ||
        !TAC__READ_DEADLINE(request, SCHEDULE_EVENT_REQUEST, instance->epoch, &when, why))
        return false;
    if (is_past_end_of_time(instance, when))
        return is_accepted(TAC_ERR_RANGE, why);
    if (request->period && !add_period(request->period, &when, why))
        return false;
    tac_key key = {0};
    tac_key *wanted_key = request->with_key ? &key : NULL;
    if (!post(remote, instance, request->source, request->event, &when, wanted_key, why))
        return false;
    if (request->with_key)
        reply_key(call, instance->serial, key);
    else
        tac__reply_done(call);
    return true;
}

TAC__RPC(cancel_event, CancelEvent) {
    const tac__instance *instance = tac__remote_running(remote, why);
    if (!instance)
        return false;
    if (!request->key)
        return tac__refuse(why, TAC__CODE(MISSING_ARGUMENT), "the request has no key");
    if (request->key->subkey1 != instance->serial)
        return tac__refuse(why, TAC__CODE(INVALID_KEY), "the key is not of this simulation");
    tac_key key = {TAC__PROXY_MODEL, request->key->subkey2};
    tac_status status = tac_injector_cancel(instance->injector, key);
    if (make_room(remote, status))
        status = tac_injector_cancel(instance->injector, key);
    if (!is_accepted(status, why))
        return false;
    tac__reply_done(call);
    return true;
}
