/* What a simulation has once it is paced, ticks, or takes outside input. It then drives the steps,
 * as a series of turns: take in the input, find the next instant, wait for it, and run it. */
#ifndef TACTUS_REALTIME_LIVE_H
#define TACTUS_REALTIME_LIVE_H

#include "executor/control.h"
#include "realtime/inbox.h"
#include "realtime/pacer.h"

/* A bridge, as the steps see it. It is not opened until a step needs it, which a replay never does.
 * Draining waits until its peer has all its output; without `can_wait`, not for ever. */
typedef struct tac__feed {
    tac_status (*open)(struct tac__feed *feed);
    tac_status (*drain)(struct tac__feed *feed, bool can_wait, tac_error *error);
    struct tac__feed *next;
} tac__feed;

typedef struct tac__live {
    tac__driver driver;
    tac_sim *sim;
    tac__inbox *inbox;
    tac__feed *feeds;
    bool is_replay;               /* a replay has begun, and no step has since */
    bool is_secluded;             /* it is only for a trial or a replay, so no bridge opens */
    struct tac__sleeper *sleeper; /* NULL until the first wait */
    struct tac__live_step *step;  /* the step in progress, or NULL */
    tac__letters taken;           /* empty between turns, and kept for its memory */
    tac_time last_injection;      /* the time of the latest, which the next must not precede */
    tac_time last_turn_time;      /* the simulated time when the last turn ended */
    unsigned restores_seen;
    tac_time tick;
    tac__pacer pacer;
} tac__live;

/* Finds or makes the simulation's, for the host between steps. `action` completes "cannot ...". */
tac_status tac__live_require(tac_sim *sim, const char *action, tac__live **live);

/* The simulation's, or NULL. */
tac__live *tac__live_of(const tac_sim *sim);

/* Drains every feed, and reports the first failure. */
tac_status tac__live_drain(tac__live *live, bool can_wait);

/* A step in progress. */
typedef struct tac__live_step {
    tac__live *live;
    tac__goal goal;
    /* Set only if a libuv loop takes the turns. It is called if the simulation is freed before the
     * step ends. Such a step shares its thread, so no turn runs more than one instant. */
    void (*abandon)(struct tac__live_step *step);
    bool has_waited;
    unsigned input_streak; /* turns in a row that took input */
    tac_time due;          /* on the wall clock: the end of the wait, or TAC_TIME_MAX */
    tac_status result;
} tac__live_step;

typedef enum tac__turn_result {
    TAC__STEP_CONTINUES,
    TAC__STEP_WAITS, /* until `due`, a halt, or input */
    TAC__STEP_ENDED, /* with `result` */
} tac__turn_result;

/* The simulation has started. After an error no step is in progress. */
tac_status tac__live_step_begin(tac__live_step *step, tac__live *live, tac__goal goal);

/* The first prepares for tac__live_step_wait(), so a simulation that never waits needs no loop. */
tac_status tac__live_prepare_wait(tac__live *live);
void tac__live_free_sleeper(tac__live *live);

/* Never blocks. */
tac__turn_result tac__live_step_turn(tac__live_step *step);

/* How long a step that waits may sleep, or TAC_TIME_MAX. */
tac_time tac__live_step_max_sleep(const tac__live_step *step);

/* Blocks until the next turn has something to do, or for less. */
void tac__live_step_wait(tac__live_step *step);

/* Takes in the input, between steps. */
tac_status tac__live_collect(tac__live *live);

/* The same, but injections join the next event or tick, if there is one by `limit`. */
tac_status tac__live_collect_for_next_instant(tac__live *live, tac_time limit);

#endif
