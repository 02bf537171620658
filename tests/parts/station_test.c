/* Stations, job by job. */
#include "parts/shop.h"

/* Jobs 1 to `count`, one every `gap` seconds from the start. */
#define book(station, count, gap)           \
    for (int job = 0; job < (count); job++) \
    tac_schedule(&(station)->in, tac_at(TAC_SECONDS(job *(gap))), (ShopJob){.payload = job + 1})

static int digits_by(tac_sim *sim, int seconds, const Jobs *jobs) {
    assert_int_equal(tac_run_until(sim, TAC_SECONDS(seconds)), TAC_DEADLINE);
    return digits_in(jobs);
}

TEST(an_arrival_that_ties_with_a_departure_finds_its_room) {
    for (int phase = 0; phase < 2; phase++) {
        tac_sim *sim = seeded(0);
        ShopServers *desk = tac_add(sim, ShopServers, "a", .capacity = 1, .service = ALWAYS(10));
        Jobs rejected;
        tac_watch(&desk->rejected, &rejected);
        book(desk, 24, 10);
        tac_schedule(&desk->in, tac_in_phase(phase, tac_at(TAC_SECONDS(50))),
                     (ShopJob){.payload = 99});
        assert_int_equal(digits_by(sim, 300, &rejected), 99);
        tac_sim_free(sim);
    }
}

TEST(so_it_does_in_a_separate_queue_and_before_a_blocked_line) {
    tac_sim *sim = seeded(0);
    ShopQueue *queue = tac_add(sim, ShopQueue, "q", .capacity = 0);
    ShopServers *desk = tac_add(sim, ShopServers, "a", .service = ALWAYS(10));
    tac_connect(&queue->out, &desk->in);
    tac_connect(&desk->ready, &queue->ready);
    book(queue, 24, 10);
    ShopServers *line[6];
    for (size_t i = 0; i < LENGTH(line); i++) {
        line[i] = tac_add(sim, ShopServers, TAC_INDEXED("line", i), .capacity = 1,
                          .service = ALWAYS(i == 5 ? 10 : 1));
        if (i)
            tac_connect_blocking(line[i - 1], line[i]);
    }
    book(line[0], 6, 1); /* which fill it, until the first leaves at 15 s */
    tac_schedule(&line[0]->in, tac_at(TAC_SECONDS(15)), (ShopJob){0});
    assert_int_equal(tac_run(sim), TAC_IDLE);
    assert_true(queue->rejections.count == 0 && desk->wait.count == 24);
    assert_true(line[0]->rejections.count == 0 && line[5]->wait.count == 7);
    tac_sim_free(sim);
}

TEST(a_zero_that_is_given_is_zero) {
    tac_sim *sim = seeded(0);
    ShopSource *none = tac_add(sim, ShopSource, "none", .gap = ALWAYS(1), .limit = 0);
    ShopServers *unstaffed = tac_add(sim, ShopServers, "unstaffed", .count = 0);
    ShopServers *closed = tac_add(sim, ShopServers, "closed", .capacity = 0);
    ShopServers *plain = tac_add(sim, ShopServers, "plain", .service = ALWAYS(1));
    book(unstaffed, 3, 0);
    book(closed, 3, 0);
    book(plain, 3, 0);
    tac_run_until(sim, TAC_SECONDS(9));
    assert_true(none->created.count == 0 && unstaffed->length.value == 3);
    assert_true(closed->rejections.count == 3 && plain->wait.max == 2);
    tac_sim_free(sim);
}

TEST(servers_come_and_go_by_their_input_or_by_shifts) {
    for (int by_shifts = 0; by_shifts < 2; by_shifts++) {
        const double counts[] = {1, 3, 0, 0, 0, 0};
        tac_sim *sim = seeded(0);
        ShopServers *desk = by_shifts ? tac_add(sim, ShopServers, "a", .service = ALWAYS(7 * 60),
                                                .shifts = TAC_TIMETABLE(TAC_MINUTES(10), counts))
                                      : tac_add(sim, ShopServers, "a", .service = ALWAYS(7 * 60));
        for (int i = 1; i < 3 && !by_shifts; i++)
            tac_schedule(&desk->set_count, tac_at(TAC_MINUTES(10 * i)), (uint64_t)counts[i]);
        Jobs out;
        tac_watch(&desk->out, &out);
        book(desk, 9, 0);
        assert_int_equal(digits_by(sim, 10 * 60, &out), 1);
        assert_true(desk->busy.value == 3 && desk->wait.count == 4);
        assert_int_equal(digits_by(sim, 20 * 60, &out), 234);
        assert_int_equal(digits_by(sim, 59 * 60, &out), 567);
        assert_true(desk->wait.max == 17 * 60 && desk->length.value == 2);
        assert_int_equal(digits_by(sim, 67 * 60, &out), by_shifts ? 8 : 0);
        tac_sim_free(sim);
    }
}

