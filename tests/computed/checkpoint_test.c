/* A checkpoint has the values themselves. */
#include "computed/mill.h"

#include <tactus/checkpoint.h>

static void computed(Mill *self) {
    tac_send_computed(&self->out, TAC_SECONDS(1), square, 2);
    tac_schedule_computed(&self->in, tac_in_phase(1, at_second(1)), square, 3);
    tac_arm_computed(&self->timer, at_second(2), square, 4);
}

static void plain(Mill *self) {
    tac_send_after(&self->out, TAC_SECONDS(1), 4);
    tac_schedule(&self->in, tac_in_phase(1, at_second(1)), 9);
    tac_arm(&self->timer, at_second(2), 16);
}

static tac_bytes saved_after(unsigned threads, void (*script)(Mill *self)) {
    Mill *mill = open_mill(threads, script);
    tac_bytes saved;
    tac_process(&mill->start);
    assert_int_equal(tac_save_bytes(sim, &saved), TAC_OK);
    tac_run(sim);
    assert_int_equal(mill->sum, 4 + 9 + 16);
    tac_sim_free(sim);
    return saved;
}

TEST(it_is_that_of_plain_values_and_nothing_is_computed_twice) {
    tac_bytes expected = saved_after(1, plain);
    for (unsigned threads = 1; threads <= 3; threads++) {
        tac_bytes saved = saved_after(threads, computed);
        assert_int_equal(calls, 3);
        assert_int_equal(saved.size, expected.size);
        assert_memory_equal(saved.data, expected.data, expected.size);
        tac_bytes_release(&saved);
    }
    tac_bytes_release(&expected);
}

TEST(a_restore_drops_a_value_that_is_being_computed) {
    tac_bytes saved = saved_after(1, plain);
    Mill *mill = open_mill(2, plain);
    tac_start(sim);
    tac_schedule_computed(&mill->in, at_second(1), square, HELD);
    await_calls(1);
    assert_int_equal(tac_restore_bytes(sim, saved.data, saved.size), TAC_OK);
    is_released = true;
    tac_run(sim);
    assert_int_equal(mill->sum, 4 + 9 + 16);
    tac_sim_free(sim);
    tac_bytes_release(&saved);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_is_that_of_plain_values_and_nothing_is_computed_twice),
        cmocka_unit_test(a_restore_drops_a_value_that_is_being_computed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
