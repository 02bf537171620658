#include "measures.h"

/* Each second it sees the number of that second, and holds it as a level. */
typedef struct {
    TAC_INPUT(void) tick;
    int second, last;
    tac_counter ticks;
    tac_tally seen;
    tac_level level;
} Ramp;

TAC_INIT(Ramp) {
    tac_schedule(&self->tick, tac_after(TAC_SECONDS(1)));
}

TAC_HANDLER(Ramp, tick) {
    tac_counter_add(&self->ticks, 1);
    tac_tally_add(&self->seen, ++self->second);
    tac_level_set(self, &self->level, self->second);
    if (self->second != self->last)
        tac_schedule(&self->tick, tac_after(TAC_SECONDS(1)));
}

TAC_MODEL(Ramp, TAC_PORTS(tick), TAC_STATE(second, last, ticks, seen, level));

#define FIRST_ROWS "time,r.ticks,r.seen,r.level,r.second\n4,4,2.5,1.5,4\n8,4,6.5,5.5,8\n"

static tac_sim *ramp_to_ten(void) {
    tac_sim *sim = seeded(0);
    tac_add(sim, Ramp, "r", .last = 10);
    tac_series_start(sim, TAC_SECONDS(4));
    tac_series_add(sim, "r.second");
    return sim;
}

/* Frees the simulation. */
static void assert_series(tac_sim *sim, const char *expected) {
    tac_results *results = tac_results_new(sim);
    tac_sim_free(sim);
    char *csv = WRITTEN(tac_results_write_series, results);
    assert_string_equal(csv, expected);
    free(csv);
    tac_results_free(results);
}

TEST(a_series_is_the_same_however_the_run_is_stepped) {
    tac_sim *sim = ramp_to_ten();
    assert_int_equal(tac_run(sim), TAC_IDLE);
    assert_int_equal(tac_now(sim), TAC_SECONDS(10));
    assert_series(sim, FIRST_ROWS "10,2,9.5,8.5,10\n");
    sim = ramp_to_ten();
    while (tac_step(sim) == TAC_OK)
        tac_results_free(tac_results_new(sim));
    assert_series(sim, FIRST_ROWS "10,2,9.5,8.5,10\n");
}

TEST(periods_with_no_event_are_there_too) {
    tac_sim *sim = ramp_to_ten();
    tac_run_until(sim, TAC_SECONDS(20));
    assert_series(sim, FIRST_ROWS "12,2,9.5,9.25,10\n16,0,,10,10\n20,0,,10,10\n");
}

TEST(a_warm_up_leaves_a_series_alone) {
    for (int second = 3; second <= 5; second++) {
        tac_sim *sim = ramp_to_ten();
        tac_warm_up(sim, TAC_SECONDS(second));
        tac_run_until(sim, TAC_SECONDS(8));
        assert_series(sim, FIRST_ROWS);
    }
}

TEST(mistakes_are_named) {
    tac_sim *sim = seeded(0);
    tac_add(sim, Ramp, "r");
    tac_start(sim);
    assert_int_equal(tac_series_add(sim, "r.second"), TAC_ERR_STATE);
    assert_int_equal(tac_series_start(sim, 0), TAC_ERR_RANGE);
    assert_int_equal(tac_series_start(sim, TAC_SECONDS(1)), TAC_OK);
    assert_int_equal(tac_series_add(sim, "r.secnd"), TAC_ERR_NAME);
    assert_contains(tac_sim_error(sim), "second");
    assert_int_equal(tac_series_add(sim, "r"), TAC_ERR_TYPE);
    tac_sim_free(sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_series_is_the_same_however_the_run_is_stepped),
        cmocka_unit_test(periods_with_no_event_are_there_too),
        cmocka_unit_test(a_warm_up_leaves_a_series_alone),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
