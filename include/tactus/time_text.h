/** @file
 * Times as text, and dates. All of it is safe on any thread, and the same in every locale.
 */
#ifndef TACTUS_TIME_TEXT_H
#define TACTUS_TIME_TEXT_H

#include <tactus/time.h>

TAC__BEGIN_API

/** A short string that is returned by value: `puts(tac_time_text(time).text)`. */
typedef struct tac_text {
    char text[48]; /**< Ends with a zero. */
} tac_text;

/** Reads a time such as `1.5s`, `250 ms`, `1h30m` or `1e-3 s`, rounded to the resolution.
 *
 * The units are `y`, `d`, `h`, `m` or `min`, `s`, `ms`, `us` or `µs`, `ns`, `ps` and `fs`, or their
 * English names, in any case. Only zero may go without one. A time that rounding would change by
 * over 1% is `TAC_ERR_RANGE`. `time` is unchanged on failure; `error` may be NULL.
 *
 * Its parts go from large to small, and are summed exactly. The decimal mark is a point.
 */
tac_status tac_time_parse(const char *text, tac_time *time, tac_error *error);

/** A time, exactly, in the largest of s, ms, us, ns, ps and fs that it fills: `3 s`, `1.5 ms`, `0
 * s`. `tac_time_parse` reads it back, except that `TAC_TIME_INVALID` gives `invalid`. */
tac_text tac_time_text(tac_time time);

/** A moment of the years 1 to 9999 in International Atomic Time, which has no leap seconds. */
typedef struct tac_date {
    int64_t seconds;      /**< Since 1970-01-01 00:00:00 TAI; negative before it. */
    uint32_t nanoseconds; /**< After that second, so below a billion. */
} tac_date;

/** Whether a date is within the years 1 to 9999, with nanoseconds below a billion. */
bool tac_date_is_valid(tac_date date);

/** Reads `2030-01-31`, `2030-01-31 12:00` or `2030-01-31T12:00:05.25`; `TAI` may follow.
 * `date` is unchanged on failure; `error` may be NULL.
 *
 * TAI differs from UTC by leap seconds, so a date that ends in `Z` or a time zone is refused.
 */
tac_status tac_date_parse(const char *text, tac_date *date, tac_error *error);

/** A date, exactly, such as `2030-01-31T12:00:05.25`; or `invalid`. */
tac_text tac_date_text(tac_date date);

/** The date that is `time` after `date`, cut to the nanosecond; or `TAC_ERR_RANGE` with `sum`
 * unchanged. */
tac_status tac_date_add(tac_date date, tac_time time, tac_date *sum);

/** The time from `start` to `date`, rounded as by tac_time_parse(); or `TAC_ERR_RANGE` with `time`
 * unchanged. */
tac_status tac_date_since(tac_date date, tac_date start, tac_time *time);

TAC__END_API

#endif
