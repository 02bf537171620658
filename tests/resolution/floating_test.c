/* A floating number where a struct has a time, and so whole that the compiler passes it. */
#include "check.h"

#include <tactus/clock.h>
#include <tactus/tactus.h>
#include <tactus/trace.h>

typedef struct {
    tac_duration period;
} Clock;

TAC_MODEL(Clock, TAC_STATE((period, tac_duration)));

TEST(a_floating_time_in_an_initialiser_is_refused) {
    tac_sim *sim = tac_sim_new(NULL);
    assert_int_equal(tac_set_pacing(sim, &(tac_pacing){.scale = 0.5, .tolerance = TAC_MS(0.5)}),
                     TAC_OK);
    assert_int_equal(tac_set_pacing(sim, &(tac_pacing){.tolerance = 2.0}), TAC_ERR_ARGUMENT);
    assert_contains(tac_sim_error(sim), "the tolerance is given a floating number");
    tac_sim_free(sim);

    sim = tac_sim_new(NULL);
    assert_int_equal(
        tac_trace_start(sim, "never.csv", &(tac_trace_filter){.from = 1, .before = 3.0}),
        TAC_ERR_ARGUMENT);
    tac_sim_free(sim);

    sim = tac_sim_new(NULL);
    tac_add(sim, Clock, "clock", .period = 4.0);
    assert_contains(tac_sim_error(sim), "period is given a floating number");
    tac_sim_free(sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_floating_time_in_an_initialiser_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
