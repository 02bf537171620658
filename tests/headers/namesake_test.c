/* Two shared libraries, and the program, each have a type of model named Controller. */
#include "check.h"

#include <tactus/tactus.h>

const int *add_doubler(tac_sim *sim, const char *name);
const int *add_tripler(tac_sim *sim, const char *name);

typedef struct {
    int unused;
} Controller;

TAC_MODEL(Controller);

TEST(each_runs_its_own_code) {
    tac_sim *sim = tac_sim_new(NULL);
    Controller *own = tac_add(sim, Controller, "own");
    const int *doubled = add_doubler(sim, "doubler");
    const int *tripled = add_tripler(sim, "tripler");
    assert_int_equal(tac_run(sim), TAC_IDLE);
    assert_int_equal(*doubled, 20);
    assert_int_equal(*tripled, 30);
    assert_ptr_equal(tac_find(sim, Controller, "own"), own);
    assert_null(tac_find(sim, Controller, "doubler"));
    tac_sim_free(sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_runs_its_own_code)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
