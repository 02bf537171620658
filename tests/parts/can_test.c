#include "twin.h"

#include <tactus/can.h>

typedef TAC_FIFO(tac_can_frame) Frames;

/* At 1 Mbit/s, so that a microsecond is a bit. */
#define ADD_BUS(sim, ...) tac_add(sim, tac_can_bus, "can", .bit_rate = 1e6, __VA_ARGS__)

static void send_at(tac_can_bus *bus, size_t node, int microseconds, tac_can_frame frame) {
    tac_schedule(&bus->send[node], tac_at(TAC_US(microseconds)), frame);
}

static tac_can_frame next_of(Frames *frames, tac_time *time) {
    tac_can_frame frame = {0};
    assert_true(tac_take_timed(frames, &frame, time));
    return frame;
}

/* A frame written out bit by bit, to check the library's tables against. */
typedef struct {
    bool bits[800];
    size_t count;
} Bits;

static void put(Bits *bits, uint32_t value, int width) {
    while (width--)
        bits->bits[bits->count++] = value >> width & 1;
}

static Bits up_to_crc(const tac_can_frame *frame, uint32_t code) {
    Bits bits = {0};
    put(&bits, frame->is_extended ? frame->id >> 18 : frame->id, 12);
    if (frame->is_extended) {
        put(&bits, 3, 2);
        put(&bits, frame->id, 18);
    }
    put(&bits, frame->is_remote, 1);
    if (frame->is_fd)
        put(&bits, 8U | frame->switches_rate * 2U, frame->is_extended ? 4 : 5);
    else
        put(&bits, 0, 2);
    put(&bits, code, 4);
    for (size_t i = 0; !frame->is_remote && i < frame->size; i++)
        put(&bits, frame->data[i], 8);
    return bits;
}

static size_t stuffed_after(const Bits *bits, size_t count) {
    size_t stuffed = 0;
    size_t run = 0;
    bool last = true;
    for (size_t i = 0; i < count; i++) {
        run = bits->bits[i] == last ? run + 1 : 1;
        last = bits->bits[i];
        if (run == 5) {
            stuffed++;
            last = !last;
            run = 1;
        }
    }
    return stuffed;
}

/* With a data rate of four times the other. */
static double microseconds_of(const tac_can_frame *frame, uint32_t code) {
    Bits bits = up_to_crc(frame, code);
    if (frame->is_fd) {
        size_t switched = frame->is_extended ? 36 : 17;
        size_t slow = switched + stuffed_after(&bits, switched - 1) + 12;
        size_t all = bits.count + stuffed_after(&bits, bits.count - 1) + 4 +
                     (frame->size > 16 ? 21 + 7 : 17 + 6) + 13;
        return (double)slow + (double)(all - slow) / (frame->switches_rate ? 4 : 1);
    }
    uint32_t crc = 0;
    for (size_t i = 0; i < bits.count; i++)
        crc = (crc << 1 ^ (bits.bits[i] != (crc >> 14) ? 0x4599 : 0)) & 0x7FFF;
    put(&bits, crc, 15);
    return (double)(bits.count + stuffed_after(&bits, bits.count) + 13);
}

static tac_can_frame random_frame(tac_sim *dice, uint32_t *code) {
    static const uint8_t sizes[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 12, 16, 20, 24, 32, 48, 64};
    tac_can_frame frame = {.is_extended = tac_bernoulli(dice, 0.5),
                           .is_fd = tac_bernoulli(dice, 0.5)};
    *(frame.is_fd ? &frame.switches_rate : &frame.is_remote) = tac_bernoulli(dice, 0.3);
    frame.id = (uint32_t)(tac_random_bits(dice) >> (frame.is_extended ? 35 : 53));
    *code = (uint32_t)tac_uniform_int(dice, 0, frame.is_fd ? 15 : 8);
    frame.size = sizes[*code];
    for (size_t i = 0; i < frame.size; i++)
        frame.data[i] = tac_bernoulli(dice, 0.5) ? (uint8_t)tac_random_bits(dice) : 0;
    return frame;
}

