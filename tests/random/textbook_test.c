/* Random benches give the textbook simulator's result, however the engine runs them. */
#include "check.h"
#include "queue/dice.h"
#include "random/bench.h"
#include "random/textbook.h"

#include <uv.h>

static Plan plan;
static Bench bench;

typedef struct {
    uint64_t shared_rounds, shared_windows, pauses;
} Tally;

static void compare(Setup setup, Tally *tally) {
    Story textbook = textbook_run(&plan);
    assert_true(bench_build(&bench, &plan, setup));
    bench_play(&bench);
    bool matches = bench_matches(&bench, &textbook);
    tally->shared_rounds += tac_sim_usage(bench.sim).shared_rounds;
    tally->shared_windows += tac_sim_usage(bench.sim).shared_windows;
    tally->pauses += bench.host.story.pauses.count;
    bench_free(&bench);
    story_free(&textbook);
    assert_true(matches);
}

TEST(every_setup_gives_the_textbook_result) {
    for (size_t index = 0; index < SETUP_COUNT; index++) {
        Setup setup = setup_at(index);
        Tally tally = {0};
        for (uint64_t seed = 0; seed < seed_count(); seed++) {
            plan_make(&plan, seed * SETUP_COUNT + index, WITH_EVERYTHING);
            compare(setup, &tally);
        }
        if (setup.always_share && setup.threads > 1)
            assert_true(tally.shared_rounds > 0 && tally.shared_windows > 0);
        assert_true(!setup.halts || tally.pauses > 0);
    }
}

/* A loaded machine may keep the estimate from sharing, so it is given many benches to do so. */
TEST(costly_benches_are_shared_unasked) {
    if (uv_available_parallelism() < 2)
        skip();
    Tally tally = {0};
    for (uint64_t seed = 0; seed < 5000 && !(tally.shared_rounds && tally.shared_windows); seed++) {
        plan_make(&plan, seed, WITH_EVERYTHING);
        if (plan.features & WITH_COSTS)
            compare((Setup){.threads = 2}, &tally);
    }
    assert_true(tally.shared_rounds > 0 && tally.shared_windows > 0);
}

#define SIGHT_NAME(name) #name,

TEST(the_benches_reach_every_feature) {
    static const char *const names[] = {SIGHTS(SIGHT_NAME)};
    uint64_t sights[SIGHT_COUNT] = {0};
    for (uint64_t seed = 0; seed < seed_count() * SETUP_COUNT; seed++) {
        plan_make(&plan, seed, WITH_EVERYTHING);
        Story story = textbook_run(&plan);
        for (size_t i = 0; i < SIGHT_COUNT; i++)
            sights[i] += story.sights[i];
        story_free(&story);
    }
    for (size_t i = 0; i < SIGHT_COUNT; i++)
        if (!sights[i])
            fail_msg("no bench reaches %s", names[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_setup_gives_the_textbook_result),
        cmocka_unit_test(costly_benches_are_shared_unasked),
        cmocka_unit_test(the_benches_reach_every_feature),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
