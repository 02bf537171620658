/* FMI counts time in seconds, as a double. Every conversion is made here. */
#ifndef TACTUS_FMI_SECONDS_H
#define TACTUS_FMI_SECONDS_H

#include <tactus/time.h>

static inline double tac__fmi_seconds(tac_time time) {
    return tac_to_seconds(time);
}

/* The nearest time. NaN gives TAC_TIME_INVALID, and too late a time TAC_TIME_NEVER. */
static inline tac_time tac__fmi_time(double seconds) {
    return TAC_SECONDS(seconds);
}

#endif
