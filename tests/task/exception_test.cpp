// C++ exceptions on a task's stack, which the unwinder must follow.
#include "check.h"

#include <exception>
#include <tactus/tactus.h>
#include <uv.h>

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

struct Retrier {
    TAC_TASKS(int) attempt;
    int order;
};

TAC_TASK(Retrier, attempt, int number) {
    try {
        try {
            throw number;
        } catch (int) {
            tac_sleep(self, TAC_SECONDS(1));
            throw;
        }
    } catch (int thrown) {
        self->order = 10 * self->order + thrown;
    }
}

TAC_INIT(Retrier) {
    for (int number = 1; number <= 3; number++)
        tac_spawn(&self->attempt, number);
}

TAC_MODEL(Retrier, TAC_PORTS(attempt));

TEST(a_task_that_waits_within_a_catch_keeps_its_own_exception) {
    tac_sim *sim = tac_sim_new(nullptr);
    const Retrier *retrier = tac_add(sim, Retrier, "retrier");
    assert_int_equal(tac_run_for(sim, TAC_MS(500)), TAC_DEADLINE);
    assert_true(std::current_exception() == nullptr);
    uv_thread_t other;
    uv_thread_create(
        &other, [](void *moved) { tac_run(static_cast<tac_sim *>(moved)); }, sim);
    uv_thread_join(&other);
    assert_int_equal(retrier->order, 123);
    tac_sim_free(sim);
}

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(a_task_catches_what_it_throws),
        cmocka_unit_test(a_task_that_waits_within_a_catch_keeps_its_own_exception)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
