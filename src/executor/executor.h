/* The inside of a simulation: the shards that run its bench, and the threads that run those. */
#ifndef TACTUS_EXECUTOR_EXECUTOR_H
#define TACTUS_EXECUTOR_EXECUTOR_H

#include "base/thread_pool.h"
#include "executor/peers.h"

/* How the islands are spread over shards. With one shard, none of the rest matters. */
typedef struct tac__spread {
    struct tac__shard **shards;
    unsigned count;
    uint16_t *homes; /* by island: its shard */
    tac__window_rule rule;
    bool is_surveyed;
    bool slides; /* the shards keep in step by watching each other: see horizon.c */
} tac__spread;

typedef enum tac__dealing {
    TAC__TOGETHER, /* one shard */
    TAC__COARSE,   /* one for each thread */
    TAC__FINE,     /* several for each */
} tac__dealing;

/* What is known of whether the spread pays. */
typedef struct tac__balance {
    uint64_t wall_ns, busy_ns, windows; /* since the last review */
    uint64_t meetings;                  /* the windows that there would have been with no sliding */
    uint64_t since_ns, messages;        /* likewise; with one shard, both as its wait began */
    double alone_ns;                    /* what a message last cost on one shard; or 0 */
    uint64_t spent_ns;                  /* of work in all windows so far */
    uint64_t settled_ns;                /* when the lead, at first nothing, stopped growing */
    uint64_t retry_at;                  /* on the wall clock, while there is one shard */
    unsigned strikes, failures;
    tac__dealing dealing, wanted;
    unsigned fineness; /* how many shards for each thread the windows have room for */
    bool was_fine;     /* before the last change: not tried again, but resumed after a trial */
    bool wants_change;
} tac__balance;

/* What is known of whether other programs need the cores. */
typedef struct tac__crowding {
    uint64_t shared_ns, last_ns;  /* the shared work in this sample, and when that last ended */
    uint64_t cpu_ns, preemptions; /* of the process, when the sample began */
    uint64_t until_ns;            /* on the wall clock: one thread is used until then */
    unsigned times;               /* crowded samples in a row */
} tac__crowding;

typedef struct tac__executor {
    tac_sim sim;
    tac__thread_pool thread_pool;
    tac__models models; /* those that this process runs */
    tac__spread spread, draft;
    tac__balance balance;
    tac__crowding crowding;
    tac_usage usage;
    tac_predicate *predicate;
    void *predicate_context;
    TAC__VECTOR(tac__journal *) journals; /* these two are for merging records */
    tac__sort_list records;
    uint64_t window_end_ns;  /* when, on the wall clock, the window is to be cut short */
    bool carries_references; /* the values of some port refer to bytes or lists */
    bool is_in_shared_window, is_in_predicate, is_reversed;

    alignas(TAC__CACHE_LINE) atomic_bool wants_pause; /* every shard is to end its window early */
    atomic_bool wants_halt, is_interrupted;
    alignas(TAC__CACHE_LINE) atomic_uint running_shards;
    atomic_bool has_waiter, is_on_offer; /* see tac__await_stragglers() */
    atomic_uint_least64_t shared_rounds;
    _Atomic tac_time reached;
} tac__executor;

static inline tac__executor *tac__executor_of(const tac_sim *sim) {
    return TAC__CONTAINER(sim, tac__executor, sim);
}

/* Whether other programs need the cores, or a feature's thread needs the only other one. */
static inline bool tac__lacks_cores(const tac__executor *self, uint64_t now_ns) {
    uint64_t taken_until = atomic_load_explicit(&self->sim.core_taken_until, memory_order_relaxed);
    return !self->sim.config.always_share &&
           (now_ns < self->crowding.until_ns ||
            (self->sim.config.threads == 2 && now_ns < taken_until));
}

/* Whether there is no other shard or process to keep in step with. */
static inline bool tac__runs_alone(const tac__executor *self) {
    return self->spread.count == 1 && !self->sim.peers;
}

/* In window.c. In a window every shard runs up to its horizon, and the host waits for them all. */

/* On the wall clock. A longer window would hold output back, and keep a poor spread too long. */
#define TAC__LONGEST_WINDOW_NS 4000000

/* Brings the shards up to date after the host has had its turn, and their frontiers too, unless
 * there is only one to run. */
void tac__window_survey(tac__executor *self);

/* The next round of all the shards, or TAC__NEVER. */
tac__stamp tac__window_frontier(const tac__executor *self);

/* Runs a window that opens at `start`, the frontier's time, and ends by `limit`. Returns how many
 * messages it had for each thread. */
uint64_t tac__window_run(tac__executor *self, tac_time start, tac_time limit);

/* The same, for a spread of one shard. */
uint64_t tac__window_run_alone(tac__executor *self, tac_time limit);

/* Puts the messages that are between shards into their queues. */
void tac__window_collect_mail(tac__executor *self);

/* In horizon.c. */

/* Gives each shard its horizon for a window. Returns how many have something to do. */
unsigned tac__set_horizons(const tac__spread *spread, tac_time start, tac_time limit);

/* The load of so many messages on a thread, where ending a window costs `overhead_ns`. */
tac__load tac__window_load(tac__executor *self, uint64_t messages, uint64_t busy_ns,
                           uint64_t overhead_ns);

/* In salvage.c: for a thread whose shard has failed, in a window that it has done its part of. */
void tac__await_stragglers(tac__executor *self);

/* In spread.c: changing how many shards there are. It moves events, and changes no result. */

/* Makes `count` empty shards. False, with nothing to free, when there is no memory. */
bool tac__spread_init(tac__spread *spread, tac__executor *self, unsigned count);
void tac__spread_free(tac__spread *spread);

/* Deals the islands into so many `parts`. Every shard has finished the same instant and collected
 * its mail. False, with nothing changed, if no fair deal was found, or no memory. */
bool tac__respread(tac__executor *self, unsigned parts);

/* In balance.c: choosing when to. */

/* About what it takes to start a thread and join it. */
#define TAC__THREAD_START_NS 40000

/* Whether windows are to be shared yet: not until the run has cost more than a thread would. */
bool tac__balance_wants_workers(const tac__executor *self);

/* Spreads a simulation that has just started, if it looks busy enough. */
void tac__balance_start(tac__executor *self);

typedef struct tac__window_report {
    uint64_t opened_ns, closed_ns, busy_ns, messages;
    uint64_t meetings; /* how many lookaheads long it was */
    bool has_lead_grown;
} tac__window_report;

/* Takes note of a window. It may set `wants_change`. */
void tac__balance_note(tac__executor *self, tac__window_report window);

/* Takes note of a window or a round that the host has shared, from `start_ns` until `end_ns`. */
void tac__balance_note_sharing(tac__executor *self, uint64_t start_ns, uint64_t end_ns);

/* Makes the change that is wanted, under the conditions of tac__respread(). */
void tac__balance_change(tac__executor *self);

#endif
