/* Impatience, shifts, failures, batches, blocking and routing, each against a closed form. */
#include "parts/shop.h"

static void build_erlang_a(tac_sim *sim) {
    add_line(sim, 3, .count = 3, .service = AT_RATE(1), .patience = AT_RATE(0.5));
}

TEST(impatience_by_erlang_a) {
    double weight = 1;
    double total = 1;
    double waiting = 0;
    for (int n = 1; n < 100; n++) {
        weight *= 3 / (fmin(n, 3) + 0.5 * fmax(n - 3, 0));
        total += weight;
        waiting += weight * fmax(n - 3, 0);
    }
    tac_study *study = study_of(build_erlang_a);
    assert_agrees(study, "a.length", waiting / total);
    assert_agrees(study, "a.abandonments", 5000 * 0.5 * waiting / total);
    tac_study_free(study);
}

static void build_erlang_c(tac_sim *sim) {
    add_line(sim, 4, .count = 3, .service = AT_RATE(2), .wait_limit = TAC_MS(250),
             .percentiles = true);
}

TEST(percentiles_and_the_share_within_a_limit_by_erlang_c) {
    const double must_wait = 4.0 / 9;
    tac_study *study = study_of(build_erlang_c);
    assert_agrees(study, "a.within_limit", 1 - must_wait * exp(-2 * 0.25));
    assert_agrees(study, "a.waits.p90", log(must_wait / 0.1) / 2);
    assert_true(tac_study_estimate(study, 0, "a.waits.p50").mean == 0);
    tac_study_free(study);
}

static tac_duration by_payload(ShopServers *self, ShopJob job) {
    return TAC_MS(tac_exponential(self, job.payload));
}

static void build_two_sizes(tac_sim *sim) {
    ShopServers *a = tac_add(sim, ShopServers, "a", .service_of = by_payload);
    tac_connect(&tac_add(sim, ShopSource, "s", .gap = AT_RATE(2), .payload = 100)->out, &a->in);
    tac_connect(&tac_add(sim, ShopSource, "l", .gap = AT_RATE(0.5), .payload = 600)->out, &a->in);
}

TEST(service_by_the_job_by_pollaczek_khinchine) {
    tac_study *study = study_of(build_two_sizes);
    assert_agrees(study, "a.wait", (2 * 0.1 * 0.1 + 0.5 * 0.6 * 0.6) / (1 - 0.5));
    tac_study_free(study);
}

static void build_failing(tac_sim *sim) {
    add_line(sim, 1, .service = AT_RATE(2.5), .uptime = AT_RATE(0.25), .repair = AT_RATE(1));
}

/* A job stays for any repair under way, and for its own service and that of each job that it finds,
 * with their repairs. By Little's law it finds as many as it stays seconds. */
TEST(a_server_that_fails) {
    const double service = 1 / (2.5 * 0.8);
    tac_study *study = study_of(build_failing);
    assert_agrees(study, "a.broken", 0.2);
    assert_agrees(study, "out.time_in_system", (0.2 + service) / (1 - service));
    tac_study_free(study);
}

static void build_bulk(tac_sim *sim) {
    add_line(sim, 1.75, .service = AT_RATE(2), .batch_max = 3);
}

/* The line is geometric, in the root r of 2 (r + r^2 + r^3) = 1.75. */
TEST(bulk_service) {
    const double r = 0.5;
    const double busy = 1 / (1 + 2 / 1.75 * (1 - r));
    tac_study *study = study_of(build_bulk);
    assert_agrees(study, "a.busy", busy);
    assert_agrees(study, "a.length", busy * r / (1 - r));
    tac_study_free(study);
}

static void build_bulk_arrivals(tac_sim *sim) {
    ShopSource *source = tac_add(sim, ShopSource, "in", .gap = AT_RATE(0.5),
                                 .batch = TAC_DISTRIBUTION(UNIFORM_INT, 1, 3));
    tac_connect(&source->out, &tac_add(sim, ShopServers, "a", .service = AT_RATE(2))->in);
}

TEST(bulk_arrivals) {
    const double in_system = 0.5 / (1 - 0.5) * (1 + (14.0 / 3) / 2) / 2;
    tac_study *study = study_of(build_bulk_arrivals);
    assert_agrees(study, "a.length", in_system - 0.5);
    tac_study_free(study);
}

