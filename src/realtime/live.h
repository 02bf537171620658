/* What a simulation has once it is paced, ticks, or takes outside input. It then drives the steps,
 * as a series of turns: take in the input, find the next instant, wait for it, and run it. */
#ifndef TACTUS_REALTIME_LIVE_H
#define TACTUS_REALTIME_LIVE_H

#include "executor/step.h"
#include "realtime/gate.h"
#include "realtime/pacer.h"

/* Something that feeds the inbox, and is not opened until a step needs it. A replay never does. */
typedef struct tac__feed {
    tac_status (*open)(struct tac__feed *feed);
    struct tac__feed *next;
} tac__feed;

typedef struct tac__live {
    tac__driver driver;
    tac_sim *sim;
    tac__gate *gate;
    tac__feed *unopened;
    struct tac__journey *journey; /* the step in progress, or NULL */
    tac__letters taken;           /* empty between turns, and kept for its memory */
    tac_time last_stamp;          /* of injections, which must not overtake each other */
    tac_time left_at;             /* the time when the last turn ended */
    unsigned restores;            /* as many as it knows of */
    tac_time tick;
    tac__pacer pacer;
} tac__live;

/* Finds or makes the simulation's, for the host between steps. `action` completes "cannot ...". */
tac_status tac__live_require(tac_sim *sim, const char *action, tac__live **live);

/* A step in progress. */
typedef struct tac__journey {
    tac__live *live;
    tac__goal goal;
    /* If a loop takes the turns: called when the simulation is freed before the end. Such a
     * journey shares its thread, so no turn runs more than one instant. */
    void (*abandon)(struct tac__journey *journey);
    bool has_waited;
    unsigned streak; /* turns in a row that took input */
    tac_time due;    /* on the wall clock: the end of the wait, or TAC_TIME_MAX */
    tac_status result;
} tac__journey;

typedef enum tac__outcome {
    TAC__GOES_ON,
    TAC__WAITS, /* for `due`, the bell, or news in the inbox */
    TAC__ENDED, /* with `result` */
} tac__outcome;

/* The simulation has started. After an error there is no journey. */
tac_status tac__journey_begin(tac__journey *journey, tac__live *live, tac__goal goal);

/* Never blocks. */
tac__outcome tac__journey_turn(tac__journey *journey);

/* How long a journey that waits may sleep, or TAC_TIME_MAX. */
tac_time tac__journey_longest_nap(const tac__journey *journey);

/* Blocks until the next turn has something to do, or for less. */
void tac__journey_wait(tac__journey *journey);

/* Takes in the input, outside any journey. */
tac_status tac__live_collect(tac__live *live);

/* The same, but injections join the next event or tick, if there is one by `limit`. */
tac_status tac__live_collect_for_next_instant(tac__live *live, tac_time limit);

#endif
