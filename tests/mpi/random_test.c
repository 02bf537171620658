/* Random benches that are split among ranks give the textbook's result, and are seen and saved as
 * in one process, which each rank also is. */
#include "queue/dice.h"
#include "random/bench.h"
#include "random/textbook.h"
#include "ranks.h"
#include "statistics/results.h"

#include <stdio.h>
#include <tactus/trace.h>
#include <unistd.h>

#define QUICK (WITH_EVERYTHING & ~(unsigned)(WITH_COSTS | WITH_LONG_LOGS))

static Plan plan;
static Bench split, whole;

static void attach(tac_sim *sim) {
    tac_mpi_attach(job, sim);
}

static void gather(tac_sim *sim) {
    assert_done(sim, tac_mpi_gather(sim));
}

/* Threads that spin would starve the other ranks, so most benches have one. */
static void build_split(uint64_t seed) {
    Setup setup = setup_at(seed / 4 % SETUP_COUNT);
    setup.threads = seed % 4 ? 1 : 2 + tac_mpi_rank(job) % 2;
    setup.attach = attach;
    setup.gather = gather;
    assert_true(bench_build(&split, &plan, setup));
}

static void drop_output(Story *story) {
    size_t kept = 0;
    for (size_t i = 0; i < story->lines.count; i++)
        if (story->lines.items[i].topic != LOGGED && story->lines.items[i].topic != SUNK)
            story->lines.items[kept++] = story->lines.items[i];
    story->lines.count = kept;
}

static bool is_refused_for_stoppers(void) {
    size_t sentries = 0;
    for (size_t i = 0; i < plan.model_count; i++)
        sentries += plan.minds[i].role == SENTRY;
    if (sentries < 2)
        return false;
    build_split(1);
    bool is_refused = tac_start(split.sim) && strstr(tac_sim_error(split.sim), "tac_stopper");
    bench_free(&split);
    return is_refused;
}

/* The story that this rank's host is to have. False if the bench cannot be split. */
static bool make_plan(uint64_t seed, unsigned features, Story *textbook) {
    plan_make(&plan, seed, features);
    *textbook = textbook_run(&plan);
    if (tac_mpi_rank(job) != 0)
        drop_output(textbook);
    if (tac_mpi_size(job) == 1 || (textbook->islands > 1 && !is_refused_for_stoppers()))
        return true;
    story_free(textbook);
    return false;
}

static size_t models_elsewhere(void) {
    size_t count = 0;
    for (size_t i = 0; i < plan.model_count; i++)
        count += split.nodes[i] && tac_mpi_rank_of(split.nodes[i]) != tac_mpi_rank(job);
    return count;
}

TEST(ranks_give_the_textbook_result) {
    size_t elsewhere = 0;
    size_t failures = 0;
    for (uint64_t seed = 0; seed < 5 * seed_count(); seed++) {
        Story textbook;
        if (!make_plan(seed, seed % 8 ? QUICK : WITH_EVERYTHING, &textbook))
            continue;
        build_split(seed / 3);
        bench_play(&split);
        assert_true(bench_matches(&split, &textbook));
        elsewhere += models_elsewhere();
        failures += split.host.has_failed;
        bench_free(&split);
        story_free(&textbook);
    }
    assert_true(failures > 0);
    assert_int_equal(elsewhere > seed_count(), tac_mpi_size(job) > 1);
}

/* Observing. */

static const char *const formats[] = {"csv", "vcd", "json"};

static tac__name trace_name(const Bench *bench, const char *format) {
    tac__name name;
    snprintf(name.text, sizeof name.text, "trace-%d-%d.%s", getpid(), bench == &split, format);
    return name;
}

static void observe(const Bench *bench, const char *format) {
    assert_done(bench->sim, tac_fingerprint_start(bench->sim));
    assert_done(bench->sim, tac_trace_start(bench->sim, trace_name(bench, format).text, NULL));
}

