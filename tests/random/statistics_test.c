/* The statistics of random benches follow from the textbook's deliveries, on any threads. */
#include "check.h"
#include "queue/dice.h"
#include "random/bench.h"
#include "random/textbook.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static Plan plan;
static Bench bench;

static const tac_summary *find(const tac_results *results, size_t model, const char *name) {
    char path[64];
    snprintf(path, sizeof path, "%s.%s", plan_path(&plan, model).text, name);
    return tac_results_find(results, path);
}

static void check_node(const tac_results *results, const Story *textbook, size_t model,
                       tac_time end) {
    uint64_t count = 0;
    double sum = 0;
    double area = 0;
    double latest = 0;
    for (size_t i = 0; i < textbook->deliveries.count; i++) {
        const Delivery *delivery = &textbook->deliveries.items[i];
        if (delivery->to.model != model)
            continue;
        double value = (uint8_t)delivery->word;
        count++;
        sum += value;
        area += (value - latest) * (double)(end - delivery->moment.time);
        latest = value;
    }
    assert_int_equal(find(results, model, "words")->count, count);
    assert_true(fabs(find(results, model, "words")->mean - sum / (double)count) < 1e-9);
    assert_true(!end || fabs(find(results, model, "latest")->mean - area / (double)end) < 1e-9);
}

static void check_series(const tac_results *results, const Story *textbook, size_t model) {
    char path[64];
    snprintf(path, sizeof path, "%s.words", plan_path(&plan, model).text);
    size_t column = 0;
    while (strcmp(tac_results_column(results, column), path) != 0)
        column++;
    tac_series series = tac_results_series(results);
    for (size_t period = 0; period < series.periods; period++) {
        tac_tally words = {0};
        for (size_t i = 0; i < textbook->deliveries.count; i++) {
            const Delivery *delivery = &textbook->deliveries.items[i];
            if (delivery->to.model == model && delivery->moment.time <= series.ends[period] &&
                (!period || delivery->moment.time > series.ends[period - 1]))
                tac_tally_add(&words, (uint8_t)delivery->word);
        }
        double mean = series.values[period * series.columns + column];
        assert_true(words.count ? fabs(mean - words.mean) < 1e-6 : isnan(mean) != 0);
    }
}

static char *csv_on(Setup setup, const Story *textbook) {
    assert_true(bench_build(&bench, &plan, setup));
    size_t count = textbook->deliveries.count;
    tac_time last = count ? textbook->deliveries.items[count - 1].moment.time : 0;
    assert_int_equal(tac_series_start(bench.sim, last / 5 + 1), TAC_OK);
    bench_play(&bench);
    tac_results *results = tac_results_new(bench.sim);
    for (size_t model = 0; model < plan.model_count; model++)
        if (plan.minds[model].role == NODE) {
            check_node(results, textbook, model, tac_now(bench.sim));
            check_series(results, textbook, model);
        }
    char *csv;
    FILE *file = open_memstream(&csv, &(size_t){0});
    assert_int_equal(tac_results_write_csv(results, file), TAC_OK);
    assert_int_equal(tac_results_write_series(results, file), TAC_OK);
    fclose(file);
    tac_results_free(results);
    bench_free(&bench);
    return csv;
}

TEST(statistics_are_the_textbooks_to_the_last_digit_on_any_threads) {
    const unsigned left_out = WITH_FAILURES | WITH_ROUND_LIMIT | WITH_COSTS | WITH_LONG_LOGS;
    for (uint64_t seed = 0; seed < seed_count(); seed++) {
        plan_make(&plan, seed, WITH_EVERYTHING & ~left_out);
        Story textbook = textbook_run(&plan);
        char *alone = csv_on((Setup){.threads = 1}, &textbook);
        char *shared = csv_on(setup_at(seed % SETUP_COUNT), &textbook);
        assert_string_equal(alone, shared);
        free(alone);
        free(shared);
        story_free(&textbook);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(statistics_are_the_textbooks_to_the_last_digit_on_any_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
