/* Times as the world outside gives them: in another resolution, on the wall clock, or as dates. */
#ifndef TACTUS_CALENDAR_CALENDAR_H
#define TACTUS_CALENDAR_CALENDAR_H

#include "base/time.h"

#define TAC__BILLION 1000000000

/* Converts a count from one resolution to another, to the nearest; beyond the range it gives
 * TAC_TIME_NEVER or TAC_TIME_INVALID. Those and TAC_TIME_MAX stay as they are. Returns whether that
 * was exact. */
bool tac__time_convert(int64_t count, int from_digits, int to_digits, int64_t *converted);

/* The same, between the program's times and nanoseconds, which the wall clock counts. */
int64_t tac__time_to_ns(tac_time time);
tac_time tac__time_from_ns(int64_t nanoseconds);

/* A time in no resolution, as files and clients give it: the sum of these two. */
typedef struct tac__exact_time {
    tac__int128 seconds;
    int64_t femtoseconds; /* of either sign */
} tac__exact_time;

enum { TAC__FEMTOSECONDS_PER_NANOSECOND = 1000000 };

/* Rounds it to a resolution. TAC_ERR_RANGE if it does not fit or would change by over 1%, with a
 * message that follows its name. */
tac_status tac__time_round(tac__exact_time exact, int digits, int64_t *count, tac_error *error);

/* The same for the program's resolution, but it must not change at all. What TAC_TIME_NEVER,
 * TAC_TIME_MAX or TAC_TIME_INVALID is in any resolution stays that. */
tac_status tac__time_restore(tac__exact_time exact, tac_time *time, tac_error *error);

/* With femtoseconds that are from 0 to below a second. */
tac__exact_time tac__time_exactly(int64_t count, int digits);

/* The time from `start` to `date`, whatever their years. */
static inline tac__exact_time tac__date_distance(tac_date start, tac_date date) {
    return (tac__exact_time){(tac__int128)date.seconds - start.seconds,
                             ((int64_t)date.nanoseconds - start.nanoseconds) *
                                 TAC__FEMTOSECONDS_PER_NANOSECOND};
}

/* The date that is so long after `date`, cut to the nanosecond. It may lie outside the years 1 to
 * 9999. The femtoseconds are not negative. */
tac_date tac__date_after(tac_date date, tac__exact_time time);

#endif
