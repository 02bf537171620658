/* The calls that take or give a span of the wall clock, with it in nanoseconds whatever the
 * resolution. The public calls of these names convert it. */
#ifndef TACTUS_REALTIME_WALL_H
#define TACTUS_REALTIME_WALL_H

#include "base/time.h"

#include <tactus/clock.h>
#include <tactus/watchdog.h>

tac_status tac__set_pacing_ns(tac_sim *sim, const tac_pacing *pacing);
tac_lag tac__sim_lag_ns(const tac_sim *sim);
tac_status tac__set_watchdog_ns(tac_sim *sim, int64_t limit_ns, tac_watchdog_callback *callback,
                                void *context);

static inline tac_text tac__wall_text(int64_t nanoseconds) {
    return tac__time_text_in(nanoseconds, TAC__NANOSECOND_DIGITS);
}

#endif