static void assert_same_traces(const char *format) {
    assert_done(split.sim, tac_trace_finish(split.sim));
    assert_done(whole.sim, tac_trace_finish(whole.sim));
    FILE *actual = fopen(trace_name(&split, format).text, "r");
    FILE *expected = fopen(trace_name(&whole, format).text, "r");
    assert_int_equal(actual != NULL, tac_mpi_rank(job) == 0);
    for (int byte = 0; actual && byte != EOF;)
        assert_int_equal(byte = getc(actual), getc(expected));
    if (actual)
        fclose(actual);
    fclose(expected);
    remove(trace_name(&split, format).text);
    remove(trace_name(&whole, format).text);
}

static void assert_same_figures(void) {
    uint64_t fingerprints[2];
    tac_results *actual = tac_results_new(split.sim);
    tac_results *expected = tac_results_new(whole.sim);
    assert_int_equal(actual->size, expected->size);
    for (size_t i = 0; i < actual->count; i++) {
        assert_int_equal(actual->rows[i].summary.count, expected->rows[i].summary.count);
        assert_memory_equal(&actual->rows[i].summary.mean, &expected->rows[i].summary.mean,
                            sizeof(double));
    }
    tac_results_free(actual);
    tac_results_free(expected);
    assert_done(split.sim, tac_fingerprint(split.sim, &fingerprints[0]));
    assert_done(whole.sim, tac_fingerprint(whole.sim, &fingerprints[1]));
    assert_int_equal(fingerprints[0], fingerprints[1]);
}

TEST(ranks_are_seen_as_one_process) {
    for (uint64_t seed = 1000; seed < 1000 + seed_count(); seed++) {
        Story textbook;
        if (!make_plan(seed, QUICK, &textbook))
            continue;
        build_split(seed);
        assert_true(bench_build(&whole, &plan, (Setup){.threads = 1}));
        observe(&split, formats[seed % 3]);
        observe(&whole, formats[seed % 3]);
        bench_play(&split);
        bench_play(&whole);
        assert_true(bench_matches(&split, &textbook));
        assert_same_traces(formats[seed % 3]);
        if (!whole.host.has_failed)
            assert_same_figures();
        bench_free(&split);
        bench_free(&whole);
        story_free(&textbook);
    }
}

/* Keeping. */

/* The checkpoint is the one that one process saves, so any number of ranks could have. */
static void move_to_new_ranks(uint64_t seed) {
    tac_bytes checkpoint = saved(whole.sim);
    assert_saves_as(split.sim, checkpoint);
    if (seed % 2) {
        Host host = split.host;
        split.host = (Host){0};
        bench_free(&split);
        build_split(seed / 2);
        split.host = host;
    }
    assert_done(split.sim, restore(split.sim, checkpoint));
    for (size_t i = 0; i < split.host.next_call; i++)
        if (plan.calls[i].kind == CALL_ENABLE)
            bench_enable(&split, plan.calls[i].action.port, plan.calls[i].action.word % 2);
    assert_done(split.sim, tac_mpi_gather(split.sim));
    tac_bytes_release(&checkpoint);
}

TEST(ranks_save_and_restore_the_checkpoint_of_one_process) {
    size_t moves = 0;
    for (uint64_t seed = 2000; seed < 2000 + seed_count(); seed++) {
        Story textbook;
        uint64_t dice = seed;
        if (!make_plan(seed, QUICK, &textbook))
            continue;
        build_split(seed);
        assert_true(bench_build(&whole, &plan, (Setup){.threads = 1}));
        while (bench_call(&split) && bench_call(&whole))
            if (split.host.has_started && !split.host.has_failed && one_in(&dice, 4))
                move_to_new_ranks(seed + moves++);
        assert_true(bench_matches(&split, &textbook));
        bench_free(&split);
        bench_free(&whole);
        story_free(&textbook);
    }
    assert_true(moves > seed_count() / 4);
}

int run_random_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranks_give_the_textbook_result),
        cmocka_unit_test(ranks_are_seen_as_one_process),
        cmocka_unit_test(ranks_save_and_restore_the_checkpoint_of_one_process),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
