/* Limits that take about a second to reach. */
#include "limits/edge.h"

#include <stdlib.h>
#include <unistd.h>

#ifdef TACTUS_WITH_CHECKPOINT
#include <tactus/recording.h>
#endif

typedef struct {
    TAC_INPUT(int) rounds_left;
    TAC_INPUT(tac_bytes) packet;
    TAC_OUTPUT(int) out;
    uint64_t bytes;
} Node;

TAC_HANDLER(Node, rounds_left, int rounds) {
    if (rounds > 1)
        tac_send(&self->out, rounds - 1);
}

TAC_HANDLER(Node, packet, tac_bytes packet) {
    self->bytes += packet.size;
}

TAC_MODEL(Node, TAC_PORTS(rounds_left, packet, out), TAC_STATE(bytes));

TEST(a_phase_may_have_ten_million_rounds) {
    tac_sim *sim = new_sim();
    Node *node = tac_add(sim, Node, "node");
    tac_connect(&node->out, &node->rounds_left);
    tac_schedule(&node->rounds_left, tac_at(1), 10000000);
    tac_schedule(&node->rounds_left, tac_in_phase(1, tac_at(1)), 10000000);
    tac_schedule(&node->rounds_left, tac_at(2), 10000001);
    assert_refused(sim, tac_run(sim), TAC_ERR_LOOP,
                   "at 2 ns in node: a zero-delay loop has not settled in 10000000 rounds");
    tac_sim_free(sim);
}

static tac_status fail_the_millionth(tac_sim *sim, const tac_trial *trial, void *context) {
    (void)sim;
    (void)context;
    return trial->config.replication == 1000000 ? TAC_ERR_MODEL : TAC_OK;
}

TEST(a_study_may_have_a_million_runs) {
    tac_error error;
    tac_study *study = tac_study_run(&(tac_plan){fail_the_millionth, .runs = 1000000}, &error);
    assert_non_null(study);
    assert_int_equal(tac_study_failures(study), 1);
    assert_int_equal(tac_study_outcome(study, 999999).status, TAC_ERR_MODEL);
    tac_study_free(study);
    assert_null(tac_study_run(&(tac_plan){fail_the_millionth, .runs = 1000001}, &error));
    assert_int_equal(error.status, TAC_ERR_LIMIT);
    assert_contains(error.message, "at most 1000000 runs");
}

typedef struct {
    tac_counter counters[1000];
} Meter;

TAC_MODEL(Meter, TAC_STATE(counters));

/* A search through them all for each would take many minutes. */
TEST(each_of_half_a_million_statistics_is_found) {
    tac_sim *sim = new_sim();
    for (int i = 0; i < 500; i++)
        tac_add(sim, Meter, TAC_INDEXED("meter", i));
    tac_results *results = tac_results_new(sim);
    assert_int_equal(tac_results_count(results), 500000);
    for (size_t i = 0; i < tac_results_count(results); i++)
        assert_ptr_equal(tac_results_find(results, tac_results_path(results, i)),
                         tac_results_at(results, i));
    assert_null(tac_results_find(results, "meter[500].counters[0]"));
    tac_results_free(results);
    tac_sim_free(sim);
}

#ifdef TACTUS_WITH_CHECKPOINT

enum { LARGEST_RECORD = 256 << 20, ROOM_FOR_THE_REST = 64 };

static tac_status process_packet(Node *node, size_t size) {
    void *zeros = calloc(1, size);
    tac_bytes packet;
    assert_int_equal(tac_bytes_new(&packet, zeros, size), TAC_OK);
    free(zeros);
    tac_status status = tac_process(&node->packet, packet);
    tac_bytes_release(&packet);
    return status;
}

/* A record also holds its kind and the path of the port. */
TEST(a_record_may_have_256_mib_and_those_before_a_larger_one_are_kept) {
    char path[] = "/tmp/tactus-XXXXXX";
    close(mkstemp(path));
    tac_sim *sim = new_sim();
    Node *node = tac_add(sim, Node, "node");
    assert_int_equal(tac_record(sim, path), TAC_OK);
    assert_int_equal(process_packet(node, LARGEST_RECORD - ROOM_FOR_THE_REST), TAC_OK);
    assert_refused(sim, process_packet(node, LARGEST_RECORD), TAC_ERR_LIMIT, "more than 256 MiB");
    tac_sim_free(sim);

    sim = new_sim();
    node = tac_add(sim, Node, "node");
    tac_status status = tac_replay(sim, path, TAC_TIME_MAX, NULL);
    unlink(path);
    assert_int_equal(status, TAC_OK);
    assert_int_equal(node->bytes, LARGEST_RECORD - ROOM_FOR_THE_REST);
    tac_sim_free(sim);
}

#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_phase_may_have_ten_million_rounds),
        cmocka_unit_test(a_study_may_have_a_million_runs),
        cmocka_unit_test(each_of_half_a_million_statistics_is_found),
#ifdef TACTUS_WITH_CHECKPOINT
        cmocka_unit_test(a_record_may_have_256_mib_and_those_before_a_larger_one_are_kept),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
