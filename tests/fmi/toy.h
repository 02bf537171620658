/* What the tests of FMUs share. */
#ifndef TESTS_FMI_TOY_H
#define TESTS_FMI_TOY_H

#include "check.h"
#include "toy_file.h"

#include <tactus/checkpoint.h>
#include <tactus/fmi.h>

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
