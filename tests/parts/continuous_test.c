/* The figures from SciPy 1.17 are of solve_ivp with DOP853, rtol=1e-13 and atol=1e-14. */
#include "plants.h"
#include "twin.h"

typedef TAC_FIFO(double) Numbers;

static double seconds_of_next(Numbers *numbers, double *number) {
    tac_time time;
    return tac_take_timed(numbers, number, &time) ? tac_to_seconds(time) : NAN;
}

/* After a second of a sawtooth that is set at 1 kHz. */
static Rotor driven_motor(tac_duration between_samples, double relative) {
    tac_sim *sim = seeded(0);
    Motor *motor = tac_add(sim, Motor, "motor", .rotor.solver.relative = relative);
    for (int i = 0; i < 1000; i++)
        tac_schedule(&motor->drive, tac_at(TAC_MS(i)), 12 * (i % 100 / 100.0));
    if (between_samples)
        tac_schedule(&motor->look, tac_every(between_samples));
    assert_runs(sim, TAC_SECONDS(1));
    Rotor end = Motor_sample(motor);
    tac_sim_free(sim);
    return end;
}

TEST(a_motor_agrees_with_scipy) {
    Rotor end = driven_motor(0, 0);
    assert_near(end.current, 7.7044148047372065, 2e-7);
    assert_near(end.speed, 159.27401848254718, 2e-6);
    assert_near(end.angle, 110.03375867521605, 2e-6);
    assert_near(end.temperature, 24.04046205737988, 2e-6);
    assert_near(driven_motor(0, 1e-12).speed, 159.27401848254718, 1e-8);
}

TEST(sampling_does_not_change_the_path) {
    Rotor plain = driven_motor(0, 0);
    Rotor sampled = driven_motor(TAC_US(137), 0);
    assert_memory_equal(&plain, &sampled, sizeof plain);
}

TEST(a_state_with_no_crossings_lets_the_run_end) {
    tac_sim *sim = seeded(0);
    Motor *motor = tac_add(sim, Motor, "motor", .volts = 1);
    assert_int_equal(tac_run(sim), TAC_IDLE);
    assert_int_equal(tac_now(sim), 0);
    assert_runs(sim, TAC_SECONDS(2));
    assert_near(Motor_sample(motor).speed, 0.05 / (0.05 * 0.05 + 0.5e-4), 1e-4);
    tac_sim_free(sim);
}

typedef struct {
    double position[3], velocity[3];
} Kepler;
TAC_STRUCT(Kepler, position, velocity);
TAC_CONTINUOUS(Track, Kepler);

typedef struct {
    TAC_TIMER(void) step;
    TAC_INPUT(void) descend;
    TAC_OUTPUT(double) node;
    Track track;
} Orbit;

TAC_DERIVATIVE(Orbit, track, Kepler y) {
    const double *r = y.position;
    const double *v = y.velocity;
    double pull = -398600.4418 / pow(r[0] * r[0] + r[1] * r[1] + r[2] * r[2], 1.5);
    return (Kepler){{v[0], v[1], v[2]}, {pull * r[0], pull * r[1], pull * r[2]}};
}

TAC_CROSSING(Orbit, descend, Kepler y) {
    return y.position[2];
}

TAC_DYNAMICS(Orbit, track, step, descend);

TAC_INIT(Orbit) {
    Orbit_change(self);
}

TAC_HANDLER(Orbit, descend) {
    tac_send(&self->node, Orbit_sample(self).position[2]);
}

TAC_MODEL(Orbit, TAC_PORTS(step, descend, node), TAC_STATE(track));

TEST(an_orbit_and_its_nodes_agree_with_scipy) {
    tac_sim *sim = seeded(0);
    Orbit *orbit = tac_add(sim, Orbit, "orbit",
                           .track = {.value = {{7000, 0, 0}, {0, 7, 5}},
                                     .solver = {.relative = 1e-12, .absolute = 1e-12}});
    Numbers nodes;
    tac_watch(&orbit->node, &nodes);
    assert_runs(sim, TAC_DAYS(1));
    Kepler end = Orbit_sample(orbit);
    assert_near(end.position[0], -8801.699845825666, 1e-4);
    assert_near(end.position[1], -6313.733627015499, 1e-4);
    assert_near(end.position[2], -4509.809733582509, 1e-4);
    assert_int_equal(tac_sink_count(&nodes), 9);
    assert_near(seconds_of_next(&nodes, NULL), 4971.180425808373, 1e-6);
    while (tac_sink_count(&nodes) > 1)
        tac_take(&nodes, NULL);
    assert_near(seconds_of_next(&nodes, NULL), 84510.0672386548, 1e-4);
    tac_sim_free(sim);
}

TEST(a_ball_bounces_to_rest_and_the_run_ends) {
    tac_sim *sim = seeded(0);
    Ball *ball = tac_add(sim, Ball, "ball");
    Numbers landings;
    tac_watch(&ball->landed, &landings);
    assert_int_equal(tac_run(sim), TAC_IDLE);
    assert_near(tac_to_seconds(tac_now(sim)), 2.558634, 1e-6);
    assert_near(seconds_of_next(&landings, NULL), 0.451523641, 1e-12);
    assert_in_range(tac_sink_count(&landings), 38, 44);
    for (double height; tac_take(&landings, &height);)
        assert_true(height <= 0 && height > -5e-9);

    tac_process(&ball->kick, 0.001); /* from the floor, for far less than the latest step */
    double kicked = tac_to_seconds(tac_now(sim));
    assert_int_equal(tac_run(sim), TAC_IDLE);
    assert_near(seconds_of_next(&landings, NULL) - kicked, 0.002 / 9.81, 2e-9);
    tac_sim_free(sim);
}