TEST(a_failure_holds_up_a_job_only_if_no_server_is_idle) {
    tac_sim *sim = seeded(0);
    ShopServers *lathe = tac_add(sim, ShopServers, "a", .service = ALWAYS(10), .uptime = ALWAYS(7),
                                 .repair = ALWAYS(2));
    Jobs out;
    tac_watch(&lathe->out, &out);
    book(lathe, 2, 0);
    assert_int_equal(digits_by(sim, 11, &out), 0);
    assert_int_equal(digits_by(sim, 12, &out), 1);
    assert_int_equal(digits_by(sim, 23, &out), 0);
    assert_int_equal(digits_by(sim, 24, &out), 2);
    assert_true(lathe->wait.count == 2 && lathe->preemptions.count == 0);
    tac_sim_free(sim);
}

static tac_duration five_times_the_payload(ShopServers *self, ShopJob job) {
    (void)self;
    return TAC_SECONDS(5 * job.payload);
}

TEST(those_who_give_up_count_against_the_limit_and_the_served_are_forgotten) {
    tac_sim *sim = seeded(0);
    ShopServers *desk =
        tac_add(sim, ShopServers, "a", .service = ALWAYS(12), .capacity = 4,
                .patience_of = five_times_the_payload, .wait_limit = TAC_SECONDS(12));
    Jobs gone;
    tac_watch(&desk->abandoned, &gone);
    book(desk, 5, 0);
    assert_int_equal(tac_run(sim), TAC_IDLE);
    assert_int_equal(tac_now(sim), TAC_SECONDS(24));
    assert_int_equal(digits_in(&gone), 24);
    assert_near(summary_of(sim, "a.within_limit").mean, 2.0 / 5, 1e-15);
    tac_sim_free(sim);
}

TEST(a_batch_waits_for_its_least_and_takes_its_longest_time) {
    tac_sim *sim = seeded(0);
    ShopServers *oven = tac_add(sim, ShopServers, "a", .batch_min = 2, .batch_max = 3,
                                .service_of = five_times_the_payload);
    ShopQueue *rack = tac_add(sim, ShopQueue, "q", .capacity = 4);
    tac_connect_blocking(oven, rack);
    Jobs out;
    tac_watch(&oven->out, &out);
    book(oven, 8, 1);
    assert_int_equal(digits_by(sim, 10, &out), 0);
    assert_int_equal(digits_by(sim, 11, &out), 12);
    assert_int_equal(digits_by(sim, 36, &out), 345);
    assert_int_equal(digits_by(sim, 100, &out), 0); /* the rack has no room for the fifth */
    tac_process(&rack->ready, 9);
    assert_int_equal(digits_by(sim, 140, &out), 678);
    tac_sim_free(sim);
}

TEST(stations_that_feed_one_are_unblocked_in_turn) {
    tac_sim *sim = seeded(0);
    ShopServers *next = tac_add(sim, ShopServers, "next", .capacity = 1, .service = ALWAYS(10));
    ShopServers *feeders[2];
    for (size_t i = 0; i < 2; i++) {
        feeders[i] = tac_add(sim, ShopServers, TAC_INDEXED("a", i), .service = ALWAYS(1));
        tac_connect_blocking(feeders[i], next);
        book(feeders[i], 1, 0);
    }
    tac_run_until(sim, TAC_SECONDS(20));
    assert_true(summary_of(sim, "a[0].blocked").mean == 0);
    assert_true(summary_of(sim, "a[1].blocked").mean == 0.5);
    tac_sim_free(sim);
}

