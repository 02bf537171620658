/** @file
 * Running a simulation from a program that has a libuv loop. All of it is for the loop's thread.
 */
#ifndef TACTUS_LOOP_H
#define TACTUS_LOOP_H

#include <tactus/sim.h>

TAC__BEGIN_API

struct uv_loop_s;

/** Is told, on the loop's thread, how a run ended. It may step the simulation again, or free it. */
typedef void tac_run_callback(tac_status result, void *context);

/** Does tac_run_until(), or tac_run() if `deadline` is ::TAC_TIME_MAX, in the loop's own thread.
 *
 * The run never blocks the loop, and gives way to it after each millisecond of work. It keeps time
 * as well as libuv's timers do. The loop's other callbacks are the host, between steps, but cannot
 * make time pass. If one of them frees the simulation, the run ends with ::TAC_ERR_CLOSED.
 * `done` is called once if the result is ::TAC_OK, and otherwise never.
 */
tac_status tac_run_in_loop(tac_sim *sim, struct uv_loop_s *loop, tac_time deadline,
                           tac_run_callback *done, void *context);

/** The same on a new thread, which is the host until `done` is called. Until then the loop's
 * callbacks may only use an injector or tac_halt().
 */
tac_status tac_run_beside_loop(tac_sim *sim, struct uv_loop_s *loop, tac_time deadline,
                               tac_run_callback *done, void *context);

/** @cond */
#define tac_run_in_loop(sim, loop, deadline, done, context) \
    tac_run_in_loop(sim, loop, TAC__TIME(deadline), done, context)
#define tac_run_beside_loop(sim, loop, deadline, done, context) \
    tac_run_beside_loop(sim, loop, TAC__TIME(deadline), done, context)
/** @endcond */

TAC__END_API

#endif
