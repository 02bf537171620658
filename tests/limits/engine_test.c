/* Limits of the engine. Where a count is too large to reach, its counter is set near the limit. */
#include "limits/edge.h"

#include "examples/famine.h"
#include "model/bench.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

typedef struct {
    TAC_INPUT(int) digit;
    TAC_INPUT(tac_bytes) packet;
    TAC_INPUT(void) flood;
    TAC_OUTPUT(int) out;
    TAC_OUTPUT(int) *taps;
    int number;
    size_t bytes;
} Node;

TAC_HANDLER(Node, digit, int digit) {
    self->number = 10 * self->number + digit;
}

TAC_HANDLER(Node, packet, tac_bytes packet) {
    self->bytes += packet.size;
}

TAC_HANDLER(Node, flood) {
    tac_schedule(&self->flood, tac_after(1));
    tac_schedule(&self->flood, tac_after(1));
}

TAC_MODEL(Node, TAC_PORTS(digit, packet, flood, out, taps));

static tac__bench *bench_of(tac_sim *sim) {
    return tac__bench_of(tac__model_of(sim));
}

/* Models. */

typedef struct {
    int levels_below;
} Nest;

TAC_DECLARE_MODEL(Nest);

TAC_BUILD(Nest) {
    if (self->levels_below)
        tac_add(self, Nest, "n", .levels_below = self->levels_below - 1);
}

TAC_MODEL(Nest);

TEST(submodels_nest_as_deep_as_a_path_allows) {
    tac_sim *sim = new_sim();
    tac_add(sim, Nest, "a", .levels_below = 127);
    assert_int_equal(tac_sim_status(sim), TAC_OK);
    assert_int_equal(tac_model_count(sim), 128);
    tac_add(sim, Nest, "bc", .levels_below = 127);
    assert_refused(sim, tac_start(sim), TAC_ERR_NAME, "makes a path of over 255 bytes");
    tac_sim_free(sim);
}

/* With no memory, a model that the limit lets in gets no further than the list of models. */
static void add_model_after(size_t count, tac_status status, const char *cause) {
    tac_sim *sim = new_sim();
    tac_add(sim, Node, "first");
    bench_of(sim)->models.count = count;
    famine_plan(0, LONG_MAX);
    tac_add(sim, Node, "last");
    famine_plan(0, 0);
    bench_of(sim)->models.count = 1;
    assert_refused(sim, tac_start(sim), status, cause);
    tac_sim_free(sim);
}

TEST(the_count_of_models) {
    add_model_after(INT32_MAX - 1, TAC_ERR_MEMORY, "in last: out of memory");
    add_model_after(INT32_MAX, TAC_ERR_LIMIT, "in last: a bench has at most 2147483647 models");
}

static void make_ports_with_no_memory(size_t count, tac_status status, const char *cause) {
    tac_sim *sim = new_sim();
    Node *node = tac_add(sim, Node, "node");
    famine_plan(0, LONG_MAX);
    tac_make_ports(node, &node->taps, count);
    famine_plan(0, 0);
    assert_refused(sim, tac_start(sim), status, cause);
    tac_sim_free(sim);
}

TEST(the_count_of_ports_in_an_array) {
    make_ports_with_no_memory(INT32_MAX, TAC_ERR_MEMORY, "out of memory");
    make_ports_with_no_memory((size_t)INT32_MAX + 1, TAC_ERR_LIMIT,
                              "taps cannot have 2147483648 ports: the most is 2147483647");
}

TEST(the_last_connection_keeps_its_place_in_the_order) {
    tac_sim *sim = new_sim();
    Node *first = tac_add(sim, Node, "first");
    Node *last = tac_add(sim, Node, "last");
    Node *receiver = tac_add(sim, Node, "receiver");
    tac_set_latency(tac_connect(&first->out, &receiver->digit), 1);
    bench_of(sim)->connection_count = INT32_MAX - 1;
    tac_set_latency(tac_connect(&last->out, &receiver->digit), 1);
    tac_schedule(&receiver->digit, tac_in_phase(1, tac_at(1)), 3);
    tac_process(&last->out, 2);
    tac_process(&first->out, 1);
    assert_int_equal(tac_run(sim), TAC_IDLE);
    assert_int_equal(receiver->number, 123);
    tac_sim_free(sim);
}

