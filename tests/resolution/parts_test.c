/* The ready-made models are right in femtoseconds, and right or refused in milliseconds. */
#include "parts/plants.h"
#include "parts/twin.h"

#include <tactus/can.h>
#include <tactus/serial.h>

TAC_QUEUEING(Net, tac_nothing);

/* Also frees the simulation. */
static void assert_ends_at(tac_sim *sim, double seconds) {
    assert_int_equal(tac_run(sim), TAC_IDLE);
    assert_near(tac_to_seconds(tac_now(sim)), seconds, tac_to_seconds(1));
    tac_sim_free(sim);
}

static void assert_ends_or_needs(tac_sim *sim, double seconds, const char *resolution) {
    if (TAC_RESOLUTION == TAC_FEMTOSECOND)
        assert_ends_at(sim, seconds);
    else
        assert_fails(sim, TAC_SECONDS(1), resolution);
}

static tac_sim *sending_a_packet(double bit_rate) {
    tac_sim *sim = seeded(0);
    tac_link *link = tac_add(sim, tac_link, "link", .bit_rate = bit_rate, .overhead = 64);
    tac_schedule(&link->in, tac_at(0), (tac_bytes){0});
    return sim;
}

TEST(a_lone_packet_takes_its_time) {
    assert_ends_at(sending_a_packet(9600), 512 / 9600.0);
    assert_ends_or_needs(sending_a_packet(1e6), 512e-6, "=TAC_MICROSECOND");
    assert_ends_or_needs(sending_a_packet(400e9), 1.28e-9, "=TAC_PICOSECOND");
}

TEST(one_short_packet_among_long_ones_just_rounds) {
    tac_sim *sim = seeded(0);
    tac_link *link = tac_add(sim, tac_link, "link", .bit_rate = 6000);
    tac_schedule(&link->in, tac_at(0), tac_bytes_printf(sim, "%600s", "long"));
    tac_schedule(&link->in, tac_at(TAC_SECONDS(1)), tac_bytes_printf(sim, "s"));
    assert_ends_at(sim, 1 + 8 / 6000.0);
}

static tac_sim *sending_a_character(double baud) {
    tac_sim *sim = seeded(0);
    tac_uart *uart = tac_add(sim, tac_uart, "uart", .baud = baud);
    tac_schedule(&uart->write, tac_at(0), tac_bytes_printf(sim, "a"));
    return sim;
}

TEST(a_character_takes_its_time) {
    assert_ends_at(sending_a_character(110), 10 / 110.0);
    assert_ends_or_needs(sending_a_character(9600), 10 / 9600.0, "=TAC_MICROSECOND");
    assert_ends_or_needs(sending_a_character(3e6), 10 / 3e6, "=TAC_NANOSECOND");
}

static tac_sim *sending_a_frame(double bit_rate) {
    tac_sim *sim = seeded(0);
    tac_can_bus *bus = tac_add(sim, tac_can_bus, "bus", .nodes = 2, .bit_rate = bit_rate,
                               .stuffs_worst_case = true);
    tac_schedule(&bus->send[0], tac_at(0), (tac_can_frame){.id = 1, .size = 8});
    return sim;
}

TEST(a_frame_takes_its_time) {
    assert_ends_at(sending_a_frame(800), 135 / 800.0);
    assert_ends_or_needs(sending_a_frame(1e6), 135e-6, "=TAC_MICROSECOND");
}

TEST(a_timetable_keeps_its_rates) {
    static const double rates[] = {100, 1e5};
    tac_sim *sim = seeded(0);
    tac_add(sim, NetSource, "in", .rates = {.period = TAC_MS(100), .values = rates, .count = 2});
    if (TAC_RESOLUTION == TAC_MILLISECOND) {
        assert_fails(sim, 1, "=TAC_NANOSECOND");
        return;
    }
    assert_runs(sim, TAC_MS(110));
    assert_in_range(summary_of(sim, "in.created").count, 9700, 10500);
    tac_sim_free(sim);
}

/* Among these are motors whose steps of two milliseconds just fail. */
TEST(a_state_is_integrated_in_steps_of_a_few_units) {
    for (int millihenries = 10; millihenries <= 40; millihenries++) {
        tac_sim *sim = seeded(0);
        Motor *motor = tac_add(sim, Motor, "motor", .volts = 1, .inductance = millihenries * 1e-3);
        assert_runs(sim, TAC_SECONDS(5));
        assert_near(Motor_sample(motor).speed, 0.05 / (0.05 * 0.05 + 0.5e-4), 1e-3);
        tac_sim_free(sim);
    }
}

TEST(a_crossing_is_found_to_the_unit) {
    tac_sim *sim = seeded(0);
    Ball *ball = tac_add(sim, Ball, "ball", .least_speed = 100);
    TAC_FIFO(double) landings;
    tac_watch(&ball->landed, &landings);
    assert_runs(sim, TAC_SECONDS(1));
    double height = 0;
    tac_time time = 0;
    assert_true(tac_take_timed(&landings, &height, &time));
    assert_near(tac_to_seconds(time), sqrt(2 / 9.81), tac_to_seconds(1) + 1e-12);
    tac_sim_free(sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lone_packet_takes_its_time),
        cmocka_unit_test(one_short_packet_among_long_ones_just_rounds),
        cmocka_unit_test(a_character_takes_its_time),
        cmocka_unit_test(a_frame_takes_its_time),
        cmocka_unit_test(a_timetable_keeps_its_rates),
        cmocka_unit_test(a_state_is_integrated_in_steps_of_a_few_units),
        cmocka_unit_test(a_crossing_is_found_to_the_unit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
