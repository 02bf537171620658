/* The stages of a study, for those who make its runs in their own way:
 * tac__study_new(), then tac__study_perform() or tac__study_record(), then tac__study_close(). */
#ifndef TACTUS_STUDY_STUDY_H
#define TACTUS_STUDY_STUDY_H

#include "base/arena.h"

#include <tactus/study.h>
#include <uv.h>

typedef struct tac__sweep {
    const char *name;
    const char **values;
    size_t count;
} tac__sweep;

/* One figure of one statistic, in every run. */
typedef struct tac__column {
    const char *name;
    double *values; /* by run; NaN where there is none */
} tac__column;

typedef struct tac__ending {
    tac_status status;
    char *error; /* may be NULL */
    tac_results *results;
} tac__ending;

struct tac_study {
    tac_plan plan;
    tac__sweep sweeps[TAC_SWEEPS_MAX];
    size_t sweep_count;
    size_t points, runs; /* the second counts those of one point */
    unsigned workers;
    unsigned share, shares; /* this process makes the runs whose index is that, modulo those */
    tac__ending *endings;
    TAC__VECTOR(tac__column *) columns; /* in the order of first appearance */
    void *columns_by_name;
    tac__arena arena;
    uv_mutex_t arena_lock; /* for recording an ending */
};

/* Makes one run, and records its ending. */
typedef void tac__performer(tac_study *study, const tac_trial *trial);

/* A study in which nothing has run; or NULL. The plan's `trial` is not used. */
tac_study *tac__study_new(const tac_plan *plan, tac_error *error);

/* Makes the runs side by side, until one is halted. */
tac_status tac__study_perform(tac_study *study, tac__performer *perform);

/* Takes over `results`, which are NULL if there was no memory or no simulation. Once for a run. */
void tac__study_record(tac_study *study, size_t index, tac_status status, const char *error,
                       tac_results *results);

/* In estimate.c: sorts the results into columns. */
tac_status tac__study_close(tac_study *study);
void tac__study_free_columns(tac_study *study);
tac_estimate tac__column_estimate(const tac_study *study, const tac__column *column, size_t point);

const char *tac__sweep_value(const tac_study *study, size_t sweep, size_t point);

#endif
