/* Arithmetic on dates. */
#include "base/memory.h"
#include "base/time.h"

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
