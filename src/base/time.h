/* Adding times, dividing them by a rate, and writing them. */
#ifndef TACTUS_BASE_TIME_H
#define TACTUS_BASE_TIME_H

#include <tactus/time_text.h>

#include "base/resolution.h"

__extension__ typedef __int128 tac__int128;
__extension__ typedef unsigned __int128 tac__uint128;

/* `time`, which is not negative, plus `span`; or TAC_TIME_NEVER if that is past the end of time. */
static inline tac_time tac__time_after(tac_time time, tac_time span) {
    tac_time sum;
    return __builtin_add_overflow(time, span, &sum) ? TAC_TIME_NEVER : sum;
}

/* How long so many periods last, at a rate above 0 and up to TAC_HZ_MAX, to the nearest unit; or
 * TAC_TIME_NEVER. */
tac_time tac__periods_at_any_rate(uint64_t count, double hz);

/* The same. Most rates are whole, and then 64 bits are enough for the first billions. */
static inline tac_time tac__periods_at_rate(uint64_t count, double hz) {
    int64_t whole = (int64_t)hz;
    int64_t units;
    if ((double)whole != hz || __builtin_mul_overflow(count, (int64_t)TAC__PER_SECOND, &units))
        return tac__periods_at_any_rate(count, hz);
    return (tac_time)(((uint64_t)units + (uint64_t)whole / 2) / (uint64_t)whole);
}

/* tac_time_text() of a count in any resolution. */
tac_text tac__time_text_in(int64_t count, int digits);

/* Drops the zeros that end a number with a decimal point, and the point if nothing follows it.
 * Returns the new end. */
char *tac__trim_fraction(char *end);

#endif
