/* When each occurrence of an event is due. */
#ifndef TACTUS_MODEL_RECURRENCE_H
#define TACTUS_MODEL_RECURRENCE_H

#include "base/time.h"

#include <tactus/schedule.h>

/* Occurrence n is n periods after `origin`. */
typedef struct tac__recurrence {
    tac_repetition repeat;
    tac_time origin;
    union {
        tac_time period;
        double hz;
    };
    uint64_t occurrence;
} tac__recurrence;

/* The time of the current occurrence, which may be TAC_TIME_NEVER. */
static inline tac_time tac__recurrence_time(const tac__recurrence *recurrence) {
    tac_time offset = 0;
    if (recurrence->repeat == TAC_BY_RATE) {
        /* A double would lose nanoseconds after 104 days. */
        long double exact = (long double)recurrence->occurrence * 1e9L / recurrence->hz + 0.5L;
        if (exact >= (long double)TAC_TIME_NEVER)
            return TAC_TIME_NEVER;
        offset = (tac_time)exact;
    } else if (__builtin_mul_overflow(recurrence->occurrence, recurrence->period, &offset)) {
        return TAC_TIME_NEVER;
    }
    return tac__time_after(recurrence->origin, offset);
}

/* Works out the recurrence and the first time that `when` means at `now`. Returns NULL, or else
 * says what is out of range. Whether that time is in the past is for the caller to check. */
const char *tac__recurrence_plan(tac__recurrence *recurrence, const tac_when *when, tac_time now,
                                 tac_time *first);

#endif
