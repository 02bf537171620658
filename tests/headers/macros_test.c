/* Every calling macro of the engine, in what C11 and C++17 have in common. */
#include "check.h"
#include "models.h"

#define assert_takes(sink, T, expected)      \
    do {                                     \
        T taken;                             \
        assert_true(tac_take(sink, &taken)); \
        assert_true(taken == (expected));    \
    } while (0)

static void finish(tac_sim *sim) {
    assert_string_equal(tac_sim_error(sim), "");
    assert_int_equal(tac_sim_finish(sim), 0);
}

TEST(values_of_every_shape_travel) {
    int drops = 0;
    tac_sim *sim = tac_sim_new(NULL);
    Relay *relay = tac_add(sim, Relay, "relay", .drops = &drops);
    TAC_FIFO(void) pokes;
    TAC_SLOT(Point) points;
    TAC_SLOT(Packet) packets;
    TAC_SLOT(Level) level;
    tac_watch(&relay->poked, &pokes);
    tac_watch(&relay->points, &points);
    tac_watch(&relay->level, &level);
    tac_serve(&relay->poked, "poked");
    tac_serve_with(&level, "level", TAC_SERVE_RAW | TAC_SERVE_DISABLED);
    tac_sink_open(sim, &packets, Packet);
    tac_connect(&relay->packets, &packets);

    Point point = {1, 2, 3};
    tac_process(&relay->poke);
    tac_process(&relay->point, point);
    Packet packet = {9, tac_bytes_of(sim, "text", 4)};
    tac_process(&relay->packet, packet);
    assert_int_equal(tac_run_for(sim, TAC_SECONDS(1)), TAC_DEADLINE);

    assert_takes(&level, Level, HIGH);
    assert_int_equal(tac_sink_count(&pokes), 2);
    assert_true(tac_take(&pokes, NULL));
    point.z = 0;
    tac_time when = 0;
    assert_true(tac_take_timed(&points, &point, &when));
    assert_true(point.z == 3 && when == TAC_US(1500));
    assert_true(tac_take(&packets, &packet));
    assert_memory_equal(packet.body.data, "text", 5);
    tac_bytes_release(&packet.body);
    finish(sim);
    assert_int_equal(drops, 1);
}

TEST(arrays_of_inputs_tell_their_index) {
    tac_sim *sim = tac_sim_new(NULL);
    Relay *relay = tac_add(sim, Relay, "relay", .width = 3);
    TAC_FIFO(int) numbers;
    tac_watch(&relay->numbers, &numbers);
    tac_process(&relay->bells[1]);
    tac_process(&relay->lanes[2], 5);
    assert_takes(&numbers, int, 1);
    assert_takes(&numbers, int, 205);
    finish(sim);
}

TEST(events_are_scheduled_in_every_way) {
    tac_sim *sim = tac_sim_new(NULL);
    Relay *relay = tac_add(sim, Relay, "relay");
    TAC_SLOT(int) numbers;
    tac_watch(&relay->numbers, &numbers);
    int sum = 0;
    tac_notify(&numbers, add_up, &sum);
    tac_key key;
    tac_schedule(&relay->poke, tac_after(1));
    tac_schedule(&relay->number, tac_in_phase(1, tac_at(TAC_SECONDS(2))), 1);
    tac_schedule(&relay->number, tac_every(TAC_SECONDS(1)), 10);
    tac_schedule(&relay->number, tac_repeat(tac_after(0), TAC_SECONDS(1)), 100);
    tac_schedule(&relay->numbers, tac_every_hz(2), 1000);
    tac_schedule(&relay->numbers, tac_repeat_hz(tac_at(0), 2), 10000);
    tac_schedule_keyed(&key, &relay->number, tac_after(1), -1);
    assert_true(tac_cancel(sim, key));
    tac_run_until(sim, TAC_SECONDS(2));
    assert_int_equal(sum, 54321);
    tac_sink_enable(&numbers, false);
    tac_run_for(sim, TAC_SECONDS(1));
    assert_int_equal(sum, 54321);
    finish(sim);
}

