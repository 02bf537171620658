/* Distributions as values: truncated, empirical, and as text. */
#include "measures.h"

#include "codec/distribution_text.h"

static tac_distribution parsed(const char *text) {
    tac_distribution distribution = {0};
    tac_error error;
    if (tac__distribution_parse(text, &distribution, &error))
        fail_msg("%s", error.message);
    return distribution;
}

/* The mean and the deviation are each within four of their standard errors, or so. */
static void assert_draws(tac_distribution distribution, double mean, double deviation, double least,
                         double greatest) {
    enum { DRAWS = 100000 };
    tac_sim *sim = seeded(1);
    tac_tally seen = {0};
    for (int i = 0; i < DRAWS; i++)
        tac_tally_add(&seen, tac_draw(sim, distribution));
    assert_near(seen.mean, mean, 4 * deviation / sqrt(DRAWS));
    assert_near(sqrt(seen.squares / (double)DRAWS), deviation, 0.015 * deviation);
    assert_true(seen.min >= least && seen.max <= greatest);
    assert_int_equal(tac_sim_finish(sim), 0);
}

TEST(each_has_the_moments_of_its_closed_form) {
    assert_draws((tac_distribution)TAC_TRUNCATED(0, INFINITY, NORMAL, 0, 1), sqrt(2 / M_PI),
                 sqrt(1 - 2 / M_PI), 0, INFINITY);
    assert_draws(parsed("exponential(1min, min=30s)"), 90, 60, 30, INFINITY);
    assert_draws(parsed("uniform(-9, 9, max=0)"), -4.5, 9 / sqrt(12), -9, 0);
    assert_draws(parsed("pert(1, 2, 9)"), 3, sqrt((3.0 - 1) * (9 - 3) / 7), 1, 9);
    assert_draws(parsed("pert(2, 2, 2)"), 2, 0, 2, 2);
    assert_draws(parsed("discrete(1, 3, 7, 0, 5, 1)"), 2, sqrt(3), 1, 5);
    /* Half are 0, a quarter from 0 to 2, and a quarter from 2 to 8. */
    assert_draws((tac_distribution)TAC_DISTRIBUTION(EMPIRICAL, 0, 0.5, 2, 0.75, 8, 1), 1.5,
                 sqrt(1.0 / 3 + 7 - 1.5 * 1.5), 0, 8);
}

TEST(observations_are_resampled_evenly) {
    const double observations[] = {9, 1, 2};
    tac_sim *sim = seeded(0);
    double sum = 0;
    for (int i = 0; i < 30000; i++)
        sum += tac_resample(sim, observations);
    assert_near(sum / 30000, 4, 0.08);
    assert_true(isnan(tac_resample_among(sim, observations, 0)));
    tac_sim_free(sim);
}

TEST(one_that_cannot_be_drawn_from_is_reported) {
    static const char *const cases[][2] = {
        {"normal(0, 1, min=9)", "hardly any"},
        {"empirical(1, 0.5, 2, 0.9)", "shares to 1"},
        {"empirical(2, 0.5, 1, 1)", "must both rise"},
        {"discrete(1, 0)", "weights"},
        {"pert(1, 0, 2)", "rising order"},
        {"normal(-9, 1)", "min=0"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        tac_sim *sim = seeded(0);
        tac_draw_duration(sim, parsed(cases[i][0]));
        assert_contains(tac_sim_error(sim), cases[i][1]);
        tac_sim_free(sim);
    }
}

TEST(text_reads_back_the_same) {
    static const char *const cases[][2] = {
        {" Normal ( 10min , 3 min, MIN = 0 ) \r", "normal(600, 180, min=0)"},
        {"1h30m", "constant(5400)"},
        {"erlang(2, 1.5s, max=1e3, min=0.1)", "erlang(2, 1.5, min=0.1, max=1000)"},
        {"empirical(0, 0, 1min, 1)", "empirical(0, 0, 60, 1)"},
    };
    for (size_t i = 0; i < 2 * LENGTH(cases); i++) {
        tac_distribution distribution = parsed(cases[i / 2][i % 2]);
        tac__buffer text = {0};
        tac__text_add_distribution(&text, &distribution);
        assert_string_equal(tac__buffer_text(&text), cases[i / 2][1]);
        tac__buffer_free(&text);
    }
}

TEST(bad_text_is_refused_with_its_cause) {
    static const char *const cases[][2] = {
        {"normal(10)", "normal(mean, deviation): it cannot have 1 parameter"},
        {"exponential(1,5)", "cannot have 2 parameters"},
        {"lognormal(10min, 3min)", "lognormal(mu, sigma): \"10min\" is not a number with no unit"},
        {"gauss(1, 2)", "gauss"},
        {"normal(1, 2", "such as normal("},
        {"normal", "such as normal("},
        {"normal(1, nan)", "not a number"},
        {"normal(mean=1, 2)", "only min and max"},
        {"normal(1, 2, min=3, max=3)", "below max"},
        {"discrete(1, 2, 3)", "cannot have 3"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        tac_distribution distribution = {0};
        tac_error error;
        assert_true(tac__distribution_parse(cases[i][0], &distribution, &error) < 0);
        assert_contains(error.message, cases[i][1]);
    }
}

typedef struct {
    TAC_INPUT(void) fail;
    tac_counter failures;
} Part;

TAC_INIT(Part) {
    const tac_distribution life = TAC_DISTRIBUTION(EXPONENTIAL, 2e6 * 3600);
    tac_schedule(&self->fail, tac_after(tac_draw_duration(self, life)));
}

TAC_HANDLER(Part, fail) {
    tac_counter_add(&self->failures, 1);
}

TAC_MODEL(Part, TAC_PORTS(fail), TAC_STATE(failures));

static tac_status ten_years(tac_sim *sim, const tac_trial *trial, void *context) {
    (void)trial;
    (void)context;
    tac_add(sim, Part, "part");
    return tac_run_until(sim, TAC_DAYS(3650));
}

TEST(a_life_past_the_end_of_time_is_one_that_does_not_end) {
    tac_study *study = tac_study_run(&(tac_plan){ten_years, .runs = 4000}, NULL);
    assert_int_equal(tac_study_failures(study), 0);
    assert_near(tac_study_estimate(study, 0, "part.failures").mean, 0.0429, 0.009);
    tac_study_free(study);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_has_the_moments_of_its_closed_form),
        cmocka_unit_test(observations_are_resampled_evenly),
        cmocka_unit_test(one_that_cannot_be_drawn_from_is_reported),
        cmocka_unit_test(text_reads_back_the_same),
        cmocka_unit_test(bad_text_is_refused_with_its_cause),
        cmocka_unit_test(a_life_past_the_end_of_time_is_one_that_does_not_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
