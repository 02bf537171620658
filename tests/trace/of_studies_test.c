/* Traces that the runs of a study open for themselves. */
#include "check.h"

#include <stdio.h>
#include <tactus/tactus.h>
#include <tactus/trace.h>

static const char *const names[] = {"of_point_0.csv", "of_point_1.csv"};

static tac_status trace_by_point(tac_sim *sim, const tac_trial *trial, void *context) {
    (void)context;
    tac_trace_start(sim, names[trial->point], NULL);
    return tac_run(sim);
}

TEST(no_run_writes_over_the_trace_of_another) {
    for (size_t runs = 1; runs <= 3; runs++) {
        tac_plan plan = {.trial = trace_by_point, .runs = runs, .sweeps = {"load=1,2"}};
        tac_study *study = tac_study_run(&plan, NULL);
        assert_int_equal(tac_study_failures(study), 2 * (runs - 1));
        for (size_t i = 0; i < tac_study_size(study); i++)
            if (tac_study_outcome(study, i).status < 0)
                assert_contains(tac_study_outcome(study, i).error, "each run would write over it");
        tac_study_free(study);
        assert_true(remove(names[0]) == 0 && remove(names[1]) == 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_run_writes_over_the_trace_of_another)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
