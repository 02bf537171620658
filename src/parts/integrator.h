/* The steps of a continuous state, and the state within the latest. */
#ifndef TACTUS_PARTS_INTEGRATOR_H
#define TACTUS_PARTS_INTEGRATOR_H

#include <tactus/continuous.h>

/* A view of one model's TAC_CONTINUOUS. */
typedef struct tac__plant {
    void *self;
    const tac__dynamics *dynamics;
    size_t size;
    double *value;
    const tac_solver *solver;
    tac__course *course;
    double *first, *last; /* the state at each end of the step */
    double *rates;        /* at its end */
    double *bends;        /* three rows: how the path departs from a straight line */
} tac__plant;

/* Starts afresh from `value`, after a change. */
void tac__integrator_restart(const tac__plant *plant);

/* Takes the next step. False once it has failed the run. */
bool tac__integrator_step(const tac__plant *plant);

/* The state at a time within the step. */
void tac__integrator_state_at(const tac__plant *plant, tac_time time, double *state);

/* When a crossing comes after `from`, within the step; or TAC_TIME_NEVER. In crossing.c. */
tac_time tac__crossing_find(const tac__plant *plant, const tac__crossing *crossing, tac_time from,
                            bool follows_change);

/* The crossing function of a state. A NaN fails the run. */
double tac__crossing_distance(const tac__plant *plant, const tac__crossing *crossing,
                              const double *state);

#endif
