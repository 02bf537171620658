#include "measures.h"

TAC_QUEUEING(Shop, int);

typedef struct {
    int other;
    tac_counter hits;
} Lane;
TAC_STRUCT(Lane, other, (hits, tac_counter));

typedef struct {
    TAC_INPUT(double) in;
    tac_tally seen;
    tac_level level;
    Lane lanes[2];
} Meter;

TAC_HANDLER(Meter, in, double value) {
    tac_tally_add(&self->seen, value);
    tac_level_set(self, &self->level, value);
    tac_counter_add(&self->lanes[1].hits, 1);
}

TAC_MODEL(Meter, TAC_PORTS(in), TAC_STATE((seen, tac_tally), (level, tac_level), (lanes, Lane)));

/* The level is 2 for a second, 100 for no time, and then 6. */
static tac_sim *metered(const char *name) {
    tac_sim *sim = seeded(0);
    Meter *meter = tac_add(sim, Meter, name);
    tac_schedule(&meter->in, tac_at(0), 2);
    tac_schedule(&meter->in, tac_at(TAC_SECONDS(1)), 100);
    tac_schedule(&meter->in, tac_at(TAC_SECONDS(1)), 6);
    return sim;
}

TEST(a_large_offset_costs_a_tally_no_precision) {
    tac_tally tally = {0};
    for (int i = 0; i < 3000; i++)
        tac_tally_add(&tally, 1e9 + i % 3);
    assert_near(tally.mean, 1e9 + 1, 1e-5);
    assert_near(tally.squares, 2000, 0.01);
    assert_true(tally.min == 1e9 && tally.max == 1e9 + 2);
}

TEST(a_level_weighs_each_value_by_its_time) {
    tac_sim *sim = metered("m");
    tac_run_until(sim, TAC_SECONDS(4));
    tac_summary level = summary_of(sim, "m.level");
    assert_near(level.mean, 5, 1e-12);
    assert_near(level.deviation, sqrt(3), 1e-12);
    assert_true(level.min == 2 && level.max == 6);
    assert_near(summary_of(sim, "m.seen").deviation, sqrt(3076), 1e-12);
    assert_int_equal(summary_of(sim, "m.lanes[1].hits").count, 3);
    tac_sim_free(sim);
}

TEST(a_warm_up_forgets_all_but_present_levels_and_ranges) {
    tac_sim *sim = metered("m");
    ShopSink *sink = tac_add(sim, ShopSink, "sink", .time_in_system = {.low = 1, .high = 2});
    tac_histogram_add(&sink->time_in_system, 1.5);
    assert_int_equal(tac_warm_up(sim, TAC_SECONDS(2)), TAC_DEADLINE);
    tac_run_until(sim, TAC_SECONDS(4));
    assert_true(summary_of(sim, "m.level").mean == 6 && summary_of(sim, "m.level").min == 6);
    assert_true(isnan(summary_of(sim, "m.seen").mean));
    assert_int_equal(summary_of(sim, "m.lanes[1].hits").count, 0);
    assert_true(isnan(summary_of(sim, "sink.time_in_system").p50));
    assert_true(sink->time_in_system.high == 2);
    tac_sim_free(sim);
}

typedef struct {
    bool is_fitted;
    tac_counter hits;
} Spare;
TAC_OPTIONAL(Spare, is_fitted, (hits, tac_counter));

typedef struct {
    Spare spares[2];
} Rack;
TAC_MODEL(Rack, TAC_STATE((spares, Spare)));

TEST(an_optional_statistic_is_reported_while_it_is_present) {
    tac_sim *sim = seeded(0);
    tac_add(sim, Rack, "rack", .spares = {{false, {3}}, {true, {4}}});
    tac_results *results = tac_results_new(sim);
    assert_int_equal(tac_results_count(results), 1);
    assert_int_equal(summary_of(sim, "rack.spares[1].hits").count, 4);
    tac_results_free(results);
    tac_sim_free(sim);
}