TEST(a_timer_rings_at_a_date_and_stops_the_run) {
    tac_date epoch = {1000, 0};
    tac_date date = {1060, 5};
    tac_config config;
    memset(&config, 0, sizeof config);
    config.epoch = &epoch;
    tac_sim *sim = tac_sim_new(&config);
    Alarm *alarm = tac_add(sim, Alarm, "alarm");
    tac_arm(&alarm->ring, tac_after(1), 1);
    assert_true(tac_disarm(&alarm->ring));
    tac_arm(&alarm->ring, tac_at(tac_time_of(sim, date)), 2);
    assert_int_equal(tac_run(sim), TAC_STOPPED);
    assert_true(alarm->rung == 2 && tac_now(sim) == TAC_MINUTES(1) + 5);
    assert_int_equal(tac_date_at(sim, TAC_SECONDS(1), &date), TAC_OK);
    assert_int_equal(date.seconds, 1001);
    finish(sim);
}

TEST(queries_are_asked_in_every_way) {
    tac_sim *sim = tac_sim_new(NULL);
    Server *server = tac_add(sim, Server, "server");
    Proxy *proxy = tac_add(sim, Proxy, "proxy");
    tac_connect(&proxy->one_bare, &server->constant);
    tac_connect(&proxy->one_given, &server->twice);
    tac_connect(&proxy->all_bare, &server->constant);
    tac_set_tag(tac_connect_via(&proxy->all_given, is_tag, &server->twice), 4);
    tac_connect_query_via(&proxy->all_given, widen, &server->corner, narrow);

    int reply = 0;
    tac_query(&proxy->bare, &reply);
    assert_int_equal(reply, 7);
    tac_query(&proxy->given, &reply, 5);
    assert_int_equal(reply, 15);
    tac_process(&proxy->poll, 4);
    assert_int_equal(proxy->total, 7 + 800 + 400);
    finish(sim);
}

TEST(connections_convert_and_delay) {
    tac_sim *sim = tac_sim_new(NULL);
    Relay *near = tac_add(sim, Relay, "near");
    Relay *far = tac_add(sim, Relay, "far");
    TAC_FIFO(double) halves;
    tac_sink_open(sim, &halves);
    tac_set_latency(tac_connect(&near->numbers, &far->number), TAC_MS(2));
    tac_connect_via(&far->numbers, halve, &halves);
    tac_process(&near->number, 0);
    tac_process(&near->number, 3);
    assert_int_equal(tac_run(sim), TAC_IDLE);
    assert_true(tac_now(sim) == TAC_MS(2));
    assert_takes(&halves, double, 1.5);
    finish(sim);
}

TEST(submodels_are_exposed_forwarded_and_found) {
    tac_sim *sim = tac_sim_new(NULL);
    Pair *pair = tac_add(sim, Pair, "pair");
    tac_add(sim, Bare, "bare");
    assert_int_equal(tac_find(sim, Relay, "pair.relay[1]")->width, 2);
    assert_null(tac_find(sim, Relay, "bare"));
    TAC_FIFO(int) all;
    tac_watch(&pair->all, &all);
    TAC_INPUT(int) in;
    assert_int_equal(tac_bind(sim, "pair.in", &in), TAC_OK);
    tac_process(&in, 5);
    assert_takes(&all, int, -1);
    assert_takes(&all, int, 5);
    assert_takes(&all, int, 105);
    finish(sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_of_every_shape_travel),
        cmocka_unit_test(arrays_of_inputs_tell_their_index),
        cmocka_unit_test(events_are_scheduled_in_every_way),
        cmocka_unit_test(a_timer_rings_at_a_date_and_stops_the_run),
        cmocka_unit_test(queries_are_asked_in_every_way),
        cmocka_unit_test(connections_convert_and_delay),
        cmocka_unit_test(submodels_are_exposed_forwarded_and_found),
#ifdef __cplusplus
        cmocka_unit_test(a_model_may_have_a_namespace_defaults_and_methods),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
