/* What the shards have come to, between two windows. */
#ifndef TACTUS_EXECUTOR_PROGRESS_H
#define TACTUS_EXECUTOR_PROGRESS_H

#include "executor/sim.h"

typedef struct tac__progress {
    tac__stamp frontier;
    tac_time furthest;
    const tac__failure *failure; /* the first, or NULL */
    tac_time stopped_at;         /* TAC_TIME_MAX unless a model has stopped the run */
    bool has_stopped, wants_halt, wants_change;
} tac__progress;

/* Runs this process's windows through `limit`, or until a stop, a failure or a pause. */
void tac__sim_run_locally(tac_sim *sim, tac_time limit);

#endif
