/* What a feature may do to a simulation, beyond the public API. For the host, between steps, unless
 * it says otherwise. */
#ifndef TACTUS_EXECUTOR_CONTROL_H
#define TACTUS_EXECUTOR_CONTROL_H

#include "base/thread_pool.h"
#include "model/report.h"

#include <tactus/sim.h>

/* The part of a simulation that features see. */
struct tac_sim {
    tac__bench bench;
    tac_config config; /* with the defaults filled in */
    tac__driver *_Atomic driver;
    tac__peers *peers;
    tac__idle_work *_Atomic idle_work; /* set once, and freed after the pending events */
    unsigned restores;                 /* counts the checkpoints that have been restored */
    atomic_uint rests; /* counts the times that all models have come to rest at one instant */

    /* Until this time on the wall clock, a feature's own thread needs a core, so a simulation with
     * two threads leaves it one. Any thread may set it. */
    _Atomic uint64_t core_taken_until;
};

static inline tac_sim *tac__sim_of(const tac__model *model) {
    return (tac_sim *)tac__bench_of(model);
}

/* The pieces of a step. */

/* Ends building, without running init handlers. tac_start() is this, and then those. */
tac_status tac__sim_freeze(tac_sim *sim);

/* Checks that the host may step towards `goal`, and starts the simulation if need be. */
tac_status tac__sim_begin_step(tac_sim *sim, tac__goal goal);

/* A whole step. */
tac_status tac__sim_run_to(tac_sim *sim, tac__goal goal);

/* Turns whatever input the driver has into pending events. */
tac_status tac__sim_collect(tac_sim *sim);

/* tac_next_time(), with no checks, and no look at that input. */
bool tac__sim_next_time(tac_sim *sim, tac_time *time);

/* Whether a halt was pending, which it no longer is. */
bool tac__sim_takes_halt(tac_sim *sim);

/* Whether the host has a predicate, and it says to stop before the instant at `next`. */
bool tac__sim_stops_before(tac_sim *sim, tac_time next);
bool tac__sim_has_predicate(const tac_sim *sim);

/* Runs every instant up to and at `limit`, whatever the host's predicate says, and leaves the time
 * at the last. It ends early, after a whole instant, on a halt, which it leaves pending.
 * Returns TAC_OK, TAC_STOPPED or an error. The caller has checked that it may step. */
tac_status tac__sim_run_through(tac_sim *sim, tac_time limit);

/* Sets the time to no later than the next event. */
void tac__sim_set_time(tac_sim *sim, tac_time time);

/* Ends a step that has nothing due by its limit, and returns its result. */
tac_status tac__sim_end_step(tac_sim *sim, tac__goal goal);

/* As tac_start(), for a simulation with one thread, which then keeps to a second legal order, as
 * far from the usual one as can be. The last model of a round acts first, and the last islands run
 * a whole window before the first begin it. */
tac_status tac__sim_start_reversed(tac_sim *sim);

/* For any thread. */

/* The furthest time that a model has reached. All will reach it before the run next pauses. */
tac_time tac__sim_reached(tac_sim *sim);

/* The same, for showing progress. It ends the current window, so that the next glimpse is fresh. */
tac_time tac__sim_glimpse(tac_sim *sim);

bool tac__sim_wants_halt(const tac_sim *sim);

/* Tells the workers that the simulation's `idle_work` has more for them. Handlers or the host. */
void tac__sim_rouse_workers(tac_sim *sim);

/* While it is interrupted, tac__sim_run_through() ends early as on a halt. */
void tac__sim_interrupt(tac_sim *sim);
void tac__sim_end_interruption(tac_sim *sim);

/* For a thread whose handler has crashed and will not return. `own` is from tac__bench_caller(). */

/* Has its islands count as being at rest, after this round. */
void tac__sim_abandon(tac_sim *sim, const tac__outbox *own, bool is_first);

/* After that, on the first such thread: brings the other islands as far. If one has failed earlier,
 * one thread would never have met the crash, so this returns that error. */
const tac_error *tac__sim_earlier_error(tac_sim *sim, const tac__outbox *own);

/* If it has none: hands over the records as far as every island has come. */
void tac__sim_salvage(tac_sim *sim, tac__outbox *own);

/* The same error, if all that has kept the run from ending for a second is handlers that come after
 * it; otherwise NULL. Any thread. After an error the run never returns, so end the process. */
const tac_error *tac__sim_give_up_on_stragglers(tac_sim *sim);

/* After either error: hands over the records up to it. */
void tac__sim_release_through_failure(tac_sim *sim);

/* What is pending. */

/* The outboxes that have a queue and a journal, from 0; NULL after the last. Which of them has a
 * model's events depends on the threads. */
tac__outbox *tac__sim_outbox(const tac_sim *sim, unsigned index);

size_t tac__sim_pending_count(const tac_sim *sim);

/* Visits the entries of every queue, and keeps those for which `visit` returns true. */
void tac__sim_visit_pending(tac_sim *sim, bool (*visit)(tac__entry *entry, void *context),
                            void *context);

/* The failure that comes first. Its status is TAC_OK if there is none. */
const tac__failure *tac__sim_failure(const tac_sim *sim);

/* To replace all that is pending, as a restore does: fill the queue of a draft, perhaps accept it,
 * and close it. Opening returns NULL when there is no memory. Accepting needs a frozen bench.
 * Closing gives `discard` each entry that was replaced or not accepted, and an outbox. */
tac__outbox *tac__sim_open_draft(tac_sim *sim);
void tac__sim_accept_draft(tac_sim *sim, tac_time time);
void tac__sim_close_draft(tac_sim *sim, bool (*discard)(tac__entry *entry, void *outbox));

#endif
