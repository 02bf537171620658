/* The calls on sinks. None of them blocks the loop, or waits for a step. */
#include "calendar/calendar.h"
#include "realtime/inbox.h"
#include "remote/argument.h"
#include "remote/calls.h"
#include "remote/items.h"

#include <stdlib.h>

/* A ReadEvent that found its sink empty. */
typedef struct tac__waiter {
    uv_timer_t timer;
    LIST_ENTRY(tac__waiter) link;
    tac__remote *remote;
    tac__call *call;
    tac__sink_reader *reader;
} waiter;

static tac__sink_reader *find_sink(const tac__remote *remote, const Simulation__V1__Path *path,
                                   tac__refusal *why) {
    const tac__instance *instance = tac__remote_running(remote, why);
    if (!instance)
        return NULL;
    const tac__endpoint *sink =
        tac__catalogue_find(&instance->catalogue, TAC__EVENT_SINK, path, why);
    return sink ? tac__instance_reader(instance, sink) : NULL;
}

/* The same, but the path may lead on to the sink's oversized events. */
static tac__sink_reader *find_reader(const tac__remote *remote, const Simulation__V1__Path *path,
                                     tac__refusal *why) {
    if (!path || path->n_segments < 2 ||
        strcmp(path->segments[path->n_segments - 1], TAC__OVERSIZED_SEGMENT) != 0)
        return find_sink(remote, path, why);
    Simulation__V1__Path parent = *path;
    parent.n_segments--;
    tac__sink_reader *reader = find_sink(remote, &parent, why);
    return reader ? reader->oversized : NULL;
}

/* While a ReadEvent waits, its sink takes no other call. */
static bool is_free(const tac__sink_reader *reader, tac__refusal *why) {
    if (reader->wakeup)
        return tac__refuse(why, TAC__CODE(SINK_READ_RACE), "another call is waiting on \"%s\"",
                           reader->endpoint->name);
    return true;
}

/* Waiting */

static void free_waiter(uv_handle_t *timer) {
    free(timer);
}

static void stop_waiting(waiter *self) {
    self->reader->wakeup = NULL;
    LIST_REMOVE(self, link);
    if (LIST_EMPTY(&self->remote->waiters))
        tac__injector_listen(self->reader->injector, NULL, NULL);
    uv_close((uv_handle_t *)&self->timer, free_waiter);
}

static bool try_to_serve(waiter *self) {
    bool is_served = tac__sink_reader_read(self->reader, self->call);
    if (is_served)
        stop_waiting(self);
    return is_served;
}

static void end_with_error(waiter *self, tac__code code, const char *cause) {
    tac__refusal why;
    tac__refuse(&why, code, "no event came to \"%s\" before %s", self->reader->endpoint->name,
                cause);
    tac__reply_refusal(self->call, &why);
    stop_waiting(self);
}

static void on_timeout(uv_timer_t *timer) {
    if (!try_to_serve((waiter *)timer))
        end_with_error((waiter *)timer, TAC__CODE(SINK_READ_TIMEOUT), "the timeout");
}

static void on_cancel(void *self) {
    end_with_error(self, TAC__CODE(SINK_READ_TIMEOUT), "the call was cancelled");
}

void tac__waiters_serve(uv_async_t *wakeup) {
    const tac__remote *remote = wakeup->data;
    waiter *next;
    for (waiter *at = LIST_FIRST(&remote->waiters); at; at = next) {
        next = LIST_NEXT(at, link);
        try_to_serve(at);
    }
}

void tac__waiters_end(tac__remote *remote) {
    tac__waiters_serve(&remote->sink_wakeup);
    while (!LIST_EMPTY(&remote->waiters))
        end_with_error(LIST_FIRST(&remote->waiters), TAC__CODE(SINK_TERMINATED),
                       "the simulation ended");
}

static void on_sink_value(void *wakeup) {
    uv_async_send(wakeup);
}

/* libuv's clock is cut to whole milliseconds, so one more keeps a timeout from coming early. */
static uint64_t in_milliseconds(int64_t timeout_ns) {
    return timeout_ns ? (uint64_t)((timeout_ns - 1) / 1000000) + 2 : 0;
}

static bool start_waiting(tac__remote *remote, tac__call *call, tac__sink_reader *reader,
                          int64_t timeout_ns, tac__refusal *why) {
    waiter *self = malloc(sizeof *self);
    if (!self)
        return tac__refuse_for_memory(why);
    *self = (waiter){.remote = remote, .call = call, .reader = reader};
    reader->wakeup = &remote->sink_wakeup;
    LIST_INSERT_HEAD(&remote->waiters, self, link);
    uv_timer_init(&remote->loop, &self->timer);
    uv_timer_start(&self->timer, on_timeout, in_milliseconds(timeout_ns), 0);
    tac__call_on_cancel(call, on_cancel, self);
    tac__injector_listen(reader->injector, on_sink_value, &remote->sink_wakeup);
    try_to_serve(self); /* for an event that came before anybody listened */
    return true;
}

/* In nanoseconds. One that is missing, or too long for that, is for ever. */
static int64_t read_timeout(const Google__Protobuf__Duration *timeout) {
    if (!timeout || timeout->seconds >= INT64_MAX / TAC__BILLION)
        return INT64_MAX;
    int64_t nanoseconds;
    return tac__read_duration(timeout, TAC__NANOSECOND_DIGITS, &nanoseconds, NULL) ? -1
                                                                                   : nanoseconds;
}

TAC__RPC(read_event, ReadEvent) {
    tac__sink_reader *reader = find_reader(remote, request->sink, why);
    if (!reader || !is_free(reader, why))
        return false;
    int64_t timeout_ns = read_timeout(request->timeout);
    if (timeout_ns < 0)
        return tac__refuse(why, TAC__CODE(INVALID_TIMEOUT), "the timeout is negative or malformed");
    if (tac__sink_reader_read(reader, call))
        return true;
    return start_waiting(remote, call, reader, timeout_ns, why);
}

/* The calls that never wait */

TAC__RPC(try_read_events, TryReadEvents) {
    tac__sink_reader *reader = find_reader(remote, request->sink, why);
    if (!reader || !is_free(reader, why))
        return false;
    tac__sink_reader_drain(reader, call);
    return true;
}

static bool enable(const tac__remote *remote, tac__call *call, const Simulation__V1__Path *path,
                   bool is_enabled, tac__refusal *why) {
    const tac__sink_reader *reader = find_sink(remote, path, why);
    if (!reader || !is_free(reader, why))
        return false;
    tac__injector_enable(reader->injector, reader->endpoint->port, is_enabled);
    tac__reply_items(call, &(tac__buffer){0});
    return true;
}

TAC__RPC(enable_sink, EnableSink) {
    return enable(remote, call, request->sink, true, why);
}

TAC__RPC(disable_sink, DisableSink) {
    return enable(remote, call, request->sink, false, why);
}
