/* The examples' models, step by step, on 1, 2, 4 and 8 threads. */
#include "check.h"

#include "espresso/espresso.h"
#include "stepper/stepper.h"

#include <math.h>
#include <tactus/checkpoint.h>

typedef TAC_SLOT(double) Slot;

static tac_config config;

static void expect(tac_sim *sim, tac_time time, Slot *slot, double expected) {
    double value = NAN;
    assert_string_equal(tac_sim_error(sim), "");
    assert_int_equal(tac_now(sim), time);
    assert_true(tac_take(slot, &value));
    assert_true(value == expected);
}

static void expect_nothing(tac_sim *sim, tac_time time, Slot *slot) {
    assert_int_equal(tac_now(sim), time);
    assert_false(tac_take(slot, NULL));
}

static double gauge(Espresso machine) {
    double volume = NAN;
    tac_query(&machine.tank->gauge, &volume);
    return volume;
}

static void brew(tac_sim *sim, Espresso machine, Slot *flow, tac_time end) {
    tac_time start = tac_now(sim);
    tac_process(&machine.controller->button);
    expect(sim, start, flow, 4.5e-6);
    tac_step(sim);
    expect(sim, end, flow, 0);
}

/* All that follows the first shot. It frees the simulation. */
static void run_dry_and_refill(tac_sim *sim, Espresso machine, Slot *flow) {
    assert_true(gauge(machine) == 0.0013875);
    for (int shot = 2; shot <= 13; shot++)
        brew(sim, machine, flow, TAC_SECONDS(25 * shot));
    brew(sim, machine, flow, 333333333333);
    assert_true(gauge(machine) == 0);
    tac_process(&machine.controller->button);
    expect_nothing(sim, 333333333333, flow);

    tac_process(&machine.controller->dial, TAC_SECONDS(30));
    tac_process(&machine.tank->fill, 1e-3);
    brew(sim, machine, flow, 363333333333);
    tac_schedule(&machine.controller->button, tac_after(TAC_SECONDS(15)));
    brew(sim, machine, flow, 378333333333);
    assert_int_equal(tac_step(sim), TAC_IDLE);
    tac_sim_free(sim);
}

TEST(the_espresso_machine_runs_dry_and_is_refilled) {
    tac_sim *sim = tac_sim_new(&config);
    Espresso machine = espresso_add(sim, ESPRESSO_FULL_TANK);
    Slot flow;
    tac_watch(&machine.pump->flow, &flow);

    brew(sim, machine, &flow, TAC_SECONDS(25));
    run_dry_and_refill(sim, machine, &flow);
}

TEST(the_espresso_machine_goes_on_from_a_checkpoint) {
#ifdef TACTUS_WITH_CHECKPOINT
    tac_bytes checkpoint = {0};
    for (int is_restored = 0; is_restored < 2; is_restored++) {
        tac_sim *sim = tac_sim_new(&config);
        Espresso machine = espresso_add(sim, ESPRESSO_FULL_TANK);
        Slot flow;
        tac_watch(&machine.pump->flow, &flow);
        if (is_restored) {
            assert_int_equal(tac_restore_bytes(sim, checkpoint.data, checkpoint.size), TAC_OK);
        } else {
            brew(sim, machine, &flow, TAC_SECONDS(25));
            assert_int_equal(tac_save_bytes(sim, &checkpoint), TAC_OK);
        }
        run_dry_and_refill(sim, machine, &flow);
    }
    tac_bytes_release(&checkpoint);
#else
    skip();
#endif
}

TEST(a_fill_during_a_brew_puts_off_running_dry) {
    tac_sim *sim = tac_sim_new(&config);
    Espresso machine = espresso_add(sim, 45e-6);
    Slot flow;
    tac_watch(&machine.pump->flow, &flow);
    tac_schedule(&machine.tank->fill, tac_at(TAC_SECONDS(5)), -1);
    tac_schedule(&machine.tank->fill, tac_at(TAC_SECONDS(5)), 9e-6);
    tac_process(&machine.controller->button);
    tac_run(sim);
    expect(sim, TAC_SECONDS(12), &flow, 0);

    double would_flow = 0;
    tac_query(&machine.pump->test, &would_flow, PUMP_ON);
    assert_true(would_flow == 4.5e-6);
    assert_int_equal(tac_process(&machine.controller->dial, 0), TAC_ERR_MODEL);
    tac_sim_free(sim);
}

