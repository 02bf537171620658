#include "parts/shop.h"

/* Against theory. */

static void build_mm1(tac_sim *sim) {
    add_line(sim, 1.2, .service = AT_RATE(2));
}

TEST(m_m_1) {
    tac_study *study = study_of(build_mm1);
    assert_agrees(study, "out.time_in_system", 1 / (2 - 1.2));
    assert_agrees(study, "out.time_in_system.p90", log(10) / (2 - 1.2));
    assert_agrees(study, "a.busy", 0.6);
    assert_agrees(study, "a.length", 0.6 * 0.6 / (1 - 0.6));
    tac_study_free(study);
}

static void build_mmc(tac_sim *sim) {
    add_line(sim, 4, .count = 3, .service = AT_RATE(2));
}

TEST(m_m_c_by_erlang_c) {
    const double all_busy = 8.0 / 6 * 3 / (3 - 2);
    const double must_wait = all_busy / (1 + 2 + 4.0 / 2 + all_busy);
    tac_study *study = study_of(build_mmc);
    assert_agrees(study, "a.wait", must_wait / (3 * 2 - 4));
    assert_agrees(study, "a.busy", 2);
    tac_study_free(study);
}

static void build_mg1(tac_sim *sim) {
    add_line(sim, 1.2, .service = TAC_DISTRIBUTION(UNIFORM, 0.2, 0.8));
}

TEST(m_g_1_by_pollaczek_khinchine) {
    const double second_moment = 0.5 * 0.5 + 0.6 * 0.6 / 12;
    tac_study *study = study_of(build_mg1);
    assert_agrees(study, "a.wait", 1.2 * second_moment / (2 * (1 - 0.6)));
    tac_study_free(study);
}

static void build_mm1k(tac_sim *sim) {
    add_line(sim, 1.8, .service = AT_RATE(2), .capacity = 4);
}

TEST(m_m_1_k_loses_its_share) {
    tac_study *study = study_of(build_mm1k);
    assert_agrees(study, "a.rejections", 1.8 * 5000 * (1 - 0.9) * pow(0.9, 4) / (1 - pow(0.9, 5)));
    tac_study_free(study);
}

/* From a, 60% go to b and the rest to c. All of b's go to c, and a fifth of c's back to a. */
static void build_jackson(tac_sim *sim) {
    ShopSource *source = tac_add(sim, ShopSource, "in", .gap = AT_RATE(1));
    ShopServers *a = tac_add(sim, ShopServers, "a", .service = AT_RATE(2.5));
    ShopServers *b = tac_add(sim, ShopServers, "b", .service = AT_RATE(1.25));
    ShopServers *c = tac_add(sim, ShopServers, "c", .service = AT_RATE(3));
    ShopRouter *after_a = tac_add(sim, ShopRouter, "after_a", .ways = 2, .weights = {0.6, 0.4});
    ShopRouter *after_c = tac_add(sim, ShopRouter, "after_c", .ways = 2, .weights = {1, 4});
    tac_connect(&source->out, &a->in);
    tac_connect(&a->out, &after_a->in);
    tac_connect(&after_a->out[0], &b->in);
    tac_connect(&after_a->out[1], &c->in);
    tac_connect(&b->out, &c->in);
    tac_connect(&c->out, &after_c->in);
    tac_connect(&after_c->out[0], &a->in);
    tac_connect(&after_c->out[1], &tac_add(sim, ShopSink, "out")->in);
}

TEST(a_jackson_network_of_three) {
    tac_study *study = study_of(build_jackson);
    assert_agrees(study, "b.busy", 0.75 / 1.25);
    assert_agrees(study, "out.time_in_system",
                  1.25 / (2.5 - 1.25) + 0.75 / (1.25 - 0.75) + 1.25 / (3 - 1.25));
    tac_study_free(study);
}

TAC_FILTER(is_urgent, ShopJob, job) {
    return job.priority > 0;
}

