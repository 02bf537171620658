/* Exact arithmetic on times: between resolutions, and at a rate. */
#include "base/time.h"

#include <string.h>

bool tac__time_convert(int64_t count, int from_digits, int to_digits, int64_t *converted) {
    *converted = count;
    if (from_digits == to_digits || count == TAC_TIME_NEVER || count == TAC_TIME_INVALID)
        return true;
    if (from_digits < to_digits) {
        int64_t factor = tac__time_unit_of(to_digits - from_digits)->per_second;
        if (!__builtin_mul_overflow(count, factor, converted))
            return true;
        *converted = TAC__OUT_OF_RANGE(count);
        return false;
    }
    int64_t parts = tac__time_unit_of(from_digits - to_digits)->per_second;
    *converted = count / parts + count % parts * 2 / parts;
    return count % parts == 0;
}

int64_t tac__time_to_ns(tac_time time) {
    int64_t nanoseconds;
    tac__time_convert(time, tac__resolution.digits, TAC__NANOSECOND_DIGITS, &nanoseconds);
    return nanoseconds;
}

tac_time tac__time_from_ns(int64_t nanoseconds) {
    tac_time time;
    tac__time_convert(nanoseconds, TAC__NANOSECOND_DIGITS, tac__resolution.digits, &time);
    return time;
}

/* A double is a whole number of 53 bits over a power of two, so this is one division of integers.
 */
tac_time tac__periods_at_rate(uint64_t count, double hz) {
    enum { FRACTION_BITS = 52, EXPONENT_BIAS = 1023, WIDEST = 126 };
    const uint64_t leading_one = UINT64_C(1) << FRACTION_BITS;
    uint64_t bits;
    memcpy(&bits, &hz, sizeof bits);
    uint64_t whole = bits % leading_one + leading_one;
    uint64_t shift = EXPONENT_BIAS + FRACTION_BITS - (bits >> FRACTION_BITS);
    tac__uint128 units = (tac__uint128)count * (uint64_t)tac__resolution.second;
    if (shift > WIDEST || units >> (WIDEST - shift))
        return count ? TAC_TIME_NEVER : 0;
    tac__uint128 span = ((units << shift) + whole / 2) / whole;
    return span < TAC_TIME_NEVER ? (tac_time)span : TAC_TIME_NEVER;
}
