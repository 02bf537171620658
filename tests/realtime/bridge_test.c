#include "bridge/channel.h"
#include "rig.h"

#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    TAC_INPUT(tac_bytes) in;
    TAC_OUTPUT(tac_bytes) out;
} Mirror;

TAC_HANDLER(Mirror, in, tac_bytes bytes) {
    tac_send(&self->out, bytes);
}

TAC_MODEL(Mirror, TAC_PORTS(in, out));

/* A mirror behind a bridge. The test is its peer, and it runs on another thread. */
typedef struct {
    tac_sim *sim;
    Mirror *mirror;
    tac_bridge *bridge;
    uv_thread_t thread;
    tac_status result;
} Site;

static void build(Site *site, tac_far_end far_end) {
    site->sim = tac_sim_new(&(tac_config){.max_inbox_bytes = 4096});
    site->mirror = tac_add(site->sim, Mirror, "mirror");
    site->bridge = tac_bridge_add(&site->mirror->in, &site->mirror->out, far_end);
}

static void run_site(void *context) {
    Site *site = context;
    site->result = tac_run(site->sim);
}

static void launch(Site *site, tac_far_end far_end) {
    build(site, far_end);
    assert_int_equal(tac_bridge_open(site->bridge), TAC_OK);
    uv_thread_create(&site->thread, run_site, site);
}

static void finish(Site *site, tac_status expected) {
    if (expected == TAC_HALTED)
        tac_halt(site->sim);
    uv_thread_join(&site->thread);
    assert_int_equal(site->result, expected);
    tac_sim_free(site->sim);
}

static int dial(const Site *site, int type) {
    int fd;
    assert_int_equal(tac__socket_connect(&fd, tac_bridge_address(site->bridge), type, NULL),
                     TAC_OK);
    return fd;
}

static void say(int fd, const char *text) {
    assert_int_equal(write(fd, text, strlen(text)), strlen(text));
}

static void hear(int fd, const char *text) {
    char heard[64] = "";
    size_t size = 0;
    do {
        ssize_t got = read(fd, heard + size, sizeof heard - 1 - size);
        assert_true(got > 0 || (got == 0 && !*text));
        size += (size_t)got;
    } while (size < strlen(text));
    assert_string_equal(heard, text);
}

static void converse(int to, int from) {
    static const char awkward[] =
        "\r\n\x03\x04\x11\x13\x7f\xff"; /* a terminal would change these */
    say(to, awkward);
    hear(from, awkward);
}

TEST(a_udp_server_answers_the_latest_sender) {
    Site site;
    launch(&site, tac_udp_server("0"));
    for (int peers = 0; peers < 2; peers++) {
        int peer = dial(&site, SOCK_DGRAM);
        converse(peer, peer);
        say(peer, "");
        hear(peer, "");
        close(peer);
    }
    static const char too_large[5000];
    int peer = dial(&site, SOCK_DGRAM);
    assert_int_equal(write(peer, too_large, sizeof too_large), sizeof too_large);
    converse(peer, peer);
    assert_int_equal(tac_bridge_traffic(site.bridge).refused, sizeof too_large);
    close(peer);
    finish(&site, TAC_HALTED);
}

TEST(a_udp_client_reaches_a_server) {
    Site server;
    Site client;
    launch(&server, tac_udp_server("0"));
    build(&client, tac_udp_client(tac_bridge_address(server.bridge)));
    tac_process(&client.mirror->in, tac_bytes_of(client.sim, "ball", 4));
    uv_thread_create(&client.thread, run_site, &client);
    while (tac_bridge_traffic(client.bridge).received < 400)
        uv_sleep(1);
    assert_int_equal(tac_bridge_traffic(client.bridge).dropped, 0);
    finish(&client, TAC_HALTED);
    finish(&server, TAC_HALTED);
}

TEST(a_stream_server_takes_one_peer_after_another) {
    char folder[] = "/tmp/tactus-XXXXXX";
    char path[64];
    snprintf(path, sizeof path, "unix:%s/socket", mkdtemp(folder));
    for (const char *const *address = (const char *[]){"0", path, NULL}; *address; address++) {
        Site site;
        launch(&site, tac_stream_server(*address));
        for (int peers = 0; peers < 3; peers++) {
            int peer = dial(&site, SOCK_STREAM);
            converse(peer, peer);
            say(peer, "goodbye");
            shutdown(peer, SHUT_WR);
            hear(peer, "goodbye");
            close(peer);
        }
        finish(&site, TAC_HALTED);
    }
    assert_int_equal(rmdir(folder), 0);
}