/* The high class never sees the low, and both together are one M/M/1 queue. */
static void build_two_classes(tac_sim *sim) {
    ShopSource *low = tac_add(sim, ShopSource, "low", .gap = AT_RATE(0.6));
    ShopSource *high = tac_add(sim, ShopSource, "high", .gap = AT_RATE(0.6), .priority = 1);
    ShopServers *a =
        tac_add(sim, ShopServers, "a", .service = AT_RATE(2), .discipline = TAC_PREEMPTIVE);
    tac_connect(&low->out, &a->in);
    tac_connect(&high->out, &a->in);
    tac_connect_via(&a->out, is_urgent, &tac_add(sim, ShopSink, "urgent")->in);
    tac_connect(&a->out, &tac_add(sim, ShopSink, "all")->in);
}

TEST(pre_emption_hides_the_low_class_from_the_high) {
    tac_study *study = study_of(build_two_classes);
    assert_agrees(study, "urgent.time_in_system", 1 / (2 - 0.6));
    assert_agrees(study, "all.time_in_system", 1 / (2 - 1.2));
    tac_study_free(study);
}

/* Job by job. */

TEST(a_queue_keeps_its_discipline_and_capacity) {
    static const int priorities[] = {0, 2, 1, 2, 0, 3, 9};
    static const int orders[] = {123456, 654321, 624315};
    for (tac_discipline discipline = 0; discipline < LENGTH(orders); discipline++) {
        tac_sim *sim = seeded(0);
        ShopQueue *queue = tac_add(sim, ShopQueue, "q", .capacity = 6, .discipline = discipline);
        Jobs out;
        Jobs rejected;
        tac_watch(&queue->out, &out);
        tac_watch(&queue->rejected, &rejected);
        for (int i = 0; i < 7; i++)
            tac_process(&queue->in, (ShopJob){.priority = priorities[i], .payload = i + 1});
        tac_process(&queue->ready, 2);
        assert_int_equal(tac_sink_count(&out), 2);
        tac_process(&queue->ready, 9);
        assert_int_equal(digits_in(&out), orders[discipline]);
        assert_int_equal(digits_in(&rejected), 7);
        tac_sim_free(sim);
    }
}

TEST(the_weakest_job_is_pre_empted_and_resumes) {
    static const int priorities[] = {1, 0, 2, 1};
    static const int ends[] = {10, 12, 20, 21};
    tac_sim *sim = seeded(0);
    ShopServers *servers = tac_add(sim, ShopServers, "a", .count = 2, .discipline = TAC_PREEMPTIVE,
                                   .service = TAC_DISTRIBUTION(CONSTANT, 10));
    Jobs out;
    tac_watch(&servers->out, &out);
    for (int i = 0; i < 4; i++)
        tac_schedule(&servers->in, tac_at(TAC_SECONDS(i)),
                     (ShopJob){.priority = priorities[i], .payload = i + 1});
    for (int i = 0; i < 4; i++) {
        tac_run_until(sim, TAC_SECONDS(ends[i]) - 1);
        assert_int_equal(tac_sink_count(&out), i);
    }
    tac_run(sim);
    assert_int_equal(digits_in(&out), 1342);
    assert_int_equal(servers->preemptions.count, 1);
    tac_sim_free(sim);
}

TEST(a_large_pool_forgets_ended_jobs_and_pre_empts_only_the_others) {
    tac_sim *sim = seeded(0);
    ShopServers *pool = tac_add(sim, ShopServers, "a", .count = 200, .service = AT_RATE(1),
                                .discipline = TAC_PREEMPTIVE);
    for (unsigned priority = 0; priority < 3; priority++) {
        ShopSource *source = tac_add(sim, ShopSource, TAC_INDEXED("in", priority),
                                     .gap = AT_RATE(70), .limit = 3000, .priority = priority);
        tac_connect(&source->out, &pool->in);
    }
    tac_connect(&pool->out, &tac_add(sim, ShopSink, "out")->in);
    while (tac_step(sim) == TAC_OK)
        assert_int_equal(pool->running.count, pool->in_service);
    assert_true(pool->preemptions.count > 100 && pool->running.count == 0);
    assert_int_equal(summary_of(sim, "out.time_in_system").count, 9000);
    tac_sim_free(sim);
}

