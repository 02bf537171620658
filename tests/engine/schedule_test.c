/* Time, events, periods, keys and timers. */
#include "engine/stage.h"

#include <math.h>

static void assert_nothing_is_due(void) {
    tac_time next;
    assert_false(tac_next_time(sim, &next));
}

SCRIPT(schedule_7_then_8) {
    tac_schedule(&self->in, at_second(5), 7);
    tac_schedule(&self->in, at_second(5), 8);
}

TEST(two_events_on_one_input_at_one_time_both_arrive_in_order) {
    tac_add(sim, Actor, "a", .init = schedule_7_then_8);
    assert_story("5 s a 7, 5 s a 8");
}

SCRIPT(await_ack) {
    tac_schedule(&self->cue, at_second(5), 0);
    tac_schedule_keyed(&self->key, &self->in, at_second(5), -1);
}

SCRIPT(cancel_timeout) {
    tac_key newer;
    bool first = tac_cancel(self, self->key);
    tac_schedule_keyed(&newer, &self->in, at_second(6), 1);
    say(self, "%d then %d", first, tac_cancel(self, self->key));
}

TEST(an_ack_cancels_a_timeout_of_the_same_instant_and_the_key_goes_stale) {
    tac_add(sim, Actor, "a", .init = await_ack, .script = cancel_timeout);
    assert_story("5 s a 1 then 0, 6 s a 1");
}

TEST(a_cancelled_event_does_not_move_the_clock) {
    Actor *a = actor("a", NULL);
    tac_key key;
    tac_schedule(&a->in, at_second(2), 2);
    tac_schedule_keyed(&key, &a->in, at_second(9), 9);
    assert_true(tac_cancel(sim, key));
    assert_story("2 s a 2");
    assert_int_equal(tac_now(sim), TAC_SECONDS(2));
    assert_nothing_is_due();
}

SCRIPT(cancel_own_key) {
    say(self, "%d", tac_cancel(self, self->key));
}

TEST(an_event_cannot_be_cancelled_once_its_handler_has_started) {
    Actor *a = actor("a", cancel_own_key);
    tac_schedule_keyed(&a->key, &a->cue, at_second(1), 0);
    assert_story("1 s a 0");
}

TEST(a_periodic_event_can_cancel_its_next_occurrence) {
    Actor *a = actor("a", cancel_own_key);
    tac_schedule_keyed(&a->key, &a->cue, tac_every(TAC_SECONDS(1)), 0);
    assert_story("1 s a 1");
}

TEST(keys_that_name_nothing_are_harmless) {
    tac_key key;
    tac_schedule_keyed(&key, &actor("a", NULL)->in, at_second(1), 1);
    assert_false(tac_cancel(sim, (tac_key){0}));
    assert_false(tac_cancel(sim, (tac_key){key.model + 1, key.serial}));
    assert_false(tac_cancel(sim, (tac_key){key.model, UINT64_MAX}));
    assert_story("1 s a 1");
    assert_false(tac_cancel(sim, key));
}

static tac_key key_after_others(int count) {
    restart((tac_config){0});
    Actor *a = actor("a", NULL);
    Actor *other = actor("other", NULL);
    for (int i = 0; i < count; i++)
        tac_schedule_keyed(&other->key, &other->in, at_second(1), 0);
    tac_schedule_keyed(&a->key, &a->in, at_second(1), 0);
    return a->key;
}

TEST(a_key_depends_only_on_the_history_of_its_own_model) {
    tac_key alone = key_after_others(0);
    tac_key in_company = key_after_others(5);
    assert_memory_equal(&alone, &in_company, sizeof alone);
}

SCRIPT(schedule_for_next_second) {
    say(self, "tick");
    if (tac_now(self) == TAC_SECONDS(1))
        tac_schedule(&self->in, at_second(2), 1);
}

TEST(the_next_occurrence_is_scheduled_before_the_handler_runs) {
    tac_schedule(&actor("a", schedule_for_next_second)->cue, tac_every(TAC_SECONDS(1)), 0);
    assert_status(tac_run_until(sim, TAC_SECONDS(2)), TAC_DEADLINE);
    assert_string_equal(transcript(), "1 s a tick, 2 s a tick, 2 s a 1");
}

