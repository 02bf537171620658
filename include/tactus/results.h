/** @file
 * The statistics of a whole simulation: resetting them, reading them, and writing them out.
 *
 * A call that takes the simulation is for the host, between steps. The rest are for any thread.
 */
#ifndef TACTUS_RESULTS_H
#define TACTUS_RESULTS_H

#include <stdio.h>
#include <tactus/sim.h>
#include <tactus/statistic.h>

TAC__BEGIN_API

/** What sort of statistic a summary is of. */
typedef enum tac_statistic_kind {
    TAC_STATISTIC_COUNTER,   /**< ::tac_counter */
    TAC_STATISTIC_TALLY,     /**< ::tac_tally */
    TAC_STATISTIC_LEVEL,     /**< ::tac_level */
    TAC_STATISTIC_HISTOGRAM, /**< ::tac_histogram */
} tac_statistic_kind;

/** One statistic in figures. Those that it does not have, or not yet, are NaN. */
typedef struct tac_summary {
    tac_statistic_kind kind; /**< What it is of. */
    uint32_t model;          /**< The index of creation of the model that has it. */
    uint64_t count;          /**< Events, observations, or for a level the values held. */
    double mean;             /**< Over observations, or for a level over time. */
    double deviation;        /**< The standard deviation: of a sample, or over time. */
    double min;              /**< The least. */
    double max;              /**< The greatest. */
    double p50;              /**< The median. */
    double p90;              /**< The 90th percentile. */
    double p99;              /**< The 99th percentile. */
    /** Half the width of the 95% interval of the mean, or of a counter's count: see
     * tac_batch_means_start(). */
    double margin;
} tac_summary;

/** Every statistic at one moment, in the order of models and of their members. It outlives its
 * simulation, never changes, and may be read on any thread.
 */
typedef struct tac_results tac_results;

/** Forgets all that the statistics have seen. Levels keep their present values, and histograms
 * their ranges.
 */
tac_status tac_reset_statistics(tac_sim *sim);

/** tac_run_until() and then, if that time was reached, tac_reset_statistics(). */
tac_status tac_warm_up(tac_sim *sim, tac_time until);

/** Sums up the statistics now. NULL if out of memory, or refused. */
tac_results *tac_results_new(const tac_sim *sim);

/** Frees results. Accepts NULL. */
void tac_results_free(tac_results *results);

/** How many statistics there are. */
size_t tac_results_count(const tac_results *results);

/** The path of statistic number `index`, such as `"bank.teller.wait"`; NULL past the last. */
const char *tac_results_path(const tac_results *results, size_t index);

/** The figures of statistic number `index`; NULL past the last. */
const tac_summary *tac_results_at(const tac_results *results, size_t index);

/** The figures of the statistic at `path`, or NULL. */
const tac_summary *tac_results_find(const tac_results *results, const char *path);

/** Prints a table for people. Returns ::TAC_OK, ::TAC_ERR_MEMORY or ::TAC_ERR_IO. */
tac_status tac_results_print(const tac_results *results, FILE *file);

/** Writes the same as CSV, with every digit. */
tac_status tac_results_write_csv(const tac_results *results, FILE *file);

/** @cond */
#define tac_warm_up(sim, until) tac_warm_up(sim, TAC__TIME(until))
/** @endcond */

TAC__END_API

#endif
