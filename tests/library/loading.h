/* What the tests of libraries share. */
#ifndef TESTS_LIBRARY_LOADING_H
#define TESTS_LIBRARY_LOADING_H

#include "check.h"
#include "library/devices.h"
#include "os/platform.h"

#define LIBRARY(name) FOLDER "/lib" name TAC__SHARED_OBJECT_SUFFIX

static inline tac_sim *sim_with(const char *library) {
    tac_sim *sim = tac_sim_new(NULL);
    if (tac_load(sim, library))
        fail_msg("%s", tac_sim_error(sim));
    return sim;
}

/* Frees the simulation too. */
#define assert_refused(sim, status, words)             \
    do {                                               \
        assert_contains(tac_sim_error(sim), words);    \
        assert_int_equal(tac_sim_status(sim), status); \
        tac_sim_free(sim);                             \
    } while (0)

#endif
