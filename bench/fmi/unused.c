/* FMPy looks up every function of the standard, so these stand for those that lag.c leaves out. */
#include "fmi/standard.h"

#include <stdlib.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"

#define UNUSED(Result, name, parameters)                 \
    __attribute__((weak)) Result fmi3##name parameters { \
        abort();                                         \
    }

/* NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter) */
TAC__FMI3_FUNCTIONS(UNUSED)
TAC__FMI3_OTHER_FUNCTIONS(UNUSED)
TAC__FMI3_UNSUPPORTED_FUNCTIONS(UNUSED)
/* NOLINTEND(misc-unused-parameters, readability-non-const-parameter) */