TEST(quantiles_are_close_at_any_scale_and_sign) {
    static const double scales[] = {1e-7, 1, 1e8};
    for (size_t i = 0; i < LENGTH(scales); i++) {
        tac_histogram histogram = {0};
        for (int k = -10000; k <= 30000; k++)
            tac_histogram_add(&histogram, scales[i] * k / 10000);
        for (int percent = 0; percent <= 100; percent++)
            assert_near(tac_histogram_quantile(&histogram, percent / 100.0) / scales[i],
                        percent / 25.0 - 1, 0.011);
    }
}

TEST(a_histogram_with_a_range_resolves_it_and_keeps_outliers) {
    tac_histogram histogram = {.low = 1000, .high = 1001};
    for (int k = 0; k < 10000; k++)
        tac_histogram_add(&histogram, 1000 + k * k / 1e8);
    tac_histogram_add(&histogram, -5);
    tac_histogram_add(&histogram, 1e30);
    assert_near(tac_histogram_quantile(&histogram, 0.5), 1000.25, 0.001);
    assert_true(tac_histogram_quantile(&histogram, 0) == -5);
    assert_true(tac_histogram_quantile(&histogram, 1) == 1e30);
    assert_true(isnan(tac_histogram_quantile(&histogram, 1.1)));
    assert_true(isnan(tac_histogram_quantile(&histogram, NAN)));
}

TEST(a_quantile_beyond_the_range_is_not_made_up) {
    tac_histogram nanoseconds = {0};
    tac_histogram shares = {.low = -0.3, .high = 0.9};
    for (int k = 1; k <= 10000; k++) {
        tac_histogram_add(&nanoseconds, k * 1e7);
        tac_histogram_add(&shares, k <= 2000 ? -k : 0.9);
    }
    assert_near(tac_histogram_quantile(&nanoseconds, 0.1), 1e10, 1e10 / 16);
    assert_true(isnan(tac_histogram_quantile(&nanoseconds, 0.5)));
    assert_true(isnan(tac_histogram_quantile(&shares, 0.1)));
    assert_near(tac_histogram_quantile(&shares, 0.5), 0.9, 0.001);
}

TEST(zeros_have_exact_quantiles_and_odd_values_do_no_harm) {
    tac_histogram histogram = {0};
    for (int k = 0; k < 10; k++)
        tac_histogram_add(&histogram, k < 7 ? 0 : 5);
    assert_true(tac_histogram_quantile(&histogram, 0.5) == 0);
    assert_true(tac_histogram_quantile(&histogram, 0.9) == 5);
    tac_histogram_add(&histogram, NAN);
    tac_histogram_add(&histogram, -INFINITY);
    assert_true(histogram.bins[0] == 1 && histogram.bins[TAC_HISTOGRAM_BINS - 1] == 1);
}

TEST(results_are_written_with_names_as_text) {
    tac_sim *sim = metered("=é,\"");
    tac_run_until(sim, TAC_SECONDS(1));
    tac_results *results = tac_results_new(sim);
    tac_sim_free(sim);
    char *csv = WRITTEN(tac_results_write_csv, results);
    assert_contains(csv,
                    "statistic,kind,count,mean,deviation,min,max,p50,p90,p99\n\"'=é,\"\".seen\",");
    assert_contains(csv, "\n\"'=é,\"\".level\",level,1,2,0,2,2,,,\n");
    char *table = WRITTEN(tac_results_print, results);
    assert_string_equal(
        table, "statistic           kind     count  mean  deviation  min  max  p50  p90  p99\n"
               "=é,\".seen           tally        3    36    55.4617    2  100\n"
               "=é,\".level          level        1     2          0    2    2\n"
               "=é,\".lanes[0].hits  counter      0\n"
               "=é,\".lanes[1].hits  counter      3\n");
    FILE *full = fopen("/dev/full", "w");
    assert_int_equal(tac_results_write_csv(results, full), TAC_ERR_IO);
    fclose(full);
    free(csv);
    free(table);
    tac_results_free(results);
}

