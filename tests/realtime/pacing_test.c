#include "realtime/pacer.h"
#include "rig.h"

#include <math.h>

static void halt(Rig *rig) {
    tac_halt(rig->sim);
}

static void open_with_beat(Rig *rig, tac_pacing pacing) {
    rig_open(rig, NULL);
    rig_pace(rig, pacing);
    tac_schedule(&rig->probe->in, tac_every(TAC_MS(100)), 0);
}

static void assert_walls_ms(const Rig *rig, const int *expected, size_t count) {
    assert_int_equal(rig->probe->count, count);
    for (size_t i = 0; i < count; i++)
        assert_int_equal(rig->probe->notes[i].wall, TAC_MS(expected[i]));
}

#define ASSERT_WALLS_MS(rig, ...) \
    assert_walls_ms(rig, (int[]){__VA_ARGS__}, sizeof((int[]){__VA_ARGS__}) / sizeof(int))

TEST(neither_a_slow_init_nor_a_halt_causes_a_burst) {
    Rig rig;
    open_with_beat(&rig, (tac_pacing){0});
    rig.probe->init_takes = TAC_SECONDS(3);
    rig.alarm_at = TAC_MS(3330);
    rig.alarm = halt;
    assert_int_equal(tac_run(rig.sim), TAC_HALTED);
    assert_int_equal(tac_now(rig.sim), TAC_MS(330));
    rig.probe->wall += TAC_SECONDS(5);
    assert_int_equal(tac_run_until(rig.sim, TAC_MS(650)), TAC_DEADLINE);
    ASSERT_WALLS_MS(&rig, 3100, 3200, 3300, 8400, 8500, 8600);
    assert_int_equal(rig.probe->wall, TAC_MS(8650));
    assert_int_equal(tac_sim_lag(rig.sim).worst, 0);
    rig_close(&rig);
}

static void inject_then_halt(Rig *rig) {
    assert_int_equal(tac_inject(rig->injector, &rig->probe->in, 7), TAC_OK);
    rig->alarm_at = TAC_SECONDS(2);
    rig->alarm = halt;
}

TEST(an_injection_is_stamped_by_the_wall_clock) {
    Rig rig;
    rig_open(&rig, NULL);
    rig_pace(&rig, (tac_pacing){0});
    rig.injector = tac_injector_open(rig.sim);
    tac_schedule(&rig.probe->in, tac_at(TAC_SECONDS(60)), 0);
    rig.alarm_at = TAC_SECONDS(1);
    rig.alarm = inject_then_halt;
    assert_int_equal(tac_run(rig.sim), TAC_HALTED);
    ASSERT_WALLS_MS(&rig, 1000);
    assert_int_equal(rig.probe->notes[0].time, TAC_SECONDS(1));
    assert_int_equal(rig.probe->wall, TAC_SECONDS(2));
    tac_time next;
    assert_true(tac_next_time(rig.sim, &next));
    assert_int_equal(next, TAC_SECONDS(60));
    rig_close(&rig);
}

static void schedule_in_a_second(Rig *rig) {
    tac_inject_at(rig->injector, &rig->probe->in, tac_after(TAC_SECONDS(1)), 7);
}

TEST(a_delay_from_outside_counts_from_the_present) {
    Rig rig;
    rig_open(&rig, NULL);
    rig_pace(&rig, (tac_pacing){0});
    rig.injector = tac_injector_open(rig.sim);
    rig.alarm_at = TAC_SECONDS(10);
    rig.alarm = schedule_in_a_second;
    assert_int_equal(tac_run_for(rig.sim, TAC_SECONDS(20)), TAC_DEADLINE);
    ASSERT_WALLS_MS(&rig, 11000);
    rig_close(&rig);
}

TEST(single_steps_do_not_drift) {
    Rig rig;
    open_with_beat(&rig, (tac_pacing){.scale = 2});
    for (int i = 0; i < 4; i++) {
        assert_int_equal(tac_step(rig.sim), TAC_OK);
        rig.probe->wall += TAC_MS(7);
    }
    ASSERT_WALLS_MS(&rig, 50, 100, 150, 200);
    rig_close(&rig);
}

