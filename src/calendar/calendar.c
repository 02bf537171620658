#include "calendar/calendar.h"

#include "base/error.h"
#include "base/memory.h"

/* Other resolutions. */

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

/* Another resolution's special counts never pass for a time: they are too long, or not whole. */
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

/* Dates. */

/* When the years 1 and 10000 begin, in seconds since 1970. */
#define START_OF_DATES INT64_C(-62135596800)
#define END_OF_DATES INT64_C(253402300800)

bool tac_date_is_valid(tac_date date) {
    return date.seconds >= START_OF_DATES && date.seconds < END_OF_DATES &&
           date.nanoseconds < TAC__BILLION;
}

tac_date tac__date_after(tac_date date, tac__exact_time time) {
    int64_t nanoseconds = date.nanoseconds + time.femtoseconds / TAC__FEMTOSECONDS_PER_NANOSECOND;
    tac__int128 seconds = date.seconds + time.seconds + nanoseconds / TAC__BILLION;
    return (tac_date){(int64_t)TAC__MAX(INT64_MIN, TAC__MIN(seconds, INT64_MAX)),
                      (uint32_t)(nanoseconds % TAC__BILLION)};
}

tac_status tac_date_add(tac_date date, tac_time time, tac_date *sum) {
    if (!tac_date_is_valid(date) || time == TAC_TIME_INVALID || time == TAC_TIME_NEVER)
        return TAC_ERR_RANGE;
    tac_date later = tac__date_after(date, tac__time_exactly(time, tac__resolution.digits));
    if (!tac_date_is_valid(later))
        return TAC_ERR_RANGE;
    *sum = later;
    return TAC_OK;
}

tac_status tac_date_since(tac_date date, tac_date start, tac_time *time) {
    if (!tac_date_is_valid(date) || !tac_date_is_valid(start))
        return TAC_ERR_RANGE;
    return tac__time_round(tac__date_distance(start, date), tac__resolution.digits, time, NULL);
}