TEST(servers_pull_from_a_queue_and_a_plain_router_takes_turns) {
    tac_sim *sim = seeded(0);
    ShopSource *source = tac_add(sim, ShopSource, "in", .limit = 5, .payload = 7);
    ShopQueue *queue = tac_add(sim, ShopQueue, "q");
    ShopServers *servers =
        tac_add(sim, ShopServers, "a", .count = 2, .service = TAC_DISTRIBUTION(CONSTANT, 10));
    ShopDelay *delay = tac_add(sim, ShopDelay, "d", .delay = TAC_DISTRIBUTION(CONSTANT, 1));
    ShopRouter *router = tac_add(sim, ShopRouter, "r", .ways = 2);
    Jobs odd;
    tac_connect(&source->out, &queue->in);
    tac_connect(&queue->out, &servers->in);
    tac_connect(&servers->ready, &queue->ready);
    tac_connect(&servers->out, &delay->in);
    tac_connect(&delay->out, &router->in);
    tac_watch(&router->out[0], &odd);
    assert_int_equal(tac_run(sim), TAC_IDLE);
    assert_int_equal(tac_now(sim), TAC_SECONDS(31));
    assert_int_equal(digits_in(&odd), 777);
    assert_true(queue->wait.mean == 8 && servers->wait.max == 0);
    tac_sim_free(sim);
}

static void assert_fed_servers_fail(tac_discipline discipline, const char *cause) {
    tac_sim *sim = seeded(0);
    ShopSource *source = tac_add(sim, ShopSource, "in", .limit = 1);
    ShopQueue *queue = tac_add(sim, ShopQueue, "q");
    ShopServers *servers = tac_add(sim, ShopServers, "a", .discipline = discipline,
                                   .service = TAC_DISTRIBUTION(CONSTANT, 10));
    tac_connect(&source->out, &queue->in);
    tac_connect(&queue->out, &servers->in);
    tac_connect(&servers->ready, &queue->ready);
    tac_schedule(&servers->in, tac_at(1), (ShopJob){0});
    assert_int_equal(tac_run(sim), TAC_ERR_MODEL);
    assert_contains(tac_sim_error(sim), cause);
    tac_sim_free(sim);
}

TEST(servers_behind_a_queue_take_no_other_jobs_and_do_not_pre_empt) {
    assert_fed_servers_fail(TAC_FIRST_IN, "more jobs than its output `ready` asked for");
    assert_fed_servers_fail(TAC_PREEMPTIVE, "cannot pre-empt");
}

TEST(bad_parameters_are_named) {
    assert_refuses("needs a gap", ShopSource, "a");
    assert_refuses("exponential(-1)", ShopSource, "a", .gap = AT_RATE(-1));
    assert_refuses("needs ways", ShopRouter, "a");
    assert_refuses("3 weights, but 2 ways", ShopRouter, "a", .ways = 2, .weights = {1, 1, 1});
    assert_refuses("at most 32 ways", ShopRouter, "a", .ways = 33, .weights = {1});
    assert_refuses("no discipline 9", ShopQueue, "a", .discipline = (tac_discipline)9);
    assert_refuses("cannot pre-empt", ShopQueue, "a", .discipline = TAC_PREEMPTIVE);
}

TEST(an_overloaded_line_meets_the_limit_on_memory) {
    tac_sim *sim = tac_sim_new(&(tac_config){.max_pending_bytes = 1 << 20});
    add_line(sim, 100, .service = AT_RATE(1));
    assert_int_equal(tac_run(sim), TAC_ERR_LIMIT);
    tac_sim_free(sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(m_m_1),
        cmocka_unit_test(m_m_c_by_erlang_c),
        cmocka_unit_test(m_g_1_by_pollaczek_khinchine),
        cmocka_unit_test(m_m_1_k_loses_its_share),
        cmocka_unit_test(a_jackson_network_of_three),
        cmocka_unit_test(pre_emption_hides_the_low_class_from_the_high),
        cmocka_unit_test(a_queue_keeps_its_discipline_and_capacity),
        cmocka_unit_test(the_weakest_job_is_pre_empted_and_resumes),
        cmocka_unit_test(a_large_pool_forgets_ended_jobs_and_pre_empts_only_the_others),
        cmocka_unit_test(servers_pull_from_a_queue_and_a_plain_router_takes_turns),
        cmocka_unit_test(servers_behind_a_queue_take_no_other_jobs_and_do_not_pre_empt),
        cmocka_unit_test(bad_parameters_are_named),
        cmocka_unit_test(an_overloaded_line_meets_the_limit_on_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
