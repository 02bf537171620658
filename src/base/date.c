/* Arithmetic on dates. */
#include "base/time.h"

/* When the years 1 and 10000 begin, in seconds since 1970. */
#define START_OF_DATES INT64_C(-62135596800)
#define END_OF_DATES INT64_C(253402300800)

bool tac_date_is_valid(tac_date date) {
    return date.seconds >= START_OF_DATES && date.seconds < END_OF_DATES &&
           date.nanoseconds < TAC__BILLION;
}

tac_date tac__date_after(tac_date date, tac_time time) {
    tac_time second = tac__resolution.second;
    bool borrows = time % second < 0; /* which keeps the fraction positive */
    tac_time fraction = time % second + (borrows ? second : 0);
    int64_t nanoseconds =
        date.nanoseconds + (second > TAC__BILLION ? fraction / (second / TAC__BILLION)
                                                  : fraction * (TAC__BILLION / second));
    int64_t seconds;
    if (__builtin_add_overflow(time / second - borrows + nanoseconds / TAC__BILLION, date.seconds,
                               &seconds))
        seconds = time < 0 ? INT64_MIN : INT64_MAX;
    return (tac_date){seconds, (uint32_t)(nanoseconds % TAC__BILLION)};
}

tac_status tac_date_add(tac_date date, tac_time time, tac_date *sum) {
    if (!tac_date_is_valid(date) || time == TAC_TIME_INVALID || time == TAC_TIME_NEVER)
        return TAC_ERR_RANGE;
    tac_date later = tac__date_after(date, time);
    if (!tac_date_is_valid(later))
        return TAC_ERR_RANGE;
    *sum = later;
    return TAC_OK;
}

bool tac__date_distance(tac_date start, tac_date date, tac_time *time) {
    tac__int128 seconds = (tac__int128)date.seconds - start.seconds;
    tac__int128 nanoseconds = seconds * TAC__BILLION + date.nanoseconds - start.nanoseconds;
    tac_time second = tac__resolution.second;
    tac_time parts = TAC__BILLION / second;
    tac__int128 distance = parts <= 1 ? nanoseconds * (second / TAC__BILLION)
                                      : nanoseconds / parts + nanoseconds % parts * 2 / parts;
    if (distance < INT64_MIN || distance > INT64_MAX)
        return false;
    *time = (tac_time)distance;
    return true;
}

tac_status tac_date_since(tac_date date, tac_date start, tac_time *time) {
    tac_time distance;
    if (!tac_date_is_valid(date) || !tac_date_is_valid(start) ||
        !tac__date_distance(start, date, &distance) || distance == TAC_TIME_INVALID)
        return TAC_ERR_RANGE;
    *time = distance;
    return TAC_OK;
}
