/* An FMU's local variables are fetched only while something may see them. */
#include "toy.h"

#include <tactus/trace.h>

TEST(a_trace_that_starts_late_has_the_local_variables) {
    tac_sim *sim = tac_sim_new(NULL);
    tac_add_fmu(sim, TOY(0), "toy", TAC_SECONDS(1));
    assert_ran(sim, tac_run_until(sim, TAC_SECONDS(7)));
    assert_ran(sim, tac_trace_start(sim, "late.csv", NULL));
    assert_ran(sim, tac_run_until(sim, TAC_SECONDS(8)));
    tac_sim_free(sim);

    char text[4096] = "";
    FILE *file = fopen("late.csv", "rb");
    assert_true(fread(text, 1, sizeof text - 1, file) > 0);
    fclose(file);
    assert_contains(text, "toy.step.from,7");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_trace_that_starts_late_has_the_local_variables),
    };
    return cmocka_run_group_tests(tests, toy_enter_folder, toy_leave_folder);
}
