/* Random benches of nodes give the textbook's result, also if they are saved and restored as they
 * go, and their checkpoints do not show how they were run. */
#include "random/kinds.h"
#include "random/textbook.h"

static Plan plan;
static Bench benches[2];
static Bench undisturbed;

/* Frees the bench. */
static void compare(Bench *bench, Tally *tally) {
    Story textbook = textbook_run(&plan);
    assert_true(bench_matches(bench, &textbook));
    tally_usage(tally, bench->sim);
    bench_free(bench);
    story_free(&textbook);
}

void try_nodes(uint64_t seed, Tally *tally) {
    plan_make(&plan, seed, WITH_EVERYTHING & ~(unsigned)WITH_COSTS);
    assert_true(bench_build(benches, &plan, setup_at(seed % SETUP_COUNT)));
    bench_play(benches);
    compare(benches, tally);
}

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

void try_restored_nodes(uint64_t seed, Tally *tally) {
    uint64_t dice = seed;
    plan_make(&plan, seed, WITH_EVERYTHING & ~(unsigned)(WITH_COSTS | WITH_LONG_LOGS));
    Bench *bench = &benches[0];
    assert_true(bench_build(bench, &plan, any_setup(&dice)));
    assert_true(bench_build(&undisturbed, &plan, (Setup){.threads = 1}));
    while (bench_call(bench) && bench_call(&undisturbed)) {
        if (!bench->host.has_started || bench->host.has_failed || !one_in(&dice, 4))
            continue;
        Bench *next = &benches[bench == benches];
        tally_usage(tally, bench->sim);
        move(bench, next, any_setup(&dice));
        tally->restores++;
        bench = next;
    }
    bench->setup.halts = false;
    compare(bench, tally);
    bench_free(&undisturbed);
}
