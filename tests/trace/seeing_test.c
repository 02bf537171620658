/* The graph, the profile and the check, as C calls. tests/cli has them on real programs. */
#include "check.h"

#include <stdlib.h>
#include <tactus/check.h>
#include <tactus/tactus.h>

typedef struct {
    int unknown;
} Opaque;

typedef struct {
    TAC_INPUT(Opaque) in;
} Hermit;

TAC_HANDLER(Hermit, in, Opaque value) {
    (void)value;
}

TAC_MODEL(Hermit, TAC_PORTS(in));

typedef struct {
    TAC_INPUT(int) in;
    TAC_OUTPUT(int) out;
} Relay;

TAC_HANDLER(Relay, in, int value) {
    tac_send(&self->out, value);
}

TAC_MODEL(Relay, TAC_PORTS(in, out));

TAC_FILTER(is_addressed, int, value) {
    return (uint64_t)value == tag;
}

static tac_sim *new_chain(unsigned threads, size_t length) {
    tac_sim *sim = tac_sim_new(&(tac_config){.threads = threads, .always_share = true});
    Relay *last = tac_add(sim, Relay, "head");
    tac_schedule(&last->in, tac_every(TAC_SECONDS(1)), 7);
    for (size_t i = 1; i < length; i++) {
        Relay *next = tac_add(sim, Relay, TAC_INDEXED("relay", i));
        tac_connect(&last->out, &next->in);
        last = next;
    }
    return sim;
}

/* The caller frees it. */
static char *printed_by(tac_status print(const tac_sim *, FILE *), const tac_sim *sim) {
    char *text;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    assert_int_equal(print(sim, file), TAC_OK);
    fclose(file);
    return text;
}

TEST(a_parent_with_ports_of_its_own_is_a_node_in_its_cluster) {
    tac_sim *sim = tac_sim_new(NULL);
    Relay *parent = tac_add(sim, Relay, "parent");
    Relay *child = tac_add(parent, Relay, "child");
    TAC_FIFO(int) both;
    tac_watch(&parent->out, &both);
    tac_connect(&child->out, &both);
    tac_set_tag(tac_connect_via(&parent->out, is_addressed, &child->in), 7);
    char *graph = printed_by(tac_graph_write, sim);
    assert_contains(graph, "cluster0 {\n    label=\"parent: Relay\"\n    m0 [");
    assert_contains(graph, "m0 -> m1 [label=\"out → in\\nvia is_addressed\\ntag 7\"]");
    assert_contains(graph, "m0 -> sink0");
    assert_contains(graph, "m1 -> sink0");
    free(graph);
    tac_sim_free(sim);
}

TEST(a_profile_can_start_in_mid_run) {
    tac_sim *sim = new_chain(2, 45);
    const void *head = tac_find_model(sim, "head");
    tac_run_until(sim, TAC_SECONDS(3));
    assert_int_equal(tac_profile_print(sim, stdout), TAC_ERR_STATE);
    assert_int_equal(tac_model_profile(head).calls, 0);
    assert_int_equal(tac_profile_start(sim), TAC_OK);
    assert_int_equal(tac_profile_start(sim), TAC_OK);
    tac_run_until(sim, TAC_SECONDS(10));
    assert_int_equal(tac_model_profile(head).calls, 7);
    char *table = printed_by(tac_profile_print, sim);
    assert_contains(table, "\n          35 ");
    assert_contains(table, "(5 more)\n         315 ");
    free(table);
    tac_sim_free(sim);
}

static tac_verdict checked(tac_sim *first, tac_sim *second, tac_status expected) {
    tac_verdict verdict;
    assert_int_equal(tac_check(first, second, TAC_SECONDS(10), &verdict), expected);
    assert_null(verdict.culprit);
    tac_sim_free(first);
    tac_sim_free(second);
    return verdict;
}

TEST(a_check_compares_every_message) {
    assert_int_equal(checked(new_chain(1, 3), new_chain(1, 3), TAC_DEADLINE).compared, 30);
}

TEST(a_check_refuses_what_it_cannot_compare) {
    tac_verdict verdict = checked(new_chain(1, 3), new_chain(1, 4), TAC_ERR_ARGUMENT);
    assert_contains(verdict.error.message, "the same models");
    verdict = checked(new_chain(1, 3), new_chain(2, 3), TAC_ERR_ARGUMENT);
    assert_contains(verdict.error.message, "one thread");

    tac_sim *sims[] = {new_chain(1, 1), new_chain(1, 1)};
    tac_add(sims[0], Hermit, "hermit");
    tac_add(sims[1], Hermit, "hermit");
    verdict = checked(sims[0], sims[1], TAC_ERR_TYPE);
    assert_contains(verdict.error.message, "cannot check hermit.in");
}

typedef struct {
    TAC_INPUT(void) go;
    TAC_SINGLE_REQUEST(void, int) ask;
    TAC_REPLIER(void, int) silent;
    bool fails;
} Muddler;

TAC_HANDLER(Muddler, go) {
    if (self->fails)
        tac_fail(self, "too late to count");
    else
        tac_ask(&self->ask);
}

TAC_ANSWER_LATER(Muddler, silent, tac_ticket ticket) {
    (void)ticket;
}

TAC_REPLY(Muddler, ask, int reply) {
    (void)reply;
}

TAC_MODEL(Muddler, TAC_PORTS(go, ask, silent), TAC_STATE(fails));

static tac_sim *new_muddle(void) {
    tac_sim *sim = tac_sim_new(&(tac_config){.threads = 1});
    for (int phase = 0; phase < 2; phase++) {
        Muddler *muddler = tac_add(sim, Muddler, phase ? "late" : "early", .fails = phase);
        tac_connect(&muddler->ask, &muddler->silent);
        if (phase == 0)
            tac_schedule(&muddler->silent, tac_after(TAC_SECONDS(1)));
        else
            tac_schedule(&muddler->go, tac_in_phase(phase, tac_after(TAC_SECONDS(1))));
    }
    return sim;
}

/* In reverse, the later failure comes first, and pauses the other island after its last round. */
TEST(a_pause_does_not_hide_an_unanswered_query) {
    tac_verdict verdict = checked(new_muddle(), new_muddle(), TAC_ERR_QUERY);
    assert_contains(verdict.error.message, "early.silent was still unanswered");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_parent_with_ports_of_its_own_is_a_node_in_its_cluster),
        cmocka_unit_test(a_profile_can_start_in_mid_run),
        cmocka_unit_test(a_check_compares_every_message),
        cmocka_unit_test(a_check_refuses_what_it_cannot_compare),
        cmocka_unit_test(a_pause_does_not_hide_an_unanswered_query),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