TEST(a_repetition_may_start_at_any_time) {
    Actor *a = actor("a", NULL);
    tac_schedule(&a->in, tac_repeat(tac_after(0), TAC_SECONDS(3)), 1);
    tac_schedule(&a->in, tac_repeat_hz(at_second(2), 0.5), 2);
    assert_status(tac_run_for(sim, TAC_SECONDS(4)), TAC_DEADLINE);
    assert_string_equal(transcript(), "0 s a 1, 2 s a 2, 3 s a 1, 4 s a 2");
}

TEST(a_timer_has_one_event_at_most) {
    Actor *a = actor("a", NULL);
    assert_false(tac_is_armed(&a->timer));
    assert_false(tac_disarm(&a->timer));
    tac_arm(&a->timer, at_second(1), 1);
    tac_arm(&a->timer, at_second(2), 2);
    assert_true(tac_is_armed(&a->timer));
    assert_story("2 s a ring 2");
    assert_false(tac_is_armed(&a->timer));
    tac_arm(&a->timer, tac_every(TAC_SECONDS(1)), 3);
    assert_status(tac_step(sim), TAC_OK);
    assert_true(tac_disarm(&a->timer));
    assert_story("3 s a ring 3");
}

TEST(a_refused_arming_leaves_the_timer_as_it_was) {
    Actor *a = actor("a", NULL);
    tac_arm(&a->timer, at_second(1), 1);
    assert_status(tac_start(sim), TAC_OK);
    assert_status(tac_arm(&a->timer, tac_after(-1), 2), TAC_ERR_PAST);
    assert_status(tac_run(sim), TAC_IDLE);
    assert_string_equal(transcript(), "1 s a ring 1");
}

TEST(a_deadline_takes_in_its_whole_instant_and_no_more) {
    Actor *a = actor("a", relay);
    tac_connect(&a->out, &a->in);
    tac_schedule(&a->in, at_second(10), 1);
    tac_schedule(&a->cue, at_second(10), 3);
    tac_schedule(&a->in, at_second(10), 2);
    tac_schedule(&a->in, tac_at(TAC_SECONDS(10) + 1), 4);
    assert_status(tac_run_until(sim, TAC_SECONDS(10)), TAC_DEADLINE);
    assert_string_equal(transcript(), "10 s a 1, 10 s a 2, 10 s a 3");
    assert_int_equal(tac_now(sim), TAC_SECONDS(10));
    tac_time next;
    assert_true(tac_next_time(sim, &next));
    assert_int_equal(next, TAC_SECONDS(10) + 1);
}

typedef struct {
    TAC_INPUT(void) fast, slow;
    tac_time latest;
    int fast_count, slow_count, coincidences, tenths;
} Metronome;

TAC_HANDLER(Metronome, fast) {
    self->tenths += tac_to_seconds(tac_now(self) - self->latest) == 0.1;
    self->latest = tac_now(self);
    self->fast_count++;
}

TAC_HANDLER(Metronome, slow) {
    self->coincidences += self->latest == tac_now(self);
    self->slow_count++;
}

TAC_MODEL(Metronome, TAC_PORTS(fast, slow));

TEST(periods_never_drift_apart) {
    Metronome *metronome = tac_add(sim, Metronome, "metronome");
    tac_schedule(&metronome->fast, tac_every(TAC_MS(1)));
    tac_schedule(&metronome->slow, tac_in_phase(1, tac_every(TAC_SECONDS(1))));
    assert_status(tac_run_until(sim, TAC_SECONDS(1000)), TAC_DEADLINE);
    assert_int_equal(metronome->fast_count, 1000000);
    assert_int_equal(metronome->slow_count, 1000);
    assert_int_equal(metronome->coincidences, 1000);
}

TEST(a_rate_of_3_hz_is_on_time_after_an_hour) {
    Metronome *metronome = tac_add(sim, Metronome, "metronome");
    tac_schedule(&metronome->fast, tac_every_hz(3));
    assert_status(tac_run_until(sim, TAC_HOURS(1)), TAC_DEADLINE);
    assert_int_equal(metronome->fast_count, 10800);
    assert_int_equal(metronome->latest, TAC_HOURS(1));
}

