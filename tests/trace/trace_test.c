/* Starting and finishing traces from C. formats_test.py reads what they hold. */
#include "trace/files.h"
#include "trace/pattern.h"

#include <malloc.h>
#include <tactus/checkpoint.h>
#include <tactus/tactus.h>
#include <tactus/trace.h>

#define HEADER "time_ns,phase,round,kind,path,value,replies,id,cause\n"

typedef struct {
    int x;
} Secret;

typedef struct {
    TAC_INPUT(int) in;
    TAC_OUTPUT(int) out;
    TAC_REPLIER(void, bool) ready;
    TAC_OUTPUT(Secret) secret;
} Relay;

TAC_HANDLER(Relay, in, int left) {
    if (left < 0)
        tac_fail(self, "broke");
    if (left > 0)
        tac_send(&self->out, left - 1);
}

TAC_ANSWER(Relay, ready) {
    return true;
}

TAC_MODEL(Relay, TAC_PORTS(in, out, ready, secret));

static const tac_trace_filter described = {.paths = {"!*.secret"}};

static Relay *add_loop(tac_sim *sim) {
    Relay *relay = tac_add(sim, Relay, "relay");
    tac_connect(&relay->out, &relay->in);
    return relay;
}

static void assert_file(const char *name, const char *expected) {
    char *text = read_text(name);
    assert_string_equal(text, expected);
    free(text);
}

static void write_old_file(const char *name) {
    FILE *file = fopen(name, "w");
    assert_non_null(file);
    fputs("old", file);
    fclose(file);
}

TEST(a_model_cannot_tell_that_it_is_traced) {
    tac_sim *sim = tac_sim_new(NULL);
    Relay *joined = add_loop(sim);
    Relay *alone = tac_add(sim, Relay, "alone");
    assert_int_equal(tac_trace_start(sim, "run.csv", &described), TAC_OK);
    assert_int_equal(tac_start(sim), TAC_OK);
    assert_true(tac_is_connected(&joined->out));
    assert_false(tac_is_connected(&alone->out));
    tac_sim_free(sim);
}

TEST(a_missing_description_is_refused_by_name) {
    write_old_file("run.csv");
    tac_sim *sim = tac_sim_new(NULL);
    assert_int_equal(tac_trace_start(sim, "run.csv", NULL), TAC_OK);
    assert_int_equal(tac_trace_start(sim, "new.vcd", &described), TAC_OK);
    add_loop(sim);
    assert_int_equal(tac_run(sim), TAC_ERR_TYPE);
    assert_contains(tac_sim_error(sim), "cannot trace relay.secret: describe its type");
    tac_sim_free(sim);
    assert_file("run.csv", "old");
    assert_int_equal(access("new.vcd", F_OK), -1);
}

TEST(a_refusal_between_steps_changes_nothing) {
    tac_sim *sim = tac_sim_new(NULL);
    Relay *relay = add_loop(sim);
    tac_start(sim);
    assert_int_equal(tac_trace_start(sim, "kept.CSV", &described), TAC_OK);
    assert_int_equal(tac_trace_start(sim, "kept.CSV", &described), TAC_ERR_NAME);
    write_old_file("run.csv");
    assert_int_equal(tac_trace_start(sim, "run.csv", NULL), TAC_ERR_TYPE);
    assert_file("run.csv", "old");
    assert_int_equal(tac_trace_start(sim, "run", &described), TAC_ERR_ARGUMENT);
    assert_int_equal(tac_trace_start(sim, NULL, &described), TAC_ERR_ARGUMENT);
    assert_int_equal(tac_trace_start(sim, "run.csv", &(tac_trace_filter){.from = 2, .before = 2}),
                     TAC_ERR_RANGE);
    assert_int_equal(tac_trace_start(sim, "no/run.csv", &described), TAC_ERR_IO);
    assert_contains(tac_sim_error(sim), "no/run.csv: no such file");
    assert_int_equal(tac_process(&relay->in, 0), TAC_OK);
    tac_sim_free(sim);
    assert_file("kept.CSV", HEADER "0,0,0,receive,relay.in,0,,1,-1\n");
}

TEST(a_trace_may_cover_any_part_of_a_run) {
    tac_sim *sim = tac_sim_new(NULL);
    Relay *relay = add_loop(sim);
    tac_schedule(&relay->in, tac_every(10), 1);
    tac_step(sim);
    tac_trace_start(sim, "run.csv", &described);
    tac_step(sim);
    assert_int_equal(tac_trace_finish(sim), TAC_OK);
    tac_step(sim);
    assert_file("run.csv", HEADER "20,0,0,receive,relay.in,1,,1,-1\n"
                                  "20,0,1,receive,relay.in,0,,3,1\n");
    tac_sim_free(sim);
}

