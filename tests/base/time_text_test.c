#include "check.h"

#include "base/memory.h"

#include <stdio.h>
#include <tactus/time_text.h>
#include <time.h>

static void assert_time(const char *text, tac_time expected) {
    tac_time time = 12345;
    tac_error error = {0};
    if (tac_time_parse(text, &time, &error) != TAC_OK)
        fail_msg("%s", error.message);
    assert_int_equal(time, expected);
}

static void assert_no_time(const char *text, tac_status status, const char *cause) {
    tac_time time = 12345;
    tac_error error = {0};
    assert_int_equal(tac_time_parse(text, &time, &error), status);
    assert_contains(error.message, cause);
    assert_int_equal(time, 12345);
}

TEST(times_are_read_as_people_type_them) {
    assert_time("1.5s", TAC_MS(1500));
    assert_time(" 250 MS\r\n", TAC_MS(250));
    assert_time("2h", TAC_HOURS(2));
    assert_time("1h30m", TAC_MINUTES(90));
    assert_time("-1 Day 2 min .5 seconds", -(TAC_DAYS(1) + TAC_MS(120500)));
    assert_time("1e-3 s", TAC_MS(1));
    assert_time("+1.E+2\xC2\xB5s", TAC_US(100));
    assert_time("3 \xCE\xBCs", TAC_US(3));
    assert_time("0", 0);
    assert_time("-0.0e5", 0);
}

TEST(no_digit_of_a_time_is_lost) {
    assert_time("9223372036.854775806 s", TAC_TIME_MAX);
    assert_time("100.5ns", 101);
    assert_time("100.49999999999999999999999999ns", 100);
    assert_time("0.33333333333333333333333333h", TAC_MINUTES(20));
    assert_time("1us 400ps 400000fs", 1001);
    assert_time("2y 12h", TAC_DAYS(731));
}

TEST(a_time_that_rounding_would_spoil_is_refused) {
    assert_no_time("1.28ns", TAC_ERR_RANGE,
                   "\"1.28ns\" would change by over 1% in whole nanoseconds: it needs "
                   "TAC_RESOLUTION=TAC_PICOSECOND");
    assert_no_time("-2.5ps", TAC_ERR_RANGE, "TAC_FEMTOSECOND");
    assert_no_time("1e-9999s", TAC_ERR_RANGE, "no resolution is fine enough");
    assert_no_time("49.5ns", TAC_ERR_RANGE, "TAC_PICOSECOND");
    assert_time("50.5ns", 51);
    assert_time("1.009ns", 1);
}

TEST(a_bad_time_is_refused_with_its_cause) {
    assert_no_time("90", TAC_ERR_FORMAT, "\"90\" is not a time: each number needs a unit");
    assert_no_time("1m30", TAC_ERR_FORMAT, "needs a unit");
    assert_no_time("1,5s", TAC_ERR_FORMAT, "no comma");
    assert_no_time("1:30:00", TAC_ERR_FORMAT, "as in 1h30m");
    assert_no_time("3 weeks", TAC_ERR_FORMAT, "needs a unit");
    assert_no_time("", TAC_ERR_FORMAT, "expected a number");
    assert_no_time("nan s", TAC_ERR_FORMAT, "expected a number");
    assert_no_time("1s 1h", TAC_ERR_FORMAT, "large to small");
    assert_no_time("9223372036.854775808 s", TAC_ERR_RANGE, "292 years");
    assert_no_time("106751d 24h", TAC_ERR_RANGE, "292 years");
    assert_no_time("1e9999ns", TAC_ERR_RANGE, "292 years");
    assert_no_time(NULL, TAC_ERR_ARGUMENT, "NULL");
}

TEST(times_print_exactly) {
    const struct {
        tac_time time;
        const char *text;
    } cases[] = {{0, "0 s"},
                 {10, "10 ns"},
                 {-1001, "-1.001 us"},
                 {TAC_MS(250), "250 ms"},
                 {TAC_SECONDS(300), "300 s"},
                 {333333333333, "333.333333333 s"},
                 {-TAC_TIME_MAX, "-9223372036.854775806 s"}};
    for (size_t i = 0; i < TAC__LENGTH(cases); i++) {
        assert_string_equal(tac_time_text(cases[i].time).text, cases[i].text);
        assert_time(cases[i].text, cases[i].time);
    }
    assert_string_equal(tac_time_text(TAC_TIME_INVALID).text, "invalid");
}

