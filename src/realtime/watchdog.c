/* Handlers leave a pulse, and a thread looks at all the pulses several times within the limit. */
#include <tactus/watchdog.h>

#include "executor/sim.h"
#include "model/observer.h"

#include <stdio.h>

/* Counting looks, and not time, spares a process that was suspended. */
enum { LOOKS_PER_LIMIT = 8 };

#define LEAST_LIMIT TAC_MS(1)

typedef struct {
    atomic_uint_least64_t beats; /* odd while the model is in a handler */
    _Atomic tac_time time;       /* of its latest */
    uint64_t beats_seen;         /* by the watchdog's thread */
} pulse;

/* The model that seems most to blame for the earliest instant in progress. */
typedef struct {
    enum { NOBODY, HAS_RUN, IS_RUNNING, IS_STUCK } evidence;
    size_t model;
    tac_time time;
    unsigned rests;
} suspect;

typedef struct {
    tac__observer observer;
    tac__attachment attachment;
    tac_sim *sim;
    tac_time limit;
    tac_watchdog_callback *callback;
    void *context;
    pulse *pulses; /* by model; NULL until the thread runs */

    uv_thread_t thread;
    uv_mutex_t lock;
    uv_cond_t dismissal;
    bool is_dismissed;

    const tac__model *_Atomic culprit; /* stored after the verdict */
    char verdict[160];
} watchdog;

static pulse *beat(watchdog *self, const tac__model *model) {
    pulse *own = &self->pulses[model->index];
    uint64_t beats = atomic_load_explicit(&own->beats, memory_order_relaxed);
    atomic_store_explicit(&own->beats, beats + 1, memory_order_relaxed);
    return own;
}

static void before(tac__observer *observer, tac__outbox *outbox, const tac__delivery *delivery) {
    pulse *own = beat(TAC__CONTAINER(observer, watchdog, observer), delivery->model);
    atomic_store_explicit(&own->time, outbox->front.now, memory_order_relaxed);
}

static void after(tac__observer *observer, tac__outbox *outbox, const tac__delivery *delivery) {
    watchdog *self = TAC__CONTAINER(observer, watchdog, observer);
    beat(self, delivery->model);
    const tac__model *culprit = self->culprit;
    if (TAC__UNLIKELY(culprit))
        tac__fail_at(outbox, tac__outbox_stamp(outbox), culprit, TAC_ERR_TIMEOUT, "%s",
                     self->verdict);
}

static suspect examine(pulse *own, size_t model) {
    uint64_t beats = own->beats;
    bool has_run = beats != own->beats_seen;
    own->beats_seen = beats;
    suspect found = {has_run ? HAS_RUN : NOBODY, model, .time = own->time};
    if (beats % 2)
        found.evidence = has_run ? IS_RUNNING : IS_STUCK;
    return found;
}

static suspect look(const watchdog *self) {
    suspect prime = {.time = TAC_TIME_MAX};
    for (size_t i = 0; i < self->sim->bench.models.count; i++) {
        suspect next = examine(&self->pulses[i], i);
        if (next.evidence &&
            (next.time < prime.time || (next.time == prime.time && next.evidence > prime.evidence)))
            prime = next;
    }
    prime.rests = self->sim->rests;
    return prime;
}

static void bark(watchdog *self, suspect prime) {
    const tac__model *culprit = self->sim->bench.models.items[prime.model];
    snprintf(self->verdict, sizeof self->verdict,
             "%s: the instant has taken more than %s on the wall clock (watchdog)",
             prime.evidence == IS_STUCK ? "a handler is stuck" : "handlers keep running",
             tac_time_text(self->limit).text);
    self->culprit = culprit;
    char message[TAC_MESSAGE_SIZE];
    snprintf(message, sizeof message, "at %s in %s: %s", tac_time_text(prime.time).text,
             culprit->path, self->verdict);
    if (self->callback)
        self->callback(message, self->context);
}

static bool naps_undismissed(watchdog *self) {
    uint64_t nap = (uint64_t)self->limit / LOOKS_PER_LIMIT;
    uv_mutex_lock(&self->lock);
    while (!self->is_dismissed && uv_cond_timedwait(&self->dismissal, &self->lock, nap) == 0)
        continue;
    bool stays = !self->is_dismissed;
    uv_mutex_unlock(&self->lock);
    return stays;
}

static void keep_watch(void *argument) {
    watchdog *self = argument;
    suspect last = {0};
    for (unsigned looks = 0; naps_undismissed(self);) {
        suspect prime = look(self);
        bool is_same_instant =
            prime.evidence && last.evidence && prime.time == last.time && prime.rests == last.rests;
        looks = is_same_instant ? looks + 1 : 0;
        last = prime;
        if (looks > LOOKS_PER_LIMIT) {
            bark(self, prime);
            return;
        }
    }
}

static bool start_thread(watchdog *self) {
    if (uv_mutex_init(&self->lock) != 0)
        return false;
    if (uv_cond_init(&self->dismissal) == 0) {
        if (uv_thread_create(&self->thread, keep_watch, self) == 0)
            return true;
        uv_cond_destroy(&self->dismissal);
    }
    uv_mutex_destroy(&self->lock);
    return false;
}

static tac_status prepare(tac__observer *observer) {
    watchdog *self = TAC__CONTAINER(observer, watchdog, observer);
    tac__bench *bench = &self->sim->bench;
    if (self->pulses)
        return TAC_OK;
    self->pulses =
        tac__arena_zeroed(&bench->arena, (bench->models.count + 1) * sizeof(pulse), alignof(pulse));
    if (self->pulses && start_thread(self))
        return TAC_OK;
    self->pulses = NULL;
    return tac__report_memory(tac__root_of(bench));
}

static void dismiss(tac__attachment *attachment) {
    watchdog *self = TAC__CONTAINER(attachment, watchdog, attachment);
    if (!self->pulses)
        return;
    uv_mutex_lock(&self->lock);
    self->is_dismissed = true;
    uv_cond_signal(&self->dismissal);
    uv_mutex_unlock(&self->lock);
    uv_thread_join(&self->thread);
    uv_cond_destroy(&self->dismissal);
    uv_mutex_destroy(&self->lock);
}

tac_status(tac_set_watchdog)(tac_sim *sim, tac_time limit, tac_watchdog_callback *callback,
                             void *context) {
    const tac__model *root = tac__model_of(sim);
    tac_status status = tac__require_host(root, "set a watchdog");
    if (status)
        return status;
    if (limit < LEAST_LIMIT)
        return tac__report(root, TAC_ERR_RANGE, "a watchdog's limit is at least 1 ms");
    if (tac__bench_attachment(&sim->bench, dismiss))
        return tac__report(root, TAC_ERR_STATE, "cannot set a watchdog: there is one already");
    watchdog *self = tac__arena_new(&sim->bench.arena, watchdog);
    if (!self)
        return tac__report_memory(root);
    *self = (watchdog){.observer = {.before = before, .after = after, .prepare = prepare},
                       .attachment.free = dismiss,
                       .sim = sim,
                       .limit = limit,
                       .callback = callback,
                       .context = context};
    tac__bench_attach(&sim->bench, &self->attachment);
    return tac__bench_observe(&sim->bench, &self->observer);
}
