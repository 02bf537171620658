/* Output for a peer that is slow, or gone. */
#include "bridge/site.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/wait.h>

enum { MEBIBYTE = 1 << 20 };

/* With few lines, it is the end that has to wait. */
TEST(a_late_reader_of_a_pipe_gets_every_line) {
    for (int i = 0; i < 4; i++) {
        Pipes pipes;
        Site site;
        build_speaker(&site, open_pipes(&pipes));
        assert_int_equal(tac_bridge_open(site.bridge), TAC_OK);
        close(pipes.out[1]);
        assert_all_arrive(&site, pipes.out[0], i < 2 ? LINES : LINES / 10, i % 2);
        close(pipes.in[0]);
        close(pipes.in[1]);
    }
}

TEST(output_from_before_the_first_step_opens_the_bridge_rather_than_be_lost) {
    for (int lines = 1; lines <= LINES; lines *= LINES) {
        FILE *file = tmpfile();
        Site site;
        build(&site, tac_pipes(fileno(file), fileno(file)));
        for (int i = 0; i < lines; i++)
            assert_int_equal(tac_process(&site.mirror->speak), TAC_OK);
        assert_int_equal(tac_sim_finish(site.sim), EXIT_SUCCESS);
        assert_int_equal(lseek(fileno(file), 0, SEEK_END), lines * LINE_SIZE);
        fclose(file);
    }
}

TEST(a_message_may_be_larger_than_the_backlog) {
    static char bytes[3 * MEBIBYTE];
    FILE *file = tmpfile();
    Site site;
    build(&site, tac_pipes(fileno(file), fileno(file)));
    tac_process(&site.mirror->in, tac_bytes_of(site.sim, bytes, sizeof bytes));
    assert_int_equal(tac_sim_finish(site.sim), EXIT_SUCCESS);
    assert_int_equal(lseek(fileno(file), 0, SEEK_END), sizeof bytes);
    fclose(file);
}

static void close_all(const Pipes *pipes) {
    close_pipes(pipes);
    close(pipes->in[1]);
}

TEST(a_paced_run_fails_past_a_mebibyte) {
    Pipes pipes;
    Site site;
    build_speaker(&site, open_pipes(&pipes));
    tac_set_pacing(site.sim, &(tac_pacing){.scale = 1});
    assert_int_equal(tac_run(site.sim), TAC_ERR_FULL);
    assert_contains(tac_sim_error(site.sim), "in mirror: the peer of the bridge to pipes is over "
                                             "1048576 bytes behind");
    assert_in_range(site.mirror->lines * LINE_SIZE, MEBIBYTE, 3 * MEBIBYTE);
    close_all(&pipes); /* so the last writes would raise SIGPIPE */
    tac_sim_free(site.sim);
}

TEST(with_may_drop_a_peer_that_never_reads_costs_only_the_backlog) {
    Pipes pipes;
    tac_far_end far_end = open_pipes(&pipes);
    far_end.max_backlog = 8192;
    far_end.may_drop = true;
    Site site;
    build_speaker(&site, far_end);
    assert_int_equal(tac_run_until(site.sim, TAC_US(LINES)), TAC_DEADLINE);
    tac_traffic traffic = tac_bridge_traffic(site.bridge);
    assert_in_range(LINES * LINE_SIZE - traffic.sent - traffic.dropped, 0, 2 * far_end.max_backlog);
    assert_true(traffic.dropped > MEBIBYTE);
    assert_int_equal(tac_sim_finish(site.sim), EXIT_SUCCESS);
    close_all(&pipes);
}

TEST(a_halt_ends_the_wait_and_drops_nothing) {
    Pipes pipes;
    Site site;
    build_speaker(&site, open_pipes(&pipes));
    start(&site);
    while (!tac_bridge_traffic(site.bridge).sent)
        uv_sleep(1);
    uv_sleep(200);
    tac_halt(site.sim);
    uv_thread_join(&site.thread);
    assert_int_equal(site.result, TAC_HALTED);
    close(pipes.out[1]);
    assert_all_arrive(&site, pipes.out[0], site.mirror->lines, true);
    close(pipes.in[0]);
    close(pipes.in[1]);
}

static void assert_run_fails(Site *site, const char *cause) {
    assert_int_equal(tac_run(site->sim), TAC_ERR_IO);
    assert_contains(tac_sim_error(site->sim), cause);
    tac_sim_free(site->sim);
}

TEST(output_that_can_never_arrive_fails_the_run) {
    Pipes pipes;
    Site site;
    build_speaker(&site, open_pipes(&pipes));
    close(pipes.out[0]);
    assert_run_fails(&site, "its peer has closed");

    int full = open("/dev/full", O_WRONLY);
    build_speaker(&site, tac_pipes(pipes.in[0], full));
    assert_run_fails(&site, "no space left");

    build(&site, tac_pipes(pipes.in[0], full));
    tac_process(&site.mirror->speak);
    assert_int_equal(tac_sim_finish(site.sim), EXIT_FAILURE);
    close(full);
    close(pipes.in[0]);
    close(pipes.in[1]);
    close(pipes.out[1]);
}

static int run_and_free(tac_sim *sim) {
    bool is_refused = tac_run(sim) == TAC_ERR_STATE && strstr(tac_sim_error(sim), "before fork()");
    tac_sim_free(sim);
    return is_refused ? EXIT_SUCCESS : EXIT_FAILURE;
}

TEST(a_forked_child_neither_waits_for_its_parents_bridge_nor_closes_it) {
    Site site;
    build_speaker(&site, tac_stream_server("0"));
    assert_int_equal(tac_bridge_open(site.bridge), TAC_OK);
    uv_sleep(20);
    int status = -1;
    pid_t child = fork();
    if (!child)
        _exit(run_and_free(site.sim));
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);
    assert_all_arrive(&site, dial(tac_bridge_address(site.bridge), SOCK_STREAM), 10, true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_late_reader_of_a_pipe_gets_every_line),
        cmocka_unit_test(output_from_before_the_first_step_opens_the_bridge_rather_than_be_lost),
        cmocka_unit_test(a_message_may_be_larger_than_the_backlog),
        cmocka_unit_test(a_paced_run_fails_past_a_mebibyte),
        cmocka_unit_test(with_may_drop_a_peer_that_never_reads_costs_only_the_backlog),
        cmocka_unit_test(a_halt_ends_the_wait_and_drops_nothing),
        cmocka_unit_test(output_that_can_never_arrive_fails_the_run),
        cmocka_unit_test(a_forked_child_neither_waits_for_its_parents_bridge_nor_closes_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