static tac_date date_of(const char *text) {
    tac_date date = {0};
    assert_int_equal(tac_date_parse(text, &date, NULL), TAC_OK);
    return date;
}

TEST(the_calendar_agrees_with_the_c_library) {
    int64_t last = date_of("9999-12-31 23:59:59").seconds;
    for (int64_t second = date_of("0001-01-01").seconds; second <= last; second += 9999991) {
        struct tm at;
        gmtime_r(&(time_t){second}, &at);
        char text[80];
        snprintf(text, sizeof text, "%04d-%02d-%02dT%02d:%02d:%02d", at.tm_year + 1900,
                 at.tm_mon + 1, at.tm_mday, at.tm_hour, at.tm_min, at.tm_sec);
        assert_string_equal(tac_date_text((tac_date){second, 0}).text, text);
        assert_int_equal(date_of(text).seconds, second);
    }
    assert_string_equal(tac_date_text((tac_date){last + 1, 0}).text, "invalid");
}

TEST(dates_are_read_or_refused) {
    assert_string_equal(tac_date_text(date_of(" 2000-2-29t7:05:00.250 tai\n")).text,
                        "2000-02-29T07:05:00.25");
    assert_string_equal(tac_date_text(date_of("2030-01-31 TAI")).text, "2030-01-31T00:00:00");
    const char *const cases[][2] = {
        {"1900-02-29", "no such day"},       {"0000-01-01", "no such day"},
        {"2030-13-01", "no such day"},       {"2016-12-31 23:59:60", "no such day or time"},
        {"2030-01-31T12:00:00Z", "not UTC"}, {"31/01/2030", "expected the form"}};
    for (size_t i = 0; i < TAC__LENGTH(cases); i++) {
        tac_error error = {0};
        assert_true(tac_date_parse(cases[i][0], &(tac_date){0}, &error) < 0);
        assert_contains(error.message, cases[i][1]);
    }
}

TEST(date_arithmetic_is_exact_and_checked) {
    tac_date start = date_of("1970-01-01 00:00:00.9");
    const tac_time times[] = {0, 1, -1, TAC_MS(100), -TAC_MS(901), TAC_TIME_MAX, -TAC_TIME_MAX};
    tac_date sum;
    tac_time time;
    for (size_t i = 0; i < TAC__LENGTH(times); i++) {
        assert_int_equal(tac_date_add(start, times[i], &sum), TAC_OK);
        assert_int_equal(tac_date_since(sum, start, &time), TAC_OK);
        assert_int_equal(time, times[i]);
    }
    assert_int_equal(tac_date_add(sum, -2, &sum), TAC_OK);
    assert_int_equal(tac_date_since(sum, start, &time), TAC_ERR_RANGE);
    assert_int_equal(tac_date_add(start, -TAC_SECONDS(1), &sum), TAC_OK);
    assert_string_equal(tac_date_text(sum).text, "1969-12-31T23:59:59.9");
    assert_int_equal(tac_date_add(date_of("0001-01-01"), -1, &sum), TAC_ERR_RANGE);
    assert_int_equal(tac_date_add(start, TAC_TIME_INVALID, &sum), TAC_ERR_RANGE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(times_are_read_as_people_type_them),
        cmocka_unit_test(no_digit_of_a_time_is_lost),
        cmocka_unit_test(a_time_that_rounding_would_spoil_is_refused),
        cmocka_unit_test(a_bad_time_is_refused_with_its_cause),
        cmocka_unit_test(times_print_exactly),
        cmocka_unit_test(the_calendar_agrees_with_the_c_library),
        cmocka_unit_test(dates_are_read_or_refused),
        cmocka_unit_test(date_arithmetic_is_exact_and_checked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
