/* Running windows one after another, and bringing the shards to rest at one instant. */
#include "executor/shard.h"
#include "executor/spread.h"
#include "executor/window.h"
#include "model/scribe.h"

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
    sim->bench.host.front.now = time;
    atomic_store_explicit(&sim->reached, time, memory_order_release);
    atomic_store_explicit(&sim->rests, sim->rests + 1, memory_order_relaxed);
    for (unsigned i = 0; i < sim->spread.count; i++) {
        sim->spread.shards[i]->outbox.front.now = time;
        sim->spread.shards[i]->outbox.step = 0;
    }
    if (sim->bench.scribe)
        sim->bench.scribe->rest(sim->bench.scribe);
}

tac_time tac__sim_glimpse(tac_sim *sim) {
    atomic_store(&sim->wants_pause, true);
    return atomic_load_explicit(&sim->reached, memory_order_relaxed);
}

/* What the shards have come to, between two windows. */
typedef struct {
    tac__stamp frontier;
    tac_time furthest;
    const tac__failure *failure; /* the first, or NULL */
    const tac__outbox *stopper;  /* or NULL */
} progress;

static inline progress take_stock(const tac_sim *sim) {
    progress made = {tac__window_frontier(sim), .failure = &sim->bench.host.failure};
    for (unsigned i = 0; i < sim->spread.count; i++) {
        const tac__outbox *outbox = &sim->spread.shards[i]->outbox;
        made.furthest = TAC__MAX(made.furthest, outbox->front.now);
        if (tac__failure_precedes(&outbox->failure, made.failure))
            made.failure = &outbox->failure;
        if (outbox->wants_stop)
            made.stopper = outbox;
    }
    if (!made.failure->error.status)
        made.failure = NULL;
    return made;
}

/* The first round that is not to be run. */
static tac__stamp end_of_run(tac_sim *sim, const progress *made, tac_time limit, bool has_begun) {
    if (made->failure)
        return (tac__stamp){made->failure->stamp.time, made->failure->stamp.step + 1};
    if (made->stopper)
        limit = made->stopper->front.now;
    /* To halt or to be spread anew, every shard must catch up with the furthest. */
    if (sim->balance.wants_change ||
        (has_begun && (atomic_load(&sim->wants_halt) || atomic_load(&sim->is_interrupted))))
        limit = TAC__MIN(limit, made->furthest);
    return (tac__stamp){limit, UINT64_MAX};
}

static inline progress run_windows(tac_sim *sim, tac_time limit) {
    tac__window_survey(sim);
    for (bool has_begun = false;; has_begun = true) {
        if (has_begun && atomic_load(&sim->wants_pause))
            atomic_store(&sim->wants_pause, false);
        progress made = take_stock(sim);
        atomic_store_explicit(&sim->reached, made.furthest, memory_order_relaxed);
        tac__stamp end = end_of_run(sim, &made, limit, has_begun);
        bool is_over = !tac__is_before(made.frontier, end);
        tac__sim_release(sim, is_over ? end : made.frontier);
        if (is_over)
            break;
        tac__window_run(sim, made.frontier.time, end.time);
    }
    tac__window_collect_mail(sim);
    return take_stock(sim);
}

static tac_status come_to_rest(tac_sim *sim, const progress *made) {
    tac__bench *bench = &sim->bench;
    tac__sim_set_time(sim, made->failure ? made->failure->stamp.time : made->furthest);
    tac__outbox_settle_loans(&bench->host);
    bench->stage = made->failure ? TAC__FAILED : TAC__READY;
    if (made->failure) {
        bench->error = made->failure->error;
        return bench->error.status;
    }
    sim->spread.shards[0]->outbox.wants_stop = false;
    return made->stopper ? TAC_STOPPED : TAC_OK;
}

tac_status tac__sim_run_through(tac_sim *sim, tac_time limit) {
    sim->bench.threads[0] = uv_thread_self();
    for (;;) {
        sim->bench.stage = TAC__RUNNING;
        progress made = run_windows(sim, limit);
        tac_status status = come_to_rest(sim, &made);
        if (status || !sim->balance.wants_change)
            return status;
        tac__balance_change(sim);
    }
}
