/* The code of lag.fmu: two inputs, two outputs, and next to no work unless it is asked for. */
#include "fmi/standard.h"

#include <stdlib.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

TAC__FMI3_FUNCTIONS(TAC__FMI3_PROTOTYPE)

enum { U, V, X, Y, WORK, TIME, COUNT };

void *fmi3InstantiateCoSimulation(const char *name, const char *token, const char *resources,
                                  bool is_visible, bool logs, bool uses_events,
                                  bool may_return_early, const uint32_t *intermediates,
                                  size_t intermediate_count, void *environment,
                                  tac__fmi3_logger *logger, tac__fmi3_updater *updater) {
    double *variables = aligned_alloc(128, 128); /* so that no two share a cache line */
    for (size_t i = 0; variables && i < COUNT; i++)
        variables[i] = i == V;
    return variables;
}

void fmi3FreeInstance(void *instance) {
    free(instance);
}

tac__fmi_status fmi3EnterInitializationMode(void *instance, bool has_tolerance, double tolerance,
                                            double start, bool has_stop, double stop) {
    return TAC__FMI_OK;
}

tac__fmi_status fmi3ExitInitializationMode(void *instance) {
    return TAC__FMI_OK;
}

tac__fmi_status fmi3Terminate(void *instance) {
    return TAC__FMI_OK;
}

tac__fmi_status fmi3GetFloat64(TAC__FMI3_VARIABLES, double *values, size_t value_count) {
    for (size_t i = 0; i < count; i++)
        values[i] = ((double *)instance)[references[i]];
    return TAC__FMI_OK;
}

tac__fmi_status fmi3SetFloat64(TAC__FMI3_VARIABLES, const double *values, size_t value_count) {
    for (size_t i = 0; i < count; i++)
        ((double *)instance)[references[i]] = values[i];
    return TAC__FMI_OK;
}

/* Wired from x to v and from y to u, it is an oscillator, so its inputs change at every step. */
tac__fmi_status fmi3DoStep(void *instance, double from, double length, bool never_goes_back,
                           bool *has_event, bool *ends, bool *is_early, double *reached) {
    double *variables = instance;
    double x = variables[X] + length * (1 - variables[U]);
    for (long i = 0; i < (long)variables[WORK]; i++)
        x *= 1 - 1e-12;
    variables[X] = x;
    variables[Y] += length * x + 1e-9 * variables[V];
    *has_event = *ends = *is_early = false;
    *reached = variables[TIME] = from + length;
    return TAC__FMI_OK;
}

/* NOLINTEND(misc-unused-parameters) */
