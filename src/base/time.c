#include "base/time.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* A double is a whole number of 53 bits over a power of two, so this is one integer division. */
tac_time tac__periods_at_any_rate(uint64_t count, double hz) {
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

char *tac__trim_fraction(char *end) {
    while (end[-1] == '0')
        end--;
    if (end[-1] == '.')
        end--;
    *end = '\0';
    return end;
}

tac_text tac__time_text_in(int64_t count, int digits) {
    if (count == TAC_TIME_INVALID)
        return (tac_text){"invalid"};
    int64_t magnitude = imaxabs(count);
    int64_t scale = tac__time_unit_of(digits)->per_second;
    int places = digits;
    for (; magnitude && magnitude < scale; scale /= 1000)
        places -= 3;
    tac_text result;
    int length = snprintf(result.text, sizeof result.text, "%s%" PRId64 ".%0*" PRId64,
                          count < 0 ? "-" : "", magnitude / scale, places, magnitude % scale);
    char *end = tac__trim_fraction(result.text + length);
    snprintf(end, sizeof " ns", " %s", tac__time_unit_of(digits - places)->symbol);
    return result;
}

tac_text tac_time_text(tac_time time) {
    return tac__time_text_in(time, tac__resolution.digits);
}
