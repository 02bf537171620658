/* TCP and UDP, which every system has. */
#include "bridge/site.h"

#include <stdlib.h>

TEST(a_udp_server_answers_the_latest_sender) {
    Site site;
    launch(&site, tac_udp_server("0"));
    for (int peers = 0; peers < 2; peers++) {
        int peer = dial(tac_bridge_address(site.bridge), SOCK_DGRAM);
        converse(peer, peer);
        say(peer, "");
        hear(peer, "");
        close(peer);
    }
    static const char too_large[5000];
    int peer = dial(tac_bridge_address(site.bridge), SOCK_DGRAM);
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
    start(&client);
    while (tac_bridge_traffic(client.bridge).received < 400)
        uv_sleep(1);
    assert_int_equal(tac_bridge_traffic(client.bridge).dropped, 0);
    finish(&client, TAC_HALTED);
    finish(&server, TAC_HALTED);
}

TEST(a_tcp_server_takes_one_peer_after_another) {
    assert_serves_in_turn("0");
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
    close(server.socket);
}

TEST(a_port_that_cannot_be_opened_is_named) {
    Site site;
    launch(&site, tac_udp_server("0"));
    assert_refused(tac_udp_server(tac_bridge_address(site.bridge)), "address already in use");
    finish(&site, TAC_HALTED);
    launch(&site, tac_stream_server("0"));
    assert_refused(tac_stream_server(tac_bridge_address(site.bridge)), "address already in use");
    finish(&site, TAC_HALTED);
    assert_refused(tac_udp_server("99999"), "a port is 65535 at most");
    assert_refused(tac_udp_server("unix:socket"), "UDP needs a port");
}

TEST(a_late_tcp_peer_gets_every_line) {
    Site site;
    build_speaker(&site, tac_stream_server("0"));
    assert_int_equal(tac_bridge_open(site.bridge), TAC_OK);
    assert_all_arrive(&site, dial(tac_bridge_address(site.bridge), SOCK_STREAM), 3 * LINES, true);
}

TEST(a_paced_run_fails_when_a_tcp_peer_is_too_far_behind) {
    Site site;
    build_speaker(&site, tac_stream_server("0"));
    assert_int_equal(tac_bridge_open(site.bridge), TAC_OK);
    int peer = dial(tac_bridge_address(site.bridge), SOCK_STREAM);
    tac_set_pacing(site.sim, &(tac_pacing){.scale = 1});
    assert_int_equal(tac_run(site.sim), TAC_ERR_FULL);
    assert_contains(tac_sim_error(site.sim), "1048576 bytes behind");
    close(peer);
    tac_sim_free(site.sim);
}

TEST(a_message_too_large_for_a_datagram_fails) {
    static char bytes[70000];
    Site server;
    Site client;
    launch(&server, tac_udp_server("0"));
    build(&client, tac_udp_client(tac_bridge_address(server.bridge)));
    tac_process(&client.mirror->in, tac_bytes_of(client.sim, bytes, sizeof bytes));
    assert_int_equal(tac_sim_finish(client.sim), EXIT_FAILURE);
    finish(&server, TAC_HALTED);
}

TEST(a_peer_that_came_before_the_run_gets_what_init_sends) {
    for (int i = 0; i < 200; i++) {
        bool is_udp = i % 2;
        Site site;
        build(&site, is_udp ? tac_udp_server("0") : tac_stream_server("0"));
        site.mirror->greeting = "boot";
        assert_int_equal(tac_bridge_open(site.bridge), TAC_OK);
        int peer = dial(tac_bridge_address(site.bridge), is_udp ? SOCK_DGRAM : SOCK_STREAM);
        say(peer, ""); /* to a UDP server, a datagram */
        assert_int_equal(tac_start(site.sim), TAC_OK);
        tac_sim_free(site.sim);
        hear(peer, "boot");
        close(peer);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_udp_server_answers_the_latest_sender),
        cmocka_unit_test(a_udp_client_reaches_a_server),
        cmocka_unit_test(a_tcp_server_takes_one_peer_after_another),
        cmocka_unit_test(a_stream_client_runs_until_its_peer_leaves),
        cmocka_unit_test(a_port_that_cannot_be_opened_is_named),
        cmocka_unit_test(a_late_tcp_peer_gets_every_line),
        cmocka_unit_test(a_paced_run_fails_when_a_tcp_peer_is_too_far_behind),
        cmocka_unit_test(a_message_too_large_for_a_datagram_fails),
        cmocka_unit_test(a_peer_that_came_before_the_run_gets_what_init_sends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