static double time_to_carry(tac_sim *sim, tac_can_bus *bus, tac_can_frame frame) {
    tac_time start = tac_now(sim);
    tac_process(&bus->send[0], frame);
    assert_int_equal(tac_run(sim), TAC_IDLE);
    return tac_to_seconds(tac_now(sim) - start) * 1e6;
}

TEST(frames_last_as_long_as_their_bits) {
    tac_sim *sim = seeded(1);
    tac_can_bus *exact = ADD_BUS(sim, .nodes = 2, .data_rate = 4e6);
    tac_can_bus *worst = tac_add(sim, tac_can_bus, "worst", .nodes = 2, .bit_rate = 1e6,
                                 .data_rate = 4e6, .stuffs_worst_case = true);
    for (int i = 0; i < 5000; i++) {
        uint32_t code;
        tac_can_frame frame = random_frame(sim, &code);
        assert_near(time_to_carry(sim, exact, frame), microseconds_of(&frame, code), 1e-6);
        assert_true(time_to_carry(sim, worst, frame) > microseconds_of(&frame, code) - 1e-6);
    }
    assert_near(time_to_carry(sim, exact, (tac_can_frame){0}), 47 + 6, 1e-6);
    assert_near(time_to_carry(sim, worst, (tac_can_frame){.size = 8}), 135, 1e-6);
    assert_near(time_to_carry(sim, worst, (tac_can_frame){.size = 8, .is_extended = true}), 160,
                1e-6);
    tac_sim_free(sim);
}

TEST(the_worst_response_is_not_the_first) {
    tac_sim *sim = seeded(0);
    tac_can_bus *bus =
        tac_add(sim, tac_can_bus, "can", .nodes = 3, .bit_rate = 125e3, .stuffs_worst_case = true);
    for (uint32_t i = 3; i-- > 0;)
        tac_schedule(&bus->send[i], tac_repeat(tac_at(0), TAC_US(i ? 3500 : 2500)),
                     (tac_can_frame){.id = i + 1, .size = 7});
    assert_runs(sim, TAC_MS(7));
    tac_summary third = summary_of(sim, "can.response[2]");
    assert_int_equal(third.count, 2);
    assert_near(third.min, 3e-3, 0);
    assert_near(third.max, 3.5e-3, 0);
    assert_near(summary_of(sim, "can.load").mean, 1, 1e-12);
    tac_sim_free(sim);
}

TEST(standard_and_extended_identifiers_stay_distinct) {
    tac_sim *sim = seeded(0);
    tac_can_bus *bus = ADD_BUS(sim, .nodes = 3);
    Frames got[3];
    for (size_t i = 0; i < 3; i++)
        tac_watch(&bus->receive[i], &got[i]);
    tac_can_accept(bus, 1, (tac_can_filter){.id = 3, .mask = 0x7FF});
    tac_can_accept(bus, 1, (tac_can_filter){.id = 2, .mask = 0x7FE});
    tac_can_accept(bus, 2, (tac_can_filter){.id = 3, .mask = 0x1FFFFFFF, .is_extended = true});
    send_at(bus, 0, 0, (tac_can_frame){.id = 3});
    send_at(bus, 0, 0, (tac_can_frame){.id = 4});
    send_at(bus, 0, 0, (tac_can_frame){3, .is_extended = true});
    tac_run(sim);
    assert_false(next_of(&got[1], NULL).is_extended);
    assert_true(next_of(&got[2], NULL).is_extended);
    for (size_t i = 0; i < 3; i++)
        assert_int_equal(tac_sink_count(&got[i]), 0);
    tac_sim_free(sim);
}

TEST(arbitration_goes_by_the_bits_on_the_wire) {
    const tac_can_frame order[] = {{3, .is_extended = true},
                                   {.id = 1},
                                   {1, .is_remote = true},
                                   {1 << 18, .is_extended = true},
                                   {1 << 18, .is_extended = true, .is_remote = true},
                                   {.id = 2}};
    tac_sim *sim = seeded(0);
    tac_can_bus *bus = ADD_BUS(sim, .nodes = 2);
    Frames frames;
    tac_watch(&bus->frames, &frames);
    for (size_t i = LENGTH(order); i-- > 0;) /* each in a later pass over time 0 */
        tac_process(&bus->send[i % 2], order[i]);
    tac_run(sim);
    for (size_t i = 0; i < LENGTH(order); i++) {
        tac_can_frame frame = next_of(&frames, NULL);
        assert_true(frame.id == order[i].id && frame.is_remote == order[i].is_remote);
    }
    tac_sim_free(sim);
}

