/* tac_check() never accuses a random bench, and finds the one model that was tampered with. */
#include "check.h"
#include "queue/dice.h"
#include "random/bench.h"

#include <tactus/check.h>

static Plan plan;
static Bench first, second;

static void make_ready(Bench *bench) {
    assert_true(bench_build(bench, &plan, (Setup){.threads = 1}));
    while (bench->host.next_call < plan.call_count &&
           plan.calls[bench->host.next_call].kind < CALL_START)
        bench_call(bench);
}

static void make_both(uint64_t seed) {
    plan_make(&plan, seed, WITH_EVERYTHING & ~(unsigned)(WITH_PREDICATE | WITH_COSTS));
    make_ready(&first);
    make_ready(&second);
}

static tac_status check_both(tac_verdict *verdict) {
    return tac_check(first.sim, second.sim, 200 * plan.minds[0].unit, verdict);
}

TEST(a_clean_bench_is_never_accused) {
    uint64_t compared = 0;
    uint64_t windows = 0;
    uint64_t failures = 0;
    for (uint64_t seed = 0; seed < 3 * seed_count(); seed++) {
        make_both(seed);
        tac_verdict verdict;
        failures += check_both(&verdict) < 0;
        if (verdict.culprit)
            fail_msg("seed %d: %s", (int)seed, verdict.error.message);
        assert_string_equal(verdict.error.message, tac_sim_error(first.sim));
        compared += verdict.compared;
        windows += tac_sim_usage(second.sim).shared_windows;
        bench_free(&first);
        bench_free(&second);
    }
    assert_true(compared > 0 && windows > 0 && failures > 0);
}

TEST(the_model_that_was_tampered_with_is_named) {
    uint64_t caught = 0;
    for (uint64_t seed = 0; seed < 3 * seed_count(); seed++) {
        make_both(seed);
        size_t index = seed % plan.model_count;
        if (second.nodes[index]) {
            second.nodes[index]->mind.digest++;
            tac_verdict verdict;
            assert_true(check_both(&verdict) < 0);
            bool is_named = verdict.culprit == first.nodes[index];
            if (verdict.culprit && !is_named && !strstr(verdict.error.message, "upstream"))
                fail_msg("seed %d: %s", (int)seed, verdict.error.message);
            caught += is_named;
        }
        bench_free(&first);
        bench_free(&second);
    }
    assert_true(caught > seed_count());
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_clean_bench_is_never_accused),
        cmocka_unit_test(the_model_that_was_tampered_with_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
