/* A window: every shard runs, with no word from the others, up to its horizon. */
#include "executor/shard.h"

enum {
    FEWEST_TO_PREFETCH = 2048, /* models to a thread; fewer are all in cache */
    BARRIER_NS = 1000,         /* roughly what it costs threads to end a window */
    WORK_PER_OVERHEAD = 10,
    ENOUGH_MESSAGES = 2048,  /* on a thread, for chance to leave the threads about even */
    HARMLESS_LEAD = 1 << 20, /* has room for too few instants to keep a halt waiting */
};

/* The rule. */

/* `span` after `start`, but no later than `limit`. */
static tac_time ahead(tac_time start, tac_time span, tac_time limit) {
    return limit - start <= span ? limit : start + span;
}

/* The leader's next instant may be the last, so the others go no further than that. They take half
 * of the lookahead, so that it can run the other half meanwhile. */
tac_time tac__horizon(const tac__window_rule *rule, tac_time start, tac_time limit, bool is_first,
                      tac_time leader_next) {
    limit = ahead(start, rule->lookahead - 1, limit);
    if (rule->has_leader && is_first)
        return ahead(start, 2 * rule->lead, limit);
    if (rule->has_leader)
        limit = ahead(start, rule->lookahead / 2, TAC__MIN(limit, leader_next));
    return ahead(start, rule->lead, limit);
}

tac__load tac__window_load(tac__executor *self, uint64_t messages, uint64_t busy_ns,
                           uint64_t overhead_ns) {
    float by_count = (float)messages / ENOUGH_MESSAGES;
    float by_time = (float)busy_ns / (float)(WORK_PER_OVERHEAD * overhead_ns + 1);
    return (tac__load){TAC__MIN(by_count, by_time), atomic_load(&self->wants_pause)};
}

/* A halt waits for the slowest party to catch the furthest, and the slowest may at any moment turn
 * a million times busier. So the lead is the least that fills a window, and less if one is cut. */
void tac__adjust_lead(tac__window_rule *rule, tac_time gained, tac__load load) {
    tac_time span = TAC__MIN(TAC__MIN(rule->lead, gained), TAC_TIME_MAX / 16);
    tac_time filling =
        TAC__MAX((tac_time)((float)span / TAC__MAX(load.fill, 0.25F)), HARMLESS_LEAD);
    if (gained > rule->lead)
        rule->lead = TAC__MIN(4 * span + 1, filling);
    else if (load.was_cut_short)
        rule->lead -= (rule->lead - gained) / 2;
    else if (load.fill > 1)
        rule->lead = TAC__MIN(rule->lead, filling);
}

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
    uint64_t messages = shard->messages;
    shard->worker = worker;
    tac__worker_switch(slot, &shard->outbox);
    if (!tac__shard_is_held_up(shard))
        tac__shard_run(shard);
    tac__worker_switch(slot, NULL);
    shard->delivered = shard->messages - messages;
    shard->frontier = tac__shard_frontier(shard);
}

static void run_among_others(tac__shard *shard, unsigned worker) {
    tac__executor *self = shard->executor;
    uint64_t start = uv_hrtime();
    collect_mail(shard, !self->parity);
    shard->outbox.to_shards = bags_of(shard, self->parity);
    bool had_failed = shard->outbox.failure.error.status;
    run_shard(shard, worker);
    if (shard->outbox.failure.error.status && !had_failed)
        atomic_store(&self->wants_pause, true);
    shard->busy_ns = uv_hrtime() - start;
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
    for (unsigned turn = 0; turn < self->spread.count; turn++) {
        tac__shard *shard = shard_in_turn(self, worker, turn);
        if (atomic_load(&shard->is_claimed) || atomic_exchange(&shard->is_claimed, true))
            continue;
        run_among_others(shard, worker);
        atomic_fetch_sub_explicit(&self->running_shards, 1, memory_order_relaxed);
    }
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

/* Returns how many shards have something to do. */
static unsigned set_horizons(const tac__spread *spread, tac_time start, tac_time limit) {
    unsigned busy = 0;
    for (unsigned i = 0; i < spread->count; i++) {
        tac__shard *shard = spread->shards[i];
        shard->horizon =
            tac__horizon(&spread->rule, start, limit, i == 0, spread->shards[0]->frontier.time);
        busy += shard->frontier.time <= shard->horizon;
    }
    return busy;
}

uint64_t tac__window_run(tac__executor *self, tac_time start, tac_time limit) {
    tac__spread *spread = &self->spread;
    if (spread->count == 1) {
        spread->shards[0]->horizon = limit;
        run_shard(spread->shards[0], 0);
        return spread->shards[0]->delivered;
    }
    bool wants_workers = tac__balance_wants_workers(self);
    uint64_t opened = uv_hrtime();
    self->window_end_ns = opened + (wants_workers ? TAC__LONGEST_WINDOW_NS : TAC__THREAD_START_NS);
    self->parity = !self->parity;
    if (set_horizons(spread, start, limit) > 1 && wants_workers)
        share_window(self);
    else
        for (unsigned i = 0; i < spread->count; i++)
            run_among_others(spread->shards[i], 0);

    uint64_t busy_ns = 0;
    uint64_t messages = 0;
    for (unsigned i = 0; i < spread->count; i++) {
        note_mail(self, spread->shards[i]);
        busy_ns += spread->shards[i]->busy_ns;
        messages += spread->shards[i]->delivered;
    }
    unsigned threads = self->sim.config.threads;
    tac_time next = tac__window_frontier(self).time;
    tac_time lead = spread->rule.lead;
    if (next < limit && !self->is_reversed)
        tac__adjust_lead(&spread->rule, next - start,
                         tac__window_load(self, messages / threads, busy_ns / threads, BARRIER_NS));
    tac__balance_note(self, uv_hrtime() - opened, busy_ns, spread->rule.lead > lead);
    return messages / threads;
}
