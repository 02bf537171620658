/* Compiles only if our declarations are those of the standard's own headers. */
#include "fmi2FunctionTypes.h"
#include "fmi3FunctionTypes.h"

#include "fmi/standard.h"

#define SAME(A, B) _Static_assert(__builtin_types_compatible_p(A, B), #A " is not " #B);

#define SAME_MEMBER(ours, theirs)                                                                  \
    SAME(__typeof__((tac__fmi2_callbacks){0}.ours), __typeof__((fmi2CallbackFunctions){0}.theirs)) \
    _Static_assert(offsetof(tac__fmi2_callbacks, ours) == offsetof(fmi2CallbackFunctions, theirs), \
                   #ours " is out of place");

SAME_MEMBER(log, logger)
SAME_MEMBER(allocate, allocateMemory)
SAME_MEMBER(free, freeMemory)
SAME_MEMBER(step_finished, stepFinished)
SAME_MEMBER(environment, componentEnvironment)

/* No two structs are of one type, so from here on theirs stands for ours. */
#define tac__fmi2_callbacks fmi2CallbackFunctions

#define CHECK_FMI2(Result, name, parameters) SAME(Result parameters, fmi2##name##TYPE)
#define CHECK_FMI3(Result, name, parameters) SAME(Result parameters, fmi3##name##TYPE)

TAC__FMI2_FUNCTIONS(CHECK_FMI2)
TAC__FMI3_FUNCTIONS(CHECK_FMI3)
TAC__FMI3_OTHER_FUNCTIONS(CHECK_FMI3)
TAC__FMI3_UNSUPPORTED_FUNCTIONS(CHECK_FMI3)

#define EQUAL(ours, theirs) _Static_assert((int)(ours) == (int)(theirs), #ours " is not " #theirs);
#define STATUS(OURS, Theirs) \
    EQUAL(TAC__FMI_##OURS, fmi2##Theirs) EQUAL(TAC__FMI_##OURS, fmi3##Theirs)

STATUS(OK, OK)
STATUS(WARNING, Warning)
STATUS(DISCARD, Discard)
STATUS(ERROR, Error)
STATUS(FATAL, Fatal)
EQUAL(TAC__FMI2_CO_SIMULATION, fmi2CoSimulation)
EQUAL(TAC__FMI2_TERMINATED, fmi2Terminated)