TEST(one_connection_more_is_refused) {
    tac_sim *sim = new_sim();
    Node *node = tac_add(sim, Node, "node");
    bench_of(sim)->connection_count = INT32_MAX;
    tac_connect(&node->out, &node->digit);
    assert_refused(sim, tac_start(sim), TAC_ERR_LIMIT, "at most 2147483647 connections");
    tac_sim_free(sim);
}

/* Alignment. */

typedef struct {
    alignas(64) int value;
} Line;
TAC_STRUCT(Line, value);

typedef struct {
    TAC_INPUT(Line) in;
    Line last;
} Aligned;

TAC_HANDLER(Aligned, in, Line line) {
    self->last = line;
}

TAC_MODEL(Aligned, TAC_PORTS((in, Line)));

TEST(a_model_and_a_payload_may_be_aligned_to_64_bytes) {
    tac_sim *sim = new_sim();
    Aligned *model = tac_add(sim, Aligned, "aligned");
    tac_schedule(&model->in, tac_after(1), (Line){7});
    assert_int_equal(tac_run(sim), TAC_IDLE);
    assert_int_equal((uintptr_t)model % 64, 0);
    assert_int_equal(model->last.value, 7);
    tac_sim_free(sim);
}

/* Memory. */

enum { KIB = 1 << 10, MIB = 1 << 20 };

typedef struct {
    char table[TAC_STAND_IN_BYTES - KIB];
} Large;
TAC_MODEL(Large);

typedef struct {
    char table[KIB];
} Small;
TAC_MODEL(Small);

TEST(stand_ins_of_all_types_share_their_room) {
    tac_sim *sim = new_sim();
    famine_plan(0, LONG_MAX);
    const Large *large = tac_add(sim, Large, "large");
    const Small *small = NULL;
    for (size_t i = 0; i < 100; i++) /* the first few fit in memory that is at hand */
        small = tac_add(sim, Small, TAC_INDEXED("small", i));
    famine_plan(0, 0);
    assert_non_null(large);
    assert_null(small);
    assert_refused(sim, tac_start(sim), TAC_ERR_MEMORY, "out of memory");
    tac_sim_free(sim);
}

TEST(pending_events_may_take_4_gib) {
    tac_sim *sim = new_sim();
    Node *node = tac_add(sim, Node, "node");
    tac_schedule(&node->flood, tac_at(1));
    bench_of(sim)->budget.used += (size_t)4092 * MIB;
    assert_int_equal(tac_run_until(sim, 12), TAC_DEADLINE);
    assert_refused(sim, tac_run_until(sim, 18), TAC_ERR_LIMIT,
                   "over 4294967296 bytes (max_pending_bytes)");
    tac_sim_free(sim);
}

TEST(the_contents_of_bytes_are_not_counted_as_pending) {
    static char zeros[2 * MIB];
    tac_sim *sim = tac_sim_new(&(tac_config){.max_pending_bytes = MIB});
    Node *node = tac_add(sim, Node, "node");
    tac_schedule(&node->packet, tac_after(1), tac_bytes_of(sim, zeros, sizeof zeros));
    assert_int_equal(tac_run(sim), TAC_IDLE);
    assert_int_equal(node->bytes, sizeof zeros);
    tac_sim_free(sim);
}

static size_t length_of_error(int length_of_cause) {
    tac_sim *sim = new_sim();
    tac_fail(sim, "%*s", length_of_cause, "!");
    size_t length = strlen(tac_sim_error(sim));
    tac_sim_free(sim);
    return length;
}

TEST(a_long_error_is_cut) {
    const int prefix = (int)strlen("at 0 s: ");
    assert_int_equal(length_of_error(1023 - prefix), 1023);
    assert_int_equal(length_of_error(1024 - prefix), 1023);
}

/* Time. */

