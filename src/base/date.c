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
    /* Borrowing a second keeps the nanoseconds positive. */
    int64_t seconds = date.seconds + time / TAC__BILLION - 1;
    int64_t nanoseconds = date.nanoseconds + time % TAC__BILLION + TAC__BILLION;
    return (tac_date){seconds + nanoseconds / TAC__BILLION, (uint32_t)(nanoseconds % TAC__BILLION)};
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
    __extension__ typedef __int128 int128;
    int128 seconds = (int128)date.seconds - start.seconds;
    int128 distance = seconds * TAC__BILLION + date.nanoseconds - start.nanoseconds;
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
