/** @file
 * Simulated time, and its units. All of it is safe on any thread.
 */
#ifndef TACTUS_TIME_H
#define TACTUS_TIME_H

#include <tactus/status.h>

TAC__BEGIN_API

/** Nanoseconds since the start of a simulation, or a duration: up to 292 years. */
typedef int64_t tac_time;

/** The last time that can be represented. */
#define TAC_TIME_MAX (INT64_MAX - 1)

/** Stands for every later time, and is what converting a longer duration gives. An event that far
 * ahead is pending, but never due. */
#define TAC_TIME_NEVER INT64_MAX

/** What converting NaN or too negative a value gives. Every call refuses it as `TAC_ERR_RANGE`. */
#define TAC_TIME_INVALID INT64_MIN

/** @name Units
 * Each takes an integer or a floating value, evaluates it once, and rounds to the nearest
 * nanosecond. Given a constant it may initialise a static variable.
 * @{ */
#define TAC_NS(count) TAC__DURATION(count, INT64_C(1))                /**< Nanoseconds. */
#define TAC_US(count) TAC__DURATION(count, INT64_C(1000))             /**< Microseconds. */
#define TAC_MS(count) TAC__DURATION(count, INT64_C(1000000))          /**< Milliseconds. */
#define TAC_SECONDS(count) TAC__DURATION(count, INT64_C(1000000000))  /**< Seconds. */
#define TAC_MINUTES(count) TAC__DURATION(count, INT64_C(60000000000)) /**< Minutes. */
#define TAC_HOURS(count) TAC__DURATION(count, INT64_C(3600000000000)) /**< Hours. */
#define TAC_DAYS(count) TAC__DURATION(count, INT64_C(86400000000000)) /**< Days of 24 hours. */
/** @} */

/** A time or duration in seconds. Subtract times before converting, and nothing is lost. */
TAC__INLINE double tac_to_seconds(tac_time time) {
    return (double)time / 1e9;
}

/* The whole units are scaled as integers, so that a large count keeps its nanoseconds. */
#define TAC__SCALE(count, unit)                                                      \
    (TAC__SCALE_FITS((double)(count) * (double)(unit))                               \
         ? (tac_time)(count) * (unit) +                                              \
               TAC__ROUND((double)((count) - (__typeof__(count))(tac_time)(count)) * \
                          (double)(unit))                                            \
         : TAC__OUT_OF_RANGE(count))
#define TAC__OUT_OF_RANGE(count) ((count) > 0 ? TAC_TIME_NEVER : TAC_TIME_INVALID)
#define TAC__SCALE_FITS(ns) ((ns) > -9.223372036854e18 && (ns) < 9.223372036854e18)
#define TAC__ROUND(ns) ((tac_time)((ns) + ((ns) < 0 ? -0.5 : 0.5)))

#define TAC__DURATION(count, unit)                                                        \
    (__builtin_constant_p(count)           ? TAC__SCALE(count, unit)                      \
     : TAC__IS_FLOATING(__typeof__(count)) ? tac__scale_floating((double)(count), unit)   \
     : (__typeof__(count))-1 > 0           ? tac__scale_unsigned((uint64_t)(count), unit) \
                                           : tac__scale_signed((int64_t)(count), unit))

TAC__INLINE tac_time tac__scale_floating(double count, tac_time unit) {
    return TAC__SCALE(count, unit);
}

TAC__INLINE tac_time tac__scale_signed(int64_t count, tac_time unit) {
    tac_time scaled;
    return __builtin_mul_overflow(count, unit, &scaled) ? TAC__OUT_OF_RANGE(count) : scaled;
}

TAC__INLINE tac_time tac__scale_unsigned(uint64_t count, tac_time unit) {
    return count > INT64_MAX ? TAC_TIME_NEVER : tac__scale_signed((int64_t)count, unit);
}

TAC__END_API

/* A function that takes a time has a macro of its own name, which passes it through this: 1.5 would
 * otherwise silently become 1 ns. */
#define TAC__NOT_A_TIME "a time or a delay is a tac_time, such as TAC_SECONDS(1.5)"
#ifdef __cplusplus
template <class T> constexpr tac_time tac__whole_time(T time) {
    static_assert(TAC__IS_INTEGER(T), TAC__NOT_A_TIME);
    return static_cast<tac_time>(time);
}
#define TAC__TIME(time) tac__whole_time(time)
#else
#define TAC__TIME(time)                                                        \
    __extension__({                                                            \
        TAC__REQUIRE(TAC__IS_INTEGER(TAC__VALUE_TYPE(time)), TAC__NOT_A_TIME); \
        time;                                                                  \
    })
#endif

#endif
