/* An FMU's events, in milliseconds, which are coarser than its times, and in femtoseconds, which
 * are finer. */
#include "toy.h"

static tac_sim *with_events_every(const char *seconds) {
    tac_sim *sim = tac_sim_new(NULL);
    tac_add_fmu(sim, TOY(.abilities = EVENTS), "toy", TAC_MS(100), {"period", TAC_TEXT(seconds)});
    return sim;
}

/* Frees the simulation too. */
static void assert_events(tac_sim *sim, tac_time until, int expected) {
    assert_ran(sim, tac_run_until(sim, until));
    int events = 0;
    tac_read_path(sim, "toy.events", int, &events);
    assert_int_equal(events, expected);
    tac_sim_free(sim);
}

TEST(an_event_on_the_grid_comes_once) {
    assert_events(with_events_every("0.1"), TAC_MS(100050), 1000);
    assert_events(with_events_every("10.3"), TAC_SECONDS(104), 10);
    assert_events(with_events_every("16.1"), TAC_SECONDS(162), 10);
}

TEST(events_keep_up_with_the_time_or_are_refused) {
    assert_events(with_events_every("0.0013"), TAC_MS(990), 761);
    tac_sim *sim = with_events_every("0.00013");
    if (TAC_RESOLUTION == TAC_FEMTOSECOND) {
        assert_events(sim, TAC_MS(100), 769);
        return;
    }
    tac_run_until(sim, TAC_MS(100));
    assert_refused(sim, TAC_ERR_MODEL, "it needs TAC_RESOLUTION=TAC_MICROSECOND");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_event_on_the_grid_comes_once),
        cmocka_unit_test(events_keep_up_with_the_time_or_are_refused),
    };
    return cmocka_run_group_tests(tests, toy_enter_folder, toy_leave_folder);
}
