/* Random benches of tasks give the textbook simulator's result, however the engine runs them. */
#include "check.h"
#include "queue/dice.h"
#include "random/tasks.h"

#include <tactus/check.h>
#include <tactus/checkpoint.h>

static uint64_t sights[TASK_SIGHT_COUNT];

static tac_sim *build(const TaskPlan *plan, Forms forms, unsigned threads) {
    tac_sim *sim = tac_sim_new(&(tac_config){.threads = threads, .always_share = threads > 1});
    tasks_build(sim, plan, forms);
    return sim;
}

static void finish(tac_sim *sim, const TaskPlan *plan, unsigned seed) {
    if (tac_run(sim) != TAC_IDLE)
        fail_msg("seed %u: %s", seed, tac_sim_error(sim));
    Outcome engine = tasks_outcome(sim, plan);
    Outcome textbook = tasks_by_textbook(plan, sights);
    tac_sim_free(sim);
    if (memcmp(&engine, &textbook, sizeof engine) != 0)
        fail_msg("seed %u differs from the textbook", seed);
}

#define SIGHT_NAME(name) #name,

TEST(both_forms_give_the_textbook_result_on_any_threads) {
    uint64_t shared_rounds = 0;
    uint64_t shared_windows = 0;
    for (unsigned seed = 0; seed < 2 * seed_count(); seed++) {
        TaskPlan plan = task_plan_of(seed);
        tac_sim *sim = build(&plan, (Forms)(seed % 3), 1 + seed % 4);
        tac_run(sim);
        shared_rounds += tac_sim_usage(sim).shared_rounds;
        shared_windows += tac_sim_usage(sim).shared_windows;
        finish(sim, &plan, seed);
    }
    assert_true(shared_rounds > 0 && shared_windows > 0);
    static const char *const names[] = {TASK_SIGHTS(SIGHT_NAME)};
    for (size_t i = 0; i < TASK_SIGHT_COUNT; i++)
        if (!sights[i])
            fail_msg("no bench reaches %s", names[i]);
}

static tac_bytes save(tac_sim *sim) {
    tac_bytes saved;
    if (tac_save_bytes(sim, &saved))
        fail_msg("%s", tac_sim_error(sim));
    return saved;
}

/* Each checkpoint is also that of a run which was never restored, byte for byte. */
TEST(flat_tasks_go_on_from_a_checkpoint_at_any_instant) {
    /* In the first, the order in which a task leaves its lines matters. */
    for (unsigned seed = 195; seed < 195 + seed_count(); seed++) {
        TaskPlan plan = task_plan_of(seed);
        tac_sim *unbroken = build(&plan, ALL_FLAT, 1);
        tac_sim *sim = build(&plan, ALL_FLAT, 1 + seed % 3);
        for (unsigned step = 0; step < 16 && tac_step(sim) == TAC_OK; step++) {
            tac_step(unbroken);
            if ((seed + step) % 4)
                continue;
            tac_bytes saved = save(sim);
            tac_bytes expected = save(unbroken);
            assert_int_equal(saved.size, expected.size);
            assert_memory_equal(saved.data, expected.data, saved.size);
            if (step / 4 % 2) {
                tac_sim_free(sim);
                sim = build(&plan, ALL_FLAT, 1 + step % 3);
            } else {
                tac_run_for(sim, 3);
            }
            if (tac_restore_bytes(sim, saved.data, saved.size))
                fail_msg("seed %u: %s", seed, tac_sim_error(sim));
            tac_bytes_release(&saved);
            tac_bytes_release(&expected);
        }
        tac_sim_free(unbroken);
        finish(sim, &plan, seed);
    }
}

/* The check tracks causes, as a trace does, so that every wake-up travels within an event. */
TEST(tasks_pass_the_check_and_are_not_changed_by_it) {
    for (unsigned seed = 0; seed < seed_count(); seed++) {
        TaskPlan plan = task_plan_of(seed);
        Forms forms = seed % 4 ? ALL_FLAT : BOTH_FORMS; /* a stack is slow to make under TSan */
        tac_sim *first = build(&plan, forms, 1);
        tac_sim *second = build(&plan, forms, 1);
        tac_verdict verdict;
        if (tac_check(first, second, TAC_TIME_MAX, &verdict) < 0)
            fail_msg("seed %u: %s", seed, verdict.error.message);
        finish(first, &plan, seed);
        finish(second, &plan, seed);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_forms_give_the_textbook_result_on_any_threads),
        cmocka_unit_test(flat_tasks_go_on_from_a_checkpoint_at_any_instant),
        cmocka_unit_test(tasks_pass_the_check_and_are_not_changed_by_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
