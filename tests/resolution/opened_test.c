#include "check.h"

#include <tactus/tactus.h>
#include <uv.h>

TEST(an_object_of_another_resolution_stops_the_simulations_that_exist) {
    tac_sim *sims[] = {tac_sim_new(NULL), tac_sim_new(NULL)};
    assert_int_equal(tac_run_for(sims[1], 1), TAC_DEADLINE);
    uv_lib_t object;
    assert_int_equal(uv_dlopen(ODD_ONE, &object), 0);
    for (size_t i = 0; i < 2; i++) {
        assert_int_equal(tac_run_for(sims[i], 1), TAC_ERR_STATE);
        assert_contains(tac_sim_error(sims[i]), "odd_one.c has TAC_PICOSECOND");
        tac_sim_free(sims[i]);
    }
    uv_dlclose(&object);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_object_of_another_resolution_stops_the_simulations_that_exist),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