TEST(the_host_is_answered_once) {
    tac_sim *sim = tac_sim_new(NULL);
    Relay *relay = add_loop(sim);
    bool is_ready;
    tac_trace_start(sim, "run.csv", &described);
    tac_query(&relay->ready, &is_ready);
    tac_sim_free(sim);
    assert_file("run.csv", HEADER "0,0,0,query,relay.ready,,,1,0\n"
                                  "0,0,0,answer,relay.ready,true,,2,1\n");
}

typedef struct {
    TAC_INPUT(void) go;
    TAC_REQUEST(void, bool) poll;
} Poller;

TAC_HANDLER(Poller, go) {
    tac_ask(&self->poll);
}

TAC_REPLIES(Poller, poll, const bool *replies, size_t count) {
    (void)replies, (void)count;
}

TAC_MODEL(Poller, TAC_PORTS(go, poll));

TEST(a_request_with_no_value_has_its_replies) {
    tac_sim *sim = tac_sim_new(NULL);
    Poller *poller = tac_add(sim, Poller, "poller");
    tac_connect(&poller->poll, &tac_add(sim, Relay, "a")->ready);
    tac_connect(&poller->poll, &tac_add(sim, Relay, "b")->ready);
    tac_trace_start(sim, "run.csv", &(tac_trace_filter){.paths = {"poller.poll"}});
    tac_process(&poller->go);
    tac_sim_free(sim);
    assert_file("run.csv", HEADER "0,0,2,reply,poller.poll,,\"[true,true]\",4,3\n");
}

static void trace_an_echo(unsigned threads, const char *file) {
    tac_sim *sim =
        tac_sim_new(&(tac_config){.threads = threads, .always_share = true, .max_rounds = 1000});
    Relay *a = tac_add(sim, Relay, "a");
    Relay *b = tac_add(sim, Relay, "b");
    tac_connect(&a->out, &b->in);
    tac_connect(&b->out, &a->in);
    tac_schedule(&a->in, tac_at(TAC_SECONDS(3)), 5000);
    tac_schedule(&tac_add(sim, Relay, "bystander")->in, tac_every(TAC_SECONDS(2)), 0);
    tac_trace_start(sim, file, &described);
    assert_int_equal(tac_run(sim), TAC_ERR_LOOP);
    assert_string_equal(
        tac_sim_error(sim),
        "at 3 s in a: a zero-delay loop has not settled in 1000 rounds (max_rounds), among a, b");
    tac_sim_free(sim);
}

TEST(the_trace_of_an_endless_echo_has_every_round_and_no_more_on_any_threads) {
    trace_an_echo(1, "alone.csv");
    char *text = read_text("alone.csv");
    const char *line = text;
    for (int round = 0; round < 1000; round++) {
        char expected[64];
        snprintf(expected, sizeof expected, "\n3000000000,0,%d,receive,%c.in,%d,", round,
                 "ab"[round % 2], 5000 - round);
        line = strstr(line, expected);
        assert_non_null(line);
    }
    assert_string_equal(strchr(line + 1, '\n'), "\n");
    for (unsigned threads = 2; threads <= 8; threads *= 2) {
        trace_an_echo(threads, "shared.csv");
        assert_file("shared.csv", text);
    }
    free(text);
}

TEST(a_loop_is_traced_to_its_limit_in_bounded_memory) {
    tac_sim *sim = tac_sim_new(&(tac_config){.max_rounds = 50000, .max_pending_bytes = 1 << 20});
    Relay *relay = add_loop(sim);
    tac_trace_start(sim, "run.csv", &described);
    assert_int_equal(tac_process(&relay->in, 60000), TAC_ERR_LOOP);
    assert_int_equal(tac_trace_finish(sim), TAC_OK);
    char *text = read_text("run.csv");
    assert_true(strlen(text) > 1 << 20);
    assert_contains(text, "\n0,0,49999,receive,relay.in,10001,");
    assert_null(strstr(text, "\n0,0,50000,"));
    free(text);
    tac_sim_free(sim);
}

TEST(a_full_disk_does_not_hide_why_the_run_failed) {
    tac_sim *sim = tac_sim_new(NULL);
    Relay *relay = add_loop(sim);
    assert_int_equal(symlink("/dev/full", "full.jsonl"), 0);
    tac_trace_start(sim, "full.jsonl", &described);
    assert_int_equal(tac_process(&relay->in, -1), TAC_ERR_MODEL);
    assert_int_equal(tac_trace_finish(sim), TAC_ERR_IO);
    assert_contains(tac_sim_error(sim), "broke; and cannot write the trace full.jsonl: no space");
    tac_sim_free(sim);
}

