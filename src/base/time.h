/* What the code for times and dates shares. */
#ifndef TACTUS_BASE_TIME_H
#define TACTUS_BASE_TIME_H

#include <tactus/time_text.h>

#define TAC__BILLION 1000000000

/* `time`, which is not negative, plus `span`; or TAC_TIME_NEVER if that is past the end of time. */
static inline tac_time tac__time_after(tac_time time, tac_time span) {
    tac_time sum;
    return __builtin_add_overflow(time, span, &sum) ? TAC_TIME_NEVER : sum;
}

/* The date that is `time` after `date`, which may lie outside the years 1 to 9999. */
tac_date tac__date_after(tac_date date, tac_time time);

/* The time from `start` to `date`, whatever their years. False if it does not fit in 64 bits. */
bool tac__date_distance(tac_date start, tac_date date, tac_time *time);

/* Drops the zeros that end a number with a decimal point, and the point if nothing follows it.
 * Returns the new end. */
char *tac__trim_fraction(char *end);

#endif
