/* Makes FMUs of toy.c, and watches them. */
#ifndef TESTS_FMI_TOY_H
#define TESTS_FMI_TOY_H

#include "check.h"

#include <tactus/checkpoint.h>
#include <tactus/fmi.h>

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

/* The fixtures of a group: a new working folder, with TMPDIR in it. */
int toy_enter_folder(void **fixture);
int toy_leave_folder(void **fixture);

/* How many files and folders are in TMPDIR. */
int toy_temporaries(void);

/* Has all that an output sends noted. `toy_notes` gives that, as "1 s: 2, 2 s: 3", and forgets it.
 */
void toy_watch(tac_sim *sim, const char *path);
const char *toy_notes(void);

#define assert_ran(sim, call)                   \
    do {                                        \
        if ((call) < 0)                         \
            fail_msg("%s", tac_sim_error(sim)); \
    } while (0)

/* Frees the simulation too. */
#define assert_refused(sim, status, words)             \
    do {                                               \
        assert_contains(tac_sim_error(sim), words);    \
        assert_int_equal(tac_sim_status(sim), status); \
        tac_sim_free(sim);                             \
    } while (0)

#endif
