/* Building needs no check a line: whatever goes wrong, the first step reports it. */
#include "check.h"
#include "famine.h"

#include <limits.h>
#include <tactus/tactus.h>

typedef struct {
    TAC_INPUT(int) in;
    TAC_OUTPUT(int) out;
    TAC_OUTPUT(int) *taps;
    size_t tap_count;
    int *live;
} Node;

TAC_BUILD(Node) {
    if (self->tap_count)
        tac_make_ports(self, &self->taps, self->tap_count);
    if (self->live)
        ++*self->live;
}

TAC_DROP(Node) {
    if (self->live)
        --*self->live;
}

TAC_HANDLER(Node, in, int value) {
    tac_send(&self->out, value);
}

TAC_MODEL(Node, TAC_PORTS(in, out, taps));

typedef struct {
    Node *node;
    bool recurs, steps;
} Box;
TAC_DECLARE_MODEL(Box);

TAC_BUILD(Box) {
    self->node = tac_add(self, Node, "node", .tap_count = 2);
    if (self->recurs) {
        tac_add(self, Box, "left", .recurs = true);
        tac_add(self, Box, "right", .recurs = true);
    }
    if (self->steps)
        tac_process(&self->node->in, 1);
}

TAC_MODEL(Box);

typedef struct {
    char table[2 * TAC_STAND_IN_BYTES];
} Huge;
TAC_MODEL(Huge);

static void expect_failure(tac_sim *sim, tac_status status, const char *words) {
    assert_int_equal(tac_sim_status(sim), status);
    assert_int_equal(tac_step(sim), status);
    assert_contains(tac_sim_error(sim), words);
    tac_sim_free(sim);
}

TEST(a_bench_of_any_size_can_be_wired_with_no_memory) {
    for (long granted = 0; granted < 8; granted++) {
        int live = 0;
        tac_sim *sim = tac_sim_new(NULL);
        famine_plan(granted, LONG_MAX);
        Node *last = tac_add(sim, Node, "first");
        for (size_t i = 0; i < 10000; i++) {
            Node *next = tac_add(sim, Node, TAC_INDEXED("node", i), .live = &live);
            tac_set_latency(tac_connect(&last->out, &next->in), TAC_MS(1));
            last = next;
        }
        TAC_SLOT(int) result;
        tac_watch(&last->out, &result);
        assert_int_equal(tac_process(&last->in, 1), TAC_ERR_MEMORY);
        assert_false(tac_take(&result, NULL));
        expect_failure(sim, TAC_ERR_MEMORY, "out of memory");
        famine_plan(0, 0);
        assert_int_equal(live, 0);
    }
}

TEST(a_model_too_large_for_a_stand_in_is_null) {
    tac_sim *sim = tac_sim_new(NULL);
    famine_plan(0, LONG_MAX);
    assert_null(tac_add(sim, Huge, "huge"));
    famine_plan(0, 0);
    expect_failure(sim, TAC_ERR_MEMORY, "out of memory");
}

TEST(a_misnamed_model_has_what_its_hook_makes) {
    int live = 0;
    tac_sim *sim = tac_sim_new(NULL);
    tac_add(sim, Box, "box");
    Box *twin = tac_add(sim, Box, "box");
    Node *dotted = tac_add(sim, Node, "a.b", .tap_count = 3, .live = &live);
    tac_connect(&twin->node->taps[1], &dotted->in);
    tac_connect(&dotted->taps[2], &twin->node->in);
    assert_int_equal(live, 1);
    expect_failure(sim, TAC_ERR_NAME, "duplicate name");
    assert_int_equal(live, 0);
}

TEST(a_hook_that_nests_for_ever_is_stopped) {
    tac_sim *sim = tac_sim_new(NULL);
    tac_add(sim, Box, "box", .recurs = true);
    expect_failure(sim, TAC_ERR_NAME, "a path of over 255 bytes");
}

TEST(a_model_that_comes_too_late_has_what_its_hook_makes) {
    int live = 0;
    tac_sim *sim = tac_sim_new(NULL);
    tac_start(sim);
    Box *box = tac_add(sim, Box, "box");
    Node *node = tac_add(sim, Node, "node", .live = &live);
    tac_add(sim, Box, "endless", .recurs = true);
    assert_contains(tac_sim_error(sim), "cannot add a model after the first step");
    tac_connect(&box->node->taps[1], &node->in);
    assert_contains(tac_sim_error(sim), "cannot connect after the first step");
    assert_int_equal(tac_model_count(sim), 0);
    assert_int_equal(tac_step(sim), TAC_IDLE);
    tac_sim_free(sim);
    assert_int_equal(live, 0);
}