typedef struct {
    TAC_INPUT(void) tick;
} Clock;

TAC_HANDLER(Clock, tick) {}

TAC_MODEL(Clock, TAC_PORTS(tick));

TEST(a_restore_cannot_turn_back_an_open_trace) {
#ifdef TACTUS_WITH_CHECKPOINT
    tac_sim *sim = tac_sim_new(NULL);
    tac_schedule(&tac_add(sim, Clock, "clock")->tick, tac_every(10));
    tac_trace_start(sim, "run.vcd", NULL);
    assert_int_equal(tac_save(sim, "start"), TAC_OK);
    tac_step(sim);
    assert_int_equal(tac_restore(sim, "start"), TAC_ERR_STATE);
    assert_contains(tac_sim_error(sim), "call tac_trace_finish() first");
    tac_trace_finish(sim);
    assert_int_equal(tac_restore(sim, "start"), TAC_OK);
    tac_sim_free(sim);
#else
    skip();
#endif
}

#ifdef TACTUS_WITH_CHECKPOINT
static tac_sim *new_clock(void) {
    tac_sim *sim = tac_sim_new(NULL);
    tac_schedule(&tac_add(sim, Clock, "clock")->tick, tac_every(10));
    return sim;
}
#endif

TEST(a_restore_carries_on_the_trace_that_was_open_at_the_save) {
#ifdef TACTUS_WITH_CHECKPOINT
    static const char whole[] = HEADER "10,0,0,receive,clock.tick,,,1,0\n"
                                       "20,0,0,receive,clock.tick,,,2,0\n";
    tac_sim *sim = new_clock();
    tac_trace_start(sim, "legs.csv", NULL);
    tac_step(sim);
    assert_int_equal(tac_save(sim, "leg"), TAC_OK);
    tac_run_until(sim, 50);
    tac_sim_free(sim);

    sim = new_clock();
    tac_trace_start(sim, "legs.csv", NULL);
    assert_int_equal(tac_restore(sim, "leg"), TAC_OK);
    tac_step(sim);
    assert_int_equal(tac_save(sim, "leg"), TAC_OK);
    tac_sim_free(sim);
    assert_file("legs.csv", whole);

    sim = new_clock();
    assert_int_equal(tac_restore(sim, "leg"), TAC_OK);
    assert_int_equal(tac_trace_start(sim, "legs.csv", NULL), TAC_ERR_STATE);
    tac_sim_free(sim);
    assert_file("legs.csv", whole);
#else
    skip();
#endif
}

typedef struct {
    TAC_INPUT(int) add;
    int sum, step;
} Adder;

TAC_HANDLER(Adder, add, int times) {
    self->sum += times * self->step;
}

TAC_MODEL(Adder, TAC_PORTS(add), TAC_STATE(sum, step));

static const char changed_by_host[] = HEADER "0,0,0,receive,adder.add,1,,1,0\n"
                                             "0,0,0,change,adder.step,5,,2,0\n"
                                             "0,0,0,receive,adder.add,2,,3,0\n"
                                             "0,0,0,change,adder.sum,10,,4,3\n";

TEST(a_change_by_the_host_is_not_blamed_on_a_handler) {
    tac_sim *sim = tac_sim_new(NULL);
    Adder *adder = tac_add(sim, Adder, "adder");
    tac_trace_start(sim, "run.csv", &(tac_trace_filter){.state = {"adder"}});
    tac_process(&adder->add, 1);
    adder->step = 5;
    tac_process(&adder->add, 2);
    tac_sim_free(sim);
    assert_file("run.csv", changed_by_host);
}

TEST(a_change_by_the_host_is_listed_by_the_run_that_restores_it) {
#ifdef TACTUS_WITH_CHECKPOINT
    for (int finishes_first = 0; finishes_first < 2; finishes_first++) {
        tac_sim *sim = tac_sim_new(NULL);
        Adder *adder = tac_add(sim, Adder, "adder");
        tac_trace_start(sim, "run.csv", &(tac_trace_filter){.state = {"adder"}});
        tac_process(&adder->add, 1);
        adder->step = 5;
        if (finishes_first)
            tac_trace_finish(sim);
        assert_int_equal(tac_save(sim, "leg"), TAC_OK);
        tac_sim_free(sim);

        sim = tac_sim_new(NULL);
        adder = tac_add(sim, Adder, "adder");
        tac_trace_start(sim, "run.csv", &(tac_trace_filter){.state = {"adder"}});
        assert_int_equal(tac_restore(sim, "leg"), TAC_OK);
        tac_process(&adder->add, 2);
        tac_sim_free(sim);
        assert_file("run.csv", changed_by_host);
    }
#else
    skip();
#endif
}

