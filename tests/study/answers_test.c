/* Ranges, baselines, precision and series. */
#include "measures.h"

typedef struct {
    tac_tally figure;
} Gauge;
TAC_MODEL(Gauge, TAC_STATE(figure));

/* Ten, plus any `shift`, plus luck that all points share. */
static tac_status measure(tac_sim *sim, const tac_trial *trial, void *context) {
    (void)context;
    double shift = tac_trial_text(trial, "shift") ? tac_trial_number(trial, "shift") : 0;
    tac_tally_add(&tac_add(sim, Gauge, "g")->figure, tac_normal(sim, 10 + shift, 1));
    if (shift == 13 && trial->config.replication == 2)
        tac_fail(sim, "bad luck");
    return tac_run(sim);
}

static void assert_values(const char *sweep, const char *expected) {
    tac_study *study = tac_study_run(&(tac_plan){measure, .sweeps = {sweep}}, NULL);
    char values[200] = "";
    for (size_t i = 0; i < tac_study_points(study); i++) {
        tac_trial trial = tac_study_trial(study, i);
        size_t used = strlen(values);
        snprintf(values + used, sizeof values - used, "%s|", tac_trial_text(&trial, "x"));
    }
    assert_string_equal(values, expected);
    tac_study_free(study);
}

TEST(a_range_is_spelled_out_exactly) {
    assert_values("x=4:8", "4|5|6|7|8|");
    assert_values("x=0, -0.2 : 0.1 : 0.1,1e3:2e3:5e2", "0|-0.2|-0.1|0|0.1|1000|1500|2000|");
    assert_values("x=0.05:0.25:0.1", "0.05|0.15|0.25|");
    assert_values("x=0:1min:30s", "0 s|30 s|60 s|");
    assert_values("x=normal(1, 2),host:80,1:2:3:4", "normal(1, 2)|host:80|1:2:3:4|");
    assert_values("x=08:30,9:05,\"16:9\",\"a\"", "08:30|9:05|16:9|\"a\"|");
}

