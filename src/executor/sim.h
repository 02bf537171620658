/* A simulation: a bench, the shards that run it, and the threads that run those. */
#ifndef TACTUS_EXECUTOR_SIM_H
#define TACTUS_EXECUTOR_SIM_H

#include "base/thread_pool.h"
#include "model/report.h"

#include <tactus/sim.h>

/* How the islands are spread over shards. With one shard, none of the rest matters. */
typedef struct tac__spread {
    struct tac__shard **shards;
    unsigned count;
    uint16_t *homes;    /* by island: its shard */
    bool has_leader;    /* the first shard has every model that may stop the run */
    tac_time lookahead; /* the least latency from one shard to another */
    tac_time lead;      /* how far a shard may run ahead even with no latency to stop it */
} tac__spread;

typedef enum tac__dealing {
    TAC__TOGETHER, /* one shard */
    TAC__COARSE,   /* one for each thread */
    TAC__FINE,     /* several for each */
} tac__dealing;

/* What is known of whether the spread pays: see balance.c. */
typedef struct tac__balance {
    uint64_t wall_ns, busy_ns, windows; /* since the last review */
    uint64_t spent_ns;                  /* of work in all windows so far */
    uint64_t retry_at;                  /* on the wall clock, while there is one shard */
    unsigned strikes, failures;
    tac__dealing dealing, wanted;
    bool was_fine;    /* before the last change, and so is not to be again */
    bool has_settled; /* the lead, which starts at nothing, has stopped growing */
    bool wants_change;
} tac__balance;

struct tac_sim {
    tac__bench bench;
    tac_config config; /* with the defaults filled in */
    tac__thread_pool thread_pool;
    tac__spread spread;
    tac__balance balance;
    tac_usage usage;
    tac_predicate *predicate;
    void *predicate_context;
    struct tac__driver *_Atomic driver; /* NULL unless the simulation is live: see step.h */
    tac__sort_list merged_records;
    uint64_t window_end_ns; /* when, on the wall clock, the window is to be cut short */
    unsigned parity;        /* which of each shard's two sets of mailbags is being filled */
    unsigned restores;      /* counts restored checkpoints, for the driver */
    bool is_in_shared_window;
    bool is_reversed; /* see inspect/reverse.h */

    alignas(TAC__CACHE_LINE) atomic_bool wants_pause; /* every shard is to end its window early */
    atomic_bool wants_halt;
    atomic_bool is_interrupted; /* as by a halt, but only the driver is to know */
    alignas(TAC__CACHE_LINE) atomic_uint running_shards;
    atomic_uint_least64_t shared_rounds;
    atomic_uint rests; /* counts the times that all shards have come to rest at one instant */
    _Atomic tac_time reached; /* the furthest time, as of the latest window or rest */
};

static inline tac_sim *tac__sim_of(const tac__model *model) {
    return (tac_sim *)tac__bench_of(model);
}

/* Any thread. Every model gets there before the next rest. */
static inline tac_time tac__sim_reached(tac_sim *sim) {
    return atomic_load_explicit(&sim->reached, memory_order_acquire);
}

/* Has tac__sim_run_through() return after a whole instant. Any thread. */
static inline void tac__sim_interrupt(tac_sim *sim) {
    atomic_store(&sim->is_interrupted, true);
    atomic_store(&sim->wants_pause, true);
}

/* Ends building, without running init handlers. tac_start() is this, and then those. */
tac_status tac__sim_freeze(tac_sim *sim);

/* Sets the time, between steps, to no later than the next event. */
void tac__sim_set_time(tac_sim *sim, tac_time time);

/* Runs every instant up to and at `limit`, whatever the host's predicate says, and leaves the time
 * at the last. It ends early, after a whole instant, on a halt, which it leaves pending.
 * Returns TAC_OK, TAC_STOPPED or an error. The caller has checked that it may step. */
tac_status tac__sim_run_through(tac_sim *sim, tac_time limit);

/* A recent time of the run, for showing progress. It ends the current window, so that the next
 * glimpse is fresh, but no shard waits for another to catch up. Any thread. */
tac_time tac__sim_glimpse(tac_sim *sim);

/* Hands the journals' records before `limit` to their readers. On the host's thread. */
void tac__sim_release(tac_sim *sim, tac__stamp limit);

#endif
