/* A window: every shard runs, with no word from the others, as far as the lookahead allows. */
#ifndef TACTUS_EXECUTOR_WINDOW_H
#define TACTUS_EXECUTOR_WINDOW_H

#include "executor/sim.h"

/* Brings every shard's `frontier` up to date, after the host has had its turn. */
void tac__window_survey(tac_sim *sim);

/* The next round of the whole simulation, or TAC__NEVER. */
tac__stamp tac__window_frontier(const tac_sim *sim);

/* Runs a window that opens at `start`, the frontier's time, and ends by `limit`. */
void tac__window_run(tac_sim *sim, tac_time start, tac_time limit);

/* Adapts how far a window may go to the time that the last one `gained`. */
void tac__lead_adjust(tac_time *lead, tac_time gained, bool was_cut_short);

/* `span` after `start`, but no later than `limit`. */
static inline tac_time tac__ahead(tac_time start, tac_time span, tac_time limit) {
    return limit - start <= span ? limit : start + span;
}

/* Puts the messages that are between shards into their queues. */
void tac__window_collect_mail(tac_sim *sim);

#endif
