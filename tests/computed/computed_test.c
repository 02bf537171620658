/* Who computes a value, and when. tests/random checks the results. */
#include "computed/mill.h"

#include <fenv.h>
#include <sys/wait.h>
#include <unistd.h>

static void send_nine(Mill *self) {
    tac_send_computed(&self->out, TAC_SECONDS(2), square, 3);
}

TEST(a_later_send_has_the_result_on_any_number_of_threads) {
    for (unsigned threads = 1; threads <= 3; threads++) {
        Mill *mill = open_mill(threads, send_nine);
        tac_schedule(&mill->start, at_second(1));
        assert_int_equal(tac_run(sim), TAC_IDLE);
        assert_int_equal(mill->sum, 9);
        assert_int_equal(mill->latest, TAC_SECONDS(3));
        assert_int_equal(calls, 1);
        tac_sim_free(sim);
    }
}

TEST(a_worker_computes_a_value_while_the_host_is_away) {
    Mill *mill = open_mill(2, send_nine);
    tac_process(&mill->start);
    await_calls(1);
    uv_sleep(5); /* so that it falls asleep */
    tac_schedule_computed(&mill->in, at_second(5), square, 4);
    await_calls(2);
    tac_run(sim);
    assert_int_equal(mill->sum, 9 + 16);
    assert_int_equal(calls, 2);
    tac_sim_free(sim);
}

static void cancel_and_rearm(Mill *self) {
    tac_key key;
    tac_schedule_computed_keyed(&key, &self->in, at_second(1), square, 2);
    tac_cancel(self, key);
    tac_arm_computed(&self->timer, at_second(2), square, 3);
    tac_arm_computed(&self->timer, at_second(3), square, 5);
}

TEST(one_thread_never_computes_what_is_cancelled) {
    Mill *mill = open_mill(1, cancel_and_rearm);
    tac_process(&mill->start);
    tac_run(sim);
    assert_int_equal(mill->sum, 25);
    assert_int_equal(calls, 1);
    tac_sim_free(sim);
}

TEST(a_worker_passes_over_what_was_cancelled_while_it_was_busy) {
    Mill *mill = open_mill(2, cancel_and_rearm);
    tac_schedule_computed(&mill->in, at_second(9), square, HELD);
    await_calls(1);
    tac_process(&mill->start);
    is_released = true;
    await_calls(2);
    tac_run(sim);
    assert_int_equal(mill->sum, 25 + 49);
    assert_int_equal(calls, 2);
    tac_sim_free(sim);
}

TEST(a_run_does_not_wait_for_a_cancelled_value_that_was_begun) {
    Mill *mill = open_mill(2, NULL);
    tac_key key;
    tac_schedule_computed_keyed(&key, &mill->in, at_second(1), square, HELD);
    tac_schedule_computed(&mill->in, at_second(2), square, 2);
    for (int waited = 0; calls == 0 && waited < PATIENCE_MS; waited++)
        uv_sleep(1);
    assert_true(tac_cancel(sim, key));
    uint64_t start = uv_hrtime();
    assert_int_equal(tac_run(sim), TAC_IDLE);
    assert_true(uv_hrtime() - start < UINT64_C(500000) * PATIENCE_MS);
    assert_int_equal(mill->sum, 4);
    is_released = true;
    tac_sim_free(sim);
}

static void release_after_two_calls(void *unused) {
    (void)unused;
    for (int waited = 0; calls < 2 && waited < PATIENCE_MS; waited++)
        uv_sleep(1);
    uv_sleep(20);
    is_released = true;
}

TEST(whoever_waits_for_a_value_computes_others_and_then_sleeps) {
    Mill *mill = open_mill(2, NULL);
    tac_schedule_computed(&mill->in, at_second(1), square, HELD);
    await_calls(1);
    tac_schedule_computed(&mill->in, at_second(2), square, 2);
    uv_thread_t releaser;
    assert_int_equal(uv_thread_create(&releaser, release_after_two_calls, NULL), 0);
    tac_step(sim);
    assert_int_equal(calls, 2);
    assert_int_equal(mill->sum, 49);
    uv_thread_join(&releaser);
    tac_sim_free(sim);
}

enum { FLOOD = 5000 };

static void flood(Mill *self) {
    for (int i = 0; i < FLOOD; i++)
        tac_schedule_computed(&self->in, tac_after(TAC_SECONDS(i % 7)), square, i % 10);
}

TEST(each_of_more_values_than_the_workers_can_take_is_computed_once) {
    Mill *mill = open_mill(3, flood);
    for (int i = 0; i < 3; i++)
        tac_schedule(&mill->start, at_second(3 * i));
    tac_run(sim);
    assert_int_equal(mill->sum, 3 * FLOOD / 10 * 285);
    assert_int_equal(calls, 3 * FLOOD);
    tac_sim_free(sim);
}

TEST(a_periodic_value_is_computed_once) {
    Mill *mill = open_mill(2, NULL);
    tac_schedule_computed(&mill->in, tac_every(TAC_SECONDS(1)), square, 3);
    tac_run_until(sim, TAC_SECONDS(4));
    assert_int_equal(mill->sum, 4 * 9);
    assert_int_equal(calls, 1);
    tac_sim_free(sim);
}

