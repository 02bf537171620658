/* Exact arithmetic on times: between resolutions, and at a rate. */
#include "base/time.h"

#include "base/error.h"

#include <string.h>

#define FEMTOSECONDS_PER_SECOND INT64_C(1000000000000000)

static bool is_special(int64_t count) {
    return count >= TAC_TIME_MAX || count == TAC_TIME_INVALID;
}

bool tac__time_convert(int64_t count, int from_digits, int to_digits, int64_t *converted) {
    *converted = count;
    if (from_digits == to_digits || is_special(count))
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

static int64_t femtoseconds_in_unit(int digits) {
    return tac__time_unit_of(TAC__MOST_DIGITS - digits)->per_second;
}

tac__exact_time tac__time_exactly(int64_t count, int digits) {
    int64_t second = tac__time_unit_of(digits)->per_second;
    bool borrows = count % second < 0;
    return (tac__exact_time){count / second - borrows,
                             (count % second + borrows * second) * femtoseconds_in_unit(digits)};
}

static tac__int128 nearest_count(tac__exact_time exact, int digits) {
    int64_t unit = femtoseconds_in_unit(digits);
    return exact.seconds * tac__time_unit_of(digits)->per_second + exact.femtoseconds / unit +
           exact.femtoseconds % unit * 2 / unit;
}

static bool is_whole(tac__exact_time exact, int digits) {
    return exact.femtoseconds % femtoseconds_in_unit(digits) == 0;
}

tac_status tac__time_round(tac__exact_time exact, int digits, int64_t *count, tac_error *error) {
    tac__int128 nearest = nearest_count(exact, digits);
    if (nearest <= INT64_MIN || nearest > INT64_MAX)
        return tac__error_set(error, TAC_ERR_RANGE, "is over %s away",
                              tac__time_unit_of(digits)->span);
    if (!is_whole(exact, digits)) {
        tac__int128 femtoseconds = exact.seconds * FEMTOSECONDS_PER_SECOND + exact.femtoseconds;
        if (tac__check_rounding((double)femtoseconds / FEMTOSECONDS_PER_SECOND, digits, error))
            return TAC_ERR_RANGE;
    }
    *count = (int64_t)nearest;
    return TAC_OK;
}

static bool is_count(tac__exact_time exact, int digits, int64_t *count) {
    tac__int128 nearest = nearest_count(exact, digits);
    *count = (int64_t)nearest;
    return *count == nearest && is_whole(exact, digits);
}

/* The special counts of another resolution never pass for a time: they are too long, or not whole.
 */
tac_status tac__time_restore(tac__exact_time exact, tac_time *time, tac_error *error) {
    if (is_count(exact, tac__resolution.digits, time))
        return TAC_OK;
    for (int digits = 0; digits <= TAC__MOST_DIGITS; digits += 3)
        if (is_count(exact, digits, time) && is_special(*time))
            return TAC_OK;
    const tac__time_unit *unit = tac__time_unit_of(tac__resolution.digits);
    if (is_whole(exact, tac__resolution.digits))
        return tac__error_set(error, TAC_ERR_RANGE, "is over %s away", unit->span);
    return tac__error_set(error, TAC_ERR_RANGE, "is not a whole number of %ss", unit->name);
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