typedef struct {
    TAC_INPUT(int) add;
} Till;

TAC_BUILD(Till) {
    tac_expose(&self->add, &tac_add(self, Adder, "adder")->add);
}

TAC_MODEL(Till, TAC_PORTS(add));

TEST(a_pattern_for_an_exposed_port_is_told_its_path_in_the_trace) {
    tac_sim *sim = tac_sim_new(NULL);
    tac_add(sim, Till, "till");
    tac_start(sim);
    assert_int_equal(tac_trace_start(sim, "run.csv", &(tac_trace_filter){.paths = {"till.add"}}),
                     TAC_ERR_NAME);
    assert_contains(tac_sim_error(sim), "an exposed port, which is traced as till.adder.add");
    tac_sim_free(sim);
}

static size_t heap_in_use(void) {
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

TEST(a_finished_trace_keeps_no_memory) {
    tac_sim *sim = tac_sim_new(NULL);
    Adder *adder = tac_add(sim, Adder, "adder", .step = 1);
    assert_int_equal(symlink("/dev/null", "null.vcd"), 0);
    size_t settled = 0;
    for (int i = 0; i < 1000; i++) {
        if (i == 100)
            settled = heap_in_use();
        assert_int_equal(tac_trace_start(sim, "null.vcd", &(tac_trace_filter){.state = {"*"}}),
                         TAC_OK);
        tac_process(&adder->add, 1);
        assert_int_equal(tac_trace_finish(sim), TAC_OK);
    }
    assert_true(heap_in_use() <= settled + (16 << 10));
    tac_sim_free(sim);
}

static void trace_a_long_echo(unsigned threads, const char *file) {
    tac_sim *sim = tac_sim_new(&(tac_config){.threads = threads});
    Relay *relay = add_loop(sim);
    tac_trace_start(sim, file, &described);
    assert_int_equal(tac_process(&relay->in, 40000), TAC_OK);
    assert_int_equal(tac_trace_finish(sim), TAC_OK);
    tac_sim_free(sim);
}

TEST(a_trace_of_many_batches_is_the_same_from_a_thread_of_its_own) {
    trace_a_long_echo(1, "alone.csv");
    trace_a_long_echo(2, "shared.csv");
    char *text = read_text("alone.csv");
    assert_contains(text, "\n0,0,40000,receive,relay.in,0,");
    assert_file("shared.csv", text);
    free(text);
}

TEST(a_pattern_covers_whole_names_and_what_is_in_them) {
    static const char path[] = "sat.wheel[12].speed";
    static const char *const hits[] = {"*",       "sat",   "sat.wheel",     "sat.wheel[12]",
                                       "*.speed", "s*e*d", "sat.wheel[1?]", path};
    static const char *const misses[] = {
        "", "sa", "wheel", "sat.wheel[1]", "*.spee", "sat?", "sat.wheel[12].speed.x"};
    for (size_t i = 0; i < sizeof hits / sizeof *hits; i++)
        assert_true(tac__pattern_covers(hits[i], path));
    for (size_t i = 0; i < sizeof misses / sizeof *misses; i++)
        assert_false(tac__pattern_covers(misses[i], path));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_model_cannot_tell_that_it_is_traced),
        cmocka_unit_test(a_missing_description_is_refused_by_name),
        cmocka_unit_test(a_refusal_between_steps_changes_nothing),
        cmocka_unit_test(a_trace_may_cover_any_part_of_a_run),
        cmocka_unit_test(a_request_with_no_value_has_its_replies),
        cmocka_unit_test(the_host_is_answered_once),
        cmocka_unit_test(the_trace_of_an_endless_echo_has_every_round_and_no_more_on_any_threads),
        cmocka_unit_test(a_loop_is_traced_to_its_limit_in_bounded_memory),
        cmocka_unit_test(a_full_disk_does_not_hide_why_the_run_failed),
        cmocka_unit_test(a_restore_cannot_turn_back_an_open_trace),
        cmocka_unit_test(a_restore_carries_on_the_trace_that_was_open_at_the_save),
        cmocka_unit_test(a_change_by_the_host_is_not_blamed_on_a_handler),
        cmocka_unit_test(a_change_by_the_host_is_listed_by_the_run_that_restores_it),
        cmocka_unit_test(a_pattern_for_an_exposed_port_is_told_its_path_in_the_trace),
        cmocka_unit_test(a_finished_trace_keeps_no_memory),
        cmocka_unit_test(a_trace_of_many_batches_is_the_same_from_a_thread_of_its_own),
        cmocka_unit_test(a_pattern_covers_whole_names_and_what_is_in_them),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