/* The first is never short of jobs, and between the two there is room for one. */
static void build_tandem(tac_sim *sim) {
    ShopSource *source = tac_add(sim, ShopSource, "in", .limit = 8000);
    ShopServers *a = tac_add(sim, ShopServers, "a", .service = AT_RATE(1));
    ShopServers *b = tac_add(sim, ShopServers, "b", .service = AT_RATE(2), .capacity = 2);
    tac_connect(&source->out, &a->in);
    tac_connect_blocking(a, b);
}

/* With the blocked job as a third, the second station is M/M/1/3. */
TEST(tandem_blocking) {
    tac_study *study = study_of(build_tandem);
    assert_agrees(study, "a.blocked", 1.0 / 15);
    assert_agrees(study, "b.busy", 7.0 / 15);
    assert_true(tac_study_estimate(study, 0, "b.rejections").mean == 0);
    tac_study_free(study);
}

static void build_shortest(tac_sim *sim) {
    ShopRouter *router = tac_add(sim, ShopRouter, "r", .ways = 2, .to_shortest = true);
    ShopSink *sink = tac_add(sim, ShopSink, "out");
    tac_connect(&tac_add(sim, ShopSource, "in", .gap = AT_RATE(1.4))->out, &router->in);
    for (size_t i = 0; i < 2; i++) {
        ShopServers *till = tac_add(sim, ShopServers, TAC_INDEXED("a", i), .service = AT_RATE(1));
        tac_connect(&router->out[i], &till->in);
        tac_connect(&till->load, &router->load[i]);
        tac_connect(&till->out, &sink->in);
    }
}

/* The mean number of jobs in that network, by iterating its Markov chain. */
static double jobs_with_shortest_line(void) {
    enum { MOST = 16 };
    double odds[MOST][MOST] = {{1}};
    for (int step = 0; step < 600; step++) {
        double next[MOST][MOST] = {{0}};
        for (int i = 0; i < MOST; i++)
            for (int k = 0; k < MOST; k++) {
                next[i + (i <= k && i + 1 < MOST)][k + (k < i)] += odds[i][k] * 1.4 / 3.4;
                next[i - (i > 0)][k] += odds[i][k] / 3.4;
                next[i][k - (k > 0)] += odds[i][k] / 3.4;
            }
        memcpy(odds, next, sizeof odds);
    }
    double jobs = 0;
    for (int i = 0; i < MOST; i++)
        for (int k = 0; k < MOST; k++)
            jobs += (i + k) * odds[i][k];
    return jobs;
}

TEST(the_shortest_line) {
    tac_study *study = study_of(build_shortest);
    assert_agrees(study, "out.time_in_system", jobs_with_shortest_line() / 1.4);
    tac_study_free(study);
}

TAC_FILTER(is_urgent, ShopJob, job) {
    return job.priority > 0;
}

static void build_full_lines(tac_sim *sim) {
    ShopServers *lines = tac_add(sim, ShopServers, "a", .capacity = 2, .count = 2,
                                 .discipline = TAC_PREEMPTIVE, .service = AT_RATE(1));
    for (int priority = 0; priority < 2; priority++)
        tac_connect(&tac_add(sim, ShopSource, TAC_INDEXED("in", priority), .gap = AT_RATE(1),
                             .priority = priority)
                         ->out,
                    &lines->in);
    ShopServers *lost = tac_add(sim, ShopServers, "urgent", .capacity = 0);
    tac_connect_via(&lines->rejected, is_urgent, &lost->in);
}

TEST(a_full_station_pre_empts_by_erlang_b) {
    tac_study *study = study_of(build_full_lines);
    assert_agrees(study, "urgent.rejections", 5000 * 0.2);
    assert_agrees(study, "a.rejections", 2 * 5000 * 0.4);
    tac_study_free(study);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(impatience_by_erlang_a),
        cmocka_unit_test(percentiles_and_the_share_within_a_limit_by_erlang_c),
        cmocka_unit_test(service_by_the_job_by_pollaczek_khinchine),
        cmocka_unit_test(a_server_that_fails),
        cmocka_unit_test(bulk_service),
        cmocka_unit_test(bulk_arrivals),
        cmocka_unit_test(tandem_blocking),
        cmocka_unit_test(the_shortest_line),
        cmocka_unit_test(a_full_station_pre_empts_by_erlang_b),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
