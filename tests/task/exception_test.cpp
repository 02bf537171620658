// C++ exceptions on a task's stack, which the unwinder must follow.
#include "check.h"

#include <tactus/tactus.h>

struct Juggler {
    tac_task work;
    int caught;
};

TAC_TASK(Juggler, work) {
    for (int ball = 1; ball <= 3; ball++) {
        try {
            tac_sleep(self, TAC_SECONDS(1));
            throw ball;
        } catch (int thrown) {
            self->caught += thrown;
        }
    }
}

TAC_MODEL(Juggler, TAC_PORTS(work));

TEST(a_task_catches_what_it_throws) {
    tac_sim *sim = tac_sim_new(nullptr);
    const Juggler *juggler = tac_add(sim, Juggler, "juggler");
    assert_int_equal(tac_run(sim), TAC_IDLE);
    assert_int_equal(juggler->caught, 6);
    tac_sim_free(sim);
}

int main() {
    const CMUnitTest tests[] = {cmocka_unit_test(a_task_catches_what_it_throws)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
