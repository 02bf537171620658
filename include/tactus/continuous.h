/** @file
 * Continuous state: differential equations within a model, and events where they cross a limit.
 *
 * It is integrated by the Dormand-Prince pair of orders 5 and 4, in steps that adapt to a
 * tolerance. With no crossings it has an event only just after a change, and catches up when it is
 * needed. With some, it has one for each step, and none while every rate is zero.
 */
#ifndef TACTUS_CONTINUOUS_H
#define TACTUS_CONTINUOUS_H

#include <tactus/detail/continuous.h>

/** The most numbers in a continuous state. */
#define TAC_CONTINUOUS_MAX 256

/** Declares and describes `Name`, for one member of a model, which is listed in TAC_STATE().
 * `State` is a described struct of `double`s, or of arrays or structs of them.
 *
 * - `value` is the `State` as it was last sampled or changed.
 * - `solver.relative` and `solver.absolute` bound the error of a step: by default 1e-8 and 1e-10.
 * - `solver.max_step` is the longest step, for a crossing that swings faster than the state.
 * - `solver.max_stiff_steps`, by default ten million, fails the run once stiffness has shortened so
 *   many steps with no change between.
 *
 * The run also fails on a NaN, or if a step would be shorter than the resolution of time.
 */
#define TAC_CONTINUOUS(Name, State)                                     \
    typedef struct Name {                                               \
        State value;                                                    \
        tac_solver solver;                                              \
        tac__course course;                                             \
        double terms[TAC__TERMS * (sizeof(State) / sizeof(double))];    \
    } Name;                                                             \
    static_assert(sizeof(State) <= TAC_CONTINUOUS_MAX * sizeof(double), \
                  #State " has more than TAC_CONTINUOUS_MAX numbers");  \
    TAC_STRUCT(Name, (value, State), (solver, tac_solver), (course, tac__course), terms)

/** `TAC_DERIVATIVE(Model, member, State y) { return ...; }` gives the rates of `y`, in a second, as
 * a `State`. It also sees `const Model *self`, for parameters and inputs. It is called for other
 * times than now, so one that depends on the time keeps that in the state, with a rate of 1.
 */
#define TAC_DERIVATIVE(Model, member, ...) \
    static TAC__STATE_OF(Model, member)    \
        Model##_derivative(const Model *self TAC__UNUSED, __VA_ARGS__)

/** `TAC_CROSSING(Model, input, State y) { return ...; }` gives a number. The model's
 * `TAC_INPUT(void) input` gets an event at the first time at which that has gone from above zero to
 * zero or below, be it by a change. For the other direction, negate it.
 *
 * Crossings that come ever closer together, as those of a ball that never comes to rest, fail the
 * run when they are some tens of units of time apart.
 */
#define TAC_CROSSING(Model, input, ...) \
    static double Model##_crossing_##input(const Model *self TAC__UNUSED, __VA_ARGS__)

/** `TAC_DYNAMICS(Model, member, timer, input, ...);` follows the derivative and the crossings, of
 * which it lists from 0 to 8. `timer` is a `TAC_TIMER(void)` of the model, whose handler this
 * defines. It also defines two functions, for the model's handlers or the host between steps:
 *
 * - `State Model_sample(Model *self)` gives the state now. That never alters its path.
 * - `State *Model_change(Model *self)` lets the handler set the state, or anything else that the
 *   derivative or a crossing reads. It must come first: if the state or its rates turn out to have
 * changed without it, as by a restore with other parameters, the run fails. The first call, as in
 *   TAC_INIT(), starts the integration.
 */
#define TAC_DYNAMICS(Model, member, ...) \
    TAC__BY_ARITY(TAC__DYNAMICS_, __VA_ARGS__)(Model, member, __VA_ARGS__)

#endif