static size_t by_payload(ShopRouter *self, ShopJob job) {
    (void)self;
    return (size_t)job.payload / 2;
}

TEST(a_router_follows_its_function_within_its_ways) {
    tac_sim *sim = seeded(0);
    ShopRouter *router = tac_add(sim, ShopRouter, "r", .ways = 2, .route = by_payload);
    Jobs second;
    tac_watch(&router->out[1], &second);
    book(router, 4, 1);
    assert_int_equal(digits_by(sim, 2, &second), 23);
    assert_int_equal(tac_run(sim), TAC_ERR_MODEL);
    assert_contains(tac_sim_error(sim), "chose way 2, but it has 2");
    tac_sim_free(sim);
}

TEST(blocking_passes_through_a_router) {
    tac_sim *sim = seeded(0);
    ShopServers *lathe = tac_add(sim, ShopServers, "lathe", .service = ALWAYS(1));
    ShopRouter *router = tac_add(sim, ShopRouter, "r", .ways = 3);
    ShopServers *oven = tac_add(sim, ShopServers, "oven", .capacity = 1, .service = ALWAYS(10));
    Jobs baked;
    Jobs raw;
    tac_connect_blocking(lathe, router);
    tac_connect_blocking_way(router, 0, oven);
    tac_connect_blocking_way(router, 1, oven); /* so both ways hear of each job that it takes */
    tac_watch(&router->out[2], &raw);
    tac_watch(&oven->out, &baked);
    book(lathe, 5, 0);
    assert_int_equal(digits_by(sim, 11, &raw), 0);
    assert_int_equal(digits_by(sim, 12, &raw), 3);
    assert_int_equal(digits_by(sim, 41, &baked), 1245);
    assert_int_equal(oven->rejections.count, 0);
    assert_near(summary_of(sim, "lathe.blocked").mean, (9 + 8 + 9) / 41.0, 1e-12);
    tac_sim_free(sim);
}

TEST(blocking_that_cannot_pass_a_router_is_refused) {
    for (uint64_t batch = 1; batch <= 2; batch++) {
        tac_sim *sim = seeded(0);
        ShopServers *lathe = tac_add(sim, ShopServers, "lathe", .batch_min = batch);
        ShopRouter *router = tac_add(sim, ShopRouter, "r", .ways = 1);
        tac_connect_blocking(lathe, router);
        tac_connect(&router->out[0], &tac_add(sim, ShopServers, "oven")->in);
        book(lathe, 2, 0);
        assert_int_equal(tac_run(sim), TAC_ERR_MODEL);
        assert_contains(tac_sim_error(sim), batch == 1 ? "tac_connect_blocking_way" : "a batch");
        tac_sim_free(sim);
    }
}

TEST(the_shortest_line_needs_every_load) {
    tac_sim *sim = seeded(0);
    ShopRouter *router = tac_add(sim, ShopRouter, "r", .ways = 2, .to_shortest = true);
    book(router, 2, 1);
    assert_int_equal(tac_run(sim), TAC_ERR_MODEL);
    assert_contains(tac_sim_error(sim), "connected to load[");
    tac_sim_free(sim);
}

TEST(parameters_that_contradict_are_named) {
    const double halves[] = {1, 2.5};
    const double many[] = {1, 3};
    assert_refuses("cannot have 2.5 servers", ShopServers, "a", .shifts = TAC_TIMETABLE(1, halves));
    assert_refuses("a period above 0", ShopServers, "a", .shifts = TAC_TIMETABLE(0, many));
    assert_refuses("cannot have 3 servers", ShopServers, "a", .shifts = TAC_TIMETABLE(1, many),
                   .uptime = ALWAYS(1), .repair = ALWAYS(1));
    assert_refuses("count would do nothing", ShopServers, "a", .shifts = TAC_TIMETABLE(1, many),
                   .count = 2);
    assert_refuses("uptime and repair", ShopServers, "a", .uptime = ALWAYS(1));
    assert_refuses("batch_min", ShopServers, "a", .batch_min = 3, .batch_max = 2);
    assert_refuses("no room", ShopServers, "a", .batch_min = 3, .capacity = 2);
    assert_refuses("interrupted", ShopServers, "a", .batch_max = 2, .discipline = TAC_PREEMPTIVE);
    assert_refuses("only one of", ShopRouter, "a", .ways = 1, .weights = {1}, .to_shortest = true);
    assert_refuses("only one of", ShopSource, "a", .gap = ALWAYS(1), .file = "calls.csv");
}

