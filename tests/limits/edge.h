/* What the tests of limits share. */
#ifndef TESTS_LIMITS_EDGE_H
#define TESTS_LIMITS_EDGE_H

#include "check.h"

#include <tactus/tactus.h>

static inline tac_sim *new_sim(void) {
    return tac_sim_new(&(tac_config){.threads = 1});
}

/* Checks what a call returned, and that the error names the cause. */
#define assert_refused(sim, call, status, cause)                             \
    do {                                                                     \
        assert_string_equal(tac_status_name(call), tac_status_name(status)); \
        assert_contains(tac_sim_error(sim), cause);                          \
    } while (0)

int test_engine(void);
int test_experiments(void);

#endif
