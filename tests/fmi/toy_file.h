/* Makes FMUs of toy.c. */
#ifndef TESTS_FMI_TOY_FILE_H
#define TESTS_FMI_TOY_FILE_H

#include <stdbool.h>

/* Attributes of <CoSimulation>. */
#define VARIABLE_STEP " canHandleVariableCommunicationStepSize='true'"
#define EARLY VARIABLE_STEP " mightReturnEarlyFromDoStep='true'"
#define EVENTS VARIABLE_STEP " hasEventMode='true'"
#define SAVABLE " canSerializeFMUState='true' canSerializeFMUstate='true'"

/* How an FMU is to differ from the usual one of FMI 3. */
typedef struct {
    bool is_old;
    const char *abilities;
    const char *description; /* in place of the whole of it */
    const char *code_at;     /* the name of its code in the archive */
    const char *extra_file;
    const char *file;
} toy_options;

/* Returns its path, which lasts until the next call. */
const char *toy_write(toy_options options);
#define TOY(...) toy_write((toy_options){__VA_ARGS__})

#endif