TEST(what_only_building_reads_cannot_be_set_later) {
    static const char *const changes[][2] = {
        {"r.ways", "0"},    {"r.weights[1]", "3"},     {"r.to_shortest", "true"},
        {"a.uptime", "1h"}, {"a.percentiles", "true"},
    };
    tac_sim *sim = tac_sim_new(NULL);
    tac_add(sim, ShopRouter, "r", .ways = 2);
    ShopServers *servers = tac_add(sim, ShopServers, "a");
    assert_int_equal(tac_start(sim), TAC_OK);
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++) {
        assert_int_equal(tac_set_member(sim, changes[i][0], changes[i][1]), TAC_ERR_STATE);
        assert_contains(tac_sim_error(sim), "takes effect only as the model is added");
    }
    assert_int_equal(tac_set_member(sim, "r.ways", "2"), TAC_OK);
    assert_int_equal(tac_set_member(sim, "a.count", "3"), TAC_OK);
    assert_int_equal(servers->count, 3);
    tac_sim_free(sim);
}

static void assert_spoilt_by(tac_sim *sim, const char *path, const char *value, const char *cause) {
    assert_int_equal(tac_run_until(sim, TAC_SECONDS(10)), TAC_DEADLINE);
    assert_int_equal(tac_set_member(sim, path, value), TAC_OK);
    assert_int_equal(tac_run_until(sim, TAC_SECONDS(100)), TAC_ERR_MODEL);
    assert_contains(tac_sim_error(sim), cause);
    tac_sim_free(sim);
}

TEST(parameters_that_contradict_after_the_start_are_named) {
    tac_sim *sim = seeded(0);
    add_line(sim, 1, .service = ALWAYS(1));
    assert_spoilt_by(sim, "a.batch_min", "0", "batch_min must be from 1");
    sim = seeded(0);
    add_line(sim, 1, .service = ALWAYS(1), .batch_min = 3);
    assert_spoilt_by(sim, "a.discipline", "preemptive", "a batch cannot be interrupted");
    sim = seeded(0);
    add_line(sim, 1, .uptime = ALWAYS(5), .repair = ALWAYS(1));
    assert_spoilt_by(sim, "a.count", "3", "how many servers can fail has changed");
    static const double two[] = {2};
    sim = seeded(0);
    add_line(sim, 1, .shifts = TAC_TIMETABLE(TAC_SECONDS(1), two));
    assert_spoilt_by(sim, "a.count", "3", "its count would do nothing");
    sim = seeded(0);
    tac_add(sim, ShopSource, "in", .rates = TAC_TIMETABLE(TAC_SECONDS(1), two));
    assert_spoilt_by(sim, "in.gap", "1s", "only one of gap, rates and file");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_arrival_that_ties_with_a_departure_finds_its_room),
        cmocka_unit_test(so_it_does_in_a_separate_queue_and_before_a_blocked_line),
        cmocka_unit_test(a_zero_that_is_given_is_zero),
        cmocka_unit_test(servers_come_and_go_by_their_input_or_by_shifts),
        cmocka_unit_test(a_failure_holds_up_a_job_only_if_no_server_is_idle),
        cmocka_unit_test(those_who_give_up_count_against_the_limit_and_the_served_are_forgotten),
        cmocka_unit_test(a_batch_waits_for_its_least_and_takes_its_longest_time),
        cmocka_unit_test(stations_that_feed_one_are_unblocked_in_turn),
        cmocka_unit_test(a_router_follows_its_function_within_its_ways),
        cmocka_unit_test(blocking_passes_through_a_router),
        cmocka_unit_test(blocking_that_cannot_pass_a_router_is_refused),
        cmocka_unit_test(the_shortest_line_needs_every_load),
        cmocka_unit_test(parameters_that_contradict_are_named),
        cmocka_unit_test(what_only_building_reads_cannot_be_set_later),
        cmocka_unit_test(parameters_that_contradict_after_the_start_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
