/* All the parts of a machine in one seeded bench: on any number of threads, and across a restore.
 */
#include "plants.h"
#include "twin.h"

#include <tactus/can.h>
#include <tactus/checkpoint.h>
#include <tactus/serial.h>
#include <tactus/trace.h>

enum { MACHINES = 3, NODES = 4, SEEDS = 6 };

#define HALFWAY TAC_MS(40)

/* Stirs every part at random, and with whatever comes back. */
typedef struct {
    TAC_INPUT(void) tick;
    TAC_INPUT(tac_can_frame) frame;
    TAC_INPUT(double) number;
    TAC_INPUT(uint8_t) character;
    TAC_OUTPUT(tac_can_frame) send;
    TAC_OUTPUT(double) drive, kick;
    TAC_OUTPUT(tac_bytes) write;
    TAC_OUTPUT(unsigned) disturb;
    uint64_t sum;
} Unit;

static void mix(Unit *self, uint64_t word) {
    self->sum = (self->sum ^ word ^ (uint64_t)tac_now(self)) * 0x100000001B3;
}

TAC_INIT(Unit) {
    tac_schedule(&self->tick, tac_every(TAC_US(250) * tac_uniform_int(self, 2, 8)));
}

TAC_HANDLER(Unit, tick) {
    tac_can_frame frame = {.id = (uint32_t)tac_uniform_int(self, 0, 15), .size = 8};
    frame.is_extended = tac_bernoulli(self, 0.3);
    frame.switches_rate = frame.is_fd = tac_bernoulli(self, 0.3);
    memcpy(frame.data, &self->sum, sizeof self->sum);
    tac_send(&self->send, frame);
    tac_send(&self->drive, (double)(self->sum % 12));
    tac_send(&self->write, tac_bytes_of(self, &self->sum, self->sum % 4));
    if (tac_bernoulli(self, 0.1))
        tac_send(&self->kick, tac_uniform(self, 0, 0.02));
    if (tac_bernoulli(self, 0.02))
        tac_send(&self->disturb, 40);
}

TAC_HANDLER(Unit, frame, tac_can_frame frame) {
    mix(self, frame.id << 8 | frame.data[0]);
}

TAC_HANDLER(Unit, number, double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    mix(self, bits);
}

TAC_HANDLER(Unit, character, uint8_t character) {
    mix(self, character);
}

TAC_MODEL(Unit, TAC_PORTS(tick, frame, number, character, send, drive, kick, write, disturb),
          TAC_STATE(sum));

static void add_machine(tac_sim *sim, size_t number, tac_link **link, tac_uart **uart) {
    tac_can_bus *bus = tac_add(sim, tac_can_bus, TAC_INDEXED("can", number), .nodes = NODES,
                               .bit_rate = 1e6, .bit_error_rate = 1e-3, .queue_size = 4);
    Motor *motor = tac_add(sim, Motor, TAC_INDEXED("motor", number));
    Ball *ball = tac_add(sim, Ball, TAC_INDEXED("ball", number), .flight.value.speed = -100,
                         .restitution = 1e-3, .least_speed = 1e-3, .mark = 1e-5);
    *uart = tac_add(sim, tac_uart, TAC_INDEXED("uart", number), .baud = 57600, .fifo_size = 200);
    *link = tac_add(sim, tac_link, TAC_INDEXED("link", number), .bit_rate = 4e4, .capacity = 5,
                    .delay = TAC_US(300));
    tac_connect(&(*uart)->tx, &(*link)->in);
    tac_schedule(&motor->look, tac_every(TAC_US(700)));
    tac_can_accept(bus, 1, (tac_can_filter){.id = 1, .mask = 1});
    tac_can_keep_order(bus, 2);
    for (size_t i = 0; i < NODES; i++) {
        Unit *unit = tac_add(sim, Unit, TAC_INDEXED(TAC_INDEXED("unit", number), i));
        tac_can_join(bus, i, &unit->send, &unit->frame);
        tac_connect(&unit->disturb, &bus->disturb[i]);
        tac_connect(&unit->drive, &motor->drive);
        tac_connect(&unit->kick, &ball->kick);
        tac_connect(&unit->write, &(*uart)->write);
        tac_connect(&motor->speed, &unit->number);
        tac_connect(&ball->landed, &unit->number);
        tac_connect(&(*uart)->received, &unit->character);
    }
}

