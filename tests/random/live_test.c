/* Neither pacing nor recording changes what a random bench does, and a replay does it again. */
#include "check.h"
#include "queue/dice.h"
#include "random/bench.h"
#include "random/textbook.h"

#include <tactus/recording.h>
#include <unistd.h>

#define FEATURES (WITH_EVERYTHING & ~(unsigned)(WITH_COSTS | WITH_LONG_LOGS))

static Plan plan;
static Bench bench, again;

static tac_time read_clock(void *wall) {
    return *(tac_time *)wall;
}

static void leap(void *wall, tac_time until) {
    *(tac_time *)wall = until;
}

/* A third of the benches are paced, and a third only have an injector. */
static void play_live(uint64_t seed, const Story *textbook) {
    tac_time wall = 0;
    tac_injector *injector = seed % 3 == 1 ? tac_injector_open(bench.sim) : NULL;
    if (injector)
        tac_injector_keep_alive(injector, false);
    if (seed % 3 == 2)
        tac_set_pacing(bench.sim, &(tac_pacing){.clock = {read_clock, leap, &wall}});
    bench_play(&bench);
    tac_injector_close(injector);
    assert_true(bench_matches(&bench, textbook));
}

static const Line *next_logged(const Story *story, size_t *at) {
    while (*at < story->lines.count && story->lines.items[*at].topic != LOGGED)
        ++*at;
    return *at < story->lines.count ? &story->lines.items[(*at)++] : NULL;
}

static void assert_same_log(const Story *replayed, const Story *textbook) {
    size_t at[2] = {0};
    for (const Line *expected; (expected = next_logged(textbook, &at[0]));) {
        const Line *line = next_logged(replayed, &at[1]);
        assert_true(line && line->time == expected->time && line->who == expected->who &&
                    line->value == expected->value);
    }
    assert_null(next_logged(replayed, &at[1]));
}

static void assert_replays(const char *path, Setup setup, const Story *textbook) {
    setup.halts = false;
    assert_true(bench_build(&again, &plan, setup));
    for (const Call *call = plan.calls; call->kind < CALL_START; call++)
        bench_call(&again);
    tac_replay_report report;
    tac_status status = tac_replay(again.sim, path, TAC_TIME_MAX, &report);
    assert_string_equal(status ? tac_sim_error(again.sim) : "", textbook->error);
    assert_false(report.is_cut || report.has_diverged);
    assert_int_equal(tac_now(again.sim), tac_now(bench.sim));
    assert_same_log(&again.host.story, textbook);
    for (size_t i = 0; !status && i < plan.model_count; i++)
        assert_int_equal(again.minds[i]->digest, bench.minds[i]->digest);
    bench_free(&again);
}

TEST(a_live_run_and_its_replay_give_the_textbook_result) {
    char path[] = "/tmp/tactus-XXXXXX";
    close(mkstemp(path));
    for (uint64_t seed = 0; seed < 6 * seed_count(); seed++) {
        plan_make(&plan, seed, FEATURES);
        Story textbook = textbook_run(&plan);
        assert_true(bench_build(&bench, &plan, setup_at(seed % SETUP_COUNT)));
        assert_int_equal(tac_record(bench.sim, path), TAC_OK);
        play_live(seed, &textbook);
        assert_int_equal(tac_record_finish(bench.sim), TAC_OK);
        assert_replays(path, setup_at(seed / 5 % SETUP_COUNT), &textbook);
        bench_free(&bench);
        story_free(&textbook);
    }
    unlink(path);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_live_run_and_its_replay_give_the_textbook_result),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
