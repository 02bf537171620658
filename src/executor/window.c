#include "executor/window.h"

#include "executor/shard.h"
#include "executor/spread.h"
#include "model/observer.h"

/* With fewer models than this to a thread, they are all in cache. */
enum { FEWEST_TO_PREFETCH = 2048 };

typedef struct {
    tac__job job;
    tac_sim *sim;
} shared_window;

static tac__mailbag *bags_of(const tac__shard *shard, unsigned parity) {
    return shard->bags + (size_t)parity * shard->sim->spread.count;
}

static void collect_mail(tac__shard *shard, unsigned parity) {
    const tac__spread *spread = &shard->sim->spread;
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

void tac__window_collect_mail(tac_sim *sim) {
    for (unsigned i = 0; sim->spread.count > 1 && i < sim->spread.count; i++)
        collect_mail(sim->spread.shards[i], sim->parity);
}

void tac__window_survey(tac_sim *sim) {
    size_t threads = TAC__MIN(sim->spread.count, sim->config.threads);
    for (unsigned i = 0; i < sim->spread.count; i++) {
        tac__shard *shard = sim->spread.shards[i];
        shard->prefetches = sim->bench.models.count >= FEWEST_TO_PREFETCH * threads;
        shard->frontier = tac__shard_frontier(shard);
        shard->outbox.has_peers = sim->spread.count > 1 || sim->bench.ranks;
        tac__observers_equip(&sim->bench, &shard->outbox);
        if (shard->outbox.tracks_causes) /* which puts every entry in a box of its own */
            shard->prefetches = true;
    }
}

tac__stamp tac__window_frontier(const tac_sim *sim) {
    tac__stamp earliest = TAC__NEVER;
    for (unsigned i = 0; i < sim->spread.count; i++)
        if (tac__is_before(sim->spread.shards[i]->frontier, earliest))
            earliest = sim->spread.shards[i]->frontier;
    return earliest;
}

static void run_shard(tac__shard *shard, unsigned worker) {
    tac__worker_slot *slot = &shard->sim->bench.worker_slots[worker];
    shard->worker = worker;
    tac__worker_switch(slot, &shard->outbox);
    if (!tac__shard_is_held_up(shard))
        tac__shard_run(shard);
    tac__worker_switch(slot, NULL);
    shard->frontier = tac__shard_frontier(shard);
}

static void run_among_others(tac__shard *shard, unsigned worker) {
    tac_sim *sim = shard->sim;
    uint64_t start = uv_hrtime();
    collect_mail(shard, !sim->parity);
    shard->outbox.to_shards = bags_of(shard, sim->parity);
    bool had_failed = shard->outbox.failure.error.status;
    run_shard(shard, worker);
    if (shard->outbox.failure.error.status && !had_failed)
        atomic_store(&sim->wants_pause, true);
    shard->busy_ns = uv_hrtime() - start;
}

/* A worker starts with shards of its own, whose models are in its cache. It then goes backwards
 * through the others, since their owners come to the last ones last. */
static tac__shard *shard_in_turn(const tac_sim *sim, unsigned worker, unsigned turn) {
    const tac__spread *spread = &sim->spread;
    unsigned leaders = spread->has_leader ? 1 : 0;
    unsigned own =
        sim->is_reversed ? 0 : TAC__MAX((spread->count - leaders) / sim->config.threads, 1);
    unsigned offset = turn < own ? turn : spread->count - 1 - (turn - own);
    return spread->shards[(leaders + worker * own + offset) % spread->count];
}

static void claim_shards(tac__job *job, unsigned worker) {
    tac_sim *sim = TAC__CONTAINER(job, shared_window, job)->sim;
    for (unsigned turn = 0; turn < sim->spread.count; turn++) {
        tac__shard *shard = shard_in_turn(sim, worker, turn);
        if (atomic_load(&shard->is_claimed) || atomic_exchange(&shard->is_claimed, true))
            continue;
        run_among_others(shard, worker);
        atomic_fetch_sub_explicit(&sim->running_shards, 1, memory_order_relaxed);
    }
}

static void share_window(tac_sim *sim) {
    const tac__spread *spread = &sim->spread;
    for (unsigned i = 0; i < spread->count; i++)
        atomic_store_explicit(&spread->shards[i]->is_claimed, false, memory_order_relaxed);
    atomic_store_explicit(&sim->running_shards, spread->count, memory_order_relaxed);
    shared_window window = {{.work = claim_shards, .has_subjobs = true}, sim};
    uint64_t start = uv_hrtime();
    sim->is_in_shared_window = true;
    tac__thread_pool_run(&sim->thread_pool, &window.job, 0);
    sim->is_in_shared_window = false;
    sim->usage.parallel_ns += uv_hrtime() - start;
    sim->usage.shared_windows++;
    for (unsigned i = 0; i < spread->count; i++)
        sim->usage.busy_ns += spread->shards[i]->busy_ns;
}

/* Returns how many shards have something to do. */
static unsigned set_horizons(const tac__spread *spread, tac_time start, tac_time limit) {
    limit = tac__ahead(start, spread->lookahead - 1, limit);
    unsigned busy = 0;
    for (unsigned i = 0; i < spread->count; i++) {
        tac__shard *shard = spread->shards[i];
        bool leads = spread->has_leader && i == 0;
        shard->horizon = tac__ahead(start, leads ? 2 * spread->lead : spread->lead, limit);
        if (shard->frontier.time <= shard->horizon && tac__is_before(shard->frontier, TAC__NEVER))
            busy++;
        /* The leader's next instant may be the last, so the others go no further than that. */
        if (leads)
            limit = TAC__MIN(limit, shard->frontier.time);
    }
    return busy;
}

/* A halt waits for the slowest shard to catch the furthest. So the lead is kept near what the
 * slowest gets through before its window is cut short. */
void tac__lead_adjust(tac_time *lead, tac_time gained, bool was_cut_short) {
    if (gained > *lead)
        *lead = TAC__MIN(*lead, TAC_TIME_MAX / 16) * 4 + 1;
    else if (was_cut_short)
        *lead -= (*lead - gained) / 2;
}

static void note_mail(const tac_sim *sim, tac__shard *shard) {
    for (unsigned sender = 0; sender < sim->spread.count; sender++) {
        const tac__mailbag *bag =
            &bags_of(sim->spread.shards[sender], sim->parity)[shard->outbox.shard];
        tac__stamp arrival = {bag->earliest, 0};
        if (bag->entries.count && !shard->outbox.failure.error.status &&
            tac__is_before(arrival, shard->frontier))
            shard->frontier = arrival;
    }
}

void tac__window_run(tac_sim *sim, tac_time start, tac_time limit) {
    const tac__spread *spread = &sim->spread;
    if (spread->count == 1) {
        spread->shards[0]->horizon = limit;
        run_shard(spread->shards[0], 0);
        return;
    }
    bool wants_workers = tac__balance_wants_workers(sim);
    uint64_t opened = uv_hrtime();
    sim->window_end_ns = opened + (wants_workers ? TAC__LONGEST_WINDOW_NS : TAC__HIRING_NS);
    sim->parity = !sim->parity;
    if (set_horizons(spread, start, limit) > 1 && wants_workers)
        share_window(sim);
    else
        for (unsigned i = 0; i < spread->count; i++)
            run_among_others(spread->shards[i], 0);

    uint64_t busy_ns = 0;
    for (unsigned i = 0; i < spread->count; i++) {
        note_mail(sim, spread->shards[i]);
        busy_ns += spread->shards[i]->busy_ns;
    }
    tac_time next = tac__window_frontier(sim).time;
    tac_time lead = spread->lead;
    if (next < limit)
        tac__lead_adjust(&sim->spread.lead, next - start,
                         atomic_load_explicit(&sim->wants_pause, memory_order_relaxed));
    tac__balance_note(sim, uv_hrtime() - opened, busy_ns, spread->lead > lead);
}
