/* Each model has a heartbeat, and a thread samples them all several times within the limit. */
#include <tactus/watchdog.h>

#include "calendar/calendar.h"
#include "executor/control.h"
#include "model/hooks.h"
#include "os/background.h"
#include "realtime/wall.h"

#include <stdio.h>

/* The watchdog counts samples, and not time, so that suspending the process does not trip it. */
enum { SAMPLES_PER_LIMIT = 8 };

enum { MIN_LIMIT_NS = 1000000 };

typedef struct {
    atomic_uint_least64_t beats; /* odd while the model is in a handler */
    _Atomic tac_time time;       /* of its latest handler */
    uint64_t beats_seen;         /* by the watchdog's thread */
} heartbeat;

/* The model that seems most to blame for the earliest instant in progress. */
typedef struct {
    enum { IS_IDLE, HAS_RUN, IS_RUNNING, IS_STUCK } evidence;
    size_t model;
    tac_time time;
    unsigned rests; /* the simulation's count, which tells two steps at one time apart */
} suspect;

typedef struct {
    tac__observer observer;
    tac__attachment attachment;
    tac_sim *sim;
    int64_t limit_ns;
    tac_watchdog_callback *callback;
    void *context;
    heartbeat *heartbeats; /* by model; NULL until the thread runs */
    tac__background sampler;

    const tac__model *_Atomic culprit; /* stored once `cause` is written */
    char cause[160];
} watchdog;

static heartbeat *beat(watchdog *self, const tac__model *model) {
    heartbeat *own = &self->heartbeats[model->index];
    uint64_t beats = atomic_load_explicit(&own->beats, memory_order_relaxed);
    atomic_store_explicit(&own->beats, beats + 1, memory_order_relaxed);
    return own;
}

static void before(tac__observer *observer, tac__outbox *outbox, const tac__delivery *delivery) {
    heartbeat *own = beat(TAC__CONTAINER(observer, watchdog, observer), delivery->model);
    atomic_store_explicit(&own->time, outbox->front.now, memory_order_relaxed);
}

static void after(tac__observer *observer, tac__outbox *outbox, const tac__delivery *delivery) {
    watchdog *self = TAC__CONTAINER(observer, watchdog, observer);
    beat(self, delivery->model);
    const tac__model *culprit = self->culprit;
    if (TAC__UNLIKELY(culprit))
        tac__fail_at(outbox, tac__outbox_stamp(outbox), culprit, TAC_ERR_TIMEOUT, "%s",
                     self->cause);
}

static suspect examine(heartbeat *own, size_t model) {
    uint64_t beats = own->beats;
    bool has_run = beats != own->beats_seen;
    own->beats_seen = beats;
    suspect found = {has_run ? HAS_RUN : IS_IDLE, model, .time = own->time};
    if (beats % 2)
        found.evidence = has_run ? IS_RUNNING : IS_STUCK;
    return found;
}

static bool is_likelier(suspect a, suspect b) {
    if (a.evidence == IS_IDLE)
        return false;
    return a.time < b.time || (a.time == b.time && a.evidence > b.evidence);
}

static suspect sample(const watchdog *self) {
    suspect prime = {.time = TAC_TIME_MAX};
    for (size_t i = 0; i < self->sim->bench.models.count; i++) {
        suspect next = examine(&self->heartbeats[i], i);
        if (is_likelier(next, prime))
            prime = next;
    }
    prime.rests = self->sim->rests;
    return prime;
}

static void report_timeout(watchdog *self, suspect prime) {
    const tac__model *culprit = self->sim->bench.models.items[prime.model];
    snprintf(self->cause, sizeof self->cause,
             "%s: the instant has taken more than %s on the wall clock (watchdog)",
             prime.evidence == IS_STUCK ? "a handler is stuck" : "handlers keep running",
             tac__wall_text(self->limit_ns).text);
    self->culprit = culprit;
    char message[TAC_MESSAGE_SIZE];
    snprintf(message, sizeof message, "at %s in %s: %s", tac_time_text(prime.time).text,
             culprit->path, self->cause);
    if (self->callback)
        self->callback(message, self->context);
}

/* False if the watchdog is to stop. */
static bool await_next_sample(watchdog *self) {
    uint64_t interval = (uint64_t)self->limit_ns / SAMPLES_PER_LIMIT;
    tac__background *own = &self->sampler;
    uv_mutex_lock(&own->lock);
    while (!own->is_stopping && uv_cond_timedwait(&own->news, &own->lock, interval) == 0)
        continue;
    bool goes_on = !own->is_stopping;
    uv_mutex_unlock(&own->lock);
    return goes_on;
}

static void watch(void *argument) {
    watchdog *self = argument;
    suspect last = {0};
    unsigned samples = 0;
    while (await_next_sample(self)) {
        suspect prime = sample(self);
        bool is_same_instant =
            prime.evidence && last.evidence && prime.time == last.time && prime.rests == last.rests;
        samples = is_same_instant ? samples + 1 : 0;
        last = prime;
        if (samples > SAMPLES_PER_LIMIT) {
            report_timeout(self, prime);
            return;
        }
    }
}

static tac_status prepare(tac__observer *observer) {
    watchdog *self = TAC__CONTAINER(observer, watchdog, observer);
    tac__bench *bench = &self->sim->bench;
    if (self->heartbeats)
        return TAC_OK;
    self->heartbeats = tac__arena_zeroed(
        &bench->arena, (bench->models.count + 1) * sizeof(heartbeat), alignof(heartbeat));
    if (self->heartbeats && tac__background_start(&self->sampler, watch, self))
        return TAC_OK;
    self->heartbeats = NULL;
    return tac__report_memory(tac__root_of(bench));
}

static void stop_thread(tac__attachment *attachment) {
    watchdog *self = TAC__CONTAINER(attachment, watchdog, attachment);
    if (self->heartbeats)
        tac__background_stop(&self->sampler);
}

tac_status tac__set_watchdog_ns(tac_sim *sim, int64_t limit_ns, tac_watchdog_callback *callback,
                                void *context) {
    const tac__model *root = tac__model_of(sim);
    tac_status status = tac__require_host(root, "set a watchdog");
    if (status)
        return status;
    if (limit_ns < MIN_LIMIT_NS)
        return tac__report(root, TAC_ERR_RANGE, "a watchdog's limit is at least 1 ms");
    if (tac__bench_attachment(&sim->bench, stop_thread))
        return tac__report(root, TAC_ERR_STATE, "cannot set a watchdog: there is one already");
    watchdog *self = tac__arena_new(&sim->bench.arena, watchdog);
    if (!self)
        return tac__report_memory(root);
    *self = (watchdog){.observer = {.before = before, .after = after, .prepare = prepare},
                       .attachment.free = stop_thread,
                       .sim = sim,
                       .limit_ns = limit_ns,
                       .callback = callback,
                       .context = context};
    tac__bench_attach(&sim->bench, &self->attachment);
    return tac__bench_observe(&sim->bench, &self->observer);
}

tac_status(tac_set_watchdog)(tac_sim *sim, tac_time limit, tac_watchdog_callback *callback,
                             void *context) {
    return tac__set_watchdog_ns(sim, tac__time_to_ns(limit), callback, context);
}
