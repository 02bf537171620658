/** @file
 * Statistics over time: a series of their figures by period, and intervals by batch means.
 *
 * Both are started by the host, once the bench is built, and gather as the simulation is stepped
 * by any call. They change nothing that a model sees. tac_results_new() has what they have so far.
 * Neither is saved: a restore starts them afresh.
 */
#ifndef TACTUS_SERIES_H
#define TACTUS_SERIES_H

#include <tactus/results.h>

TAC__BEGIN_API

/** The most values of one run's series: its periods times its columns. Beyond it
 * tac_results_new() is refused with ::TAC_ERR_LIMIT.
 */
#define TAC_SERIES_MAX 10000000

/** Starts a series with a column for each statistic, in periods that end at the multiples of
 * `every`. A counter has the events of each period, and any other its mean in that period alone.
 * A warm-up changes none of them. It replaces any earlier series.
 */
tac_status tac_series_start(tac_sim *sim, tac_duration every);

/** Adds a column for a described number, `bool`, enum or time, such as `"tank.level"`. It has the
 * value at the end of each period, and a time in seconds. Refused on a bench split among ranks.
 */
tac_status tac_series_add(tac_sim *sim, const char *path);

/** The series in some results, which it lasts as long as. It is empty if none was started. */
typedef struct tac_series {
    size_t periods;       /**< How many rows it has. The last period may be short. */
    size_t columns;       /**< How many columns. */
    const tac_time *ends; /**< When each period ended. */
    const double *values; /**< Row after row. NaN where there was no observation. */
} tac_series;

/** The series that was being gathered when the results were made. */
tac_series tac_results_series(const tac_results *results);

/** The path that column number `index` of the series is of; NULL past the last. */
const char *tac_results_column(const tac_results *results, size_t index);

/** Writes the series as CSV, after a column `time` in seconds. Returns as tac_results_print(). */
tac_status tac_results_write_series(const tac_results *results, FILE *file);

/** Has every mean and count get a ::tac_summary::margin from this one run, which is to go on for
 * about `length` in a steady state. A warm-up starts it afresh. A statistic that already has
 * figures, as after a restore, gets no margin unless it is reset.
 *
 * The run is cut into 20 batches, or 10 if its parts are much alike to their neighbours. If even
 * those would not be independent, or if only a few of them have anything but 0, the run is too
 * short to tell, and the margin is NaN.
 */
tac_status tac_batch_means_start(tac_sim *sim, tac_duration length);

/** @cond */
#define tac_series_start(sim, every) tac_series_start(sim, TAC__TIME(every))
#define tac_batch_means_start(sim, length) tac_batch_means_start(sim, TAC__TIME(length))
/** @endcond */

TAC__END_API

#endif
