/* Random benches that are saved and restored as they go still give the textbook's result, and
 * their checkpoints do not show how they were run. */
#include "checkpoint/saved.h"
#include "queue/dice.h"
#include "random/bench.h"
#include "random/textbook.h"

static Plan plan;
static Bench benches[2];
static Bench undisturbed;

/* Whether a sink is enabled is the host's setting, and so is not in a checkpoint. */
static void enable_sinks_as_before(Bench *bench) {
    for (size_t i = 0; i < bench->host.next_call; i++)
        if (plan.calls[i].kind == CALL_ENABLE)
            bench_enable(bench, plan.calls[i].action.port, plan.calls[i].action.word % 2);
}

static void build_without_faults(Bench *bench, Setup setup) {
    size_t count = plan.fault_count;
    plan.fault_count = 0;
    assert_true(bench_build(bench, &plan, setup));
    plan.fault_count = count;
}

/* Every other bench gets its faults from the checkpoint alone. */
static void move(Bench *from, Bench *to, Setup setup) {
    tac_bytes checkpoint = saved(from->sim);
    assert_saves_as(undisturbed.sim, checkpoint);
    if (to == &benches[0])
        assert_true(bench_build(to, &plan, setup));
    else
        build_without_faults(to, setup);
    assert_done(to->sim, restore(to->sim, checkpoint));
    to->host = from->host;
    from->host = (Host){0};
    enable_sinks_as_before(to);
    bench_free(from);
    tac_bytes_release(&checkpoint);
}

/* Returns how often it moved to a new simulation. */
static size_t play_with_moves(uint64_t dice) {
    Story textbook = textbook_run(&plan);
    size_t moves = 0;
    Bench *bench = &benches[0];
    assert_true(bench_build(bench, &plan, setup_at(roll_below(&dice, SETUP_COUNT))));
    assert_true(bench_build(&undisturbed, &plan, (Setup){.threads = 1}));
    while (bench_call(bench) && bench_call(&undisturbed)) {
        if (!bench->host.has_started || bench->host.has_failed || !one_in(&dice, 4))
            continue;
        Bench *next = &benches[++moves % 2];
        move(bench, next, setup_at(roll_below(&dice, SETUP_COUNT)));
        bench = next;
    }
    bench->setup.halts = false;
    assert_true(bench_matches(bench, &textbook));
    bench_free(bench);
    bench_free(&undisturbed);
    story_free(&textbook);
    return moves;
}

TEST(a_restored_bench_gives_the_textbook_result) {
    size_t moves = 0;
    for (uint64_t seed = 0; seed < 2 * seed_count(); seed++) {
        plan_make(&plan, seed, WITH_EVERYTHING & ~(unsigned)(WITH_COSTS | WITH_LONG_LOGS));
        moves += play_with_moves(seed);
    }
    assert_true(moves >= 2 * seed_count());
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_restored_bench_gives_the_textbook_result),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
