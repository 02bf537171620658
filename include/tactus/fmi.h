/** @file
 * Co-simulation FMUs of FMI 2.0 and 3.0 as models: the library `tactus_fmi`. It includes
 * `<tactus/library.h>`, whose calls wire an FMU's ports by path.
 *
 * CMake's `tactus_add_fmu()` goes the other way, and makes an FMU of a bench.
 */
#ifndef TACTUS_FMI_H
#define TACTUS_FMI_H

#include <tactus/library.h>

TAC__BEGIN_API

/** The most bytes that the files of an FMU may have together, once unpacked. */
#define TAC_FMU_BYTES_MAX (UINT64_C(4) << 30)

/** The most files that an FMU may have. */
#define TAC_FMU_FILES_MAX 100000

/** The most bytes that its `modelDescription.xml` may have. */
#define TAC_FMU_DESCRIPTION_MAX (256 << 20)

/** The most values that its variables may have together, counting each element of an array. */
#define TAC_FMU_VALUES_MAX (1 << 24)

/** `tac_add_fmu(parent, "plant.fmu", "plant", TAC_MS(10), {"mass", TAC_TEXT("2")}, ...)` adds the
 * FMU in a file as a model with that step. It returns the model, or NULL if it cannot be made.
 *
 * A step of zero asks for that of the FMU's default experiment, or else its fixed internal one.
 * Each parameter names a variable with a start value, or an element of one, as in `"A[0][1]"`. The
 * text for a whole array lists its elements by rows, as in `"1 0 0 1"`. An array of numbers that a
 * structural parameter resizes has the FMU's own values, unless it is given as a whole.
 *
 * The FMU's time is the simulation's. It is initialised in round 2 of time zero, so what init
 * handlers and the host send to it then counts as its start values.
 *
 * In FMI 3, each next event time that the FMU names is a communication point too, and so is each
 * time at which it returns early. Those never move the multiples of the step. Of the values that
 * reach an input between two points, only the last counts. If the FMU has an event mode, a discrete
 * input is an event at that point, and the outputs that it changes are sent in the same instant.
 *
 * The FMU's log goes to the simulation's. An error or a discarded step fails the run at the end of
 * that step, in the FMU's own words. A request to end logs a warning, and stops the run with
 * ::TAC_STOPPED.
 *
 * This runs the FMU's code, so it must be trusted. For a build hook or the host, while building.
 */
#define tac_add_fmu(parent, file, name, ...) \
    TAC__WITH_PARAMETERS(TAC__ADD_FMU, (TAC__AS_MODEL(parent), file, name), __VA_ARGS__)

/** tac_add_fmu() with an array of parameters. */
const void *tac_add_fmu_with(const void *parent, const char *file, const char *name, tac_time step,
                             const tac_parameter *parameters, size_t count);

/** Prints what an FMU is and lists its variables, without running its code. Any thread. */
tac_status tac_describe_fmu(const char *file, FILE *output, tac_error *error);

#define TAC__ADD_FMU(...) TAC__ADD_FMU_(__VA_ARGS__)
#define TAC__ADD_FMU_(parent, file, name, step, ...) \
    tac_add_fmu_with(parent, file, name, TAC__TIME(step), __VA_ARGS__)

TAC__END_API

#endif