TEST(an_origin_says_when_to_begin) {
    Rig rig;
    open_with_beat(&rig, (tac_pacing){.origin = TAC_SECONDS(4)});
    tac_run_for(rig.sim, TAC_MS(200));
    ASSERT_WALLS_MS(&rig, 4100, 4200);
    rig_close(&rig);
}

TEST(an_awkward_scale_is_exact_after_a_year) {
    Rig rig;
    rig_open(&rig, NULL);
    rig_pace(&rig, (tac_pacing){.scale = 3});
    tac_schedule(&rig.probe->in, tac_every(TAC_DAYS(1) + 1), 0);
    assert_int_equal(tac_run_until(rig.sim, TAC_DAYS(366) + 366), TAC_DEADLINE);
    assert_int_equal(rig.probe->wall, TAC_DAYS(122) + 122);
    rig_close(&rig);
}

static tac_status overrun_by_250_ms(Rig *rig, tac_overrun policy) {
    open_with_beat(rig, (tac_pacing){.overrun = policy, .tolerance = TAC_MS(60)});
    tac_schedule(&rig->probe->dawdle, tac_in_phase(1, tac_at(TAC_MS(100))), TAC_MS(250));
    return tac_run_until(rig->sim, TAC_MS(500));
}

TEST(an_overrun_is_caught_up) {
    Rig rig;
    assert_int_equal(overrun_by_250_ms(&rig, TAC_CATCH_UP), TAC_DEADLINE);
    ASSERT_WALLS_MS(&rig, 100, 350, 350, 400, 500);
    tac_lag lag = tac_sim_lag(rig.sim);
    assert_int_equal(lag.instants, 5);
    assert_int_equal(lag.overruns, 1);
    assert_int_equal(lag.mean, TAC_MS(40));
    assert_int_equal(lag.worst, TAC_MS(150));
    rig_close(&rig);
}

TEST(an_overrun_slips) {
    Rig rig;
    assert_int_equal(overrun_by_250_ms(&rig, TAC_SLIP), TAC_DEADLINE);
    ASSERT_WALLS_MS(&rig, 100, 350, 450, 550, 650);
    rig_close(&rig);
}

TEST(an_overrun_fails_and_the_host_may_go_on) {
    Rig rig;
    assert_int_equal(overrun_by_250_ms(&rig, TAC_FAIL), TAC_ERR_OVERRUN);
    assert_contains(tac_sim_error(rig.sim), "behind the wall clock");
    assert_int_equal(tac_run_until(rig.sim, TAC_MS(300)), TAC_DEADLINE);
    ASSERT_WALLS_MS(&rig, 100, 450, 550);
    rig_close(&rig);
}

TEST(the_percentile_of_lag_is_close_at_every_size) {
    static tac__lags lags;
    for (tac_time unit = 1; unit < TAC_TIME_MAX / 3000; unit *= 3) {
        memset(&lags, 0, sizeof lags);
        for (tac_time i = 1; i < 1000; i++)
            tac__lags_add(&lags, i * unit, false);
        tac__lags_add(&lags, TAC_TIME_MAX, true);
        assert_in_range(tac__lags_summary(&lags).p99, 990 * unit, 990 * unit + 990 * unit / 32);
    }
}

TEST(a_step_goes_to_the_next_event_or_tick) {
    Rig rig;
    rig_open(&rig, NULL);
    tac_set_tick(rig.sim, TAC_MS(100));
    tac_schedule(&rig.probe->in, tac_at(TAC_MS(150)), 0);
    tac_schedule(&rig.probe->in, tac_at(TAC_MS(200)), 0);
    for (const int *ms = (const int[]){100, 150, 200, 300, 0}; *ms; ms++) {
        assert_int_equal(tac_step(rig.sim), TAC_OK);
        assert_int_equal(tac_now(rig.sim), TAC_MS(*ms));
    }
    assert_int_equal(rig.probe->count, 2);
    assert_int_equal(tac_run(rig.sim), TAC_IDLE);
    rig_close(&rig);
}

TEST(a_paced_run_ticks_until_it_is_halted) {
    Rig rig;
    rig_open(&rig, NULL);
    rig_pace(&rig, (tac_pacing){0});
    tac_set_tick(rig.sim, TAC_MS(100));
    rig.alarm_at = TAC_MS(1234);
    rig.alarm = halt;
    assert_int_equal(tac_run(rig.sim), TAC_HALTED);
    assert_int_equal(tac_now(rig.sim), TAC_MS(1200));
    rig_close(&rig);
}