TEST(a_tenth_of_a_second_is_exact_on_day_200) {
    Metronome *metronome = tac_add(sim, Metronome, "metronome", .latest = TAC_DAYS(200));
    assert_status(tac_run_until(sim, TAC_DAYS(200)), TAC_DEADLINE);
    tac_schedule(&metronome->fast, tac_every(TAC_MS(100)));
    assert_status(tac_run_for(sim, TAC_SECONDS(100)), TAC_DEADLINE);
    assert_int_equal(metronome->tenths, 1000);
}

TEST(seconds_round_to_the_nearest_nanosecond_or_are_invalid) {
    volatile double seconds = 4.1;
    assert_int_equal(TAC_SECONDS(seconds), 4100000000);
    assert_int_equal(TAC_SECONDS(4.1), 4100000000);
    const double invalid[] = {NAN, -INFINITY, -1e10};
    for (size_t i = 0; i < sizeof invalid / sizeof *invalid; i++)
        assert_int_equal(TAC_SECONDS(invalid[i]), TAC_TIME_INVALID);
    volatile int64_t days = 200000;
    assert_int_equal(TAC_DAYS(days), TAC_TIME_NEVER);
    assert_int_equal(TAC_DAYS(-days), TAC_TIME_INVALID);
    assert_int_equal(TAC_SECONDS(seconds * INFINITY), TAC_TIME_NEVER);
    assert_int_equal(TAC_SECONDS(seconds * 1e10), TAC_TIME_NEVER);
}

TEST(a_bad_period_rate_time_or_phase_queues_nothing) {
    const struct {
        tac_when when;
        const char *cause;
    } cases[] = {
        {tac_every(0), "a period is at least 1 ns"},
        {tac_every(-1), "a period is at least 1 ns"},
        {tac_every(TAC_TIME_INVALID), "the period is NaN or out of range"},
        {tac_every_hz(0), "a rate is above 0 Hz"},
        {tac_every_hz(NAN), "a rate is above 0 Hz"},
        {tac_every_hz(2e9), "a rate above 1 GHz needs TAC_RESOLUTION=TAC_PICOSECOND"},
        {tac_after(TAC_TIME_INVALID), "the time is NaN or out of range"},
        {tac_in_phase(-1, tac_after(1)), "a phase is from 0 to 255"},
        {tac_in_phase(256, tac_after(1)), "a phase is from 0 to 255"},
    };
    Actor *a = actor("a", NULL);
    assert_status(tac_run_until(sim, TAC_SECONDS(1)), TAC_DEADLINE);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_status(tac_schedule(&a->in, cases[i].when, 0), TAC_ERR_RANGE);
        assert_contains(tac_sim_error(sim), "at 1 s in a: cannot schedule on a.in: ");
        assert_contains(tac_sim_error(sim), cases[i].cause);
        assert_nothing_is_due();
    }
}

SCRIPT(schedule_seconds_ahead) {
    tac_schedule(&self->in, tac_after(TAC_SECONDS(value)), value);
}

static void go_to_the_last_second(void) {
    assert_status(tac_run_until(sim, TAC_TIME_MAX - TAC_SECONDS(1)), TAC_DEADLINE);
}

TEST(the_last_time_can_be_reached) {
    Actor *a = actor("a", schedule_seconds_ahead);
    actor("bystander", NULL);
    go_to_the_last_second();
    assert_status(tac_process(&a->cue, 1), TAC_OK);
    assert_status(tac_run(sim), TAC_IDLE);
    assert_int_equal(tac_now(sim), TAC_TIME_MAX);
    assert_contains(transcript(), " a 1");
}

/* Only a run that would have to reach it fails. */
static void assert_never_due(void) {
    tac_time next;
    assert_status(tac_run_until(sim, TAC_TIME_MAX), TAC_DEADLINE);
    assert_true(tac_next_time(sim, &next));
    assert_int_equal(next, TAC_TIME_NEVER);
    assert_status(tac_step(sim), TAC_ERR_RANGE);
    assert_status(tac_run(sim), TAC_ERR_RANGE);
    assert_contains(tac_sim_error(sim), "the next event is past the last representable time");
}

