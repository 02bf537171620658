/* The stages of a study, for those who make its runs in their own way:
 * tac__study_new(), then tac__study_perform() or tac__study_record(), then tac__study_close().
 * While more runs are needed, tac__study_extend() starts another batch of them. */
#ifndef TACTUS_STUDY_STUDY_H
#define TACTUS_STUDY_STUDY_H

#include "output/claims.h"
#include "study/columns.h"
#include "study/sweep.h"

#include <tactus/study.h>
#include <uv.h>

typedef struct tac__ending {
    tac_status status;
    char *error; /* may be NULL */
    tac_results *results;
} tac__ending;

struct tac_study {
    tac_plan plan;
    tac__sweep sweeps[TAC_SWEEPS_MAX];
    size_t sweep_count;
    const tac__sweep *baseline; /* may be NULL */
    size_t baseline_value;      /* its index there */
    struct {
        const char *path; /* NULL if the plan asks for none */
        double margin;
        bool is_relative;
    } precision;
    tac_error shortfall;

    size_t points, runs; /* the second counts those of one point */
    size_t earlier_runs; /* likewise, those before the present batch */
    unsigned threads, workers;
    unsigned share, shares; /* this process makes the runs whose turn is that, modulo those */
    tac__ending *endings;
    tac__columns columns; /* a value for each run */
    tac__arena arena;
    uv_mutex_t arena_lock; /* for recording an ending */
    tac__file_claims files;
};

/* Makes one run, and records its ending. */
typedef void tac__performer(tac_study *study, const tac_trial *trial);

/* A study in which nothing has run; or NULL. The plan's `trial` is not used. */
tac_study *tac__study_new(const tac_plan *plan, tac_error *error);

/* The runs of the present batch take turns, from 0. */

static inline size_t tac__study_turns(const tac_study *study) {
    return study->points * (study->runs - study->earlier_runs);
}

static inline size_t tac__study_run_in_turn(const tac_study *study, size_t turn) {
    return turn + (turn / (study->runs - study->earlier_runs) + 1) * study->earlier_runs;
}

static inline size_t tac__study_turn_of(const tac_study *study, size_t index) {
    return index - (index / study->runs + 1) * study->earlier_runs;
}

/* Unlike a run's index, this stays the same when the study is extended. */
static inline size_t tac__study_serial_of(const tac_study *study, size_t index) {
    return study->points * study->earlier_runs + tac__study_turn_of(study, index);
}

/* Makes them side by side, until one is halted. */
tac_status tac__study_perform(tac_study *study, tac__performer *perform);

/* Takes over `results`, which are NULL if there was no memory or no simulation. Once for a run. */
void tac__study_record(tac_study *study, size_t index, tac_status status, const char *error,
                       tac_results *results);

/* In estimate.c: sorts the results into columns. */
tac_status tac__study_close(tac_study *study);

/* How many runs of a point ended in an error. */
size_t tac__failures_at(const tac_study *study, size_t point);

/* It has no margin unless the values are a fair sample. */
tac_estimate tac__estimate_from(const tac_tally *values, bool is_fair);

/* Reads the precision that the plan asks for. */
tac_status tac__precision_read(tac_study *study, tac_error *error);

/* How many runs each point of a closed study should have: no more than it has, if that is enough or
 * more would not help. It sets the shortfall. */
size_t tac__study_runs_needed(tac_study *study);

/* Starts a batch that brings each point up to `runs`. */
tac_status tac__study_extend(tac_study *study, size_t runs);

const char *tac__sweep_value(const tac_study *study, size_t index, size_t point);

#endif
