/* Compiled for each resolution, whose SYMBOL it is given. */
#include "check.h"

#include "codec/cbor_writer.h"
#include "codec/decode.h"

#include <math.h>
#include <tactus/clock.h>
#include <tactus/tactus.h>

static const tac_time second = -(TAC_RESOLUTION);

TEST(constants_and_variables_convert_alike) {
    static const tac_time minutes = TAC_MINUTES(1.5);
    assert_int_equal(minutes, 90 * second);
    assert_int_equal(TAC_FS(2000000000000000), 2 * second);
    assert_int_equal(TAC_PS(2e12), 2 * second);
    assert_int_equal(TAC_YEARS(1), second <= 1000000000 ? TAC_DAYS(365.25) : TAC_TIME_NEVER);
    assert_int_equal(TAC_DAYS(0.0625), 5400 * second);
    assert_true(tac_to_seconds(minutes) == 90);

    volatile int64_t count = -2000000000000000;
    assert_int_equal(TAC_FS(count), -2 * second);
    assert_int_equal(TAC_YEARS(count), TAC_TIME_INVALID);
    volatile uint64_t nanoseconds = 2500000000;
    assert_int_equal(TAC_NS(nanoseconds), (5 * second + 1) / 2);
    volatile double days = 0.0625;
    assert_int_equal(TAC_DAYS(days), 5400 * second);
    volatile double draw = 0.3 / (double)second;
    assert_int_equal(TAC_SECONDS(draw), 0);
}

TEST(text_is_exact_both_ways) {
    assert_string_equal(tac_time_text(7).text, "7 " SYMBOL);
    assert_string_equal(tac_time_text(TAC_HOURS(2)).text, "7200 s");
    const tac_time times[] = {1, -1001, second + 1, TAC_TIME_MAX, -TAC_TIME_MAX};
    tac_time time;
    for (size_t i = 0; i < sizeof times / sizeof *times; i++) {
        assert_int_equal(tac_time_parse(tac_time_text(times[i]).text, &time, NULL), TAC_OK);
        assert_int_equal(time, times[i]);
    }
    tac_error error;
    assert_int_equal(tac_time_parse("1.5" SYMBOL, &time, &error), TAC_ERR_RANGE);
    assert_contains(error.message, "would change by over 1%");
    assert_int_equal(tac_time_parse("3e11y", &time, &error), TAC_ERR_RANGE);
    assert_contains(error.message, "it is longer than");
}

TEST(dates_keep_their_own_unit) {
    tac_date start = {100, 999999999};
    tac_date date;
    tac_time time;
    assert_int_equal(tac_date_add(start, -TAC_HOURS(2), &date), TAC_OK);
    assert_string_equal(tac_date_text(date).text, "1969-12-31T22:01:40.999999999");
    assert_int_equal(tac_date_since(date, start, &time), TAC_OK);
    assert_int_equal(time, -TAC_HOURS(2));
}

TEST(every_time_comes_back_from_cbor) {
    const tac_time times[] = {0, 1, -1, second + 1, TAC_TIME_NEVER, TAC_TIME_INVALID};
    for (size_t i = 0; i < sizeof times / sizeof *times; i++) {
        tac__buffer out = {0};
        tac_error error;
        tac_time time = 5;
        tac__cbor_add_value(&out, TAC_TYPE(tac_time), &times[i], NULL);
        tac__cbor_reader in = tac__cbor_open(out.data, out.size, &error);
        assert_true(tac__cbor_get_value(&in, TAC_TYPE(tac_time), &time));
        assert_int_equal(time, times[i]);
        tac__buffer_free(&out);
    }
}

typedef struct {
    TAC_INPUT(void) tick;
    tac_time ticks, last;
} Clock;

TAC_HANDLER(Clock, tick) {
    self->ticks++;
    self->last = tac_now(self);
}

TAC_MODEL(Clock, TAC_PORTS(tick));

static void assert_last_tick(double hz, tac_time ticks, tac_time last) {
    tac_sim *sim = tac_sim_new(NULL);
    Clock *clock = tac_add(sim, Clock, "clock");
    tac_schedule(&clock->tick, tac_every_hz(hz));
    assert_int_equal(tac_run_until(sim, last), TAC_DEADLINE);
    assert_int_equal(clock->ticks, ticks);
    assert_int_equal(clock->last, last);
    tac_sim_free(sim);
}

TEST(a_rate_does_not_drift) {
    assert_last_tick(TAC_HZ_MAX, 1000, 1000);
    assert_last_tick(TAC_HZ_MAX * 0.75, 3000, 4000);
    assert_last_tick(ldexp(TAC_HZ_MAX * 3, -62), 4, 6148914691236517205); /* 2^64 / 3 */
    assert_last_tick(1e-300, 0, 0);
#if TAC_RESOLUTION == TAC_PICOSECOND
    assert_last_tick(5.12e9, 5120, TAC_US(1));
#endif
}

TEST(a_rate_is_at_most_one_a_unit) {
    tac_sim *sim = tac_sim_new(NULL);
    Clock *clock = tac_add(sim, Clock, "clock");
    assert_int_equal(tac_schedule(&clock->tick, tac_every_hz(2 * TAC_HZ_MAX)), TAC_ERR_RANGE);
    assert_contains(tac_sim_error(sim),
                    TAC_HZ_MAX < 1e15 ? "needs TAC_RESOLUTION=" : "at most one");
    tac_sim_free(sim);
}

static tac_time read_clock(void *nanoseconds) {
    return *(tac_time *)nanoseconds;
}

/* It always wakes three seconds late. */
static void oversleep(void *nanoseconds, tac_time until) {
    *(tac_time *)nanoseconds = until + 3000000000;
}

TEST(the_wall_clock_counts_nanoseconds) {
    tac_time nanoseconds = 1;
    tac_sim *sim = tac_sim_new(NULL);
    Clock *clock = tac_add(sim, Clock, "clock");
    tac_schedule(&clock->tick, tac_after(TAC_SECONDS(20)));
    tac_set_pacing(sim, &(tac_pacing){.scale = 2,
                                      .tolerance = TAC_SECONDS(2),
                                      .overrun = TAC_FAIL,
                                      .clock = {read_clock, oversleep, &nanoseconds}});
    assert_int_equal(tac_run(sim), TAC_ERR_OVERRUN);
    assert_contains(tac_sim_error(sim),
                    "at 20 s is 3 s behind the wall clock, past the tolerance of 2 s");
    assert_int_equal(nanoseconds, 13000000001);
    assert_int_equal(tac_sim_lag(sim).worst, TAC_SECONDS(3));
    tac_sim_free(sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(constants_and_variables_convert_alike),
        cmocka_unit_test(text_is_exact_both_ways),
        cmocka_unit_test(dates_keep_their_own_unit),
        cmocka_unit_test(every_time_comes_back_from_cbor),
        cmocka_unit_test(a_rate_does_not_drift),
        cmocka_unit_test(a_rate_is_at_most_one_a_unit),
        cmocka_unit_test(the_wall_clock_counts_nanoseconds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
