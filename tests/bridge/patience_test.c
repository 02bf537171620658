/* How long a bridge waits for a peer that does not answer. The waits are real, so they overlap. */
#include "bridge/site.h"

#include <linux/filter.h>
#include <signal.h>
#include <stdlib.h>

static double seconds_since(uint64_t start) {
    return (double)(uv_hrtime() - start) / 1e9;
}

/* Peers that fall silent. */

static Site busy, quiet, paused;
static int busy_peer, quiet_peer, paused_peer;
static uint64_t began;

static int connect_peer(Site *site, tac_time period) {
    build(site, tac_stream_server("0"));
    if (period) {
        tac_schedule(&site->mirror->speak, tac_every(period));
        tac_set_pacing(site->sim, period >= TAC_MS(1) ? &(tac_pacing){.scale = 1} : NULL);
    }
    assert_int_equal(tac_bridge_open(site->bridge), TAC_OK);
    int peer = dial(tac_bridge_address(site->bridge), SOCK_STREAM);
    start(site);
    return peer;
}

/* The socket stays open, but no packet reaches it any more, as if it had lost power. */
static void vanish(int fd) {
    struct sock_filter drop = BPF_STMT(BPF_RET | BPF_K, 0);
    struct sock_fprog filter = {1, &drop};
    assert_int_equal(setsockopt(fd, SOL_SOCKET, SO_ATTACH_FILTER, &filter, sizeof filter), 0);
}

static int begin_silences(TAC__UNUSED void **fixture) {
    began = uv_hrtime();
    busy_peer = connect_peer(&busy, TAC_MS(50));
    quiet_peer = connect_peer(&quiet, 0);
    paused_peer = connect_peer(&paused, TAC_US(1));
    vanish(busy_peer);
    vanish(quiet_peer);
    return 0;
}

static void assert_replaced_in_time(Site *site, int vanished) {
    int next = dial(tac_bridge_address(site->bridge), SOCK_STREAM);
    say(next, "hello");
    assert_int_equal(read(next, &(char){0}, 1), 1);
    assert_in_range(seconds_since(began), 14, 30);
    finish(site, TAC_HALTED);
    close(next);
    close(vanished);
}

TEST(a_peer_that_vanishes_while_the_model_sends_gives_way) {
    assert_replaced_in_time(&busy, busy_peer);
}

TEST(a_quiet_peer_that_vanishes_gives_way) {
    assert_replaced_in_time(&quiet, quiet_peer);
}

TEST(a_peer_that_only_pauses_for_as_long_loses_nothing) {
    uv_sleep(1000);
    FILE *lines = fdopen(paused_peer, "r");
    char line[LINE_SIZE + 1];
    for (int i = 0; i < 100000; i++) {
        assert_non_null(fgets(line, sizeof line, lines));
        assert_int_equal(strtol(line, NULL, 10), i);
    }
    assert_int_equal(tac_bridge_traffic(paused.bridge).dropped, 0);
    fclose(lines);
    finish(&paused, TAC_HALTED);
}

/* A server whose queue of connections is full, and a bridge that tries to reach it. */
typedef struct {
    Server server;
    int queued;
    Site site;
    double seconds;
} Attempt;

static void try_to_connect(void *context) {
    Attempt *attempt = context;
    uint64_t start = uv_hrtime();
    attempt->site.result = tac_bridge_open(attempt->site.bridge);
    attempt->seconds = seconds_since(start);
}

static void begin_attempt(Attempt *attempt, const char *address) {
    open_server(&attempt->server, address);
    attempt->queued = dial(attempt->server.address, SOCK_STREAM);
    build(&attempt->site, tac_stream_client(attempt->server.address));
    uv_thread_create(&attempt->site.thread, try_to_connect, attempt);
}

static void end_attempt(Attempt *attempt, tac_status expected) {
    uv_thread_join(&attempt->site.thread);
    assert_int_equal(attempt->site.result, expected);
    if (expected) {
        assert_contains(tac_sim_error(attempt->site.sim), "no answer within 5 s");
        assert_in_range(1000 * attempt->seconds, 4990, 10000);
    }
    tac_sim_free(attempt->site.sim);
    close(attempt->queued);
    close(attempt->server.socket);
}

static void do_nothing(TAC__UNUSED int number) {}

TEST(a_server_has_five_seconds_to_answer_whatever_signals_come) {
    char folder[] = "/tmp/tactus-XXXXXX";
    assert_int_equal(chdir(mkdtemp(folder)), 0);
    const char *const addresses[] = {"0", "unix:slow", "0", "unix:deaf"};
    Attempt attempts[4];
    for (int i = 0; i < 4; i++)
        begin_attempt(&attempts[i], addresses[i]);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = do_nothing}, NULL);
    uv_sleep(500);
    for (int i = 0; i < 4; i++)
        pthread_kill(attempts[i].site.thread, SIGUSR1);
    uv_sleep(100);
    close(accept_peer(&attempts[0].server));
    close(accept_peer(&attempts[1].server));
    for (int i = 0; i < 4; i++)
        end_attempt(&attempts[i], i < 2 ? TAC_OK : TAC_ERR_IO);
    assert_int_equal(unlink("slow") | unlink("deaf") | rmdir(folder), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_server_has_five_seconds_to_answer_whatever_signals_come),
        cmocka_unit_test(a_peer_that_vanishes_while_the_model_sends_gives_way),
        cmocka_unit_test(a_quiet_peer_that_vanishes_gives_way),
        cmocka_unit_test(a_peer_that_only_pauses_for_as_long_loses_nothing),
    };
    return cmocka_run_group_tests(tests, begin_silences, NULL);
}
