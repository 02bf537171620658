#include "check.h"
#include "described.h"
#include "model/hooks.h"
#include "type/type.h"

#include <tactus/tactus.h>
#include <tactus/trace.h>

typedef struct {
    uint8_t tag;
    uint32_t count;
} Padded;
TAC_STRUCT(Padded, tag, count);

typedef struct {
    float x, y, z;
} Point;
TAC_STRUCT(Point, x, y, z);

typedef struct {
    TAC_INPUT(uint64_t) in[2], other;
    TAC_INPUT(void) poke;
    TAC_INPUT(uint8_t) byte;
    TAC_INPUT(Point) point;
    TAC_INPUT(Padded) padded;
    TAC_INPUT(Packet) packet;
    TAC_REQUEST(void, int) poll;
    TAC_REPLIER(void, int) state;
    int answer;
} Probe;

#define IGNORE(port, Type)                 \
    TAC_HANDLER(Probe, port, Type value) { \
        (void)value;                       \
    }
IGNORE(in, uint64_t)
IGNORE(other, uint64_t)
IGNORE(byte, uint8_t)
IGNORE(point, Point)
IGNORE(padded, Padded)
IGNORE(packet, Packet)

TAC_HANDLER(Probe, poke) {
    tac_ask(&self->poll);
}

TAC_REPLIES(Probe, poll, const int *replies, size_t count) {
    (void)count;
}

TAC_ANSWER(Probe, state) {
    return self->answer;
}

TAC_MODEL(Probe, TAC_PORTS(in, other, poke, byte, (point, Point), (padded, Padded),
                           (packet, Packet), poll, state));

typedef struct {
    tac_sim *sim;
    Probe *a, *b;
} Bench;

static Bench bench_on(unsigned threads) {
    tac_sim *sim = tac_sim_new(&(tac_config){.threads = threads, .always_share = true});
    assert_int_equal(tac_fingerprint_start(sim), TAC_OK);
    Probe *a = tac_add(sim, Probe, "a");
    Probe *b = tac_add(sim, Probe, "b");
    tac_connect(&a->poll, &b->state);
    return (Bench){sim, a, b};
}

static uint64_t finish(Bench bench) {
    uint64_t fingerprint = 0;
    assert_int_equal(tac_run(bench.sim), TAC_IDLE);
    assert_int_equal(tac_fingerprint(bench.sim, &fingerprint), TAC_OK);
    assert_int_equal(fingerprint, tac_model_fingerprint(bench.a) + tac_model_fingerprint(bench.b));
    tac_sim_free(bench.sim);
    return fingerprint;
}

enum { PLAIN, TIME, PHASE, VALUE, ELEMENT, PORT, MODEL, ORDER, REPLY, CHANGES };

static uint64_t fingerprint_with(int change) {
    Bench bench = bench_on(1);
    Probe *probe = change == MODEL ? bench.b : bench.a;
    tac_when when = tac_at(change == TIME ? 2 : 1);
    when.phase = change == PHASE;
    bench.b->answer = change == REPLY;
    tac_schedule(&probe->in[change == ELEMENT], when, change == ORDER ? 8 : 7);
    tac_schedule(&probe->in[0], when, change == ORDER ? 7 : 8);
    if (change == PORT)
        tac_schedule(&probe->in[0], when, 9);
    else
        tac_schedule(&probe->other, when, change == VALUE ? 10 : 9);
    tac_schedule(&bench.a->poke, tac_at(5));
    return finish(bench);
}

TEST(every_part_of_a_delivery_counts) {
    assert_int_equal(fingerprint_with(PLAIN), fingerprint_with(PLAIN));
    for (int one = 0; one < CHANGES; one++)
        for (int other = 0; other < one; other++)
            assert_int_not_equal(fingerprint_with(one), fingerprint_with(other));
}

static void schedule_every_type(Probe *probe, int filler) {
    Padded padded;
    memset(&padded, filler, sizeof padded);
    padded.tag = 1;
    padded.count = 2;
    Packet packet = sample_packet();
    packet.label[4] = (char)filler;
    tac_schedule(&probe->padded, tac_at(1), padded);
    tac_schedule(&probe->packet, tac_at(1), packet);
    tac_schedule(&probe->byte, tac_at(1), 3);
    tac_schedule(&probe->point, tac_at(1), ((Point){1, 2, 3}));
    tac_schedule(&probe->in[1], tac_at(1), 4);
    tac_schedule(&probe->poke, tac_at(1));
    tac__value_release(TAC_TYPE(Packet), &packet);
}

static uint64_t finish_every_type(Bench bench, int filler) {
    schedule_every_type(bench.a, filler);
    schedule_every_type(bench.b, filler);
    return finish(bench);
}

TEST(padding_and_threads_do_not_count) {
    assert_int_equal(finish_every_type(bench_on(1), 0), finish_every_type(bench_on(3), 0x55));
}

static void look_away(tac__observer *observer, tac__outbox *outbox, const tac__delivery *delivery) {
    (void)observer, (void)outbox, (void)delivery;
}

TEST(it_is_the_same_beside_another_observer) {
    Bench watched = bench_on(1);
    tac__observer other = {.before = look_away};
    tac__bench_observe(tac__bench_of(tac__model_of(watched.sim)), &other);
    assert_int_equal(finish_every_type(watched, 0), finish_every_type(bench_on(1), 0));
}

typedef struct {
    float x, y;
} Undescribed;

typedef struct {
    TAC_INPUT(Undescribed) in;
} Vague;

TAC_HANDLER(Vague, in, Undescribed point) {
    (void)point;
}

TAC_MODEL(Vague, TAC_PORTS(in));

TEST(a_missing_description_is_refused_by_name) {
    Bench bench = bench_on(1);
    tac_add(bench.sim, Vague, "vague");
    assert_int_equal(tac_run(bench.sim), TAC_ERR_TYPE);
    assert_contains(tac_sim_error(bench.sim), "cannot fingerprint vague.in: describe its type");
    tac_sim_free(bench.sim);
}

TEST(it_cannot_start_late_or_be_read_unstarted) {
    tac_sim *sim = tac_sim_new(NULL);
    tac_start(sim);
    assert_int_equal(tac_fingerprint_start(sim), TAC_ERR_STATE);
    assert_int_equal(tac_fingerprint(sim, &(uint64_t){0}), TAC_ERR_STATE);
    assert_contains(tac_sim_error(sim), "tac_fingerprint_start");
    tac_sim_free(sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_part_of_a_delivery_counts),
        cmocka_unit_test(padding_and_threads_do_not_count),
        cmocka_unit_test(it_is_the_same_beside_another_observer),
        cmocka_unit_test(a_missing_description_is_refused_by_name),
        cmocka_unit_test(it_cannot_start_late_or_be_read_unstarted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
