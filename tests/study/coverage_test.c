/* Each kind of 95% interval holds the truth in about 950 of 1,000 seeded studies. */
#include "measures.h"

enum { STUDIES = 1000 };

/* Each second, x moves to `memory` x plus skewed noise, which leaves its mean at 1. */
typedef struct {
    TAC_INPUT(void) tick;
    double memory, gain, x;
    tac_tally seen;
    tac_level held;
    tac_counter highs;
} Drift;

TAC_INIT(Drift) {
    tac_level_set(self, &self->held, self->x);
    tac_schedule(&self->tick, tac_every(TAC_SECONDS(1)));
}

TAC_HANDLER(Drift, tick) {
    double noise = tac_exponential(self, 1);
    self->x = self->memory * self->x + (1 - self->memory) * noise;
    tac_tally_add(&self->seen, self->x + self->gain * noise);
    tac_level_set(self, &self->held, self->x);
    tac_counter_add(&self->highs, noise > M_LN2);
}

TAC_MODEL(Drift, TAC_PORTS(tick), TAC_STATE(seen, held, highs));

static tac_status drift(tac_sim *sim, const tac_trial *trial, void *has_series) {
    double gain = tac_trial_text(trial, "gain") ? tac_trial_number(trial, "gain") : 0;
    tac_add(sim, Drift, "d", .memory = 0.5, .gain = gain, .x = 1);
    if (has_series)
        tac_series_start(sim, TAC_SECONDS(10));
    return tac_run_until(sim, TAC_SECONDS(20));
}

static tac_study *study_for(uint64_t seed, tac_plan plan) {
    plan.trial = drift;
    plan.config = (tac_config){.threads = 1, .seed = seed};
    return tac_study_run(&plan, NULL);
}

static bool holds(tac_estimate estimate, double truth) {
    return fabs(estimate.mean - truth) <= estimate.margin;
}

/* A count has a deviation of 7, and skewed figures cost a little more. */
static void assert_covers(const char *kind, int count) {
    print_message("%s: %d of %d\n", kind, count, STUDIES);
    assert_in_range(count, 925, 972);
}

TEST(replications_and_paired_differences) {
    int means = 0;
    int differences = 0;
    for (uint64_t seed = 1; seed <= STUDIES; seed++) {
        tac_study *study = study_for(seed, (tac_plan){.runs = 5, .sweeps = {"gain=0,0.1"}});
        means += holds(tac_study_estimate(study, 0, "d.seen"), 1);
        differences += holds(tac_study_difference(study, 1, 0, "d.seen"), 0.1);
        tac_study_free(study);
    }
    assert_covers("means", means);
    assert_covers("differences", differences);
}

TEST(runs_that_stop_at_a_precision) {
    int count = 0;
    size_t runs = 0;
    for (uint64_t seed = 1; seed <= STUDIES; seed++) {
        tac_study *study = study_for(seed, (tac_plan){.precision = "d.seen=8.5%"});
        count += holds(tac_study_estimate(study, 0, "d.seen"), 1);
        runs += tac_study_size(study);
        tac_study_free(study);
    }
    assert_true(runs / STUDIES >= 25); /* so most had to add runs */
    assert_covers("precision", count);
}

TEST(periods_of_a_series) {
    int count = 0;
    for (uint64_t seed = 1; seed <= STUDIES; seed++) {
        tac_study *study = study_for(seed, (tac_plan){.runs = 8, .context = &count});
        char *csv = WRITTEN(tac_study_write_series, study);
        char *cell = strstr(csv, "\n20,8,") + strlen("\n20,8,");
        double low = strtod(strchr(cell, ',') + 1, &cell);
        count += low <= 1 && 1 <= strtod(cell + 1, NULL);
        free(csv);
        tac_study_free(study);
    }
    assert_covers("periods", count);
}

static tac_results *one_long_run(uint64_t seed, double memory) {
    tac_sim *sim = seeded(seed);
    tac_add(sim, Drift, "d", .memory = memory, .x = 1);
    tac_batch_means_start(sim, TAC_SECONDS(960));
    tac_warm_up(sim, TAC_SECONDS(20));
    tac_run_for(sim, TAC_SECONDS(960));
    tac_results *results = tac_results_new(sim);
    tac_sim_free(sim);
    return results;
}

TEST(batch_means_of_each_kind_of_statistic) {
    int counts[3] = {0};
    for (uint64_t seed = 1; seed <= STUDIES; seed++) {
        tac_results *results = one_long_run(seed, 0.7);
        for (size_t i = 0; i < LENGTH(counts); i++) {
            const tac_summary *row = tac_results_at(results, i);
            double error = i == 2 ? (double)row->count - 480 : row->mean - 1;
            counts[i] += fabs(error) <= row->margin;
        }
        tac_results_free(results);
    }
    assert_covers("batch means of a tally", counts[0]);
    assert_covers("batch means of a level", counts[1]);
    assert_covers("batch means of a counter", counts[2]);
}

TEST(a_run_that_is_too_short_for_batch_means_gets_no_interval) {
    for (uint64_t seed = 1; seed <= 20; seed++) {
        tac_results *results = one_long_run(seed, 0.99);
        assert_true(isnan(tac_results_find(results, "d.held")->margin));
        tac_results_free(results);
    }
}

typedef struct {
    TAC_INPUT(void) strike;
    tac_counter strikes;
} Mast;

TAC_HANDLER(Mast, strike) {
    tac_counter_add(&self->strikes, 1);
}

TAC_MODEL(Mast, TAC_PORTS(strike), TAC_STATE(strikes));

TEST(nor_does_one_with_only_a_few_events) {
    for (int strikes = 3; strikes <= 15; strikes += 12) {
        tac_sim *sim = tac_sim_new(NULL);
        Mast *mast = tac_add(sim, Mast, "mast");
        for (int i = 0; i < strikes; i++)
            tac_schedule(&mast->strike, tac_at(TAC_SECONDS(30 + 100 * i)));
        tac_batch_means_start(sim, TAC_SECONDS(1600));
        tac_run_until(sim, TAC_SECONDS(1600));
        tac_results *results = tac_results_new(sim);
        assert_int_equal(isnan(tac_results_find(results, "mast.strikes")->margin) != 0,
                         strikes == 3);
        tac_results_free(results);
        tac_sim_free(sim);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(replications_and_paired_differences),
        cmocka_unit_test(runs_that_stop_at_a_precision),
        cmocka_unit_test(periods_of_a_series),
        cmocka_unit_test(batch_means_of_each_kind_of_statistic),
        cmocka_unit_test(a_run_that_is_too_short_for_batch_means_gets_no_interval),
        cmocka_unit_test(nor_does_one_with_only_a_few_events),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
