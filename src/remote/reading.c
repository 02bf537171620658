/* The calls on sinks. None of them blocks the loop, or waits for a step. */
#include "realtime/gate.h"
#include "remote/argument.h"
#include "remote/calls.h"
#include "remote/items.h"

#include <stdlib.h>

typedef struct {
    const char *name;
    tac__outlet *outlet;
    tac__tap tap;
} open_sink;

/* A ReadEvent that found its sink empty. */
typedef struct tac__waiter {
    uv_timer_t timer;
    LIST_ENTRY(tac__waiter) link;
    tac__remote *remote;
    tac__call *call;
    open_sink sink;
} waiter;

static bool find_sink(const tac__remote *remote, const Simulation__V1__Path *path, open_sink *sink,
                      tac__refusal *why) {
    const tac__rig *rig = tac__remote_running(remote, why);
    const tac__endpoint *found =
        rig ? tac__catalogue_find(&rig->catalogue, TAC__EVENT_SINK, path, why) : NULL;
    if (!found)
        return false;
    *sink = (open_sink){found->name,
                        &rig->outlets[found - rig->catalogue.by_role[TAC__EVENT_SINK].items],
                        {rig->injector, found->port, rig->epoch}};
    return !sink->outlet->bell || tac__refuse(why, TAC__CODE(SINK_READ_RACE),
                                              "another call is waiting on \"%s\"", sink->name);
}

/* Waiting */

static void free_waiter(uv_handle_t *timer) {
    free(timer);
}

static void stop_waiting(waiter *self) {
    self->sink.outlet->bell = NULL;
    LIST_REMOVE(self, link);
    if (LIST_EMPTY(&self->remote->waiters))
        tac__injector_listen(self->sink.tap.injector, NULL, NULL);
    uv_close((uv_handle_t *)&self->timer, free_waiter);
}

static bool try_to_serve(waiter *self) {
    bool is_served = tac__outlet_read(self->sink.outlet, self->sink.tap, self->call);
    if (is_served)
        stop_waiting(self);
    return is_served;
}

static void turn_away(waiter *self, tac__code code, const char *cause) {
    tac__refusal why;
    tac__refuse(&why, code, "no event came to \"%s\" before %s", self->sink.name, cause);
    tac__reply_refusal(self->call, &why);
    stop_waiting(self);
}

static void time_out(uv_timer_t *timer) {
    if (!try_to_serve((waiter *)timer))
        turn_away((waiter *)timer, TAC__CODE(SINK_READ_TIMEOUT), "the timeout");
}

static void cancel(void *self) {
    turn_away(self, TAC__CODE(SINK_READ_TIMEOUT), "the call was cancelled");
}

void tac__waiters_attend(uv_async_t *bell) {
    const tac__remote *remote = bell->data;
    for (waiter *at = LIST_FIRST(&remote->waiters), *next; at; at = next) {
        next = LIST_NEXT(at, link);
        try_to_serve(at);
    }
}

void tac__waiters_dismiss(tac__remote *remote) {
    tac__waiters_attend(&remote->sink_bell);
    while (!LIST_EMPTY(&remote->waiters))
        turn_away(LIST_FIRST(&remote->waiters), TAC__CODE(SINK_TERMINATED), "the simulation ended");
}

static void ring(void *bell) {
    uv_async_send(bell);
}

/* libuv's clock is cut to whole milliseconds, so one more keeps a timeout from coming early. */
static uint64_t in_milliseconds(tac_time timeout) {
    return timeout ? (uint64_t)((timeout - 1) / TAC_MS(1)) + 2 : 0;
}

static bool start_waiting(tac__remote *remote, tac__call *call, open_sink sink, tac_time timeout,
                          tac__refusal *why) {
    waiter *self = malloc(sizeof *self);
    if (!self)
        return tac__refuse_for_memory(why);
    *self = (waiter){.remote = remote, .call = call, .sink = sink};
    sink.outlet->bell = &remote->sink_bell;
    LIST_INSERT_HEAD(&remote->waiters, self, link);
    uv_timer_init(&remote->loop, &self->timer);
    uv_timer_start(&self->timer, time_out, in_milliseconds(timeout), 0);
    tac__call_on_cancel(call, cancel, self);
    tac__injector_listen(sink.tap.injector, ring, &remote->sink_bell);
    try_to_serve(self); /* for an event that came before anybody listened */
    return true;
}

/* A timeout that is missing, or longer than any time, is for ever. */
static tac_time read_timeout(const Google__Protobuf__Duration *timeout) {
    bool is_endless = !timeout || timeout->seconds >= TAC_TIME_MAX / TAC_SECONDS(1);
    return is_endless ? TAC_TIME_MAX : tac__read_duration(timeout);
}

TAC__RPC(read_event, ReadEvent) {
    open_sink sink;
    if (!find_sink(remote, request->sink, &sink, why))
        return false;
    tac_time timeout = read_timeout(request->timeout);
    if (timeout < 0)
        return tac__refuse(why, TAC__CODE(INVALID_TIMEOUT), "the timeout is negative or malformed");
    return tac__outlet_read(sink.outlet, sink.tap, call) ||
           start_waiting(remote, call, sink, timeout, why);
}

/* The rest */

TAC__RPC(try_read_events, TryReadEvents) {
    open_sink sink;
    if (!find_sink(remote, request->sink, &sink, why))
        return false;
    tac__outlet_drain(sink.outlet, sink.tap, call);
    return true;
}

static bool enable(const tac__remote *remote, tac__call *call, const Simulation__V1__Path *path,
                   bool is_enabled, tac__refusal *why) {
    open_sink sink;
    if (!find_sink(remote, path, &sink, why))
        return false;
    tac__injector_enable(sink.tap.injector, sink.tap.sink, is_enabled);
    tac__reply_items(call, &(tac__buffer){0});
    return true;
}

TAC__RPC(enable_sink, EnableSink) {
    return enable(remote, call, request->sink, true, why);
}

TAC__RPC(disable_sink, DisableSink) {
    return enable(remote, call, request->sink, false, why);
}