TEST(a_build_hook_cannot_step) {
    tac_sim *sim = tac_sim_new(NULL);
    tac_add(sim, Box, "box", .steps = true);
    expect_failure(sim, TAC_ERR_STATE, "cannot process from a build hook");
}

TEST(the_port_after_the_last_of_an_array_is_refused) {
    for (size_t count = 0; count < 10; count++) {
        tac_sim *sim = tac_sim_new(NULL);
        Node *node = tac_add(sim, Node, "node");
        tac_make_ports(node, &node->taps, count);
        tac_connect(&node->taps[count], &tac_add(sim, Node, "next")->in);
        assert_contains(tac_sim_error(sim), TAC_INDEXED("node.taps", count));
        expect_failure(sim, TAC_ERR_PORT, "is past the end of its array");
    }
}

typedef struct {
    TAC_INPUT(size_t) in;
    TAC_OUTPUT(int) *outs, own[2];
    bool uses_own;
} Switch;

TAC_BUILD(Switch) {
    if (self->uses_own)
        self->outs = self->own;
    else
        tac_make_ports(self, &self->outs, 2);
}

TAC_HANDLER(Switch, in, size_t way) {
    tac_send(&self->outs[way], 1);
}

TAC_MODEL(Switch, TAC_PORTS(in, outs));

TEST(a_send_on_the_port_after_the_last_fails_the_run) {
    tac_sim *sim = tac_sim_new(NULL);
    Switch *points = tac_add(sim, Switch, "points");
    assert_int_equal(tac_process(&points->in, 1), TAC_OK);
    tac_process(&points->in, 2);
    expect_failure(sim, TAC_ERR_PORT, "in points: points.outs[2] is past the end of its array");
}

TEST(ports_in_memory_of_the_users_own_are_refused) {
    tac_sim *sim = tac_sim_new(NULL);
    tac_add(sim, Switch, "points", .uses_own = true);
    expect_failure(sim, TAC_ERR_PORT, "in points: outs must get its ports from tac_make_ports");
}

TEST(a_sink_that_was_not_opened_is_refused) {
    tac_sim *sim = tac_sim_new(NULL);
    TAC_FIFO(int) fifo;
    memset(&fifo, 0x55, sizeof fifo);
    tac_connect(&tac_add(sim, Node, "node")->out, &fifo);
    expect_failure(sim, TAC_ERR_PORT, "the sink needs a tac_watch or tac_sink_open");
}

TEST(a_handle_that_was_not_bound_is_refused) {
    tac_sim *sim = tac_sim_new(NULL);
    tac_start(sim);
    TAC_INPUT(int) in;
    assert_int_equal(tac_bind(sim, "nobody.in", &in), TAC_ERR_NAME);
    assert_int_equal(tac_process(&in, 1), TAC_ERR_STATE);
    assert_int_equal(tac_schedule(&in, tac_after(1), 1), TAC_ERR_STATE);
    assert_contains(tac_sim_error(sim), "cannot schedule: the port could not be bound");
    assert_int_equal(tac_step(sim), TAC_IDLE);
    tac_sim_free(sim);
}

TEST(a_date_with_no_epoch_is_refused) {
    tac_sim *sim = tac_sim_new(NULL);
    Node *node = tac_add(sim, Node, "node");
    tac_schedule(&node->in, tac_at(tac_time_of(sim, (tac_date){0})), 1);
    expect_failure(sim, TAC_ERR_RANGE, "out of range");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bench_of_any_size_can_be_wired_with_no_memory),
        cmocka_unit_test(a_model_too_large_for_a_stand_in_is_null),
        cmocka_unit_test(a_misnamed_model_has_what_its_hook_makes),
        cmocka_unit_test(a_hook_that_nests_for_ever_is_stopped),
        cmocka_unit_test(a_model_that_comes_too_late_has_what_its_hook_makes),
        cmocka_unit_test(a_build_hook_cannot_step),
        cmocka_unit_test(the_port_after_the_last_of_an_array_is_refused),
        cmocka_unit_test(a_send_on_the_port_after_the_last_fails_the_run),
        cmocka_unit_test(ports_in_memory_of_the_users_own_are_refused),
        cmocka_unit_test(a_sink_that_was_not_opened_is_refused),
        cmocka_unit_test(a_handle_that_was_not_bound_is_refused),
        cmocka_unit_test(a_date_with_no_epoch_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
