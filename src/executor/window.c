/* A window: every shard runs up to its horizon, and the host waits for them all. */
#include "executor/shard.h"

enum {
    FEWEST_TO_PREFETCH = 2048, /* models to a thread; fewer are all in cache */
    BARRIER_NS = 1000,         /* the least that it costs threads to end a window */
    SLICE_NS = 100,            /* and to hear from each other between two slices */
};

typedef struct {
    tac__job job;
    tac__executor *self;
} shared_window;

void tac__window_collect_mail(tac__executor *self) {
    for (unsigned i = 0; self->spread.count > 1 && i < self->spread.count; i++)
        tac__mail_collect(self->spread.shards[i]);
}

__attribute__((noinline)) static void survey(tac__executor *self) {
    self->spread.is_surveyed = true;
    size_t threads = TAC__MIN(self->spread.count, self->sim.config.threads);
    for (unsigned i = 0; i < self->spread.count; i++) {
        tac__shard *shard = self->spread.shards[i];
        shard->prefetches = self->sim.bench.models.count >= FEWEST_TO_PREFETCH * threads;
        shard->outbox.has_peers = !tac__runs_alone(self);
        if (shard->outbox.has_peers)
            shard->frontier = tac__shard_frontier(shard);
        if (self->sim.bench.observers)
            tac__observers_equip(&self->sim.bench, &shard->outbox);
        if (shard->outbox.tracks_causes) /* which puts every entry in a box of its own */
            shard->prefetches = true;
    }
}

/* Of a shard that runs alone, the host can change only who observes it. */
void tac__window_survey(tac__executor *self) {
    if (!self->spread.is_surveyed || !tac__runs_alone(self) || self->sim.bench.observers)
        survey(self);
}

tac__stamp tac__window_frontier(const tac__executor *self) {
    tac__stamp earliest = TAC__NEVER;
    for (unsigned i = 0; i < self->spread.count; i++)
        earliest = tac__earlier(earliest, self->spread.shards[i]->frontier);
    return earliest;
}

TAC__INLINE void run_shard(tac__shard *shard, unsigned worker) {
    tac__worker_slot *slot = &shard->executor->sim.bench.worker_slots[worker];
    shard->worker = worker;
    tac__worker_switch(slot, &shard->outbox);
    if (!tac__shard_is_held_up(shard))
        tac__shard_run(shard);
    tac__worker_switch(slot, NULL);
    shard->frontier = tac__shard_frontier(shard);
}

static void run_among_others(tac__shard *shard, unsigned worker) {
    tac__executor *self = shard->executor;
    tac_time last = shard->horizon;
    bool had_failed = shard->outbox.failure.error.status;
    shard->busy_ns = -uv_hrtime();
    shard->delivered = -shard->messages;
    shard->outbox.to_shards = shard->bags;
    for (shard->slices = 0; tac__next_slice(shard, last); shard->slices++)
        run_shard(shard, worker);
    atomic_store_explicit(&shard->has_left, true, memory_order_release);
    if (shard->outbox.failure.error.status && !had_failed)
        atomic_store(&self->wants_pause, true);
    shard->delivered += shard->messages;
    shard->busy_ns += uv_hrtime();
    shard->busy_ns -= TAC__MIN(shard->busy_ns, (uint64_t)shard->slices * SLICE_NS);
}

/* A worker starts with shards of its own, whose models are in its cache. It then goes backwards
 * through the others, since their owners come to the last ones last. */
static tac__shard *shard_in_turn(const tac__executor *self, unsigned worker, unsigned turn) {
    const tac__spread *spread = &self->spread;
    unsigned leaders = spread->rule.has_leader ? 1 : 0;
    unsigned own =
        self->is_reversed ? 0 : TAC__MAX((spread->count - leaders) / self->sim.config.threads, 1);
    unsigned offset = turn < own ? turn : spread->count - 1 - (turn - own);
    return spread->shards[(leaders + worker * own + offset) % spread->count];
}