TEST(a_bad_range_baseline_or_precision_is_refused) {
    const struct {
        tac_plan plan;
        const char *cause;
    } cases[] = {
        {{measure, .sweeps = {"x=8:4"}}, "does not rise"},
        {{measure, .sweeps = {"x=0.5:0.9"}}, "whole steps"},
        {{measure, .sweeps = {"x=1:2:0"}}, "needs a step"},
        {{measure, .sweeps = {"x=1s:5s"}}, "needs a step"},
        {{measure, .sweeps = {"x=0:1e9"}}, "over a million"},
        {{measure, .sweeps = {"x=0:1e30"}}, "too many digits"},
        {{measure, .sweeps = {"x=1,2"}, .baseline = "x"}, "not name=value"},
        {{measure, .sweeps = {"x=1,2"}, .baseline = "y=1"}, "y, which is not swept"},
        {{measure, .sweeps = {"x=1,2"}, .baseline = "x=3"}, "not among the values"},
        {{measure, .precision = "g.figure"}, "not statistic=margin"},
        {{measure, .precision = "g.figure=0%"}, "above 0"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        tac_error error;
        assert_null(tac_study_run(&cases[i].plan, &error));
        assert_contains(error.message, cases[i].cause);
    }
}

TEST(a_baseline_pairs_each_point_along_its_own_sweep) {
    tac_plan plan = {measure, 5, {"shift=0:2", "other=a,b"}, .baseline = "shift = 1.0"};
    tac_study *study = tac_study_run(&plan, NULL);
    assert_int_equal(tac_study_baseline(study, 0), 2);
    assert_int_equal(tac_study_baseline(study, 5), 3);
    tac_estimate difference = tac_study_difference(study, 0, 2, "g.figure");
    assert_near(difference.mean, -1, 1e-12);
    assert_true(difference.margin < 1e-12 && tac_study_estimate(study, 0, "g.figure").margin > 0.3);
    char *table = WRITTEN(tac_study_print, study);
    assert_contains(table, "difference");
    free(table);
    tac_study_free(study);
}

TEST(survivors_get_no_interval) {
    tac_study *study = tac_study_run(&(tac_plan){measure, 5, .sweeps = {"shift=0,13"}}, NULL);
    assert_true(tac_study_estimate(study, 0, "g.figure").margin > 0);
    assert_true(isnan(tac_study_estimate(study, 1, "g.figure").margin));
    assert_true(isnan(tac_study_difference(study, 0, 1, "g.figure").margin));
    char *table = WRITTEN(tac_study_print, study);
    assert_contains(table, " 4/5 ");
    assert_contains(table, "survivors");
    free(table);
    tac_study_free(study);
}

static char *precise_csv_on(unsigned threads) {
    tac_plan plan = {measure, .sweeps = {"shift=0,-5"}, .precision = "g.figure=2%",
                     .config = {.threads = threads, .always_share = true}};
    tac_study *study = tac_study_run(&plan, NULL);
    tac_estimate hardest = tac_study_estimate(study, 1, "g.figure");
    assert_near(hardest.margin / hardest.mean, 0.018, 0.002);
    assert_string_equal(tac_study_shortfall(study), "");
    char *csv = WRITTEN(tac_study_write_csv, study);
    tac_study_free(study);

    plan.precision = NULL;
    plan.runs = hardest.runs;
    study = tac_study_run(&plan, NULL);
    char *at_once = WRITTEN(tac_study_write_csv, study);
    assert_string_equal(csv, at_once);
    free(at_once);
    tac_study_free(study);
    return csv;
}

TEST(precision_adds_the_same_runs_on_any_threads) {
    char *alone = precise_csv_on(1);
    char *shared = precise_csv_on(3);
    assert_string_equal(alone, shared);
    free(alone);
    free(shared);
}

static void assert_falls_short(const char *sweep, const char *precision, const char *cause) {
    tac_study *study =
        tac_study_run(&(tac_plan){measure, .sweeps = {sweep}, .precision = precision}, NULL);
    assert_contains(tac_study_shortfall(study), cause);
    assert_in_range(tac_study_size(study), 20, 400);
    tac_study_free(study);
}

TEST(a_precision_that_cannot_be_reached_ends_soon_with_the_cause) {
    assert_falls_short("shift=0", "g.figur=1%", "did you mean g.figure?");
    assert_falls_short("shift=0", "g.figure=1e-6", "would need about");
    assert_falls_short("shift=13", "g.figure=0.1%", "a run failed");
}

/* A run sees its replication in each of its seconds, and has as many seconds. */
static tac_status measure_by_second(tac_sim *sim, const tac_trial *trial, void *context) {
    (void)context;
    Gauge *gauge = tac_add(sim, Gauge, "g");
    tac_series_start(sim, TAC_SECONDS(1));
    for (uint64_t i = 0; i < trial->config.replication; i++) {
        tac_run_for(sim, TAC_MS(500));
        tac_tally_add(&gauge->figure, (double)trial->config.replication);
        tac_run_for(sim, TAC_MS(500));
    }
    return TAC_OK;
}

TEST(a_series_has_means_by_period_of_the_runs_that_got_so_far) {
    tac_study *study = tac_study_run(&(tac_plan){measure_by_second, .runs = 3}, NULL);
    char *csv = WRITTEN(tac_study_write_series, study);
    assert_contains(csv, "time,runs,g.figure,g.figure.low,g.figure.high\n1,3,2,-0.4841");
    assert_contains(csv, "\n2,2,2.5,-3.8531");
    assert_contains(csv, "\n3,1,3,,\n");
    free(csv);
    tac_study_free(study);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_range_is_spelled_out_exactly),
        cmocka_unit_test(a_bad_range_baseline_or_precision_is_refused),
        cmocka_unit_test(a_baseline_pairs_each_point_along_its_own_sweep),
        cmocka_unit_test(survivors_get_no_interval),
        cmocka_unit_test(precision_adds_the_same_runs_on_any_threads),
        cmocka_unit_test(a_precision_that_cannot_be_reached_ends_soon_with_the_cause),
        cmocka_unit_test(a_series_has_means_by_period_of_the_runs_that_got_so_far),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
