#include "twin.h"

#include <tactus/serial.h>
#include <unistd.h>

typedef TAC_FIFO(uint8_t) Characters;
typedef TAC_FIFO(tac_bytes) Packets;

static void assert_character(Characters *characters, int expected, tac_time when) {
    uint8_t character = 0;
    tac_time time = 0;
    assert_true(tac_take_timed(characters, &character, &time));
    assert_int_equal(character, expected);
    assert_int_equal(time, when);
}

static void assert_packet(Packets *packets, const char *expected, tac_time when) {
    tac_bytes packet = {0};
    tac_time time = 0;
    assert_true(tac_take_timed(packets, &packet, &time));
    assert_string_equal(tac_bytes_text(packet), expected);
    assert_int_equal(time, when);
    tac_bytes_release(&packet);
}

TEST(a_character_takes_the_time_of_its_framing_once) {
    tac_sim *sim = seeded(0);
    tac_uart *ends[2];
    for (size_t i = 0; i < 2; i++)
        ends[i] = tac_add(sim, tac_uart, TAC_INDEXED("uart", i), .baud = 1000, .data_bits = 7,
                          .parity = TAC_PARITY_EVEN, .stop_bits = 1.5);
    tac_connect(&ends[0]->tx, &ends[1]->rx);
    Characters received;
    TAC_FIFO(void) drained;
    tac_watch(&ends[1]->received, &received);
    tac_watch(&ends[0]->drained, &drained);
    tac_schedule(&ends[0]->write, tac_at(0), tac_bytes_printf(sim, "a\xE2"));
    tac_schedule(&ends[0]->write, tac_at(TAC_MS(1)), tac_bytes_printf(sim, "c"));
    tac_run(sim);
    for (int i = 0; i < 3; i++)
        assert_character(&received, 'a' + i, (i + 1) * TAC_US(10500));
    assert_int_equal(tac_sink_count(&drained), 1);
    tac_sim_free(sim);
}

TEST(a_fifo_that_is_not_read_overruns) {
    tac_sim *sim = seeded(0);
    tac_uart *uart = tac_add(sim, tac_uart, "uart", .baud = 10000, .fifo_size = 2);
    Characters lost;
    tac_watch(&uart->overrun, &lost);
    tac_schedule(&uart->rx, tac_at(0), tac_bytes_printf(sim, "abcd"));
    const int expected[] = {'a', 'b', 'd', -1};
    for (int i = 0; i < 4; i++) {
        int character = 0;
        assert_runs(sim, TAC_MS(3 + i));
        tac_query(&uart->read, &character);
        assert_int_equal(character, expected[i]);
    }
    assert_character(&lost, 'c', TAC_MS(3));
    assert_int_equal(uart->overruns.count, 1);
    tac_sim_free(sim);
}

TEST(a_link_queues_delays_and_drops) {
    tac_sim *sim = seeded(0);
    tac_link *link = tac_add(sim, tac_link, "link", .bit_rate = 8000, .delay = TAC_MS(100),
                             .overhead = 2, .capacity = 1);
    Packets out;
    Packets dropped;
    tac_watch(&link->out, &out);
    tac_watch(&link->dropped, &dropped);
    tac_schedule(&link->in, tac_at(0), tac_bytes_printf(sim, "one"));
    tac_schedule(&link->in, tac_at(0), tac_bytes_printf(sim, "second"));
    tac_schedule(&link->in, tac_at(TAC_MS(4)), tac_bytes_printf(sim, "lost"));
    tac_schedule(&link->in, tac_at(TAC_MS(5)), tac_bytes_printf(sim, "in time"));
    assert_runs(sim, TAC_MS(220));
    assert_packet(&out, "one", TAC_MS(105));
    assert_packet(&out, "second", TAC_MS(113));
    assert_packet(&out, "in time", TAC_MS(122));
    assert_packet(&dropped, "lost", TAC_MS(4));
    assert_near(summary_of(sim, "link.load").mean, 0.1, 1e-12);
    assert_near(summary_of(sim, "link.length").mean, 13.0 / 220, 1e-12);
    tac_sim_free(sim);
}

TEST(a_fast_link_keeps_its_rate_though_each_time_is_rounded) {
    tac_sim *sim = seeded(0);
    tac_link *link = tac_add(sim, tac_link, "link", .bit_rate = 100e9, .overhead = 64);
    for (int i = 0; i < 1000; i++)
        tac_schedule(&link->in, tac_at(0), (tac_bytes){0});
    tac_run(sim);
    assert_int_equal(tac_now(sim), TAC_NS(5120));
    tac_sim_free(sim);
}

