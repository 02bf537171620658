/* Limits of draws, statistics, queueing models, faults and studies. */
#include "limits/edge.h"

#include <math.h>

TAC_DECLARE_QUEUEING(Shop, int);
TAC_DEFINE_QUEUEING(Shop);

/* Draws. */

static void assert_draw_refused(tac_sim *sim, const char *cause) {
    assert_refused(sim, tac_sim_status(sim), TAC_ERR_ARGUMENT, cause);
    tac_sim_free(sim);
}

TEST(the_mean_of_a_poisson) {
    tac_sim *sim = new_sim();
    assert_in_range(tac_poisson(sim, 1e15), 1e15 - 2e8, 1e15 + 2e8);
    tac_poisson(sim, nextafter(1e15, INFINITY));
    assert_draw_refused(sim, "the mean must be from 0 to 1e15");
}

TEST(the_trials_of_a_binomial) {
    const int64_t most = 1000000000000000;
    tac_sim *sim = new_sim();
    assert_in_range(tac_binomial(sim, most, 0.5), 5e14 - 1e8, 5e14 + 1e8);
    tac_binomial(sim, most + 1, 0.5);
    assert_draw_refused(sim, "binomial(1000000000000001, 0.5): it needs 0 to 1e15 trials");
}

TEST(the_probability_of_a_geometric) {
    tac_sim *sim = new_sim();
    assert_in_range(tac_geometric(sim, 1e-15), 1e9, 2e16);
    tac_geometric(sim, nextafter(1e-15, 0));
    assert_draw_refused(sim, "the probability must be from 1e-15 to 1");
}

/* Histograms. */

/* Of the values from `first` on, each the next after the last. There are too many to count one by
 * one. */
static double median_from(double low, double high, double first, double towards) {
    tac_histogram histogram = {.low = low, .high = high};
    for (int i = 0; i < 1000; i++) {
        tac_histogram_add(&histogram, first);
        first = nextafter(first, towards);
    }
    return tac_histogram_quantile(&histogram, 0.5);
}

static void try_histogram_end(double low, double high, double end) {
    assert_true(fabs(median_from(low, high, end, 0) / end - 1) < 1e-9);
    assert_true(isnan(median_from(low, high, end, 2 * end)));
}

TEST(the_range_of_a_histogram) {
    try_histogram_end(0, 0, 0x1p34);
    try_histogram_end(0, 0, -0x1p34);
    try_histogram_end(-1, 5, 5);
    try_histogram_end(-1, 5, -1);
}

/* Routers. */

TEST(a_router_may_weigh_32_ways) {
    tac_sim *sim = new_sim();
    ShopRouter *router = tac_add(sim, ShopRouter, "router", .ways = 32, .weights[31] = 1);
    TAC_SLOT(ShopJob) last_way;
    tac_watch(&router->out[31], &last_way);
    assert_int_equal(tac_process(&router->in, (ShopJob){0}), TAC_OK);
    assert_true(tac_take(&last_way, NULL));
    tac_sim_free(sim);

    sim = new_sim();
    tac_add(sim, ShopRouter, "router", .ways = 33, .weights[31] = 1);
    assert_refused(sim, tac_start(sim), TAC_ERR_MODEL, "at most 32 ways");
    tac_sim_free(sim);
}

/* Faults. */

typedef struct {
    int cells[17];
} Row;
TAC_STRUCT(Row, cells);

typedef struct {
    TAC_OUTPUT(Row) out;
} Table;
TAC_MODEL(Table, TAC_PORTS((out, Row)));

typedef struct {
    tac_sim *sim;
    Table *table;
    TAC_SLOT(Row) rows;
} Rig;

static void open_rig(Rig *rig) {
    rig->sim = new_sim();
    rig->table = tac_add(rig->sim, Table, "table");
    tac_watch(&rig->table->out, &rig->rows);
    tac_start(rig->sim);
}

static Row send_zeros(const Rig *rig) {
    Row row = {0};
    tac_process(&rig->table->out, row);
    assert_true(tac_take(&rig->rows, &row));
    return row;
}

static tac_status add_fault_of_length(tac_sim *sim, int length, const char *setting) {
    const char start[] = "override table.out";
    return tac_add_fault(sim, "%s%*s", start, length - (int)strlen(start), setting);
}

TEST(the_length_of_a_fault) {
    Rig rig;
    open_rig(&rig);
    assert_int_equal(add_fault_of_length(rig.sim, 4095, "value.cells[0]=12"), TAC_OK);
    assert_refused(rig.sim, add_fault_of_length(rig.sim, 4096, "value.cells[0]=34"), TAC_ERR_LIMIT,
                   "a fault has at most 4095 bytes");
    assert_int_equal(send_zeros(&rig).cells[0], 12);
    tac_sim_free(rig.sim);
}

static tac_status override_cells(tac_sim *sim, int count) {
    char settings[512] = "";
    for (int i = 0; i < count; i++) {
        size_t used = strlen(settings);
        snprintf(settings + used, sizeof settings - used, " value.cells[%d]=%d", i, count);
    }
    return tac_add_fault(sim, "override table.out%s", settings);
}

TEST(the_members_that_a_fault_overrides) {
    Rig rig;
    open_rig(&rig);
    assert_int_equal(override_cells(rig.sim, 16), TAC_OK);
    assert_refused(rig.sim, override_cells(rig.sim, 17), TAC_ERR_LIMIT, "at most 16 members");
    Row row = send_zeros(&rig);
    for (int i = 0; i < 17; i++)
        assert_int_equal(row.cells[i], i < 16 ? 16 : 0);
    tac_sim_free(rig.sim);
}

/* Studies. */

static tac_status check_eighth_sweep(tac_sim *sim, const tac_trial *trial, void *context) {
    (void)context;
    if (tac_trial_number(trial, "h") != (double)(trial->point % 2))
        tac_fail(sim, "the wrong point");
    return TAC_OK;
}

static tac_study *sweep_eight_on(unsigned threads, tac_error *error) {
    tac_plan plan = {check_eighth_sweep,
                     .sweeps = {"a=0,1", "b=0", "c=0", "d=0", "e=0", "f=0", "g=0", "h=0,1"},
                     .config.threads = threads};
    return tac_study_run(&plan, error);
}

TEST(the_sweeps_and_threads_of_a_study) {
    tac_error error;
    tac_study *study = sweep_eight_on(256, &error);
    assert_non_null(study);
    assert_int_equal(tac_study_size(study), 4);
    assert_int_equal(tac_study_failures(study), 0);
    tac_study_free(study);
    assert_null(sweep_eight_on(257, &error));
    assert_int_equal(error.status, TAC_ERR_RANGE);
    assert_contains(error.message, "at most 256 threads");
}

int test_experiments(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_mean_of_a_poisson),
        cmocka_unit_test(the_trials_of_a_binomial),
        cmocka_unit_test(the_probability_of_a_geometric),
        cmocka_unit_test(the_range_of_a_histogram),
        cmocka_unit_test(a_router_may_weigh_32_ways),
        cmocka_unit_test(the_length_of_a_fault),
        cmocka_unit_test(the_members_that_a_fault_overrides),
        cmocka_unit_test(the_sweeps_and_threads_of_a_study),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