static void claim_shards(tac__job *job, unsigned worker) {
    tac__executor *self = TAC__CONTAINER(job, shared_window, job)->self;
    bool has_failed = false;
    for (unsigned turn = 0; turn < self->spread.count; turn++) {
        tac__shard *shard = shard_in_turn(self, worker, turn);
        if (atomic_load(&shard->is_claimed) || atomic_exchange(&shard->is_claimed, true))
            continue;
        run_among_others(shard, worker);
        has_failed |= shard->outbox.failure.error.status != TAC_OK;
        atomic_fetch_sub_explicit(&self->running_shards, 1, memory_order_release);
    }
    if (has_failed)
        tac__await_stragglers(self);
}

static void share_window(tac__executor *self) {
    const tac__spread *spread = &self->spread;
    for (unsigned i = 0; i < spread->count; i++)
        atomic_store_explicit(&spread->shards[i]->is_claimed, false, memory_order_relaxed);
    atomic_store_explicit(&self->running_shards, spread->count, memory_order_relaxed);
    shared_window window = {{.work = claim_shards, .has_subjobs = true}, self};
    uint64_t start = uv_hrtime();
    self->is_in_shared_window = true;
    tac__thread_pool_run(&self->thread_pool, &window.job, 0);
    self->is_in_shared_window = false;
    tac__balance_note_sharing(self, start, uv_hrtime());
    self->usage.shared_windows++;
    for (unsigned i = 0; i < spread->count; i++)
        self->usage.busy_ns += spread->shards[i]->busy_ns;
}

uint64_t tac__window_run_alone(tac__executor *self, tac_time limit) {
    tac__shard *shard = self->spread.shards[0];
    uint64_t before = shard->messages;
    shard->horizon = limit;
    run_shard(shard, 0);
    return shard->messages - before;
}

uint64_t tac__window_run(tac__executor *self, tac_time start, tac_time limit) {
    tac__spread *spread = &self->spread;
    if (spread->count == 1)
        return tac__window_run_alone(self, limit);
    bool wants_workers = tac__balance_wants_workers(self);
    uint64_t opened = uv_hrtime();
    self->window_end_ns = opened + (wants_workers ? TAC__LONGEST_WINDOW_NS : TAC__THREAD_START_NS);
    spread->slides &= wants_workers;
    unsigned busy_shards = tac__set_horizons(spread, start, limit);
    tac_time end = spread->shards[0]->horizon;
    if (busy_shards > 1 && wants_workers)
        share_window(self);
    else
        for (unsigned i = 0; i < spread->count; i++)
            run_among_others(spread->shards[i], 0);
    tac__mail_settle(spread);

    uint64_t busy_ns = 0;
    uint64_t messages = 0;
    unsigned slices = 1;
    for (unsigned i = 0; i < spread->count; i++) {
        busy_ns += spread->shards[i]->busy_ns;
        messages += spread->shards[i]->delivered;
        slices = TAC__MAX(slices, spread->shards[i]->slices);
    }
    unsigned threads = self->sim.config.threads;
    tac_time next = tac__window_frontier(self).time;
    tac_time lead = spread->rule.lead;
    uint64_t leads = (uint64_t)threads * (spread->slides ? (slices + 1) / 2 : 1);
    tac__load load = tac__window_load(self, messages / leads, busy_ns / leads, BARRIER_NS);
    if (next < limit && !self->is_reversed)
        tac__adjust_lead(&spread->rule, next - start, load);
    spread->slides =
        spread->count <= threads && self->thread_pool.spin_ns &&
        (spread->rule.lead < spread->rule.lookahead ? load.fill > 0.5F : !spread->rule.has_leader);
    uint64_t meetings =
        1 + (uint64_t)(TAC__MAX(TAC__MIN(next - 1, end) - start, 0) / spread->rule.lookahead);
    tac__balance_note(self, (tac__window_report){opened, uv_hrtime(), busy_ns, messages, meetings,
                                                 spread->rule.lead > lead});
    return messages / threads;
}
