/* A trace has the textbook's deliveries and causes, and like the fingerprint never varies. */
#include "queue/dice.h"
#include "random/bench.h"
#include "random/textbook.h"
#include "trace/files.h"

#include <inttypes.h>
#include <tactus/trace.h>

#define QUICK (WITH_EVERYTHING & ~(unsigned)(WITH_COSTS | WITH_LONG_LOGS))

static const char *const files[] = {"run.jsonl", "run.csv", "run.vcd", "run.json"};
enum { FORMATS = sizeof files / sizeof *files };

static Plan plan;
static Bench bench;

/* Returns the fingerprint, or 0 if the run failed. */
static uint64_t play(Setup setup, size_t formats, const Story *textbook) {
    uint64_t fingerprint = 0;
    assert_true(bench_build(&bench, &plan, setup));
    assert_int_equal(tac_fingerprint_start(bench.sim), TAC_OK);
    for (size_t i = 0; i < formats; i++) {
        remove(files[i]); /* overwriting one would wait for the disk */
        tac_trace_filter with_state = {.state = {"*"}};
        bool has_state = plan.seed % 2;
        assert_int_equal(tac_trace_start(bench.sim, files[i], has_state ? &with_state : NULL),
                         TAC_OK);
    }
    bench_play(&bench);
    assert_true(bench_matches(&bench, textbook));
    assert_int_equal(tac_fingerprint(bench.sim, &fingerprint) != TAC_OK, *textbook->error != '\0');
    assert_int_equal(tac_trace_finish(bench.sim), TAC_OK);
    bench_free(&bench);
    return fingerprint;
}

static bool is_same_moment(Moment a, Moment b) {
    return a.time == b.time && a.pass == b.pass && a.phase == b.phase && a.round == b.round;
}

/* The indices of the deliveries, with each moment's sorted by model. */
static size_t *merged_order(const Story *story) {
    const Delivery *all = story->deliveries.items;
    size_t *order = test_calloc(story->deliveries.count + 1, sizeof *order);
    for (size_t i = 0; i < story->deliveries.count; i++) {
        size_t at = i;
        for (; at && is_same_moment(all[order[at - 1]].moment, all[i].moment) &&
               all[order[at - 1]].to.model > all[i].to.model;
             at--)
            order[at] = order[at - 1];
        order[at] = i;
    }
    return order;
}

static uint64_t number_after(const char *line, const char *key) {
    const char *found = strstr(line, key);
    return found ? strtoull(found + strlen(key), NULL, 10) : 0;
}

/* The word that the handler made of the entry's value and replies. */
static uint64_t word_in(const char *line) {
    static const char key[] = "\"word\":";
    const char *at = strstr(line, key);
    if (!at)
        return number_after(line, strstr(line, "copies") ? "\"copies\":[" : "\"value\":");
    uint64_t word = number_after(at, key);
    while ((at = strstr(at + 1, key)))
        word = mix(word, number_after(at, key));
    return word;
}

static const char *kind_of(Port port) {
    if (port == ASK_ALL || port == ASK_ONE)
        return "reply";
    if (port == INIT)
        return "init";
    return is_replier(port) ? "query" : "receive";
}

static void check_entry(const char *line, const Delivery *delivery, const uint64_t *ids) {
    Port port = delivery->to.port;
    char start[160];
    snprintf(start, sizeof start,
             "{\"time_ns\":%" PRId64 ",\"phase\":%d,\"round\":%" PRIu64
             ",\"kind\":\"%s\",\"path\":\"%s%s%s\"",
             delivery->moment.time, delivery->moment.phase, delivery->moment.round, kind_of(port),
             plan_path(&plan, delivery->to.model).text, port == INIT ? "" : ".",
             port == INIT ? "" : port_name(port));
    uint64_t cause = delivery->cause == BY_HOST ? 0 : ids[delivery->cause];
    if (!strstr(line, start) || word_in(line) != delivery->word ||
        number_after(line, "\"cause\":") != cause)
        fail_msg("seed %" PRIu64 ": %s\nis not %s with %" PRIu64 ", caused by %" PRIu64, plan.seed,
                 line, start, delivery->word, cause);
}

static void check_deliveries(char *trace, const Story *textbook) {
    size_t *order = merged_order(textbook);
    uint64_t *ids = test_calloc(textbook->deliveries.count + 1, sizeof *ids);
    size_t count = 0;
    for (const char *line; (line = strsep(&trace, "\n")) && *line;) {
        if (strstr(line, "\"kind\":\"send\"") || strstr(line, "\"kind\":\"answer\"") ||
            strstr(line, "\"kind\":\"change\""))
            continue;
        assert_true(count < textbook->deliveries.count);
        check_entry(line, &textbook->deliveries.items[order[count]], ids);
        ids[order[count++]] = number_after(line, "\"id\":");
    }
    assert_int_equal(count, textbook->deliveries.count);
    test_free(ids);
    test_free(order);
}

TEST(a_trace_has_the_textbook_deliveries_and_causes) {
    for (uint64_t seed = 0; seed < 2 * seed_count(); seed++) {
        plan_make(&plan, seed, QUICK);
        Story textbook = textbook_run(&plan);
        play(setup_at(seed % SETUP_COUNT), 1, &textbook);
        char *trace = read_text(files[0]);
        check_deliveries(trace, &textbook);
        free(trace);
        story_free(&textbook);
    }
}

static void compare_files(char *const *expected) {
    for (size_t i = 0; i < FORMATS; i++) {
        char *text = read_text(files[i]);
        if (strcmp(text, expected[i]) != 0)
            fail_msg("seed %" PRIu64 ": %s differs", plan.seed, files[i]);
        free(text);
    }
}

TEST(traces_and_fingerprints_are_the_same_in_every_setup) {
    for (uint64_t seed = 0; seed < seed_count(); seed++) {
        plan_make(&plan, seed, QUICK);
        Story textbook = textbook_run(&plan);
        uint64_t fingerprint = play((Setup){.threads = 1}, FORMATS, &textbook);
        char *expected[FORMATS];
        for (size_t i = 0; i < FORMATS; i++)
            expected[i] = read_text(files[i]);
        Setup setup = setup_at(seed % SETUP_COUNT);
        assert_int_equal(play(setup, FORMATS, &textbook), fingerprint);
        compare_files(expected);
        assert_int_equal(play(setup, 0, &textbook), fingerprint);
        for (size_t i = 0; i < FORMATS; i++)
            free(expected[i]);
        story_free(&textbook);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_trace_has_the_textbook_deliveries_and_causes),
        cmocka_unit_test(traces_and_fingerprints_are_the_same_in_every_setup),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