TAC_MAP(as_bytes, uint8_t, character, tac_bytes) {
    return tac_bytes_of(self, &character, 1);
}

/* The peer of a bridge says a word and hangs up, and gets it back. Frees the simulation. */
static tac_duration echo(tac_sim *sim, const int to_sim[2], const int from_sim[2]) {
    assert_int_equal(write(to_sim[1], "hello", 5), 5);
    close(to_sim[1]);
    assert_int_equal(tac_run(sim), TAC_IDLE);
    tac_time end = tac_now(sim);
    assert_int_equal(tac_sim_finish(sim), 0);
    char answer[8] = "";
    assert_int_equal(read(from_sim[0], answer, 7), 5);
    assert_string_equal(answer, "hello");
    close(to_sim[0]);
    close(from_sim[0]);
    close(from_sim[1]);
    return end;
}

TEST(both_join_a_bridge) {
    int to_sim[2] = {0};
    int from_sim[2] = {0};
    assert_false(pipe(to_sim) || pipe(from_sim));
    tac_sim *sim = seeded(0);
    tac_uart *uart = tac_add(sim, tac_uart, "uart", .baud = 10000);
    tac_connect_via(&uart->received, as_bytes, &uart->write);
    tac_bridge_add(&uart->rx, &uart->tx, tac_pipes(to_sim[0], from_sim[1]));
    assert_in_range(echo(sim, to_sim, from_sim), TAC_MS(6), TAC_MS(6) + TAC_US(1));

    assert_false(pipe(to_sim) || pipe(from_sim));
    sim = seeded(0);
    tac_link *down = tac_add(sim, tac_link, "down", .bit_rate = 8000);
    tac_link *up = tac_add(sim, tac_link, "up", .bit_rate = 4000);
    tac_connect(&down->out, &up->in);
    tac_bridge_add(&down->in, &up->out, tac_pipes(to_sim[0], from_sim[1]));
    assert_in_range(echo(sim, to_sim, from_sim), TAC_MS(15), TAC_MS(15) + TAC_US(1));
}

TEST(bad_settings_are_refused) {
    tac_sim *sim = seeded(0);
    tac_add(sim, tac_uart, "uart", .baud = 0);
    assert_fails(sim, 1, "baud is at least 1");
    sim = seeded(0);
    tac_add(sim, tac_uart, "uart", .data_bits = 9);
    assert_fails(sim, 1, "data_bits is from 5 to 8");
    sim = seeded(0);
    tac_add(sim, tac_link, "link");
    assert_fails(sim, 1, "needs a bit_rate");

    sim = seeded(0);
    tac_uart *uart = tac_add(sim, tac_uart, "uart");
    char *flood = calloc(TAC_UART_BACKLOG_MAX + 1, 1);
    tac_schedule(&uart->rx, tac_at(0), tac_bytes_of(sim, flood, TAC_UART_BACKLOG_MAX + 1));
    free(flood);
    assert_fails(sim, 1, "over 64 MiB wait to be received");
}

TEST(so_are_those_that_are_made_during_a_run) {
    tac_sim *sim = seeded(0);
    tac_uart *uart = tac_add(sim, tac_uart, "uart");
    tac_schedule(&uart->write, tac_at(2), tac_bytes_of(sim, "a", 1));
    assert_runs(sim, 1);
    uart->data_bits = 50;
    assert_fails(sim, 2, "data_bits is from 5 to 8");
    sim = seeded(0);
    tac_link *link = tac_add(sim, tac_link, "link", .bit_rate = 8);
    tac_schedule(&link->in, tac_at(2), tac_bytes_of(sim, "a", 1));
    assert_runs(sim, 1);
    link->bit_rate = -8;
    assert_fails(sim, 2, "needs a bit_rate");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_character_takes_the_time_of_its_framing_once),
        cmocka_unit_test(a_fifo_that_is_not_read_overruns),
        cmocka_unit_test(a_link_queues_delays_and_drops),
        cmocka_unit_test(a_fast_link_keeps_its_rate_though_each_time_is_rounded),
        cmocka_unit_test(both_join_a_bridge),
        cmocka_unit_test(bad_settings_are_refused),
        cmocka_unit_test(so_are_those_that_are_made_during_a_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
