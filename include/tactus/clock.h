/** @file
 * Keeping a simulation to the wall clock. All of it is for the host, between steps.
 *
 * Pacing decides only when an instant is run, and so changes no result.
 */
#ifndef TACTUS_CLOCK_H
#define TACTUS_CLOCK_H

#include <tactus/sim.h>

TAC__BEGIN_API

/** A wall clock of the user's own. Its functions are called on the host's thread. */
typedef struct tac_clock {
    /** The reading, in nanoseconds at any resolution. It is not negative, and never goes back. */
    tac_time (*now)(void *context);
    /** Waits until the reading is `until`, or for less. Outside input and a halt are seen when it
     * returns. If it is NULL, the library sleeps, and reads the clock every millisecond. */
    void (*sleep)(void *context, tac_time until);
    void *context; /**< What both are given. */
} tac_clock;

/** What to do about an instant that starts later than the tolerance allows. */
typedef enum tac_overrun {
    TAC_CATCH_UP, /**< Run without a pause until the simulation is on time again. */
    TAC_SLIP,     /**< Move the instant, and all later ones, by as much as it is late. */
    TAC_FAIL,     /**< Leave it pending, and return ::TAC_ERR_OVERRUN. The host may go on. */
} tac_overrun;

/** How to follow the wall clock. Zero in any member asks for its default. */
typedef struct tac_pacing {
    double scale;        /**< Simulated seconds a second, from 1e-9 to 1e9; by default 1. */
    tac_overrun overrun; /**< By default ::TAC_CATCH_UP. */
    tac_time tolerance;  /**< The lag that is not yet an overrun; by default 10 ms. */
    tac_clock clock;     /**< By default the system's monotonic clock, which uv_hrtime() reads. */
    /** The clock's reading that the current time stands for; by default, that at the next step. */
    tac_time origin;
} tac_pacing;

/** Has each instant wait for its time on the wall clock, or with NULL, run as soon as it can.
 *
 * The two clocks are matched at the next step, after the init handlers. They stay matched from one
 * step to the next, until one ends idle, halted, stopped or in error, or this is called again.
 *
 * The executor sleeps until 150 microseconds before an instant, and spins for the rest. A halt
 * during a wait moves the time on to the moment of the halt, unless there is a tick.
 */
tac_status tac_set_pacing(tac_sim *sim, const tac_pacing *pacing);

/** Makes the time pass through every multiple of `period`, also when nothing is due; 0 turns that
 * off. tac_step() then goes to the next event or tick, and a paced run is never idle.
 */
tac_status tac_set_tick(tac_sim *sim, tac_time period);

/** How late the paced instants have started, in wall-clock time rounded to the resolution. */
typedef struct tac_lag {
    uint64_t instants; /**< How many were measured. */
    uint64_t overruns; /**< How many of them were later than the tolerance. */
    tac_time mean;     /**< The mean lag. */
    tac_time p99;      /**< The 99th percentile, rounded up by at most one part in 32. */
    tac_time worst;    /**< The greatest lag. */
} tac_lag;

/** Reports the lag since tac_set_pacing(). */
tac_lag tac_sim_lag(const tac_sim *sim);

tac_status tac__set_pacing_as_written(tac_sim *sim, const tac_pacing *pacing, const char *text);

/** @cond */
#define tac_set_pacing(sim, ...)           \
    (TAC__CHECK_FRACTIONS(1, __VA_ARGS__), \
     tac__set_pacing_as_written(sim, __VA_ARGS__, #__VA_ARGS__))
#define tac_set_tick(sim, period) tac_set_tick(sim, TAC__TIME(period))
/** @endcond */

TAC__END_API

#endif
