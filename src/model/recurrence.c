#include "model/recurrence.h"

#include <math.h>

static const char *plan_repetition(tac__recurrence *recurrence, const tac_when *when) {
    *recurrence = (tac__recurrence){.repeat = when->repeat, .occurrence = when->skips_first};
    if (when->repeat == TAC_BY_RATE) {
        if (isnan(when->hz) || when->hz <= 0 || when->hz > TAC_HZ_MAX)
            return "a rate is above 0 Hz and at most " TAC__TEXT(TAC_HZ_MAX) " Hz";
        recurrence->hz = when->hz;
    } else if (when->repeat != TAC_ONCE) {
        if (when->period == TAC_TIME_INVALID)
            return "the period is NaN or out of range";
        if (when->period <= 0)
            return "a period is at least 1 ns";
        recurrence->period = when->period;
    }
    return NULL;
}

const char *tac__recurrence_plan(tac__recurrence *recurrence, const tac_when *when, tac_time now,
                                 tac_time *first) {
    const char *fault = plan_repetition(recurrence, when);
    if (fault)
        return fault;
    if (when->time == TAC_TIME_INVALID)
        return "the time is NaN or out of range";
    recurrence->origin = tac__time_after(when->is_absolute ? 0 : now, when->time);
    *first = tac__recurrence_time(recurrence);
    if (when->phase < 0 || when->phase > TAC_PHASE_MAX)
        return "a phase is from 0 to " TAC__TEXT(TAC_PHASE_MAX);
    return NULL;
}
