#include "measures.h"

TAC_QUEUEING(Shop, int);

/* The statistic `sink[i]`, for each i below `sinks`, has `base` plus the replication. */
static tac_status run_plainly(tac_sim *sim, const tac_trial *trial, void *context) {
    (void)context;
    for (size_t i = 0; (double)i < tac_trial_number(trial, "sinks"); i++)
        tac_histogram_add(&tac_add(sim, ShopSink, TAC_INDEXED("sink", i))->time_in_system,
                          tac_trial_number(trial, "base") + (double)trial->config.replication);
    if (trial->index == 1)
        tac_fail(sim, "bad \"luck\"");
    return tac_run(sim);
}

static void count_progress(size_t done, size_t total, void *calls) {
    *(size_t *)calls += done == *(size_t *)calls + 1 && total == 16;
}

TEST(a_failed_run_is_reported_and_the_others_are_kept) {
    size_t calls = 0;
    tac_plan plan = {run_plainly,
                     4,
                     {" base = -10 , 20\r", "sinks=1,2"},
                     .progress = count_progress,
                     .context = &calls};
    tac_study *study = tac_study_run(&plan, NULL);
    assert_true(tac_study_size(study) == 16 && calls == 16 && tac_study_failures(study) == 1);
    assert_string_equal(tac_study_outcome(study, 1).error, "at 0 s: bad \"luck\"");
    assert_null(tac_study_outcome(study, 1).results);
    assert_int_equal(tac_study_estimate(study, 0, "sink[0].time_in_system").runs, 3);
    assert_int_equal(tac_study_estimate(study, 2, "sink[1].time_in_system").runs, 0);
    assert_int_equal(tac_study_estimate(study, 4, "sink[0].time_in_system").runs, 0);
    tac_estimate last = tac_study_estimate(study, 3, "sink[1].time_in_system");
    assert_near(last.mean, 22.5, 1e-12);
    assert_near(last.margin, 3.182446 * sqrt(5.0 / 3) / 2, 1e-6);
    char *csv = WRITTEN(tac_study_write_csv, study);
    assert_contains(csv, "base,sinks,replication,status,sink[0].time_in_system,");
    assert_contains(csv, ",error\n-10,1,1,ok,-9,-9,-9,-9,,,,,\n"
                         "-10,1,2,failed,,,,,,,,,\"at 0 s: bad \"\"luck\"\"\"\n");
    free(csv);
    tac_study_free(study);
}

static tac_status run_randomly(tac_sim *sim, const tac_trial *trial, void *context) {
    (void)context;
    ShopSource *source = tac_add(sim, ShopSource, "in", .gap = TAC_DISTRIBUTION(EXPONENTIAL, 1));
    ShopServers *servers =
        tac_add(sim, ShopServers, "a",
                .service = TAC_DISTRIBUTION(GAMMA, tac_trial_number(trial, "shape"), 0.3));
    tac_connect(&source->out, &servers->in);
    tac_add_fault(sim, "delay a.in p=0.5 jitter=1s");
    return tac_run_until(sim, TAC_SECONDS(300));
}

static char *csv_on(unsigned threads) {
    tac_plan plan = {
        run_randomly, 2, {"shape=1,2"}, .config = {.threads = threads, .always_share = true}};
    tac_study *study = tac_study_run(&plan, NULL);
    assert_true(tac_study_estimate(study, 1, "a.wait").margin > 0);
    assert_true(tac_study_estimate(study, 0, "in.created").mean ==
                tac_study_estimate(study, 1, "in.created").mean); /* common random numbers */
    char *csv = WRITTEN(tac_study_write_csv, study);
    tac_study_free(study);
    return csv;
}

TEST(the_csv_is_the_same_on_any_threads) {
    char *alone = csv_on(1);
    for (unsigned threads = 2; threads <= 8; threads *= 2) {
        char *shared = csv_on(threads);
        assert_string_equal(shared, alone);
        free(shared);
    }
    free(alone);
}

static tac_status halt_the_second(tac_sim *sim, const tac_trial *trial, void *calls) {
    ++*(int *)calls;
    if (trial->config.replication == 8)
        tac_halt(sim);
    return tac_run(sim);
}

TEST(no_run_starts_after_one_is_halted) {
    int calls = 0;
    tac_plan plan = {halt_the_second, 5, .config = {.threads = 1, .replication = 7},
                     .context = &calls};
    tac_study *study = tac_study_run(&plan, NULL);
    assert_int_equal(calls, 2);
    assert_int_equal(tac_study_outcome(study, 0).status, TAC_IDLE);
    assert_int_equal(tac_study_outcome(study, 4).status, TAC_HALTED);
    tac_study_free(study);
}

TEST(a_bad_plan_is_refused) {
    const struct {
        tac_plan plan;
        const char *cause;
    } cases[] = {
        {{.runs = 1}, "no trial"},
        {{run_plainly, .sweeps = {"base"}}, "is not name=a,b,c"},
        {{run_plainly, .sweeps = {"=1"}}, "is not name=a,b,c"},
        {{run_plainly, .sweeps = {"base=1,,2"}}, "no part empty"},
        {{run_plainly, .sweeps = {"base=1", "base =2"}}, "base is swept twice"},
        {{run_plainly, .runs = 500001, .sweeps = {"base=1,2"}}, "at most 1000000 runs"},
        {{run_plainly, .runs = SIZE_MAX}, "at most 1000000 runs"},
        {{run_plainly, .config.threads = 999}, "at most 256 threads"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        tac_error error;
        assert_null(tac_study_run(&cases[i].plan, &error));
        assert_contains(error.message, cases[i].cause);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failed_run_is_reported_and_the_others_are_kept),
        cmocka_unit_test(the_csv_is_the_same_on_any_threads),
        cmocka_unit_test(no_run_starts_after_one_is_halted),
        cmocka_unit_test(a_bad_plan_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
