/* The seam through which real time and outside input take over the host's steps, and the pieces
 * that steps are made of. */
#ifndef TACTUS_EXECUTOR_STEP_H
#define TACTUS_EXECUTOR_STEP_H

#include "executor/sim.h"

typedef enum tac__goal_kind {
    TAC__ONE_INSTANT, /* tac_step() */
    TAC__TO_DEADLINE, /* tac_run_until() */
    TAC__TO_IDLE,     /* tac_run() */
} tac__goal_kind;

typedef struct tac__goal {
    tac__goal_kind kind;
    tac_time limit; /* the deadline, or else TAC_TIME_MAX */
} tac__goal;

typedef struct tac__driver {
    /* Does the whole step, on a simulation that has started, and returns its result. */
    tac_status (*run_to)(struct tac__driver *driver, tac__goal goal);
    tac_status (*collect)(struct tac__driver *driver); /* see tac__sim_collect() */
    void (*wake)(struct tac__driver *driver);          /* on any thread, and in a signal handler */
    void (*finish)(struct tac__driver *driver); /* tac_sim_finish(), which may still report */
    void (*retire)(struct tac__driver *driver); /* before any of the simulation is freed */
} tac__driver;

/* Checks that the host may step towards `goal`, and starts the simulation if need be. */
tac_status tac__sim_begin_step(tac_sim *sim, tac__goal goal);

/* Ends a step that has nothing due by its limit, and returns its result. */
tac_status tac__sim_end_step(tac_sim *sim, tac__goal goal);

/* Turns whatever is in the inbox into pending events. Between steps. */
tac_status tac__sim_collect(tac_sim *sim);

/* tac_next_time(), with no checks, and no look at the inbox. */
bool tac__sim_next_time(tac_sim *sim, tac_time *time);

/* Whether a halt was pending, which it no longer is. */
bool tac__sim_takes_halt(tac_sim *sim);

/* Whether the host has a predicate, and it says to stop before the instant at `next`. */
bool tac__sim_stops_before(tac_sim *sim, tac_time next);

#endif