TEST(a_value_that_recurs_is_an_exact_quantile) {
    static const double usual[] = {32, 1001, 0.1, -7};
    for (size_t i = 0; i < LENGTH(usual); i++) {
        tac_histogram histogram = {0};
        for (int k = 0; k < 10000; k++) /* a third are spread around it, within its bin too */
            tac_histogram_add(&histogram, usual[i] * (k % 3 ? 1 : 0.5 + k / 1e4));
        assert_true(tac_histogram_quantile(&histogram, 0.25) == usual[i]);
        assert_true(tac_histogram_quantile(&histogram, 0.75) == usual[i]);
    }
}

TEST(whole_numbers_have_whole_quantiles) {
    tac_histogram few = {0};
    tac_histogram many = {0};
    for (int k = 0; k < 6000; k++) {
        tac_histogram_add(&few, 1 + k % 60);
        tac_histogram_add(&many, k * k % 5003);
    }
    for (int k = 1; k <= 60; k++) {
        assert_true(tac_histogram_quantile(&few, (k - 0.5) / 60) == k);
        double quantile = tac_histogram_quantile(&many, k / 61.0);
        assert_true(quantile == floor(quantile));
    }
}

typedef struct {
    TAC_INPUT(void) car;
    tac_counter *by_lane;
    size_t lanes;
    bool saves_a_copy;
} Toll;

TAC_BUILD(Toll) {
    self->by_lane = calloc(self->lanes, sizeof *self->by_lane);
    tac_schedule(&self->car, tac_every(TAC_SECONDS(1)));
}

TAC_HANDLER(Toll, car) {
    tac_counter_add(&self->by_lane[2], 1);
}

TAC_SAVE(Toll) {
    tac_counter copy = self->by_lane[2];
    if (self->saves_a_copy)
        tac_save_value(archive, "copy", tac_counter, &copy);
    else
        tac_save_list(archive, "by_lane", tac_counter, self->by_lane, self->lanes);
}

TAC_LOAD(Toll) {
    tac_load_list(archive, "by_lane", tac_counter, &self->by_lane, &self->lanes);
}

TAC_DROP(Toll) {
    free(self->by_lane);
}

TAC_MODEL(Toll, TAC_PORTS(car));

TEST(statistics_that_a_hook_saves_are_reported_and_reset) {
    tac_sim *sim = seeded(0);
    tac_add(sim, Toll, "toll", .lanes = 3);
    tac_warm_up(sim, TAC_SECONDS(60));
    tac_run_until(sim, TAC_SECONDS(100));
    assert_int_equal(summary_of(sim, "toll.by_lane[2]").count, 40);
    tac_sim_free(sim);
}

TEST(a_warm_up_that_can_reset_only_a_copy_is_refused) {
    tac_sim *sim = seeded(0);
    tac_add(sim, Toll, "toll", .lanes = 3, .saves_a_copy = true);
    assert_int_equal(tac_warm_up(sim, TAC_SECONDS(60)), TAC_ERR_MODEL);
    assert_contains(tac_sim_error(sim), "cannot reset toll.copy");
    tac_sim_free(sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_large_offset_costs_a_tally_no_precision),
        cmocka_unit_test(a_level_weighs_each_value_by_its_time),
        cmocka_unit_test(a_warm_up_forgets_all_but_present_levels_and_ranges),
        cmocka_unit_test(an_optional_statistic_is_reported_while_it_is_present),
        cmocka_unit_test(quantiles_are_close_at_any_scale_and_sign),
        cmocka_unit_test(a_histogram_with_a_range_resolves_it_and_keeps_outliers),
        cmocka_unit_test(a_quantile_beyond_the_range_is_not_made_up),
        cmocka_unit_test(zeros_have_exact_quantiles_and_odd_values_do_no_harm),
        cmocka_unit_test(results_are_written_with_names_as_text),
        cmocka_unit_test(a_value_that_recurs_is_an_exact_quantile),
        cmocka_unit_test(whole_numbers_have_whole_quantiles),
        cmocka_unit_test(statistics_that_a_hook_saves_are_reported_and_reset),
        cmocka_unit_test(a_warm_up_that_can_reset_only_a_copy_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
