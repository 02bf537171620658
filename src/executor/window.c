/* A window: every shard runs, with no word from the others, up to its horizon. */
#include "executor/shard.h"

enum {
    FEWEST_TO_PREFETCH = 2048, /* models to a thread; fewer are all in cache */
    BARRIER_NS = 1000,         /* the least that it costs threads to end a window */
};

/* Mail. */

typedef struct {
    tac__job job;
    tac__executor *self;
} shared_window;

static tac__mailbag *bags_of(const tac__shard *shard, unsigned parity) {
    return shard->bags + (size_t)parity * shard->executor->spread.count;
}

static void collect_mail(tac__shard *shard, unsigned parity) {
    const tac__spread *spread = &shard->executor->spread;
    for (unsigned sender = 0; sender < spread->count; sender++) {
        tac__entries *mail = &bags_of(spread->shards[sender], parity)[shard->outbox.shard].entries;
        for (size_t i = 0; i < mail->count; i++) {
            if (!tac__radix_push(&shard->queue, mail->items[i])) {
                tac__discard_entry(&shard->outbox, &mail->items[i]);
                tac__shard_fail_for_memory(shard);
            }
        }
        if (mail->count)
            mail->count = 0; /* a needless write would take the sender's cache line */
    }
}

void tac__window_collect_mail(tac__executor *self) {
    for (unsigned i = 0; self->spread.count > 1 && i < self->spread.count; i++)
        collect_mail(self->spread.shards[i], self->parity);
}

static void expect_mail(tac__shard *shard, tac_time time) {
    tac__stamp arrival = {time, 0};
    if (!shard->outbox.failure.error.status && tac__is_before(arrival, shard->frontier))
        shard->frontier = arrival;
}

static void note_mail(const tac__executor *self, tac__shard *shard) {
    for (unsigned sender = 0; sender < self->spread.count; sender++) {
        const tac__mailbag *bag =
            &bags_of(self->spread.shards[sender], self->parity)[shard->outbox.shard];
        if (bag->entries.count)
            expect_mail(shard, bag->earliest);
    }
}

bool tac__sim_receive(tac__outbox *receivers, tac__entry entry) {
    if (!tac__radix_push(receivers->queue, entry))
        return false;
    expect_mail(TAC__CONTAINER(receivers, tac__shard, outbox), (tac_time)entry.key);
    return true;
}

/* Running. */

void tac__window_survey(tac__executor *self) {
    size_t threads = TAC__MIN(self->spread.count, self->sim.config.threads);
    for (unsigned i = 0; i < self->spread.count; i++) {
        tac__shard *shard = self->spread.shards[i];
        shard->prefetches = self->sim.bench.models.count >= FEWEST_TO_PREFETCH * threads;
        shard->frontier = tac__shard_frontier(shard);
        shard->outbox.has_peers = self->spread.count > 1 || self->sim.peers;
        tac__observers_equip(&self->sim.bench, &shard->outbox);
        if (shard->outbox.tracks_causes) /* which puts every entry in a box of its own */
            shard->prefetches = true;
    }
}

tac__stamp tac__window_frontier(const tac__executor *self) {
    tac__stamp earliest = TAC__NEVER;
    for (unsigned i = 0; i < self->spread.count; i++)
        earliest = tac__earlier(earliest, self->spread.shards[i]->frontier);
    return earliest;
}

static void run_shard(tac__shard *shard, unsigned worker) {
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
    collect_mail(shard, !self->parity);
    shard->outbox.to_shards = bags_of(shard, self->parity);
    tac__first_slice(shard, last);
    do
        run_shard(shard, worker);
    while (tac__next_slice(shard, last));
    if (shard->outbox.failure.error.status && !had_failed)
        atomic_store(&self->wants_pause, true);
    shard->delivered += shard->messages;
    shard->busy_ns += uv_hrtime();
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
    self->usage.parallel_ns += uv_hrtime() - start;
    self->usage.shared_windows++;
    for (unsigned i = 0; i < spread->count; i++)
        self->usage.busy_ns += spread->shards[i]->busy_ns;
}

uint64_t tac__window_run(tac__executor *self, tac_time start, tac_time limit) {
    tac__spread *spread = &self->spread;
    if (spread->count == 1) {
        spread->shards[0]->horizon = limit;
        uint64_t before = spread->shards[0]->messages;
        run_shard(spread->shards[0], 0);
        return spread->shards[0]->messages - before;
    }
    bool wants_workers = tac__balance_wants_workers(self);
    uint64_t opened = uv_hrtime();
    self->window_end_ns = opened + (wants_workers ? TAC__LONGEST_WINDOW_NS : TAC__THREAD_START_NS);
    self->parity = !self->parity;
    if (tac__set_horizons(spread, start, limit) > 1 && wants_workers)
        share_window(self);
    else
        for (unsigned i = 0; i < spread->count; i++)
            run_among_others(spread->shards[i], 0);

    uint64_t busy_ns = 0;
    uint64_t messages = 0;
    unsigned slices = 1;
    for (unsigned i = 0; i < spread->count; i++) {
        note_mail(self, spread->shards[i]);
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
    spread->slides = load.fill > 0.5F && spread->count <= threads && self->thread_pool.spin_ns &&
                     spread->rule.lead < spread->rule.lookahead;
    tac__balance_note(self, uv_hrtime() - opened, busy_ns, spread->rule.lead > lead);
    return messages / threads;
}
