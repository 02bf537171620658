/* What the random benches of tasks reach, and that tac_check() finds no fault with them. */
#include "random/kinds.h"
#include "random/tasks.h"

#include <tactus/check.h>

#define SIGHT_NAME(name) #name,

TEST(the_benches_reach_every_feature) {
    static const char *const names[] = {TASK_SIGHTS(SIGHT_NAME)};
    uint64_t sights[TASK_SIGHT_COUNT] = {0};
    for (uint64_t seed = 0; seed < seed_count(); seed++) {
        TaskPlan plan = task_plan_of(seed, 1);
        tasks_by_textbook(&plan, sights);
    }
    for (size_t i = 0; i < TASK_SIGHT_COUNT; i++)
        if (!sights[i])
            fail_msg("no bench reaches %s", names[i]);
}

static tac_sim *build(const TaskPlan *plan, Forms forms) {
    tac_sim *sim = tac_sim_new(&(tac_config){.threads = 1});
    tasks_build(sim, plan, forms);
    return sim;
}

static void finish(tac_sim *sim, const TaskPlan *plan) {
    assert_done(sim, tac_run(sim));
    const Outcome engine = tasks_outcome(sim, plan);
    const Outcome textbook = tasks_by_textbook(plan, (uint64_t[TASK_SIGHT_COUNT]){0});
    assert_memory_equal(&engine, &textbook, sizeof engine);
    tac_sim_free(sim);
}

TEST(a_restored_task_leaves_its_lines_in_the_same_order) {
    const TaskPlan plan = task_plan_of(195, 1);
    tac_sim *sim = build(&plan, ALL_FLAT);
    while (tac_step(sim) == TAC_OK)
        sim = moved(sim, build(&plan, ALL_FLAT), &(Tally){0});
    finish(sim, &plan);
}

/* The check tracks causes, as a trace does, so that every wake-up travels within an event. */
TEST(tasks_pass_the_check_and_are_not_changed_by_it) {
    for (unsigned seed = 0; seed < seed_count(); seed++) {
        TaskPlan plan = task_plan_of(seed, 1);
        Forms forms = seed % 4 ? ALL_FLAT : BOTH_FORMS; /* a stack is slow to make under TSan */
        tac_sim *first = build(&plan, forms);
        tac_sim *second = build(&plan, forms);
        tac_verdict verdict;
        if (tac_check(first, second, TAC_TIME_MAX, &verdict) < 0)
            fail_msg("seed %u: %s", seed, verdict.error.message);
        finish(first, &plan);
        finish(second, &plan);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_benches_reach_every_feature),
        cmocka_unit_test(a_restored_task_leaves_its_lines_in_the_same_order),
        cmocka_unit_test(tasks_pass_the_check_and_are_not_changed_by_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
