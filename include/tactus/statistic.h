/** @file
 * Counters, tallies, levels and histograms.
 *
 * A statistic is a member of a model, and starts as zeros. Listing it in TAC_STATE(), as in
 * `(wait, tac_tally)`, registers it as `path.wait`: it is then reported, reset after a warm-up,
 * and saved. It may be in an array, or in a described struct. One that TAC_SAVE() saves, as in an
 * array whose length is chosen at run time, is registered likewise under the name that it is given
 * there. Any other is the model's private data. Each is plain data.
 *
 * The calls are for the model's own handlers, or the host between steps.
 */
#ifndef TACTUS_STATISTIC_H
#define TACTUS_STATISTIC_H

#include <tactus/model.h>

TAC__BEGIN_API

/** Counts events. */
typedef struct tac_counter {
    uint64_t count; /**< How many there were. */
} tac_counter;

/** Sums up observations, by Welford's method, so that a large offset costs no precision. */
typedef struct tac_tally {
    uint64_t count; /**< How many there were. */
    double mean;    /**< Their mean, if there were any. */
    double squares; /**< The sum of their squared distances from the mean. */
    double min;     /**< The least. */
    double max;     /**< The greatest. */
} tac_tally;

/** A quantity that holds between changes, such as the length of a queue. Each value counts for as
 * long as it was held.
 */
typedef struct tac_level {
    double value;      /**< The present value. */
    tac_time since;    /**< When it was set. */
    tac_duration span; /**< The time that `past` covers. */
    tac_tally past;    /**< The earlier values, weighted by units of time. */
} tac_level;

/** How many bins a histogram has. */
#define TAC_HISTOGRAM_BINS 2048

/** How many distinct values a histogram has room to count one by one. */
#define TAC_HISTOGRAM_VALUES 256

/** A tally that also gives quantiles. Its bins are at most 1/16 as wide as their values, from
 * 1e-9 to 1e10 in either sign; or, if `low` is below `high`, of one width over that range.
 * The first and the last take in all that lies beyond. With ::TAC_RESOLUTION in picoseconds they
 * start at 1e-12, in femtoseconds at 1e-15, and in anything coarser than nanoseconds at 1e-6.
 *
 * The first distinct values, about a hundred, are also counted one by one. So the quantiles of
 * whole numbers, of constant times and of small samples are exact.
 */
typedef struct tac_histogram {
    double low;                             /**< Optional; set before the first observation. */
    double high;                            /**< Likewise. */
    tac_tally tally;                        /**< All observations. */
    uint64_t bins[TAC_HISTOGRAM_BINS];      /**< How many fell in each bin. */
    double values[TAC_HISTOGRAM_VALUES];    /**< Those counted one by one, in no order. */
    uint64_t repeats[TAC_HISTOGRAM_VALUES]; /**< How often each was seen; 0 in a free place. */
} tac_histogram;

/** Adds to a counter. */
TAC__INLINE void tac_counter_add(tac_counter *counter, uint64_t events) {
    counter->count += events;
}

TAC__INLINE void tac__tally_weigh(tac_tally *tally, double value, double weight, double total) {
    if (TAC__UNLIKELY(tally->count++ == 0))
        tally->min = tally->max = tally->mean = value;
    double distance = value - tally->mean;
    tally->mean += distance * (weight / total);
    tally->squares += weight * distance * (value - tally->mean);
    tally->min = value < tally->min ? value : tally->min;
    tally->max = value > tally->max ? value : tally->max;
}

/** Adds an observation to a tally. */
TAC__INLINE void tac_tally_add(tac_tally *tally, double value) {
    tac__tally_weigh(tally, value, 1, (double)(int64_t)(tally->count + 1));
}

TAC__INLINE void tac__level_hold(tac_level *level, tac_time until) {
    tac_duration held = until - level->since;
    if (held > 0) {
        level->since += held;
        level->span += held;
        tac__tally_weigh(&level->past, level->value, (double)held, (double)level->span);
    }
}

/** Gives a level a new value from now on. */
TAC__INLINE void tac_level_set(const void *self, tac_level *level, double value) {
    tac__level_hold(level, tac_now(self));
    level->value = value;
}

/** Raises a level from now on, or with a negative `change` lowers it. */
TAC__INLINE void tac_level_add(const void *self, tac_level *level, double change) {
    tac_level_set(self, level, level->value + change);
}

/** Adds an observation to a histogram. */
void tac_histogram_add(tac_histogram *histogram, double value);

/** Estimates the value below which a `share`, from 0 to 1, of the observations lie. It is within
 * the bin of the true one. NaN if there are none, if the share is out of range, or if it falls in
 * the first or last bin among values from beyond that were not counted one by one.
 */
double tac_histogram_quantile(const tac_histogram *histogram, double share);

/** Where a bin starts, or for ::TAC_HISTOGRAM_BINS where the last one ends. */
double tac_histogram_edge(const tac_histogram *histogram, size_t bin);

extern const tac_type tac__type_tac_counter, tac__type_tac_tally, tac__type_tac_level,
    tac__type_tac_histogram;

/** @cond */
#define tac_level_set(self, ...) tac_level_set(TAC__AS_MODEL(self), __VA_ARGS__)
#define tac_level_add(self, ...) tac_level_add(TAC__AS_MODEL(self), __VA_ARGS__)
/** @endcond */

TAC__END_API

#endif
