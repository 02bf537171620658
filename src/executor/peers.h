/* What the hook `tac__peers` builds on. Processes keep in step as the shards of one process do, by
 * windows, and by the same rules. */
#ifndef TACTUS_EXECUTOR_PEERS_H
#define TACTUS_EXECUTOR_PEERS_H

#include "executor/control.h"

/* How far each party may run in a window. */
typedef struct tac__window_rule {
    tac_time lookahead; /* the least latency from one to another */
    tac_time lead;      /* how far one may run ahead even with no latency to stop it */
    bool has_leader;    /* the first has every model that may stop the run */
} tac__window_rule;

/* The last time that a party may run, in a window that opens at `start` and ends by `limit`.
 * `leader_next` is the time of the first party's next instant. */
tac_time tac__horizon(const tac__window_rule *rule, tac_time start, tac_time limit, bool is_first,
                      tac_time leader_next);

/* How much work a window was. */
typedef struct tac__load {
    float fill; /* 1 for just enough to make its cost small */
    bool was_cut_short;
} tac__load;

/* Adapts the lead to a window that moved the frontier by `gained`. */
void tac__adjust_lead(tac__window_rule *rule, tac_time gained, tac__load load);

/* What a run has come to, between two windows. */
typedef struct tac__progress {
    tac__stamp frontier; /* its next round, or TAC__NEVER */
    tac_time furthest;
    const tac__failure *failure; /* the first, or NULL */
    tac_time stopped_at;         /* TAC_TIME_NEVER unless a model has stopped the run */
    bool wants_halt, wants_change;
} tac__progress;

/* The progress of this process. The last call of a run also delivers the mail between shards. */
tac__progress tac__sim_progress(tac_sim *sim, bool is_last);

/* The first round that a run through `limit` is not to run. It heeds a halt once it `has_begun`. */
tac__stamp tac__end_of_run(const tac__progress *made, tac_time limit, bool has_begun);

/* Runs this process through `horizon`, or until a stop, a failure or a pause. `meeting_ns` is what
 * a meeting with its peers costs. */
tac__load tac__sim_advance(tac_sim *sim, tac_time horizon, uint64_t meeting_ns);

/* Hands the records before `limit` to their readers: this process's, and those in `others`. */
void tac__sim_release(tac_sim *sim, tac__stamp limit, tac__journal *others, size_t other_count);

/* Queues a message from a peer, between windows. False when there is no memory. */
bool tac__sim_receive(tac__outbox *receivers, tac__entry entry);

/* Leaves this process only these models to run, and moves their events to a queue on the heap. The
 * others' have been discarded. The list lasts as long as the bench. False when there is no memory.
 */
bool tac__sim_keep_only(tac_sim *sim, tac__models models);

/* Whether the caller is the host's predicate, which all processes ask together. */
bool tac__sim_is_in_predicate(const tac_sim *sim);

/* Has a simulation that has not started keep to the host's thread. */
void tac__sim_forgo_threads(tac_sim *sim);

#endif
