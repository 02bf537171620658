#include "parts/timetable.h"

#include <math.h>

static const char *objection_to(const tac_timetable *timetable) {
    if (timetable->period <= 0)
        return "a period above 0";
    if (!timetable->values || !timetable->count)
        return "values";
    for (size_t i = 0; i < timetable->count; i++)
        if (!(timetable->values[i] >= 0 && timetable->values[i] <= 1e15))
            return "values from 0 to 1e15";
    return NULL;
}

void tac__timetable_adopt(const void *self, tac_timetable *timetable, const char *name) {
    if (!timetable->period && !timetable->count)
        return;
    const char *need = objection_to(timetable);
    if (need)
        tac_fail(self, "its %s need %s", name, need);
    tac_bytes copy =
        tac_bytes_of(self, timetable->values, need ? 0 : timetable->count * sizeof(double));
    timetable->values = (const void *)copy.data;
    timetable->count = copy.size / sizeof(double);
}

static double sum_of(const tac_timetable *timetable) {
    double sum = 0;
    for (size_t i = 0; i < timetable->count; i++)
        sum += timetable->values[i];
    return sum;
}

/* Expected arrivals are used up, period by period, until they match an exponential draw. */
tac_duration tac__timetable_draw_gap(const void *self, const tac_timetable *rates) {
    tac_time now = tac_now(self);
    size_t first = (size_t)(now / rates->period) % rates->count;
    double gone = (double)(now % rates->period) / (double)rates->period;
    double wanted = tac_exponential(self, 1) + gone * rates->values[first];
    double periods = 0;
    size_t i = first;
    while (wanted >= rates->values[i]) {
        periods++;
        wanted -= rates->values[i];
        i = (i + 1) % rates->count;
        if (i != first)
            continue;
        double cycle = sum_of(rates);
        if (cycle == 0)
            return TAC_TIME_NEVER;
        periods += floor(wanted / cycle) * (double)rates->count;
        wanted = fmod(wanted, cycle);
    }
    double gap = (periods + wanted / rates->values[i] - gone) * (double)rates->period;
    return gap < 0x1p63 ? (tac_duration)fmax(gap, 0) : TAC_TIME_NEVER;
}
