/* The far ends that only Unix has: its sockets, serial lines and descriptors. */
#include "bridge/line.h"
#include "bridge/site.h"

#include <fcntl.h>
#include <stdlib.h>

TEST(a_unix_socket_takes_one_peer_after_another) {
    char folder[] = "/tmp/tactus-XXXXXX";
    char path[64];
    snprintf(path, sizeof path, "unix:%s/socket", mkdtemp(folder));
    assert_serves_in_turn(path);
    assert_int_equal(rmdir(folder), 0);
}

static int open_terminal(char path[64]) {
    int master = posix_openpt(O_RDWR | O_NOCTTY);
    assert_true(master >= 0 && !grantpt(master) && !unlockpt(master));
    assert_int_equal(ptsname_r(master, path, 64), 0);
    return master;
}

TEST(a_serial_line_is_raw) {
    char path[64];
    int master = open_terminal(path);
    Site site;
    launch(&site, tac_serial(path, 115200));
    converse(master, master);
    close(master);
    finish(&site, TAC_IDLE);
}

TEST(a_serial_line_takes_any_speed_and_is_put_back) {
    char path[64];
    int master = open_terminal(path);
    Line found = line_of(master);
    for (const unsigned *baud = (unsigned[]){9600, 14, 14400, 31250, 250000, 0}; *baud; baud++) {
        Site site;
        launch(&site, tac_serial(path, *baud));
        assert_int_equal(line_of(master).baud, *baud);
        assert_false(line_of(master).is_cooked);
        finish(&site, TAC_HALTED);
        assert_int_equal(line_of(master).baud, found.baud);
        assert_true(line_of(master).is_cooked);
    }
    close(master);
}

enum { FLOOD = 1 << 20 };

static void flood_and_close(void *context) {
    Pipes *pipes = context;
    static uint32_t words[FLOOD / sizeof(uint32_t)];
    for (uint32_t i = 0; i < FLOOD / sizeof i; i++)
        words[i] = i;
    FILE *stream = fdopen(pipes->in[1], "w"); /* which carries on after a short write */
    assert_int_equal(fwrite(words, sizeof words, 1, stream), 1);
    fclose(stream);
}

TEST(a_stream_far_larger_than_the_inbox_arrives_whole) {
    Pipes pipes;
    tac_far_end far_end = open_pipes(&pipes);
    far_end.max_backlog = 32 * (size_t)FLOOD;
    Site site;
    launch(&site, far_end);
    flood_and_close(&pipes);
    FILE *echo = fdopen(dup(pipes.out[0]), "r");
    for (uint32_t i = 0, word; i < FLOOD / sizeof i; i++) {
        assert_int_equal(fread(&word, sizeof word, 1, echo), 1);
        assert_int_equal(word, i);
    }
    fclose(echo);
    finish(&site, TAC_IDLE);
    close_pipes(&pipes);
}

TEST(a_peer_that_keeps_up_loses_no_answer_to_a_busy_executor) {
    const uint64_t size = 8 * (uint64_t)FLOOD;
    FILE *from = tmpfile();
    FILE *to = fopen("/dev/null", "w");
    assert_int_equal(ftruncate(fileno(from), (off_t)size), 0);
    tac_sim *sim = tac_sim_new(NULL);
    Mirror *mirror = tac_add(sim, Mirror, "mirror");
    tac_bridge *bridge =
        tac_bridge_add(&mirror->in, &mirror->out, tac_pipes(fileno(from), fileno(to)));
    tac_bridge_open(bridge);
    uv_sleep(50);
    assert_true(tac_bridge_traffic(bridge).received < FLOOD / 2);
    assert_int_equal(tac_run(sim), TAC_IDLE);
    assert_int_equal(tac_bridge_traffic(bridge).received, size);
    assert_int_equal(tac_bridge_traffic(bridge).dropped, 0);
    tac_sim_free(sim);
    fclose(from);
    fclose(to);
}

static bool blocks(int fd) {
    return !(fcntl(fd, F_GETFL) & O_NONBLOCK);
}

TEST(descriptors_are_left_as_they_were) {
    Pipes pipes;
    Site site;
    launch(&site, open_pipes(&pipes));
    assert_true(blocks(pipes.out[1])); /* or printf() could fail meanwhile */
    close(pipes.in[1]);                /* so the input ends before the bridge does */
    finish(&site, TAC_IDLE);
    assert_true(blocks(pipes.in[0]) && blocks(pipes.out[1]));

    fcntl(pipes.out[1], F_SETFL, O_NONBLOCK);
    launch(&site, tac_pipes(pipes.in[0], pipes.out[1]));
    finish(&site, TAC_IDLE);
    assert_true(blocks(pipes.in[0]) && !blocks(pipes.out[1]));

    build(&site, tac_pipes(pipes.in[0], -1));
    assert_int_equal(tac_bridge_open(site.bridge), TAC_ERR_IO);
    assert_true(blocks(pipes.in[0]));
    tac_sim_free(site.sim);
    close_pipes(&pipes);

    int pair[2];
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM, 0, pair), 0);
    launch(&site, tac_pipes(pair[0], pair[0]));
    converse(pair[1], pair[1]);
    finish(&site, TAC_HALTED);
    assert_true(blocks(pair[0]));
    close(pair[0]);
    close(pair[1]);
}

TEST(a_far_end_that_cannot_be_opened_is_named) {
    assert_refused(tac_stream_client("unix:/dev/null/none"), "cannot connect to unix:/dev/null");
    assert_refused(tac_serial("/dev/null", 9600), "it is not a serial line");
    assert_refused(tac_pipes(-1, -1), "bad file descriptor");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_unix_socket_takes_one_peer_after_another),
        cmocka_unit_test(a_serial_line_is_raw),
        cmocka_unit_test(a_serial_line_takes_any_speed_and_is_put_back),
        cmocka_unit_test(a_stream_far_larger_than_the_inbox_arrives_whole),
        cmocka_unit_test(a_peer_that_keeps_up_loses_no_answer_to_a_busy_executor),
        cmocka_unit_test(descriptors_are_left_as_they_were),
        cmocka_unit_test(a_far_end_that_cannot_be_opened_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