TEST(a_frame_on_the_wire_keeps_it_and_a_queue_is_bounded) {
    tac_sim *sim = seeded(0);
    tac_can_bus *bus = ADD_BUS(sim, .nodes = 2, .queue_size = 3);
    tac_can_keep_order(bus, 1);
    Frames frames;
    tac_watch(&bus->frames, &frames);
    for (uint32_t i = 0; i < 8; i++)
        send_at(bus, i / 4, (int)i, (tac_can_frame){.id = i < 4 ? 9 - i : 20 - i});
    tac_run(sim);
    const uint32_t order[] = {9, 7, 8, 16, 15, 14};
    for (size_t i = 0; i < LENGTH(order); i++)
        assert_int_equal(next_of(&frames, NULL).id, order[i]);
    assert_int_equal(summary_of(sim, "can.dropped[1]").count, 1);
    tac_sim_free(sim);
}

typedef struct {
    tac_sim *sim;
    tac_can_bus *bus;
    Frames frames;
    TAC_SLOT(tac_can_status) status[2];
} Troubled;

/* The frame has 55 bits, and an attempt that fails 61. */
static Troubled troubled(unsigned attempts, bool recovers) {
    Troubled rig = {.sim = seeded(0)};
    rig.bus = ADD_BUS(rig.sim, .nodes = 2, .stuffs_worst_case = true, .recovers = recovers);
    tac_watch(&rig.bus->frames, &rig.frames);
    tac_watch(&rig.bus->status[0], &rig.status[0]);
    tac_watch(&rig.bus->status[1], &rig.status[1]);
    send_at(rig.bus, 0, 0, (tac_can_frame){.id = 5});
    tac_schedule(&rig.bus->disturb[0], tac_at(0), attempts);
    return rig;
}

static void assert_status(Troubled *rig, size_t node, tac_can_state state, unsigned transmit,
                          unsigned receive) {
    tac_can_status status = {0};
    assert_true(tac_take(&rig->status[node], &status));
    assert_int_equal(status.state, state);
    assert_int_equal(status.transmit_errors, transmit);
    assert_int_equal(status.receive_errors, receive);
}

TEST(a_frame_is_sent_again_after_an_error_unless_a_better_has_come) {
    Troubled rig = troubled(2, true);
    send_at(rig.bus, 0, 100, (tac_can_frame){.id = 4});
    tac_run(rig.sim);
    tac_time time;
    assert_int_equal(next_of(&rig.frames, &time).id, 4);
    assert_int_equal(time, TAC_US(2 * 61 + 55));
    assert_int_equal(next_of(&rig.frames, NULL).id, 5);
    assert_status(&rig, 0, TAC_CAN_ACTIVE, 14, 0);
    assert_status(&rig, 1, TAC_CAN_ACTIVE, 0, 0);
    assert_int_equal(rig.bus->errors.count, 2);
    tac_sim_free(rig.sim);
}

enum { OFF_AT = 32 * 61 + 16 * 8 };

TEST(errors_make_a_node_passive_then_off_and_it_recovers) {
    Troubled rig = troubled(32, true);
    assert_runs(rig.sim, TAC_US(16 * 61));
    assert_status(&rig, 0, TAC_CAN_PASSIVE, 128, 0);
    assert_runs(rig.sim, TAC_US(OFF_AT));
    assert_status(&rig, 0, TAC_CAN_BUS_OFF, 256, 0);
    assert_status(&rig, 1, TAC_CAN_ACTIVE, 0, 32);
    tac_process(&rig.bus->send[0], (tac_can_frame){.id = 6});
    tac_run(rig.sim);
    assert_int_equal(tac_now(rig.sim), TAC_US(OFF_AT + 128 * 11));
    assert_status(&rig, 0, TAC_CAN_ACTIVE, 0, 0);
    assert_int_equal(summary_of(rig.sim, "can.dropped[0]").count, 2);
    assert_int_equal(tac_sink_count(&rig.frames), 0);
    tac_sim_free(rig.sim);
}

