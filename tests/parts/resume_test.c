/* Streams, statistics, faults and queueing models across a checkpoint. */
#include "measures.h"

#include <tactus/checkpoint.h>

TAC_QUEUEING(Post, tac_bytes);

#define HALFWAY TAC_SECONDS(100)

static tac_bytes letter; /* every job's payload, so that its references are counted */

static void add_faults(tac_sim *sim) {
    tac_add_fault(sim, "delay queue.in p=0.5 jitter=20s");
    tac_add_fault(sim, "freeze sink.in p=0.9");
}

static tac_sim *built(tac_config config) {
    const tac_distribution second = TAC_DISTRIBUTION(EXPONENTIAL, 1);
    tac_sim *sim = tac_sim_new(&config);
    PostSource *low = tac_add(sim, PostSource, "low", .gap = second, .payload = letter);
    PostSource *high = tac_add(sim, PostSource, "high", .gap = second, .priority = 1);
    PostQueue *queue = tac_add(sim, PostQueue, "queue", .discipline = TAC_LAST_IN);
    PostServers *servers =
        tac_add(sim, PostServers, "servers", .count = 2, .discipline = TAC_PREEMPTIVE,
                .service = TAC_DISTRIBUTION(GAMMA, 3, 0.5));
    PostServers *clerk = tac_add(sim, PostServers, "clerk", .service = second);
    PostRouter *router = tac_add(sim, PostRouter, "router", .ways = 2, .weights = {1, 9});
    PostDelay *delay = tac_add(sim, PostDelay, "delay", .delay = second);
    PostSink *sink = tac_add(sim, PostSink, "sink");
    tac_connect(&low->out, &queue->in);
    tac_connect(&queue->out, &clerk->in);
    tac_connect(&clerk->ready, &queue->ready);
    tac_connect(&clerk->out, &servers->in);
    tac_connect(&high->out, &servers->in);
    tac_connect(&servers->out, &router->in);
    tac_connect(&router->out[0], &delay->in);
    tac_connect(&router->out[1], &sink->in);
    tac_connect(&delay->out, &queue->in);
    return sim;
}

static tac_sim *disturbed(tac_config config) {
    tac_sim *sim = built(config);
    add_faults(sim);
    return sim;
}

static tac_bytes saved(tac_sim *sim) {
    tac_bytes checkpoint;
    if (tac_save_bytes(sim, &checkpoint))
        fail_msg("%s", tac_sim_error(sim));
    return checkpoint;
}

static tac_sim *restored(tac_sim *sim, tac_bytes checkpoint) {
    if (tac_restore_bytes(sim, checkpoint.data, checkpoint.size))
        fail_msg("%s", tac_sim_error(sim));
    return sim;
}

static char *ending_of(tac_sim *sim) {
    assert_int_equal(tac_run_until(sim, 2 * HALFWAY), TAC_DEADLINE);
    tac_results *results = tac_results_new(sim);
    char *csv = WRITTEN(tac_results_write_csv, results);
    tac_results_free(results);
    return csv;
}

/* Frees the simulation. */
static bool ends_as(tac_sim *sim, const char *expected) {
    char *ending = ending_of(sim);
    bool is_same = strcmp(ending, expected) == 0;
    free(ending);
    tac_sim_free(sim);
    return is_same;
}

TEST(the_same_seed_goes_on_exactly_and_another_does_not) {
    const tac_config config = {.seed = 5, .replication = 2};
    tac_sim *whole = disturbed(config);
    tac_run_until(whole, HALFWAY);
    assert_true(summary_of(whole, "servers.preemptions").count > 0);
    tac_bytes checkpoint = saved(whole);
    char *ending = ending_of(whole);

    assert_true(ends_as(restored(disturbed(config), checkpoint), ending));
    assert_true(ends_as(restored(disturbed((tac_config){0}), checkpoint), ending));
    assert_true(ends_as(restored(whole, checkpoint), ending));
    assert_false(ends_as(restored(disturbed((tac_config){.seed = 6}), checkpoint), ending));
    assert_false(ends_as(restored(disturbed((tac_config){.replication = 3}), checkpoint), ending));
    assert_true(ends_as(restored(built(config), checkpoint), ending));
    free(ending);
    tac_bytes_release(&checkpoint);
}