typedef struct {
    tac__listener listener;
    char address[TAC__ADDRESS_TEXT_SIZE];
} Server;

static void open_server(Server *server, const char *address) {
    assert_int_equal(tac__listener_open(&server->listener, address, NULL), TAC_OK);
    tac__address_format(&server->listener.address, server->address);
}

static int accept_peer(const Server *server) {
    poll(&(struct pollfd){.fd = server->listener.socket, .events = POLLIN}, 1, -1);
    return accept(server->listener.socket, NULL, NULL);
}

TEST(a_stream_client_runs_until_its_peer_leaves) {
    Server server;
    open_server(&server, "0");
    Site site;
    launch(&site, tac_stream_client(server.address));
    int peer = accept_peer(&server);
    converse(peer, peer);
    close(peer);
    finish(&site, TAC_IDLE);
    close(server.listener.socket);
}

TEST(a_quiet_tcp_peer_is_probed) {
    tac__channel server;
    char address[TAC__ADDRESS_TEXT_SIZE];
    int peer;
    tac_far_end far_end = tac_stream_server("0");
    assert_int_equal(tac__channel_open(&server, &far_end, NULL), TAC_OK);
    tac__address_format(&server.listener.address, address);
    assert_int_equal(tac__socket_connect(&peer, address, SOCK_STREAM, NULL), TAC_OK);
    while (tac__channel_accept(&server) == TAC__WOULD_BLOCK)
        uv_sleep(1);
    int probes = 0;
    getsockopt(server.in, SOL_SOCKET, SO_KEEPALIVE, &probes, &(socklen_t){sizeof probes});
    assert_true(probes);
    close(peer);
    tac__channel_close(&server);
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

typedef struct {
    int in[2], out[2];
} Pipes;

static tac_far_end open_pipes(Pipes *pipes) {
    assert_int_equal(pipe(pipes->in) | pipe(pipes->out), 0);
    return tac_pipes(pipes->in[0], pipes->out[1]);
}

enum { FLOOD = 1 << 20 };

static void flood_and_close(void *context) {
    Pipes *pipes = context;
    static uint32_t words[FLOOD / sizeof(uint32_t)];
    for (uint32_t i = 0; i < FLOOD / sizeof i; i++)
        words[i] = i;
    if (write(pipes->in[1], words, sizeof words) == sizeof words)
        close(pipes->in[1]);
}

static void close_pipes(const Pipes *pipes) {
    close(pipes->in[0]);
    close(pipes->out[0]);
    close(pipes->out[1]);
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

TEST(a_peer_that_never_reads_costs_only_the_backlog) {
    Pipes pipes;
    tac_far_end far_end = open_pipes(&pipes);
    far_end.max_backlog = 8192;
    Site site;
    launch(&site, far_end);
    flood_and_close(&pipes);
    uv_thread_join(&site.thread);
    assert_int_equal(site.result, TAC_IDLE);
    tac_traffic traffic = tac_bridge_traffic(site.bridge);
    assert_int_equal(traffic.received, FLOOD);
    assert_in_range(FLOOD - traffic.sent - traffic.dropped, 1, 2 * far_end.max_backlog);
    close_pipes(&pipes); /* so the last writes would raise SIGPIPE */
    tac_sim_free(site.sim);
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
    close(pipes.in[1]); /* so the input ends before the bridge does */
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

/* Nothing leaves the backlog until the bridge is opened. */
TEST(the_default_backlog_holds_a_mebibyte) {
    enum { BACKLOG = 1 << 20 };
    static char bytes[BACKLOG + 1];
    Server server;
    open_server(&server, "0");
    Site site;
    build(&site, tac_stream_client(server.address));
    tac_process(&site.mirror->in, tac_bytes_of(site.sim, bytes, BACKLOG + 1));
    assert_int_equal(tac_bridge_traffic(site.bridge).dropped, BACKLOG + 1);
    tac_process(&site.mirror->in, tac_bytes_of(site.sim, bytes, BACKLOG));
    assert_int_equal(tac_bridge_traffic(site.bridge).dropped, BACKLOG + 1);
    tac_process(&site.mirror->in, tac_bytes_of(site.sim, bytes, 1));
    assert_int_equal(tac_bridge_traffic(site.bridge).dropped, BACKLOG + 2);

    assert_int_equal(tac_bridge_open(site.bridge), TAC_OK);
    FILE *peer = fdopen(accept_peer(&server), "r");
    assert_int_equal(fread(bytes, 1, BACKLOG, peer), BACKLOG);
    tac_sim_free(site.sim);
    assert_int_equal(fgetc(peer), EOF);
    fclose(peer);
    close(server.listener.socket);
}

/* A server whose queue of connections is full, and a bridge that tries to reach it. */
typedef struct {
    Server server;
    int queued;
    Site site;
    tac_time took;
} Attempt;

static void try_to_connect(void *context) {
    Attempt *attempt = context;
    uint64_t start = uv_hrtime();
    attempt->site.result = tac_bridge_open(attempt->site.bridge);
    attempt->took = (tac_time)(uv_hrtime() - start);
}

static void begin_attempt(Attempt *attempt, const char *address) {
    Server *server = &attempt->server;
    open_server(server, address);
    assert_int_equal(listen(server->listener.socket, 0), 0);
    assert_int_equal(tac__socket_connect(&attempt->queued, server->address, SOCK_STREAM, NULL),
                     TAC_OK);
    build(&attempt->site, tac_stream_client(server->address));
    uv_thread_create(&attempt->site.thread, try_to_connect, attempt);
}

static void end_attempt(Attempt *attempt, tac_status expected) {
    uv_thread_join(&attempt->site.thread);
    assert_int_equal(attempt->site.result, expected);
    if (expected) {
        assert_contains(tac_sim_error(attempt->site.sim), "no answer within 5 s");
        assert_in_range(attempt->took, TAC_MS(4990), TAC_SECONDS(10));
    }
    tac_sim_free(attempt->site.sim);
    close(attempt->queued);
    tac__listener_unlink(&attempt->server.listener);
    close(attempt->server.listener.socket);
}

TEST(a_server_has_five_seconds_to_answer) {
    char folder[] = "/tmp/tactus-XXXXXX";
    char paths[2][64];
    snprintf(paths[0], sizeof paths[0], "unix:%s/deaf", mkdtemp(folder));
    snprintf(paths[1], sizeof paths[1], "unix:%s/slow", folder);
    Attempt deaf_tcp;
    Attempt deaf_unix;
    Attempt slow;
    begin_attempt(&deaf_tcp, "0");
    begin_attempt(&deaf_unix, paths[0]);
    begin_attempt(&slow, paths[1]);
    uv_sleep(4000);
    close(accept_peer(&slow.server));
    end_attempt(&slow, TAC_OK);
    end_attempt(&deaf_tcp, TAC_ERR_IO);
    end_attempt(&deaf_unix, TAC_ERR_IO);
    assert_int_equal(rmdir(folder), 0);
}

static void assert_refused(tac_far_end far_end, const char *cause) {
    Site site;
    build(&site, far_end);
    assert_true(tac_run(site.sim) < 0);
    assert_contains(tac_sim_error(site.sim), cause);
    tac_sim_free(site.sim);
}

TEST(a_far_end_that_cannot_be_opened_is_named) {
    Site site;
    launch(&site, tac_udp_server("0"));
    assert_refused(tac_udp_server(tac_bridge_address(site.bridge)), "address already in use");
    finish(&site, TAC_HALTED);
    assert_refused(tac_udp_server("99999"), "a port is 65535 at most");
    assert_refused(tac_udp_server("unix:socket"), "UDP needs a port");
    assert_refused(tac_stream_client("unix:/dev/null/none"), "cannot connect to unix:/dev/null");
    assert_refused(tac_serial("/dev/null", 9600), "it is not a serial line");
    assert_refused(tac_pipes(-1, -1), "bad file descriptor");
    char path[64];
    int master = open_terminal(path);
    assert_refused(tac_serial(path, 12345), "12345 baud");
    close(master);
}

int test_bridges(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_udp_server_answers_the_latest_sender),
        cmocka_unit_test(a_udp_client_reaches_a_server),
        cmocka_unit_test(a_stream_server_takes_one_peer_after_another),
        cmocka_unit_test(a_stream_client_runs_until_its_peer_leaves),
        cmocka_unit_test(a_quiet_tcp_peer_is_probed),
        cmocka_unit_test(a_serial_line_is_raw),
        cmocka_unit_test(a_stream_far_larger_than_the_inbox_arrives_whole),
        cmocka_unit_test(a_peer_that_never_reads_costs_only_the_backlog),
        cmocka_unit_test(a_peer_that_keeps_up_loses_no_answer_to_a_busy_executor),
        cmocka_unit_test(descriptors_are_left_as_they_were),
        cmocka_unit_test(the_default_backlog_holds_a_mebibyte),
        cmocka_unit_test(a_server_has_five_seconds_to_answer),
        cmocka_unit_test(a_far_end_that_cannot_be_opened_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
