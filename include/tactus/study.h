/** @file
 * Replications and sweeps: whole simulations side by side, with confidence intervals.
 *
 * A *point* is one choice of a value from each sweep, and each point has the same replications.
 * Runs are numbered from 0, point by point, with the last sweep changing fastest. Nothing that a
 * study gives depends on its threads. All of this is safe on any thread, but not for a handler.
 */
#ifndef TACTUS_STUDY_H
#define TACTUS_STUDY_H

#include <tactus/series.h>

TAC__BEGIN_API

/** The most sweeps of a study. */
#define TAC_SWEEPS_MAX 8

/** The most runs of a study, over all its points. */
#define TAC_RUNS_MAX 1000000

/** The outcomes of all the runs of a plan. It never changes, and may be read on any thread. */
typedef struct tac_study tac_study;

/** One run of a study. */
typedef struct tac_trial {
    const tac_study *study; /**< Only for tac_trial_text() and tac_trial_number(), until it ends. */
    size_t index;           /**< The number of the run, which runs added for precision change. */
    size_t point;           /**< The number of its point. */
    tac_config config;      /**< The settings of its simulation, with its replication. */
} tac_trial;

/** Builds a bench in the empty `sim`, and runs it. It is called on several threads at once.
 * An error, returned or left in `sim`, fails this run alone. ::TAC_HALTED keeps any further run
 * from starting.
 */
typedef tac_status tac_trial_function(tac_sim *sim, const tac_trial *trial, void *context);

/** Hears that a run has ended. It is called on any thread, but on one at a time. */
typedef void tac_progress_function(size_t done, size_t total, void *context);

/** What to run. All but `trial` may be left out. */
typedef struct tac_plan {
    tac_trial_function *trial; /**< Makes one run. */
    /** How many replications each point has, numbered from that of `config` or else from 1.
     * Zero is one run, with the replication of `config` as it is. */
    size_t runs;
    /** Each is `"name=a,b,c"`. A value may be a range of numbers or times, with both its ends:
     * `4:8`, or with a step `0.5:0.9:0.1` or `30s:2min:30s`. `08:30` is none, nor is `"16:9"` in
     * its quotes. A comma within brackets does not end a value. */
    const char *sweeps[TAC_SWEEPS_MAX];
    tac_config config;               /**< Its threads are those of the whole study. */
    tac_progress_function *progress; /**< Told of each run that ends. */
    void *context;                   /**< For both functions. */
    /** `"name=value"`, of one sweep: each point is compared with the one that has that value in
     * place of its own. */
    const char *baseline;
    /** `"statistic=2%"`, or a margin such as `"statistic=0.5"`. After the first `runs`, or 20 if
     * that is zero, every point gets more until the interval is that tight at each, or a run fails.
     */
    const char *precision;
} tac_plan;

/** How a run ended. */
typedef struct tac_outcome {
    tac_status status;          /**< What it returned; ::TAC_HALTED too if it never started. */
    const char *error;          /**< Why it failed, or "". */
    const tac_results *results; /**< Its statistics; NULL if it failed or was halted. */
} tac_outcome;

/** What the runs of a point say of a statistic: of its mean, or a counter's count. */
typedef struct tac_estimate {
    size_t runs; /**< How many runs have a value. */
    double mean; /**< The mean of those values; NaN with none. */
    /** Half the width of its 95% confidence interval. NaN with fewer than two values; and if any
     * run failed, since those that survived are no fair sample. */
    double margin;
} tac_estimate;

/** Makes every run, and returns when all have ended, well or not. NULL if the plan is refused or
 * memory runs out, with the cause in `error`, which may be NULL. Any thread.
 */
tac_study *tac_study_run(const tac_plan *plan, tac_error *error);

/** Frees a study. Accepts NULL. */
void tac_study_free(tac_study *study);

/** How many runs there are, over all points. */
size_t tac_study_size(const tac_study *study);

/** How many of them failed. */
size_t tac_study_failures(const tac_study *study);

/** Why the precision of the plan was not reached, or "". */
const char *tac_study_shortfall(const tac_study *study);

/** How many points there are. */
size_t tac_study_points(const tac_study *study);

/** The name of sweep number `index`; NULL past the last. */
const char *tac_study_sweep(const tac_study *study, size_t index);

/** The path of figure number `index`, of all that any run has; NULL past the last. */
const char *tac_study_figure(const tac_study *study, size_t index);

/** The figure at `path` in run number `index`, or NaN. */
double tac_study_value(const tac_study *study, size_t index, const char *path);

/** Run number `index`, which is below tac_study_size(). */
tac_trial tac_study_trial(const tac_study *study, size_t index);

/** How that run ended. */
tac_outcome tac_study_outcome(const tac_study *study, size_t index);

/** The estimate at a point for the statistic at `path`, by Student's t. A histogram also has
 * `path.p50`, `path.p90` and `path.p99`. There are no runs in that of an unknown path or point.
 */
tac_estimate tac_study_estimate(const tac_study *study, size_t point, const char *path);

/** The estimate of how far the statistic at `point` is above that at `other`. It pairs their runs
 * by replication, so the luck that they share cancels out.
 */
tac_estimate tac_study_difference(const tac_study *study, size_t point, size_t other,
                                  const char *path);

/** The point that the plan's baseline compares `point` with; with no baseline, itself. */
size_t tac_study_baseline(const tac_study *study, size_t point);

/** Prints a table of every estimate. Returns ::TAC_OK, ::TAC_ERR_MEMORY or ::TAC_ERR_IO. */
tac_status tac_study_print(const tac_study *study, FILE *file);

/** Writes CSV with a row for each run. Returns the same. */
tac_status tac_study_write_csv(const tac_study *study, FILE *file);

/** Writes CSV of the series that the runs have started with tac_series_start(): a row for each
 * point and period, with each column's mean over the runs and its interval. Returns the same.
 */
tac_status tac_study_write_series(const tac_study *study, FILE *file);

/** The value that the sweep `name` has in a run, or NULL if there is no such sweep. */
const char *tac_trial_text(const tac_trial *trial, const char *name);

/** The same as a number, or NaN if it is none. */
double tac_trial_number(const tac_trial *trial, const char *name);

TAC__END_API

#endif