TEST(the_last_nanosecond_is_in_range_and_the_next_is_not) {
    tac_sim *sim = new_sim();
    Node *node = tac_add(sim, Node, "node");
    tac_run_until(sim, 1);
    assert_int_equal(tac_schedule(&node->digit, tac_after(TAC_TIME_MAX - 1), 1), TAC_OK);
    assert_int_equal(tac_schedule(&node->digit, tac_after(TAC_TIME_MAX), 2), TAC_OK);
    assert_refused(sim, tac_run(sim), TAC_ERR_RANGE, "past the last representable time");
    assert_int_equal(tac_now(sim), TAC_TIME_MAX);
    assert_int_equal(node->number, 1);
    tac_sim_free(sim);
}

TEST(an_event_may_repeat_each_nanosecond) {
    tac_sim *sim = new_sim();
    Node *node = tac_add(sim, Node, "node");
    tac_schedule(&node->digit, tac_every(1), 1);
    tac_schedule(&node->digit, tac_every_hz(TAC_HZ_MAX), 2);
    assert_int_equal(tac_run_until(sim, 3), TAC_DEADLINE);
    assert_int_equal(node->number, 121212);
    assert_refused(sim, tac_schedule(&node->digit, tac_every(0), 3), TAC_ERR_RANGE,
                   "a period is at least 1 ns");
    tac_when too_often = tac_every_hz(nextafter(TAC_HZ_MAX, INFINITY));
    assert_refused(sim, tac_schedule(&node->digit, too_often, 3), TAC_ERR_RANGE,
                   "a rate above 1 GHz needs TAC_RESOLUTION=TAC_PICOSECOND");
    tac_sim_free(sim);
}

static void try_epoch(const char *edge, int64_t outward) {
    tac_date epoch;
    assert_int_equal(tac_date_parse(edge, &epoch, NULL), TAC_OK);
    tac_sim *sim = tac_sim_new(&(tac_config){.epoch = &epoch});
    assert_int_equal(tac_start(sim), TAC_OK);
    tac_sim_free(sim);

    epoch.seconds += outward;
    sim = tac_sim_new(&(tac_config){.epoch = &epoch});
    assert_refused(sim, tac_start(sim), TAC_ERR_RANGE, "the years 1 to 9999");
    tac_sim_free(sim);
}

TEST(an_epoch_is_in_the_years_1_to_9999) {
    try_epoch("0001-01-01", -1);
    try_epoch("9999-12-31 23:59:59.999999999", +1);
}

TEST(all_256_phases_may_be_used_in_one_instant) {
    tac_sim *sim = new_sim();
    Node *node = tac_add(sim, Node, "node");
    TAC_FIFO(int) phases;
    tac_watch(&node->out, &phases);
    for (int phase = TAC_PHASE_MAX; phase >= 0; phase--)
        tac_schedule(&node->out, tac_in_phase(phase, tac_at(1)), phase);
    assert_int_equal(tac_run(sim), TAC_IDLE);
    assert_int_equal(tac_sink_count(&phases), 256);
    for (int expected = 0, phase; tac_take(&phases, &phase); expected++)
        assert_int_equal(phase, expected);
    assert_refused(sim, tac_schedule(&node->out, tac_in_phase(256, tac_after(1)), 0), TAC_ERR_RANGE,
                   "a phase is from 0 to 255");
    tac_sim_free(sim);
}

int test_engine(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(submodels_nest_as_deep_as_a_path_allows),
        cmocka_unit_test(the_count_of_models),
        cmocka_unit_test(the_count_of_ports_in_an_array),
        cmocka_unit_test(the_last_connection_keeps_its_place_in_the_order),
        cmocka_unit_test(one_connection_more_is_refused),
        cmocka_unit_test(a_model_and_a_payload_may_be_aligned_to_64_bytes),
        cmocka_unit_test(stand_ins_of_all_types_share_their_room),
        cmocka_unit_test(pending_events_may_take_4_gib),
        cmocka_unit_test(the_contents_of_bytes_are_not_counted_as_pending),
        cmocka_unit_test(a_long_error_is_cut),
        cmocka_unit_test(the_last_nanosecond_is_in_range_and_the_next_is_not),
        cmocka_unit_test(an_event_may_repeat_each_nanosecond),
        cmocka_unit_test(an_epoch_is_in_the_years_1_to_9999),
        cmocka_unit_test(all_256_phases_may_be_used_in_one_instant),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
