/* A few benches of each kind, on the true clock. soak.c runs any number. */
#include "random/kinds.h"
#include "random/medley.h"
#include "trace/files.h"

#include <inttypes.h>

static uint64_t seed;

static void gives_the_reference_result(void **state) {
    const Kind *kind = &kinds[*(size_t *)*state];
    Tally tally = {0};
    for (seed = 0; seed < seed_count(); seed++)
        kind->try(seed, &tally);
    assert_true(tally.shared_rounds > 0);
    /* Any FMU may stop the run, so they all keep in step. */
    assert_true(tally.shared_windows > 0 || strcmp(kind->name, "fmus") == 0);
    assert_true(tally.restores > 0 || kind->try == try_nodes);
}

static int name_a_failed_seed(void **state) {
    if (seed < seed_count())
        fprintf(stderr, "with seed %" PRIu64 " of %s\n", seed, kinds[*(size_t *)*state].name);
    return 0;
}

static bool has_happened(const tac_results *results, const char *statistic) {
    for (size_t i = 0; i < tac_results_count(results); i++) {
        const tac_summary *found = tac_results_at(results, i);
        if (strstr(tac_results_path(results, i), statistic) &&
            (found->kind == TAC_STATISTIC_COUNTER ? found->count > 0 : found->max > 0))
            return true;
    }
    return false;
}

TEST(medleys_drive_their_parts_hard) {
    static const char *const statistics[] = {".preemptions", ".rejections", ".abandonments",
                                             ".blocked",     ".broken",     ".errors",
                                             ".dropped",     ".drops",      ".overruns"};
    enum { COUNT = sizeof statistics / sizeof *statistics, MOST_SEEDS = 200 };
    size_t met = 0;
    for (seed = 0; met < COUNT; seed++) {
        if (seed == MOST_SEEDS)
            fail_msg("no medley has %s", statistics[met]);
        tac_sim *sim = sim_in((Setup){.threads = 1}, seed);
        medley_build(sim, seed, false);
        tac_results *results =
            tac_run_until(sim, MOST_BEATS * BEAT) < 0 ? NULL : tac_results_new(sim);
        while (results && met < COUNT && has_happened(results, statistics[met]))
            met++;
        tac_results_free(results);
        tac_sim_free(sim);
    }
}

int main(void) {
    size_t indices[KIND_COUNT];
    struct CMUnitTest tests[KIND_COUNT + 1] = {cmocka_unit_test(medleys_drive_their_parts_hard)};
    for (size_t i = 0; i < KIND_COUNT; i++) {
        indices[i] = i;
        tests[i + 1] = (struct CMUnitTest){kinds[i].name, gives_the_reference_result, NULL,
                                           name_a_failed_seed, &indices[i]};
    }
    void *folder;
    if (enter_folder(&folder))
        return 1;
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    return leave_folder(&folder) || failures;
}
