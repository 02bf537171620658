/* Running windows one after another, and bringing the shards to rest at one instant. */
#include "executor/progress.h"
#include "executor/shard.h"
#include "executor/spread.h"
#include "executor/window.h"
#include "model/host_observer.h"
#include "model/ranks.h"

void tac__sim_release(tac_sim *sim, tac__stamp limit) {
    tac__journal *journals[TAC_THREADS_MAX + 1];
    size_t count = 0;
    for (unsigned i = 0; i < sim->spread.count; i++)
        if (tac__journal_size(&sim->spread.shards[i]->outbox.journal))
            journals[count++] = &sim->spread.shards[i]->outbox.journal;
    tac__outbox *host = &sim->bench.host;
    if (count && !tac__journals_read(journals, count, limit, &host->front.now, &sim->merged_records,
                                     host->budget))
        tac__fail_for_memory(host, tac__outbox_stamp(host), tac__model_of(sim));
}

void tac__sim_set_time(tac_sim *sim, tac_time time) {
    tac__sample_before(&sim->bench, time);
    sim->bench.host.front.now = time;
    atomic_store_explicit(&sim->reached, time, memory_order_release);
    atomic_store_explicit(&sim->rests, sim->rests + 1, memory_order_relaxed);
    for (unsigned i = 0; i < sim->spread.count; i++) {
        sim->spread.shards[i]->outbox.front.now = time;
        sim->spread.shards[i]->outbox.step = 0;
    }
    if (sim->bench.host_observer)
        sim->bench.host_observer->rest(sim->bench.host_observer);
}

tac_time tac__sim_glimpse(tac_sim *sim) {
    atomic_store(&sim->wants_pause, true);
    return atomic_load_explicit(&sim->reached, memory_order_relaxed);
}

static inline tac__progress take_stock(const tac_sim *sim) {
    tac__progress made = {
        tac__window_frontier(sim),
        .failure = &sim->bench.host.failure,
        .stopped_at = TAC_TIME_MAX,
        .wants_halt = atomic_load(&sim->wants_halt) || atomic_load(&sim->is_interrupted),
        .wants_change = sim->balance.wants_change,
    };
    for (unsigned i = 0; i < sim->spread.count; i++) {
        const tac__outbox *outbox = &sim->spread.shards[i]->outbox;
        made.furthest = TAC__MAX(made.furthest, outbox->front.now);
        if (tac__failure_precedes(&outbox->failure, made.failure))
            made.failure = &outbox->failure;
        if (outbox->wants_stop) {
            made.has_stopped = true;
            made.stopped_at = outbox->front.now;
        }
    }
    if (!made.failure->error.status)
        made.failure = NULL;
    return made;
}

/* Other ranks get their mail as they tell how far they are. */
static inline tac__progress take_stock_with(const tac_sim *sim, tac__ranks *ranks) {
    tac__progress made = take_stock(sim);
    if (ranks)
        ranks->meet(ranks, &made);
    return made;
}

/* The first round that is not to be run. */
static tac__stamp end_of_run(const tac__progress *made, tac_time limit, bool has_begun) {
    if (made->failure)
        return (tac__stamp){made->failure->stamp.time, made->failure->stamp.step + 1};
    limit = TAC__MIN(limit, made->stopped_at);
    /* To halt or to be spread anew, every shard must catch up with the furthest. */
    if (made->wants_change || (has_begun && made->wants_halt))
        limit = TAC__MIN(limit, made->furthest);
    return (tac__stamp){limit, UINT64_MAX};
}

static bool is_held_up(const tac__spread *spread) {
    for (unsigned i = 0; i < spread->count; i++)
        if (tac__shard_is_held_up(spread->shards[i]))
            return true;
    return false;
}

void tac__sim_run_locally(tac_sim *sim, tac_time limit) {
    uint64_t end_ns = sim->window_end_ns = uv_hrtime() + TAC__LONGEST_WINDOW_NS;
    do {
        tac__progress made = take_stock(sim);
        limit = TAC__MIN(limit, made.failure ? made.failure->stamp.time : made.stopped_at);
        if (!tac__is_before(made.frontier, (tac__stamp){limit, UINT64_MAX}))
            return;
        tac__window_run(sim, made.frontier.time, limit);
        if (uv_hrtime() > end_ns)
            atomic_store(&sim->wants_pause, true);
    } while (!atomic_load(&sim->wants_pause) && !is_held_up(&sim->spread));
}

TAC__INLINE tac__progress run_windows(tac_sim *sim, tac__ranks *ranks, tac_time limit) {
    tac__window_survey(sim);
    for (bool has_begun = false;; has_begun = true) {
        if (has_begun && atomic_load(&sim->wants_pause))
            atomic_store(&sim->wants_pause, false);
        tac__progress made = take_stock_with(sim, ranks);
        atomic_store_explicit(&sim->reached, made.furthest, memory_order_relaxed);
        tac__stamp end = end_of_run(&made, limit, has_begun);
        bool is_over = !tac__is_before(made.frontier, end);
        if (ranks)
            ranks->release(ranks, is_over ? end : made.frontier, is_over);
        else
            tac__sim_release(sim, is_over ? end : made.frontier);
        if (is_over)
            break;
        if (ranks)
            ranks->run(ranks, made.frontier.time, end.time);
        else
            tac__window_run(sim, made.frontier.time, end.time);
    }
    tac__window_collect_mail(sim);
    return take_stock_with(sim, ranks);
}

static tac_status come_to_rest(tac_sim *sim, const tac__progress *made) {
    tac__bench *bench = &sim->bench;
    tac__sim_set_time(sim, made->failure ? made->failure->stamp.time : made->furthest);
    tac__outbox_release_temporaries(&bench->host);
    bench->stage = made->failure ? TAC__FAILED : TAC__READY;
    if (made->failure) {
        bench->error = made->failure->error;
        return bench->error.status;
    }
    sim->spread.shards[0]->outbox.wants_stop = false;
    return made->has_stopped ? TAC_STOPPED : TAC_OK;
}

tac_status tac__sim_run_through(tac_sim *sim, tac_time limit) {
    tac__ranks *ranks = sim->bench.ranks;
    for (;;) {
        sim->bench.stage = TAC__RUNNING;
        tac__progress made = ranks ? run_windows(sim, ranks, limit) : run_windows(sim, NULL, limit);
        tac_status status = come_to_rest(sim, &made);
        if (status || !made.wants_change)
            return status;
        if (sim->balance.wants_change)
            tac__balance_change(sim);
    }
}
