/* What the tests of continuous state, CAN and serial links share. */
#ifndef TESTS_PARTS_TWIN_H
#define TESTS_PARTS_TWIN_H

#include "measures.h"

/* Also frees the simulation. */
#define assert_fails(sim, until, cause)             \
    do {                                            \
        assert_true(tac_run_until(sim, until) < 0); \
        assert_contains(tac_sim_error(sim), cause); \
        tac_sim_free(sim);                          \
    } while (0)

#define assert_runs(sim, until)                        \
    do {                                               \
        if (tac_run_until(sim, until) != TAC_DEADLINE) \
            fail_msg("%s", tac_sim_error(sim));        \
    } while (0)

#endif