static tac_sim *built(uint64_t seed, unsigned threads) {
    tac_sim *sim =
        tac_sim_new(&(tac_config){.seed = seed, .threads = threads, .always_share = true});
    tac_link *links[MACHINES];
    tac_uart *uarts[MACHINES];
    for (size_t i = 0; i < MACHINES; i++)
        add_machine(sim, i, &links[i], &uarts[i]);
    for (size_t i = 0; i < MACHINES; i++)
        tac_set_latency(tac_connect(&links[i]->out, &uarts[(i + 1) % MACHINES]->rx),
                        seed % 2 ? TAC_MS(1) : 0);
    tac_add_fault(sim, "flip link[0].out p=0.5 bits=2");
    tac_add_fault(sim, "flip can[1].receive[0] member=data bytes=1 if.is_fd=true");
    tac_add_fault(sim, "freeze can[2].receive[3] if.id=7 p=0.5");
    return sim;
}

static tac_bytes saved_at(tac_sim *sim, tac_time time) {
    tac_bytes checkpoint;
    assert_runs(sim, time);
    if (tac_save_bytes(sim, &checkpoint))
        fail_msg("%s", tac_sim_error(sim));
    return checkpoint;
}

/* Frees the simulation. */
static void assert_ends_as(tac_sim *sim, tac_bytes expected) {
    tac_bytes end = saved_at(sim, 2 * HALFWAY);
    assert_int_equal(end.size, expected.size);
    assert_true(memcmp(end.data, expected.data, end.size) == 0);
    tac_bytes_release(&end);
    tac_sim_free(sim);
}

TEST(any_threads_and_a_restore_end_in_the_same_state) {
    uint64_t lost = 0;
    for (unsigned seed = 0; seed < SEEDS; seed++) {
        tac_sim *sim = built(seed, 1);
        tac_bytes halfway = saved_at(sim, HALFWAY + TAC_US(37) * seed);
        tac_bytes end = saved_at(sim, 2 * HALFWAY);
        assert_true(summary_of(sim, "can[0].errors").count &&
                    summary_of(sim, "link[0].drops").count);
        lost += summary_of(sim, "can[0].dropped[0]").count;
        assert_ends_as(built(seed, 2 + seed % 3), end);
        tac_sim *fresh = built(seed, 1 + seed % 2);
        assert_int_equal(tac_restore_bytes(fresh, halfway.data, halfway.size), TAC_OK);
        assert_ends_as(fresh, end);
        assert_int_equal(tac_restore_bytes(sim, halfway.data, halfway.size), TAC_OK);
        assert_ends_as(sim, end);
        tac_bytes_release(&halfway);
        tac_bytes_release(&end);
    }
    assert_true(lost > 0);
}

static uint64_t fingerprint_of(uint64_t seed, unsigned threads) {
    tac_sim *sim = built(seed, threads);
    uint64_t fingerprint = 0;
    assert_int_equal(tac_fingerprint_start(sim), TAC_OK);
    assert_runs(sim, HALFWAY);
    assert_int_equal(tac_fingerprint(sim, &fingerprint), TAC_OK);
    tac_sim_free(sim);
    return fingerprint;
}

TEST(every_delivery_is_the_same_on_any_threads) {
    assert_int_equal(fingerprint_of(0, 1), fingerprint_of(0, 3));
    assert_int_equal(fingerprint_of(1, 1), fingerprint_of(1, 2));
    assert_int_not_equal(fingerprint_of(0, 1), fingerprint_of(2, 1));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_threads_and_a_restore_end_in_the_same_state),
        cmocka_unit_test(every_delivery_is_the_same_on_any_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