TEST(a_node_alone_goes_passive_and_tries_until_another_is_back) {
    Troubled rig = troubled(32, false);
    send_at(rig.bus, 1, 3000, (tac_can_frame){.id = 7});
    assert_runs(rig.sim, TAC_MS(50));
    assert_status(&rig, 1, TAC_CAN_PASSIVE, 128, 32);
    tac_process(&rig.bus->restart[0]);
    assert_int_equal(tac_run(rig.sim), TAC_IDLE);
    tac_time time;
    assert_int_equal(next_of(&rig.frames, &time).id, 7);
    assert_in_range(time, TAC_US(50000 + 127 * 69), TAC_US(50000 + 131 * 69));
    tac_sim_free(rig.sim);
}

TEST(bit_errors_come_at_their_rate) {
    tac_sim *sim = seeded(3);
    tac_can_bus *bus = ADD_BUS(sim, .nodes = 2, .stuffs_worst_case = true, .bit_error_rate = 1e-3);
    tac_schedule(&bus->send[0], tac_every(TAC_MS(1)), (tac_can_frame){.id = 1});
    assert_runs(sim, TAC_SECONDS(20));
    double errors = (double)bus->errors.count;
    assert_near(errors / (errors + (double)bus->carried.count), 1 - pow(0.999, 44), 0.005);
    tac_sim_free(sim);
}

TEST(what_can_cannot_carry_is_refused) {
    const struct {
        tac_can_frame frame;
        const char *cause;
    } cases[] = {{{.id = 0x800}, "0x800 with 0 bytes, but a standard identifier has 11 bits"},
                 {{1 << 29, .is_extended = true}, "29 bits"},
                 {{.size = 9}, "at most 8 bytes"},
                 {{1, 9, .is_fd = true}, "12, 16"},
                 {{1, .is_fd = true, .is_remote = true}, "cannot be remote"}};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        tac_sim *sim = seeded(0);
        send_at(ADD_BUS(sim, .nodes = 2), 0, 0, cases[i].frame);
        assert_fails(sim, 1, cases[i].cause);
    }
    tac_sim *sim = seeded(0);
    tac_can_keep_order(tac_add(sim, tac_can_bus, "can"), 0);
    assert_fails(sim, 1, "from 1 to 1024 nodes, not 0");
    sim = seeded(0);
    tac_can_keep_order(ADD_BUS(sim, .nodes = 2), 2);
    assert_fails(sim, 1, "there is no node 2");
}

TEST(a_bad_rate_is_refused_during_a_run_too) {
    for (int is_off = 0; is_off < 2; is_off++) {
        tac_sim *sim = seeded(0);
        tac_can_bus *bus = tac_add(sim, tac_can_bus, "can", .nodes = 2, .recovers = false);
        tac_schedule(&bus->disturb[0], tac_at(0), is_off ? 100 : 0);
        tac_schedule(&bus->send[0], tac_every(TAC_MS(400)), (tac_can_frame){.id = 5});
        tac_schedule(&bus->restart[0], tac_at(TAC_MS(600)));
        assert_runs(sim, TAC_MS(500));
        bus->bit_rate = 1e30;
        assert_fails(sim, TAC_SECONDS(1), "is over 1 bit in each unit of time");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_last_as_long_as_their_bits),
        cmocka_unit_test(the_worst_response_is_not_the_first),
        cmocka_unit_test(standard_and_extended_identifiers_stay_distinct),
        cmocka_unit_test(arbitration_goes_by_the_bits_on_the_wire),
        cmocka_unit_test(a_frame_on_the_wire_keeps_it_and_a_queue_is_bounded),
        cmocka_unit_test(a_frame_is_sent_again_after_an_error_unless_a_better_has_come),
        cmocka_unit_test(errors_make_a_node_passive_then_off_and_it_recovers),
        cmocka_unit_test(a_node_alone_goes_passive_and_tries_until_another_is_back),
        cmocka_unit_test(bit_errors_come_at_their_rate),
        cmocka_unit_test(what_can_cannot_carry_is_refused),
        cmocka_unit_test(a_bad_rate_is_refused_during_a_run_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
