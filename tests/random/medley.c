/* A medley has no textbook simulator of its own, so the reference is a plain run on one thread. All
 * that can be seen of it is the same in any setup, with halts, and after a restore or a replay. */
#include "random/medley.h"

#include "random/kinds.h"
#include "trace/files.h"

#include <inttypes.h>
#include <tactus/recording.h>
#include <tactus/trace.h>

/* Watching a run changes the engine's paths, so some benches have none of these. */
typedef enum {
    UNWATCHED,
    TRACED,
    RESTORED,
    BOTH = TRACED | RESTORED,
    REPLAYED,
    TREATMENTS
} Treatment;

typedef struct {
    uint64_t seed, dice;
    Treatment treatment;
    bool has_stacks; /* which cannot be saved */
    tac_time warm_up, end;
    Setup setup;
    tac_sim *sim;
    FILE *seen; /* all that the run has shown, as text */
    char *text;
    size_t size;
} Run;

static void read_log(const tac_log_line *line, void *context) {
    Run *run = context;
    fprintf(run->seen, "%" PRId64 " %s %s\n", line->time, line->path, line->text);
    if (run->setup.halts && one_in(&run->dice, 4))
        tac_halt(run->sim);
}

static tac_sim *build(Run *run, Setup setup) {
    run->setup = setup;
    run->sim = sim_in(setup, run->seed);
    tac_set_logger(run->sim, TAC_LOG_INFO, read_log, run);
    bool has_fmu = medley_build(run->sim, run->seed, run->has_stacks);
    if (!(run->treatment & RESTORED)) /* which starts a series anew */
        assert_done(run->sim, tac_series_start(run->sim, 7 * BEAT));
    if (run->treatment & TRACED) {
        /* That variable has the name of a temporary folder. */
        tac_trace_filter filter = {{"*", has_fmu ? "!*.resources" : NULL}, .state = {"*"}};
        assert_done(run->sim, tac_fingerprint_start(run->sim));
        assert_done(run->sim, tac_trace_start(run->sim, "run.csv", &filter));
    }
    return run->sim;
}

static void begin(Run *run, Setup setup) {
    remove("run.csv"); /* overwriting it would wait for the disk */
    run->seen = open_memstream(&run->text, &run->size);
    build(run, setup);
}

/* After a failure, only the error, the log and the trace are exact. */
static void write_state(const Run *run) {
    tac_results *results = tac_results_new(run->sim);
    tac_results_write_csv(results, run->seen);
    tac_results_write_series(results, run->seen);
    tac_results_free(results);
    const Hub *hub;
    for (size_t i = 0; (hub = tac_find(run->sim, Hub, TAC_INDEXED("hub", i))); i++)
        fprintf(run->seen, "hub %" PRIx64 "\n", hub->digest);
    uint64_t hash = 0;
    if (run->treatment & TRACED)
        assert_done(run->sim, tac_fingerprint(run->sim, &hash));
    tac_bytes checkpoint = run->has_stacks ? (tac_bytes){0} : saved(run->sim);
    for (size_t i = 0; i < checkpoint.size; i++)
        hash = (hash ^ checkpoint.data[i]) * 0x100000001B3;
    fprintf(run->seen, "fingerprint and checkpoint %" PRIx64 "\n", hash);
    tac_bytes_release(&checkpoint);
}

/* Returns the text, which the caller frees. */
static char *end(Run *run, Tally *tally) {
    const char *error = tac_sim_error(run->sim);
    if (*error)
        assert_contains(error, "gave up");
    else
        write_state(run);
    fprintf(run->seen, "%s\n", error);
    if (run->treatment & TRACED) {
        assert_int_equal(tac_trace_finish(run->sim), TAC_OK);
        char *trace = read_text("run.csv");
        fputs(trace, run->seen);
        free(trace);
    }
    tally_usage(tally, run->sim);
    tac_sim_free(run->sim);
    fclose(run->seen);
    return run->text;
}

/* Frees `text`. */
static void assert_same_lines(char *text, const char *expected) {
    size_t line = 0;
    for (size_t i = 0; text[i] || expected[i]; i++) {
        if (text[i] != expected[i])
            fail_msg("\"%.*s\" is not \"%.*s\"", (int)strcspn(text + line, "\n"), text + line,
                     (int)strcspn(expected + line, "\n"), expected + line);
        line = text[i] == '\n' ? i + 1 : line;
    }
    free(text);
}

/* The command line finishes a trace before it saves, and a program need not. */
static void move_on(Run *run, Tally *tally) {
    if (one_in(&run->dice, 2))
        assert_done(run->sim, tac_trace_finish(run->sim));
    tac_bytes checkpoint = saved(run->sim);
    tally_usage(tally, run->sim);
    tac_sim_free(run->sim);
    build(run, any_setup(&run->dice));
    assert_done(run->sim, restore(run->sim, checkpoint));
    tac_bytes_release(&checkpoint);
    tally->restores++;
}

/* False if the run fails. */
static bool run_in_legs(Run *run, tac_time goal, Tally *tally) {
    while (tac_now(run->sim) < goal) {
        tac_time until = tac_now(run->sim) + BEAT / 2 * (tac_time)roll_below(&run->dice, 50);
        tac_status status;
        do
            status = tac_run_until(run->sim, until < goal ? until : goal);
        while (status == TAC_HALTED && (tac_now(run->sim) == goal || one_in(&run->dice, 2)));
        if (status < 0)
            return false;
        if (run->treatment & RESTORED && one_in(&run->dice, 2))
            move_on(run, tally);
        if (run->setup.respreads)
            respread_at_random(run->sim, BEAT, &run->dice);
    }
    return true;
}

void try_medley(uint64_t seed, Tally *tally) {
    Run run = {seed, .dice = seed};
    run.treatment = (Treatment)roll_below(&run.dice, TREATMENTS);
    run.has_stacks = !(run.treatment & RESTORED) && one_in(&run.dice, 3);
    run.end = BEAT * (1 + (tac_time)roll_below(&run.dice, MOST_BEATS));
    run.warm_up = BEAT / 2 * (tac_time)roll_below(&run.dice, (uint64_t)(2 * run.end / BEAT));
    begin(&run, (Setup){.threads = 1});
    if (run.warm_up)
        tac_warm_up(run.sim, run.warm_up);
    tac_run_until(run.sim, run.end);
    char *expected = end(&run, tally);

    begin(&run, setup_at(seed % SETUP_COUNT));
    if (run.treatment == REPLAYED) {
        remove("run.rec");
        assert_done(run.sim, tac_record(run.sim, "run.rec"));
    }
    if (run.warm_up && run_in_legs(&run, run.warm_up, tally))
        assert_done(run.sim, tac_reset_statistics(run.sim));
    run_in_legs(&run, run.end, tally);
    assert_int_equal(tac_record_finish(run.sim), TAC_OK);
    assert_same_lines(end(&run, tally), expected);

    if (run.treatment == REPLAYED) {
        begin(&run, any_setup(&run.dice));
        run.setup.halts = false;
        tac_replay(run.sim, "run.rec", TAC_TIME_MAX, NULL);
        assert_same_lines(end(&run, tally), expected);
    }
    free(expected);
}