TEST(a_ball_that_cannot_rest_fails_before_it_falls_through) {
    const double restitutions[] = {0.1, 0.3, 0.7, 0.95};
    for (size_t i = 0; i < LENGTH(restitutions); i++) {
        tac_sim *sim = seeded(0);
        tac_add(sim, Ball, "ball", .least_speed = 0, .restitution = restitutions[i]);
        assert_fails(sim, TAC_SECONDS(30), "crossings of land come ever closer");
    }
}

TEST(a_crossing_is_planned_again_after_a_change) {
    tac_sim *sim = seeded(0);
    Ball *ball = tac_add(sim, Ball, "ball");
    Numbers landings;
    tac_watch(&ball->landed, &landings);
    tac_schedule(&ball->kick, tac_at(TAC_MS(400)), 0.4 * 9.81); /* which stops it */
    assert_runs(sim, TAC_SECONDS(1));
    assert_near(seconds_of_next(&landings, NULL), 0.4 + sqrt(2 / 9.81 - 0.16), 1e-9);
    tac_sim_free(sim);
}

TEST(a_crossing_comes_once_though_a_change_is_due_with_it) {
    tac_sim *sim = seeded(0);
    Ball *ball = tac_add(sim, Ball, "ball");
    Numbers landings;
    tac_watch(&ball->landed, &landings);
    tac_schedule(&ball->move_mark, tac_at(TAC_NS(451523641)), 50);
    assert_runs(sim, TAC_MS(500));
    assert_int_equal(tac_sink_count(&landings), 1);
    tac_sim_free(sim);
}

TEST(a_graze_within_a_step_and_a_jump_are_crossings) {
    tac_sim *sim = seeded(0);
    Ball *ball = tac_add(sim, Ball, "ball", .flight.value.speed = 9.81, .mark = 5.905 - 1e-6);
    Numbers passes;
    tac_watch(&ball->passed, &passes);
    tac_schedule(&ball->move_mark, tac_at(TAC_MS(1500)), 1);
    assert_runs(sim, TAC_SECONDS(2));
    assert_near(seconds_of_next(&passes, NULL), 1 - sqrt(2e-6 / 9.81), 2e-9);
    assert_near(seconds_of_next(&passes, NULL), 1.5, 0);
    assert_int_equal(tac_sink_count(&passes), 0);
    tac_sim_free(sim);
}

static void assert_motor_fails(double inductance, double volts, const char *cause) {
    tac_sim *sim = seeded(0);
    Motor *motor = tac_add(sim, Motor, "motor", .inductance = inductance,
                           .rotor.solver.max_stiff_steps = 1000);
    tac_schedule(&motor->drive, tac_at(TAC_MS(1)), volts);
    tac_schedule(&motor->look, tac_at(TAC_SECONDS(1)));
    assert_fails(sim, TAC_SECONDS(1), cause);
}

TEST(stiffness_and_nan_fail_with_their_cause) {
    assert_motor_fails(1e-7, 12, "the system is stiff, and has taken 1000 steps");
    assert_motor_fails(1e-12, 12, "needs steps below the resolution");
    assert_motor_fails(1e-3, NAN, "past 1 ms, where current is 0: it or its rate is NaN");

    tac_sim *sim = seeded(0);
    tac_add(sim, Ball, "ball", .mark = NAN);
    assert_fails(sim, 1, "the crossing function of pass is NaN");
    sim = seeded(0);
    tac_add(sim, Orbit, "orbit", .track.value = {{7000}, {0, INFINITY}});
    assert_fails(sim, 1, "where position[1] is 0");
}

TEST(an_input_that_is_set_unannounced_fails) {
    tac_sim *sim = seeded(0);
    Motor *motor = tac_add(sim, Motor, "motor", .volts = 1);
    assert_runs(sim, TAC_MS(15));
    motor->volts = 2;
    tac_schedule(&motor->drive, tac_after(0), 2); /* whose Motor_change() then comes too late */
    assert_fails(sim, TAC_MS(20), "changed unannounced");
}

TEST(a_state_that_is_set_unannounced_fails) {
    tac_sim *sim = seeded(0);
    Motor *motor = tac_add(sim, Motor, "motor", .volts = 1);
    assert_runs(sim, TAC_MS(15));
    assert_int_equal(tac_set_member(sim, "motor.rotor.value.speed", "3"), TAC_OK);
    tac_schedule(&motor->look, tac_after(0));
    assert_fails(sim, TAC_MS(20), "its continuous state has changed unannounced");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_motor_agrees_with_scipy),
        cmocka_unit_test(sampling_does_not_change_the_path),
        cmocka_unit_test(a_state_with_no_crossings_lets_the_run_end),
        cmocka_unit_test(an_orbit_and_its_nodes_agree_with_scipy),
        cmocka_unit_test(a_ball_bounces_to_rest_and_the_run_ends),
        cmocka_unit_test(a_ball_that_cannot_rest_fails_before_it_falls_through),
        cmocka_unit_test(a_crossing_is_planned_again_after_a_change),
        cmocka_unit_test(a_crossing_comes_once_though_a_change_is_due_with_it),
        cmocka_unit_test(a_graze_within_a_step_and_a_jump_are_crossings),
        cmocka_unit_test(stiffness_and_nan_fail_with_their_cause),
        cmocka_unit_test(an_input_that_is_set_unannounced_fails),
        cmocka_unit_test(a_state_that_is_set_unannounced_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
