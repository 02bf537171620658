/** @file
 * Simulated time, and its units. All of it is safe on any thread.
 */
#ifndef TACTUS_TIME_H
#define TACTUS_TIME_H

#include <tactus/status.h>

/** @name Resolutions
 * The values of ::TAC_RESOLUTION, with the longest time of each. They are not durations, and are
 * negative so that none passes for one.
 * @{ */
#define TAC_FEMTOSECOND (-1000000000000000) /**< 2.5 hours. */
#define TAC_PICOSECOND (-1000000000000)     /**< 106 days. */
#define TAC_NANOSECOND (-1000000000)        /**< 292 years. */
#define TAC_MICROSECOND (-1000000)          /**< 292 thousand years. */
#define TAC_MILLISECOND (-1000)             /**< 292 million years. */
#define TAC_SECOND (-1)                     /**< 292 billion years. */
/** @} */

#ifndef TAC_RESOLUTION
/** The unit of ::tac_time. Choose another with `-DTAC_RESOLUTION=TAC_PICOSECOND`, for every file
 * of the program and of its libraries of models: if two differ, no simulation starts. */
#define TAC_RESOLUTION TAC_NANOSECOND
#endif

/** The time since the start of a simulation, or a duration, in units of ::TAC_RESOLUTION. */
typedef int64_t tac_time;

/** The last time that can be represented. */
#define TAC_TIME_MAX (INT64_MAX - 1)

/** Stands for every later time, and is what converting a longer duration gives. An event that far
 * ahead is pending, but never due. */
#define TAC_TIME_NEVER INT64_MAX

/** What converting NaN or too negative a value gives. Every call refuses it as `TAC_ERR_RANGE`. */
#define TAC_TIME_INVALID INT64_MIN

#include <tactus/detail/duration.h>

/** @name Units
 * Each takes an integer or a floating value, evaluates it once, and rounds to the resolution. A
 * constant that this would change by over 1% does not compile. Any other constant may initialise a
 * static variable.
 * @{ */
#define TAC_FS(count) TAC__SUBSECONDS(count, 1e15, FS) /**< Femtoseconds. */
#define TAC_PS(count) TAC__SUBSECONDS(count, 1e12, PS) /**< Picoseconds. */
#define TAC_NS(count) TAC__SUBSECONDS(count, 1e9, NS)  /**< Nanoseconds. */
#define TAC_US(count) TAC__SUBSECONDS(count, 1e6, US)  /**< Microseconds. */
#define TAC_MS(count) TAC__SUBSECONDS(count, 1e3, MS)  /**< Milliseconds. */
#define TAC_SECONDS(count) TAC__SECONDS(count, 1)      /**< Seconds. */
#define TAC_MINUTES(count) TAC__SECONDS(count, 60)     /**< Minutes. */
#define TAC_HOURS(count) TAC__SECONDS(count, 3600)     /**< Hours. */
#define TAC_DAYS(count) TAC__SECONDS(count, 86400)     /**< Days of 24 hours. */
#define TAC_YEARS(count) TAC__SECONDS(count, 31557600) /**< Years of 365.25 days. */
/** @} */

/** A time or duration in seconds. Subtract times before converting, and nothing is lost. */
TAC__INLINE double tac_to_seconds(tac_time time) {
    return (double)time / TAC__PER_SECOND;
}

#endif