static tac_time read_system_clock(void *unused) {
    (void)unused;
    return (tac_time)uv_hrtime();
}

TEST(a_real_clock_is_never_run_ahead_of) {
    const tac_clock clocks[] = {{0}, {.now = read_system_clock}};
    for (size_t i = 0; i < 2; i++) {
        Rig rig;
        rig_open(&rig, NULL);
        tac_set_pacing(rig.sim, &(tac_pacing){.scale = 10, .clock = clocks[i]});
        tac_schedule(&rig.probe->in, tac_every(TAC_MS(10)), 0);
        uint64_t start = uv_hrtime();
        assert_int_equal(tac_run_for(rig.sim, TAC_MS(200)), TAC_DEADLINE);
        assert_true(uv_hrtime() - start >= TAC_MS(20));
        assert_int_equal(tac_sim_lag(rig.sim).instants, 20);
        rig_close(&rig);
    }
}

TEST(the_slowest_and_the_fastest_scale_keep_time) {
    const struct {
        double scale;
        tac_time time;
    } cases[] = {{1e-9, 5}, {1e9, TAC_SECONDS(5000000000)}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        Rig rig;
        rig_open(&rig, NULL);
        rig_pace(&rig, (tac_pacing){.scale = cases[i].scale});
        tac_schedule(&rig.probe->in, tac_at(cases[i].time), 0);
        assert_int_equal(tac_run(rig.sim), TAC_IDLE);
        assert_in_range(rig.probe->notes[0].wall, TAC_SECONDS(5) - 1, TAC_SECONDS(5));
        rig_close(&rig);
    }
}

TEST(a_halt_long_before_the_origin_leaves_the_time_alone) {
    Rig rig;
    open_with_beat(&rig, (tac_pacing){.scale = 1e9, .origin = TAC_HOURS(1)});
    rig.alarm_at = TAC_SECONDS(1);
    rig.alarm = halt;
    assert_int_equal(tac_run(rig.sim), TAC_HALTED);
    assert_int_equal(tac_now(rig.sim), 0);
    rig_close(&rig);
}

TEST(bad_settings_are_refused) {
    Rig rig;
    rig_open(&rig, NULL);
    tac_start(rig.sim);
    const tac_pacing bad[] = {{.scale = nextafter(1e-9, 0)},
                              {.scale = nextafter(1e9, INFINITY)},
                              {.scale = -1},
                              {.scale = NAN},
                              {.scale = INFINITY},
                              {.tolerance = -1},
                              {.overrun = 3}};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        assert_int_equal(tac_set_pacing(rig.sim, &bad[i]), TAC_ERR_RANGE);
    assert_int_equal(tac_set_tick(rig.sim, TAC_TIME_INVALID), TAC_ERR_RANGE);
    assert_int_equal(tac_run_for(rig.sim, TAC_DAYS(1)), TAC_DEADLINE);
    rig_close(&rig);
}

int test_pacing(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(neither_a_slow_init_nor_a_halt_causes_a_burst),
        cmocka_unit_test(an_injection_is_stamped_by_the_wall_clock),
        cmocka_unit_test(a_delay_from_outside_counts_from_the_present),
        cmocka_unit_test(single_steps_do_not_drift),
        cmocka_unit_test(an_origin_says_when_to_begin),
        cmocka_unit_test(an_awkward_scale_is_exact_after_a_year),
        cmocka_unit_test(an_overrun_is_caught_up),
        cmocka_unit_test(an_overrun_slips),
        cmocka_unit_test(an_overrun_fails_and_the_host_may_go_on),
        cmocka_unit_test(the_percentile_of_lag_is_close_at_every_size),
        cmocka_unit_test(a_step_goes_to_the_next_event_or_tick),
        cmocka_unit_test(a_paced_run_ticks_until_it_is_halted),
        cmocka_unit_test(a_real_clock_is_never_run_ahead_of),
        cmocka_unit_test(the_slowest_and_the_fastest_scale_keep_time),
        cmocka_unit_test(a_halt_long_before_the_origin_leaves_the_time_alone),
        cmocka_unit_test(bad_settings_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
