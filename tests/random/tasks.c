/* Random benches of tasks give the textbook simulator's result, however the engine runs them. Flat
 * ones are saved and restored as they go, and each checkpoint is that of a plain run. */
#include "random/tasks.h"

#include "random/kinds.h"

static tac_sim *build(const TaskPlan *plan, Forms forms, Setup setup) {
    tac_sim *sim = sim_in(setup, 0);
    tasks_build(sim, plan, forms);
    return sim;
}

static tac_sim *move_or_rewind(tac_sim *sim, tac_sim *plain, const TaskPlan *plan, uint64_t *dice,
                               Tally *tally) {
    tac_bytes checkpoint = saved(plain);
    assert_saves_as(sim, checkpoint);
    if (one_in(dice, 2)) {
        sim = moved(sim, build(plan, ALL_FLAT, any_setup(dice)), tally);
    } else {
        tac_run_for(sim, 3);
        assert_done(sim, restore(sim, checkpoint));
    }
    tac_bytes_release(&checkpoint);
    return sim;
}

void try_tasks(uint64_t seed, Tally *tally) {
    uint64_t dice = seed;
    const TaskPlan plan = task_plan_of(seed, 1);
    const Forms forms = (Forms)(seed % 3);
    const Setup setup = setup_at(seed % SETUP_COUNT);
    tac_sim *sim = build(&plan, forms, setup);
    tac_sim *plain = forms == ALL_FLAT ? build(&plan, forms, (Setup){.threads = 1}) : NULL;
    for (uint64_t steps = roll_below(&dice, 20); steps && tac_step(sim) == TAC_OK; steps--) {
        if (plain && tac_step(plain) == TAC_OK && one_in(&dice, 4))
            sim = move_or_rewind(sim, plain, &plan, &dice, tally);
        if (setup.respreads)
            respread_at_random(sim, 1, &dice);
    }
    assert_done(sim, tac_run(sim));
    const Outcome engine = tasks_outcome(sim, &plan);
    const Outcome textbook = tasks_by_textbook(&plan, (uint64_t[TASK_SIGHT_COUNT]){0});
    assert_memory_equal(&engine, &textbook, sizeof engine);
    tally_usage(tally, sim);
    tac_sim_free(sim);
    tac_sim_free(plain);
}
