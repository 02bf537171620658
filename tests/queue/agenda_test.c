#include "check.h"

#include <math.h>
#include <tactus/agenda.h>

typedef TAC_AGENDA(int64_t, int) Agenda;

typedef struct {
    int handled;
} Tally;

/* An event is the delay after which it comes again, one less. */
static void count_down(Agenda *agenda, Tally *tally, int delay) {
    tally->handled++;
    if (delay)
        tac_agenda_after(agenda, delay, delay - 1);
}

static bool two_are_handled(const Agenda *agenda, const Tally *tally) {
    (void)agenda;
    return tally->handled == 2;
}

TEST(the_test_is_asked_before_each_event_and_a_run_resumes) {
    Agenda agenda = {.now = -10};
    Tally tally = {0};
    tac_agenda_at(&agenda, -10, 3);
    assert_true(tac_agenda_cancel(&agenda, tac_agenda_at(&agenda, 99, 0)));
    for (int twice = 0; twice < 2; twice++) {
        assert_int_equal(tac_agenda_run_until(&agenda, &tally, count_down, two_are_handled),
                         TAC_STOPPED);
        assert_int_equal(agenda.now, -7);
    }
    assert_int_equal(tac_agenda_run(&agenda, &tally, count_down), TAC_IDLE);
    assert_int_equal(tally.handled, 4);
    assert_int_equal(agenda.now, -4);
    tac_agenda_free(&agenda);
}

TEST(a_refusal_in_a_handler_ends_the_run_and_loses_nothing) {
    Agenda agenda = {0};
    Tally tally = {0};
    tac_agenda_at(&agenda, 1, -1);
    tac_agenda_at(&agenda, 1, 0);
    assert_int_equal(tac_agenda_run(&agenda, &tally, count_down), TAC_ERR_PAST);
    assert_int_equal(tally.handled, 1);
    assert_int_equal(tac_agenda_run(&agenda, &tally, count_down), TAC_IDLE);
    assert_int_equal(tally.handled, 2);
    tac_agenda_free(&agenda);
}

TEST(the_first_refusal_before_a_run_is_its_result) {
    Agenda agenda = {.now = INT64_MAX - 1};
    Tally tally = {0};
    assert_true(tac_agenda_after(&agenda, 1, 0) > 0);
    assert_int_equal(tac_agenda_after(&agenda, 2, 0), TAC_ERR_RANGE);
    assert_int_equal(tac_agenda_at(&agenda, 0, 0), TAC_ERR_PAST);
    assert_int_equal(tac_agenda_run(&agenda, &tally, count_down), TAC_ERR_RANGE);
    assert_int_equal(tally.handled, 0);
    tac_agenda_free(&agenda);
}

#pragma GCC diagnostic ignored "-Wsign-conversion"

TEST(an_unsigned_clock_does_not_wrap) {
    TAC_AGENDA(uint64_t, int) agenda = {0};
    assert_int_equal(tac_agenda_after(&agenda, -1, 0), TAC_ERR_PAST);
    assert_int_equal(tac_agenda_at(&agenda, -1, 0), TAC_ERR_RANGE);
    assert_true(tac_agenda_after(&agenda, UINT64_MAX, 0) > 0);
    agenda.now = 1;
    assert_int_equal(tac_agenda_after(&agenda, UINT64_MAX, 0), TAC_ERR_RANGE);
    tac_agenda_free(&agenda);
}

TEST(seconds_refuse_nan_and_the_past_but_not_now) {
    TAC_AGENDA(double, int) agenda = {0};
    assert_true(tac_agenda_at(&agenda, -0.0, 0) > 0);
    assert_int_equal(tac_agenda_at(&agenda, -NAN, 0), TAC_ERR_RANGE);
    assert_int_equal(tac_agenda_after(&agenda, NAN, 0), TAC_ERR_RANGE);
    agenda.now = 1e9;
    assert_int_equal(tac_agenda_after(&agenda, -1e-30, 0), TAC_ERR_PAST);
    assert_true(tac_agenda_after(&agenda, 0, 0) > 0);
    tac_agenda_free(&agenda);
}

typedef struct {
    int year;
} Date;

TAC_QUEUE_ORDER(by_year, Date, a, b) {
    return a.year < b.year;
}

TEST(an_order_tells_the_past) {
    TAC_AGENDA(Date, int) agenda = {.now = {2000}};
    assert_int_equal(tac_agenda_at(&agenda, (Date){2001}, 0), TAC_ERR_STATE);
    tac_queue_order_by(&agenda.queue, by_year);
    assert_int_equal(tac_agenda_at(&agenda, (Date){1999}, 0), TAC_ERR_PAST);
    assert_true(tac_agenda_at(&agenda, (Date){2000}, 0) > 0);
    tac_agenda_free(&agenda);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_test_is_asked_before_each_event_and_a_run_resumes),
        cmocka_unit_test(a_refusal_in_a_handler_ends_the_run_and_loses_nothing),
        cmocka_unit_test(the_first_refusal_before_a_run_is_its_result),
        cmocka_unit_test(an_unsigned_clock_does_not_wrap),
        cmocka_unit_test(seconds_refuse_nan_and_the_past_but_not_now),
        cmocka_unit_test(an_order_tells_the_past),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