TEST(the_motor_wraps_and_refuses_two_live_coils) {
    tac_sim *sim = tac_sim_new(&config);
    Driver *driver = tac_add(sim, Driver, "driver", .current = 1);
    Motor *motor = tac_add(sim, Motor, "motor", .position.value = 199);
    tac_connect(&driver->coils, &motor->coils);

    tac_process(&driver->rate, 0); /* clamped to +1 Hz */
    assert_int_equal(motor->position.value, 0);
    tac_process(&driver->rate, 1e6); /* and this to 1 kHz, from the pulse at 1 s */
    tac_run_until(sim, TAC_MS(1010));
    assert_int_equal(motor->position.value, 11);
    assert_int_equal(tac_process(&motor->coils, (Currents){0, 0}), TAC_OK);
    assert_int_equal(motor->position.value, 11);
    assert_int_equal(tac_process(&motor->coils, (Currents){1, 1}), TAC_ERR_MODEL);
    assert_string_equal(tac_sim_error(sim), "at 1.01 s in motor: (1 A, 1 A) is no phase");
    tac_sim_free(sim);
}

typedef struct {
    TAC_INPUT(double) in;
    TAC_OUTPUT(double) out;
    double gain;
    tac_time delay;
} Stage;

TAC_HANDLER(Stage, in, double value) {
    if (self->delay)
        tac_send_after(&self->out, self->delay, self->gain * value);
    else
        tac_send(&self->out, self->gain * value);
}

TAC_MODEL(Stage, TAC_PORTS(in, out));

TEST(doublers_and_delays_give_84_then_42) {
    tac_sim *sim = tac_sim_new(&config);
    Stage *doubler1 = tac_add(sim, Stage, "doubler1", .gain = 2);
    Stage *doubler2 = tac_add(sim, Stage, "doubler2", .gain = 2);
    Stage *delay1 = tac_add(sim, Stage, "delay1", .gain = 1, .delay = TAC_SECONDS(1));
    Stage *delay2 = tac_add(sim, Stage, "delay2", .gain = 1, .delay = TAC_SECONDS(1));
    tac_connect(&doubler1->out, &delay1->in);
    tac_connect(&doubler1->out, &doubler2->in);
    tac_connect(&doubler2->out, &delay2->in);
    tac_connect(&delay1->out, &delay2->in);
    Slot result;
    tac_watch(&delay2->out, &result);

    tac_process(&doubler1->in, 21);
    expect_nothing(sim, 0, &result);
    tac_step(sim);
    expect(sim, TAC_SECONDS(1), &result, 84);
    tac_step(sim);
    expect(sim, TAC_SECONDS(2), &result, 42);
    tac_sim_free(sim);
}

TEST(the_delayed_multiplier_gives_14) {
    tac_sim *sim = tac_sim_new(&config);
    Stage *first = tac_add(sim, Stage, "first", .gain = 2, .delay = TAC_SECONDS(1));
    Stage *second = tac_add(sim, Stage, "second", .gain = 2, .delay = TAC_SECONDS(1));
    tac_connect(&first->out, &second->in);
    Slot result;
    tac_watch(&second->out, &result);

    tac_process(&first->in, 3.5);
    tac_step(sim);
    expect_nothing(sim, TAC_SECONDS(1), &result);
    tac_step(sim);
    expect(sim, TAC_SECONDS(2), &result, 14);
    tac_sim_free(sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_espresso_machine_runs_dry_and_is_refilled),
        cmocka_unit_test(the_espresso_machine_goes_on_from_a_checkpoint),
        cmocka_unit_test(a_fill_during_a_brew_puts_off_running_dry),
        cmocka_unit_test(the_motor_wraps_and_refuses_two_live_coils),
        cmocka_unit_test(doublers_and_delays_give_84_then_42),
        cmocka_unit_test(the_delayed_multiplier_gives_14),
    };
    int failures = 0;
    for (unsigned threads = 1; threads <= 8; threads *= 2) {
        config = (tac_config){.threads = threads, .always_share = true};
        failures += cmocka_run_group_tests(tests, NULL, NULL);
    }
    return failures;
}
