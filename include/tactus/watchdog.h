/** @file
 * Finding out which model is holding a simulation up.
 */
#ifndef TACTUS_WATCHDOG_H
#define TACTUS_WATCHDOG_H

#include <tactus/sim.h>

TAC__BEGIN_API

/** Is given a line that names the time and the model, on the watchdog's own thread, while the
 * handler may still be stuck. It must not use the simulation. It may end the process.
 */
typedef void tac_watchdog_callback(const char *message, void *context);

/** Limits the wall-clock time of one instant, to 1 ms or more. Waiting for the clock or for input
 * does not count.
 *
 * Past the limit, `callback` is called unless it is NULL, and the run fails with ::TAC_ERR_TIMEOUT
 * as soon as a handler returns. For the host, once, while building or between steps.
 *
 * The callback comes within about a quarter of the limit after that.
 */
tac_status tac_set_watchdog(tac_sim *sim, tac_time limit, tac_watchdog_callback *callback,
                            void *context);

/** @cond */
#define tac_set_watchdog(sim, limit, callback, context) \
    tac_set_watchdog(sim, TAC__TIME(limit), callback, context)
/** @endcond */

TAC__END_API

#endif