TAC_COMPUTATION(first_half, tac_bytes, text, tac_bytes) {
    tac_bytes half;
    tac_bytes_new(&half, text.data, text.size / 2);
    return half;
}

static void halve_and_then_blunder(Mill *self) {
    tac_bytes word = tac_bytes_printf(self, "abcdef");
    tac_schedule_computed(&self->text, tac_after(0), first_half, word);
    tac_schedule_computed(&self->text, at_second(9), first_half, word);
    if (tac_now(self) > 0)
        tac_schedule_computed(&self->text, at_second(0), first_half, word);
}

TEST(a_mistake_fails_the_run_as_for_a_plain_value_and_no_bytes_leak) {
    for (unsigned threads = 1; threads <= 2; threads++) {
        Mill *mill = open_mill(threads, halve_and_then_blunder);
        tac_schedule(&mill->start, tac_repeat(at_second(0), TAC_SECONDS(1)));
        assert_int_equal(tac_run(sim), TAC_ERR_PAST);
        assert_contains(tac_sim_error(sim), "on mill.text at 0 s, which is in the past");
        assert_int_equal(mill->letters, 3);
        assert_int_equal(tac_schedule_computed(&mill->in, at_second(5), square, 1), TAC_ERR_PAST);
        tac_sim_free(sim);
    }
}

static void hoard(Mill *self) {
    static const char page[1 << 16];
    tac_key key;
    tac_schedule_computed_keyed(&key, &self->text, at_second(9999), first_half,
                                tac_bytes_of(self, page, sizeof page));
}

TEST(the_bytes_of_values_to_come_count_against_the_limit_on_memory) {
    for (unsigned threads = 1; threads <= 2; threads++) {
        Mill *mill =
            open_with((tac_config){.threads = threads, .max_pending_bytes = 8 << 20}, hoard);
        tac_schedule(&mill->start, tac_every(TAC_SECONDS(1)));
        assert_int_equal(tac_run_until(sim, TAC_SECONDS(1000)), TAC_ERR_LIMIT);
        tac_sim_free(sim);
    }
}

TAC_COMPUTATION(rounding_mode, int, unused, int) {
    return fegetround();
}

TEST(a_value_is_rounded_as_it_would_have_been_when_it_was_scheduled) {
    Mill *mill = open_mill(2, NULL);
    tac_schedule_computed(&mill->in, at_second(1), square, 0); /* starts the worker */
    fesetround(FE_UPWARD);
    tac_schedule_computed(&mill->in, at_second(1), rounding_mode, 0);
    fesetround(FE_TONEAREST);
    tac_run(sim);
    assert_int_equal(mill->sum, FE_UPWARD);
    assert_int_equal(fegetround(), FE_TONEAREST);
    tac_sim_free(sim);
}

TEST(the_child_of_a_fork_computes_what_a_worker_of_its_parent_had_begun) {
    Mill *mill = open_mill(2, NULL);
    tac_schedule_computed(&mill->in, at_second(1), square, HELD);
    await_calls(1);
    pid_t child = fork();
    is_released = true;
    tac_run(sim);
    if (child == 0)
        _exit((int)mill->sum);
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(WEXITSTATUS(status), 49);
    tac_sim_free(sim);
}

typedef struct {
    TAC_INPUT(int) in;
    tac_status *outcome;
} Latecomer;

TAC_HANDLER(Latecomer, in, int value) {}

TAC_DROP(Latecomer) {
    *self->outcome = tac_schedule_computed(&self->in, at_second(2), square, 2);
}

TAC_MODEL(Latecomer, TAC_PORTS(in));

/* By then the backlog has been freed, or else never will be, as the sanitizers would say. */
TEST(a_drop_hook_is_refused) {
    for (int earlier_values = 0; earlier_values <= 1; earlier_values++) {
        tac_status outcome = TAC_OK;
        Mill *mill = open_mill(2, NULL);
        tac_add(sim, Latecomer, "latecomer", .outcome = &outcome);
        if (earlier_values)
            tac_schedule_computed(&mill->in, at_second(1), square, 1);
        tac_run(sim);
        tac_sim_free(sim);
        assert_int_equal(outcome, TAC_ERR_STATE);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_later_send_has_the_result_on_any_number_of_threads),
        cmocka_unit_test(a_worker_computes_a_value_while_the_host_is_away),
        cmocka_unit_test(one_thread_never_computes_what_is_cancelled),
        cmocka_unit_test(a_worker_passes_over_what_was_cancelled_while_it_was_busy),
        cmocka_unit_test(a_run_does_not_wait_for_a_cancelled_value_that_was_begun),
        cmocka_unit_test(whoever_waits_for_a_value_computes_others_and_then_sleeps),
        cmocka_unit_test(each_of_more_values_than_the_workers_can_take_is_computed_once),
        cmocka_unit_test(a_periodic_value_is_computed_once),
        cmocka_unit_test(a_mistake_fails_the_run_as_for_a_plain_value_and_no_bytes_leak),
        cmocka_unit_test(the_bytes_of_values_to_come_count_against_the_limit_on_memory),
        cmocka_unit_test(a_value_is_rounded_as_it_would_have_been_when_it_was_scheduled),
        cmocka_unit_test(the_child_of_a_fork_computes_what_a_worker_of_its_parent_had_begun),
        cmocka_unit_test(a_drop_hook_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
