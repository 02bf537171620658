#include "check.h"

#include <tactus/tactus.h>

tac_time odd_second(void);

TEST(files_that_differ_in_resolution_are_refused_with_both_named) {
    assert_int_equal(odd_second(), 1000 * TAC_SECONDS(1));
    tac_sim *sim = tac_sim_new(NULL);
    assert_int_equal(tac_run_for(sim, 1), TAC_ERR_STATE);
    const char *const parts[] = {"mixed_test.c", "odd_one.c", "TAC_NANOSECOND", "TAC_PICOSECOND"};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        assert_contains(tac_sim_error(sim), parts[i]);
    tac_sim_free(sim);
    assert_int_equal(tac_time_parse("1s", &(tac_time){0}, NULL), TAC_ERR_STATE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_that_differ_in_resolution_are_refused_with_both_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