TEST(an_event_past_the_end_of_time_is_pending_and_never_due) {
    Actor *a = actor("a", NULL);
    assert_status(tac_run_until(sim, 1), TAC_DEADLINE);
    assert_status(tac_arm(&a->timer, tac_after(TAC_TIME_NEVER), 1), TAC_OK);
    assert_status(tac_schedule_keyed(&a->key, &a->in, tac_every_hz(1e-300), 2), TAC_OK);
    assert_never_due();
    assert_true(tac_disarm(&a->timer));
    assert_true(tac_cancel(sim, a->key));
    assert_status(tac_run(sim), TAC_IDLE);
    assert_string_equal(transcript(), "");
}

TEST(time_does_not_wrap_for_the_host_or_a_model) {
    Actor *a = actor("a", schedule_seconds_ahead);
    go_to_the_last_second();
    assert_status(tac_run_for(sim, TAC_SECONDS(2)), TAC_ERR_RANGE);
    assert_status(tac_run_until(sim, TAC_TIME_NEVER), TAC_ERR_RANGE);
    assert_status(tac_schedule(&a->in, tac_after(TAC_SECONDS(2)), 0), TAC_OK);
    assert_status(tac_process(&a->cue, 2), TAC_OK);
    assert_never_due();
    assert_string_equal(transcript(), "");
}

TEST(time_does_not_wrap_for_a_period) {
    Actor *a = actor("a", NULL);
    go_to_the_last_second();
    tac_schedule(&a->in, tac_every(TAC_MS(600)), 1);
    assert_never_due();
    assert_string_equal(transcript(), "9223372036.454775806 s a 1");
}

TEST(time_does_not_wrap_for_a_latency) {
    Actor *a = actor("a", relay);
    tac_set_latency(tac_connect(&a->out, &actor("b", NULL)->in), TAC_SECONDS(2));
    go_to_the_last_second();
    assert_status(tac_process(&a->cue, 1), TAC_OK);
    assert_never_due();
    assert_string_equal(transcript(), "");
}

TEST(an_epoch_gives_times_their_dates) {
    tac_date epoch;
    tac_date date;
    assert_status(tac_date_at(sim, 0, &date), TAC_ERR_STATE);
    assert_status(tac_date_parse("2030-01-31T23:59:59", &epoch, NULL), TAC_OK);
    restart((tac_config){.epoch = &epoch});
    assert_status(tac_date_at(actor("a", NULL), TAC_SECONDS(2), &date), TAC_OK);
    assert_contains(tac_date_text(date).text, "2030-02-01T00:00:01");
    assert_int_equal(tac_time_of(sim, date), TAC_SECONDS(2));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGED(two_events_on_one_input_at_one_time_both_arrive_in_order),
        STAGED(an_ack_cancels_a_timeout_of_the_same_instant_and_the_key_goes_stale),
        STAGED(a_cancelled_event_does_not_move_the_clock),
        STAGED(an_event_cannot_be_cancelled_once_its_handler_has_started),
        STAGED(a_periodic_event_can_cancel_its_next_occurrence),
        STAGED(keys_that_name_nothing_are_harmless),
        STAGED(a_key_depends_only_on_the_history_of_its_own_model),
        STAGED(the_next_occurrence_is_scheduled_before_the_handler_runs),
        STAGED(a_repetition_may_start_at_any_time),
        STAGED(a_timer_has_one_event_at_most),
        STAGED(a_refused_arming_leaves_the_timer_as_it_was),
        STAGED(a_deadline_takes_in_its_whole_instant_and_no_more),
        STAGED(periods_never_drift_apart),
        STAGED(a_rate_of_3_hz_is_on_time_after_an_hour),
        STAGED(a_tenth_of_a_second_is_exact_on_day_200),
        STAGED(seconds_round_to_the_nearest_nanosecond_or_are_invalid),
        STAGED(a_bad_period_rate_time_or_phase_queues_nothing),
        STAGED(the_last_time_can_be_reached),
        STAGED(time_does_not_wrap_for_the_host_or_a_model),
        STAGED(an_event_past_the_end_of_time_is_pending_and_never_due),
        STAGED(time_does_not_wrap_for_a_period),
        STAGED(time_does_not_wrap_for_a_latency),
        STAGED(an_epoch_gives_times_their_dates),
    };
    return run_in_every_setup(tests);
}