TEST(a_fault_that_the_checkpoint_lacks_may_come_before_or_after_the_restore) {
    tac_sim *sim = built((tac_config){.seed = 5});
    tac_run_until(sim, HALFWAY);
    tac_bytes checkpoint = saved(sim);
    add_faults(sim);
    char *ending = ending_of(sim);
    tac_sim *later = restored(built((tac_config){0}), checkpoint);
    add_faults(later);
    assert_true(ends_as(later, ending));
    assert_true(ends_as(restored(disturbed((tac_config){0}), checkpoint), ending));
    assert_true(ends_as(restored(sim, checkpoint), ending));
    free(ending);
    tac_bytes_release(&checkpoint);
}

TEST(a_refused_checkpoint_leaves_the_streams_as_they_were) {
    tac_sim *other = disturbed((tac_config){.seed = 9});
    tac_add(other, PostSink, "extra");
    tac_run_until(other, HALFWAY);
    tac_bytes checkpoint = saved(other);
    tac_sim_free(other);
    tac_sim *untouched = disturbed((tac_config){0});
    char *ending = ending_of(untouched);
    tac_sim_free(untouched);

    tac_sim *sim = disturbed((tac_config){0});
    assert_true(tac_restore_bytes(sim, checkpoint.data, checkpoint.size) < 0);
    assert_true(ends_as(sim, ending));
    free(ending);
    tac_bytes_release(&checkpoint);
}

/* Nine jobs of ten seconds, which all come at the start. */
static tac_sim *backlogged(tac_discipline discipline, uint64_t count) {
    tac_sim *sim = seeded(0);
    PostSource *source = tac_add(sim, PostSource, "source", .limit = 9);
    PostQueue *queue = tac_add(sim, PostQueue, "queue", .discipline = discipline);
    PostServers *servers = tac_add(sim, PostServers, "servers", .count = count,
                                   .service = TAC_DISTRIBUTION(CONSTANT, 10));
    tac_connect(&source->out, &queue->in);
    tac_connect(&queue->out, &servers->in);
    tac_connect(&servers->ready, &queue->ready);
    return sim;
}

/* Frees `first`, which is saved with its first jobs in service. */
static tac_sim *taking_over(tac_sim *first, tac_sim *second) {
    tac_run_until(first, TAC_SECONDS(5));
    tac_bytes checkpoint = saved(first);
    tac_sim_free(first);
    restored(second, checkpoint);
    tac_bytes_release(&checkpoint);
    return second;
}

TEST(servers_that_a_restore_adds_or_removes_pull_their_share) {
    tac_sim *more = taking_over(backlogged(TAC_FIRST_IN, 1), backlogged(TAC_FIRST_IN, 4));
    tac_run(more);
    assert_int_equal(tac_now(more), TAC_SECONDS(30));
    tac_sim_free(more);
    tac_sim *fewer = taking_over(backlogged(TAC_FIRST_IN, 4), backlogged(TAC_FIRST_IN, 1));
    tac_run(fewer);
    assert_int_equal(tac_now(fewer), TAC_SECONDS(60));
    assert_true(summary_of(fewer, "servers.wait").max == 0);
    tac_sim_free(fewer);
}

TEST(a_restored_line_follows_the_new_discipline) {
    tac_sim *second = backlogged(TAC_LAST_IN, 1);
    TAC_FIFO(PostJob) served;
    tac_watch(&tac_find(second, PostServers, "servers")->out, &served);
    tac_sim *first = backlogged(TAC_FIRST_IN, 1);
    TAC_FIFO(PostJob) unread;
    tac_watch(&tac_find(first, PostServers, "servers")->out, &unread);
    tac_run(taking_over(first, second));
    uint64_t ids = 0;
    for (PostJob job; tac_take(&served, &job);)
        ids = 10 * ids + job.id;
    assert_int_equal(ids, 198765432);
    tac_sim_free(second);
}

static tac_sim *emitting(uint64_t limit) {
    tac_sim *sim = seeded(0);
    tac_add(sim, PostSource, "source", .gap = TAC_DISTRIBUTION(CONSTANT, 1), .limit = limit);
    return sim;
}

