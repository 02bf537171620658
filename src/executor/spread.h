/* Changing how many shards there are. It moves events between queues, and changes no result. */
#ifndef TACTUS_EXECUTOR_SPREAD_H
#define TACTUS_EXECUTOR_SPREAD_H

#include "executor/sim.h"

/* Makes `count` empty shards. False, with nothing to free, when there is no memory. */
bool tac__spread_init(tac__spread *spread, tac_sim *sim, unsigned count);
void tac__spread_free(tac__spread *spread);

/* Deals the islands into so many `parts`, or gathers them if that is 1. Every shard has finished
 * the same instant and collected its mail. False, with nothing changed, if no fair deal was found,
 * or no memory. */
bool tac__respread(tac_sim *sim, unsigned parts);

/* Gives the simulation `single`, a spread of one shard, in exchange for the one that it has. */
void tac__spread_exchange(tac_sim *sim, tac__spread *single);

/* In balance.c: choosing when to. */

/* About what it takes to start a thread and join it. */
#define TAC__HIRING_NS 40000

/* Whether windows are to be shared yet: not until the run has cost more than hiring would. */
bool tac__balance_wants_workers(const tac_sim *sim);

/* Spreads a simulation that has just started, if it looks busy enough. */
void tac__balance_start(tac_sim *sim);

/* Takes note of a window. It may set `wants_change`. */
void tac__balance_note(tac_sim *sim, uint64_t wall_ns, uint64_t busy_ns, bool has_lead_grown);

/* Makes the change that is wanted, under the conditions of tac__respread(). */
void tac__balance_change(tac_sim *sim);

#endif