TEST(a_restored_source_keeps_to_a_lower_limit) {
    tac_sim *sim = taking_over(emitting(TAC_UNLIMITED), emitting(5));
    assert_int_equal(tac_run(sim), TAC_IDLE);
    assert_int_equal(summary_of(sim, "source.created").count, 5);
    tac_sim_free(sim);
}

static tac_duration briefly(PostServers *self, PostJob job) {
    return TAC_SECONDS(tac_uniform(self, 0, 1 + (double)(job.id % 3)));
}

/* Every feature of the stations, with bytes in every job. */
static tac_sim *plant(tac_config config, tac_duration shift) {
    const tac_distribution second = TAC_DISTRIBUTION(EXPONENTIAL, 1);
    const double rates[] = {30, 5, 12};
    const double crews[] = {2, 0, 1};
    tac_sim *sim = tac_sim_new(&config);
    PostSource *in = tac_add(sim, PostSource, "in", .rates = TAC_TIMETABLE(TAC_SECONDS(9), rates),
                             .payload = letter);
    PostRouter *fork = tac_add(sim, PostRouter, "fork", .ways = 2, .to_shortest = true);
    PostServers *lathes = tac_add(sim, PostServers, "lathes", .count = 2, .service_of = briefly,
                                  .shifts = TAC_TIMETABLE(shift, crews), .capacity = 5,
                                  .uptime = TAC_DISTRIBUTION(EXPONENTIAL, 5), .repair = second);
    PostServers *oven = tac_add(sim, PostServers, "oven", .batch_min = 2, .batch_max = 3,
                                .service = second, .patience = TAC_DISTRIBUTION(EXPONENTIAL, 6),
                                .percentiles = true, .wait_limit = TAC_SECONDS(1));
    PostServers *packer = tac_add(sim, PostServers, "packer", .capacity = 2, .service = second);
    tac_set_latency(tac_connect(&in->out, &fork->in), TAC_MS(1));
    PostServers *both[] = {lathes, oven};
    for (size_t i = 0; i < 2; i++) {
        tac_connect(&fork->out[i], &both[i]->in);
        tac_connect(&both[i]->load, &fork->load[i]);
        tac_connect_blocking(both[i], packer);
    }
    tac_set_latency(tac_connect(&packer->out, &tac_add(sim, PostSink, "out")->in), TAC_MS(1));
    return sim;
}

TEST(a_whole_plant_goes_on_exactly_from_any_moment_on_any_threads) {
    const tac_duration shift = TAC_SECONDS(7);
    tac_sim *whole = plant((tac_config){.threads = 1}, shift);
    char *ending = ending_of(whole);
    assert_true(summary_of(whole, "oven.abandonments").count > 0);
    assert_true(summary_of(whole, "lathes.blocked").mean > 0);
    tac_sim_free(whole);
    for (unsigned moment = 1; moment < 190; moment += 17) {
        const tac_config shared = {.threads = 1 + moment % 3, .always_share = true};
        tac_sim *first = plant(shared, shift);
        tac_run_until(first, TAC_SECONDS(moment));
        tac_bytes checkpoint = saved(first);
        tac_sim_free(first);
        assert_true(ends_as(restored(plant(shared, shift), checkpoint), ending));
        tac_sim *other = plant(shared, 2 * shift);
        assert_int_equal(tac_restore_bytes(other, checkpoint.data, checkpoint.size), TAC_ERR_MODEL);
        assert_contains(tac_sim_error(other), "the length of its shifts");
        tac_sim_free(other);
        tac_bytes_release(&checkpoint);
    }
    free(ending);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_same_seed_goes_on_exactly_and_another_does_not),
        cmocka_unit_test(a_fault_that_the_checkpoint_lacks_may_come_before_or_after_the_restore),
        cmocka_unit_test(a_refused_checkpoint_leaves_the_streams_as_they_were),
        cmocka_unit_test(servers_that_a_restore_adds_or_removes_pull_their_share),
        cmocka_unit_test(a_restored_line_follows_the_new_discipline),
        cmocka_unit_test(a_restored_source_keeps_to_a_lower_limit),
        cmocka_unit_test(a_whole_plant_goes_on_exactly_from_any_moment_on_any_threads),
    };
    tac_bytes_new(&letter, "letter", 6);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    tac_bytes_release(&letter);
    return failures;
}
