#include "check.h"
#include "recording/ledger.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <tactus/checkpoint.h>
#include <tactus/recording.h>
#include <unistd.h>
#include <uv.h>

#define PATH "recording"

static char folder[] = "/tmp/tactus-XXXXXX";

static int enter_folder(void **fixture) {
    (void)fixture;
    return chdir(mkdtemp(folder));
}

static int leave_folder(void **fixture) {
    (void)fixture;
    unlink(PATH);
    return rmdir(folder);
}

typedef struct {
    unsigned char data[2048];
    size_t size;
} Contents;

static Contents load(const char *path) {
    Contents contents;
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    contents.size = fread(contents.data, 1, sizeof contents.data, file);
    fclose(file);
    return contents;
}

static void store(const Contents *contents) {
    FILE *file = fopen(PATH, "wb");
    fwrite(contents->data, 1, contents->size, file);
    fclose(file);
}

typedef struct {
    tac_status status;
    tac_replay_report report;
    tac_time now;
    uint64_t digest;
    char error[TAC_MESSAGE_SIZE];
} Outcome;

static Outcome sum_up(Books books, Outcome outcome) {
    outcome.now = tac_now(books.sim);
    outcome.digest = books.first->digest ^ books.second->digest;
    snprintf(outcome.error, sizeof outcome.error, "%s", tac_sim_error(books.sim));
    tac_sim_free(books.sim);
    return outcome;
}

static Outcome replay_on(Books books, const char *path, tac_time deadline) {
    Outcome outcome;
    outcome.status = tac_replay(books.sim, path, deadline, &outcome.report);
    return sum_up(books, outcome);
}

static Outcome replay(void) {
    return replay_on(open_books(NULL), PATH, TAC_TIME_MAX);
}

static Books open_and_record(void) {
    Books books = open_books(NULL);
    assert_int_equal(tac_record(books.sim, PATH), TAC_OK);
    return books;
}

static Outcome finish(Books books) {
    assert_int_equal(tac_record_finish(books.sim), TAC_OK);
    return sum_up(books, (Outcome){0});
}

static void assert_repeats(Outcome replayed, Outcome recorded) {
    assert_string_equal(replayed.error, recorded.error);
    assert_int_equal(replayed.now, recorded.now);
    assert_int_equal(replayed.digest, recorded.digest);
    assert_false(replayed.report.is_cut || replayed.report.has_diverged);
}

TEST(a_recording_of_version_1_still_replays) {
    Books books = open_and_record();
    keep_books(books);
    Outcome recorded = finish(books);
    assert_repeats(replay(), recorded);
    for (unsigned threads = 1; threads <= 8; threads *= 2) {
        tac_config config = {.threads = threads, .always_share = true};
        assert_repeats(replay_on(open_books(&config), VERSION_1, TAC_TIME_MAX), recorded);
    }
}

TEST(a_deadline_may_be_before_the_end_or_after) {
    assert_int_equal(replay_on(open_books(NULL), VERSION_1, 50).now, 50);
    Books books = open_books(NULL);
    keep_books(books);
    tac_run_until(books.sim, 900);
    Outcome replayed = replay_on(open_books(NULL), VERSION_1, 900);
    assert_int_equal(replayed.status, TAC_DEADLINE);
    assert_repeats(replayed, sum_up(books, (Outcome){0}));
}

TEST(a_failure_happens_again) {
    Books books = open_and_record();
    keep_books(books);
    tac_schedule(&books.first->add[0], tac_after(10), BAD_AMOUNT);
    assert_int_equal(tac_run(books.sim), TAC_ERR_MODEL);
    tac_sim_free(books.sim);
    assert_string_equal(replay().error, "at 610 ns in first: unlucky");
}

TEST(a_recording_may_start_from_a_checkpoint) {
    Books books = open_books(NULL);
    tac_bytes saved;
    keep_books(books);
    assert_int_equal(tac_save_bytes(books.sim, &saved), TAC_OK);
    assert_int_equal(tac_record(books.sim, PATH), TAC_OK);
    tac_process(&books.first->add[0], 8);
    assert_int_equal(tac_restore_bytes(books.sim, saved.data, saved.size), TAC_ERR_STATE);
    tac_run_for(books.sim, 100);
    Outcome recorded = finish(books);
    assert_contains(replay().error, "it starts at 600 ns");
    books = open_books(NULL);
    tac_add_fault(books.sim, "duplicate first.carry");
    tac_restore_bytes(books.sim, saved.data, saved.size);
    assert_int_equal(replay_on(books, PATH, TAC_TIME_MAX).digest, recorded.digest);
    tac_bytes_release(&saved);
}

TAC_CALLBACK(die, Books, books, int32_t, amount) {
    raise(SIGKILL);
}

TEST(the_input_that_killed_a_program_is_on_record) {
    pid_t child = fork();
    if (child == 0) {
        Books books = open_and_record();
        TAC_SLOT(int32_t) carried;
        tac_watch(&books.first->carry, &carried);
        tac_notify(&carried, die, &books);
        tac_run_until(books.sim, 100);
        tac_inject(tac_injector_open(books.sim), &books.first->enter, (Entry){0});
        _exit(tac_step(books.sim));
    }
    int status;
    waitpid(child, &status, 0);
    assert_int_equal(WTERMSIG(status), SIGKILL);
    Outcome replayed = replay();
    assert_int_equal(replayed.status, TAC_OK);
    assert_true(replayed.report.is_cut);
    assert_int_equal(replayed.now, 101);
    assert_int_not_equal(replayed.digest, 1 ^ 2);
}

TAC_CALLBACK(die_of_seven, Books, books, int32_t, amount) {
    if (amount == 7)
        raise(SIGKILL);
}

TAC_CALLBACK(note_time, tac_time, last, int32_t, amount) {
    *last = time;
}

/* Long after the last input, and amid other events. */
static void run_into_a_crash(int way) {
    Books books = open_and_record();
    TAC_SLOT(int32_t) carried;
    tac_watch(&books.first->carry, &carried);
    tac_notify(&carried, die_of_seven, &books);
    tac_start(books.sim);
    tac_schedule(&books.second->add[1], tac_every(TAC_US(1)), 1);
    tac_schedule(&books.first->enter, tac_at(TAC_MS(3)), (Entry){.amount = 7});
    if (way == 1)
        tac_injector_open(books.sim);
    if (way == 2)
        tac_set_pacing(books.sim, &(tac_pacing){0});
    for (tac_status status = TAC_OK; way == 3 && !status;)
        status = tac_step(books.sim);
    _exit(tac_run(books.sim));
}

TEST(a_replay_reaches_a_crash_that_no_input_caused) {
    for (int way = 0; way < 4; way++) {
        pid_t child = fork();
        if (child == 0)
            run_into_a_crash(way);
        waitpid(child, NULL, 0);
        Books books = open_books(NULL);
        TAC_SLOT(int32_t) carried;
        tac_time crashed_at = 0;
        tac_watch(&books.first->carry, &carried);
        tac_notify(&carried, note_time, &crashed_at);
        Outcome replayed = replay_on(books, PATH, TAC_TIME_MAX);
        assert_true(replayed.report.is_cut);
        assert_int_equal(crashed_at, TAC_MS(3));
        assert_in_range(replayed.now, TAC_MS(3), TAC_MS(9));
    }
}

TEST(a_file_may_be_cut_anywhere_after_its_bench) {
    Contents contents = load(VERSION_1);
    size_t replays = 0;
    for (size_t whole = contents.size, size = 0; size < whole; size++) {
        contents.size = size;
        store(&contents);
        Outcome outcome = replay();
        replays += outcome.report.is_cut;
        assert_int_equal(outcome.status, replays ? TAC_OK : TAC_ERR_FORMAT);
        assert_int_equal(outcome.report.is_cut, replays > 0);
    }
    assert_true(replays > contents.size / 2);
}

TEST(damage_to_any_byte_is_noticed) {
    Contents contents = load(VERSION_1);
    for (size_t i = 0; i < contents.size; i++) {
        contents.data[i] ^= 0x10;
        store(&contents);
        assert_int_equal(replay().status, TAC_ERR_FORMAT);
        contents.data[i] ^= 0x10;
    }
    contents.size++;
    contents.data[contents.size - 1] = 0;
    store(&contents);
    assert_contains(replay().error, "more follows the end");
    contents.data[19] = 2;
    store(&contents);
    assert_contains(replay().error, "it has format version 2");
}

static void assert_refused(Books books, const char *cause) {
    Outcome outcome = replay_on(books, VERSION_1, TAC_TIME_MAX);
    assert_int_equal(outcome.status, TAC_ERR_STATE);
    assert_contains(outcome.error, cause);
    assert_int_equal(outcome.now, 0);
}

TEST(another_bench_is_refused) {
    Books books = open_books(NULL);
    tac_add(books.sim, Ledger, "third");
    assert_refused(books, "its number of models is 2, not 3");
    books = open_books(NULL);
    tac_set_latency(books.link, 6);
    assert_refused(books, "first has other ports or connections");
    books = open_books(NULL);
    books.second->digest++;
    assert_refused(books, "second starts with other parameters");
    books = open_books(NULL);
    tac_add_fault(books.sim, "drop first.carry p=0.1");
    assert_refused(books, "first has other faults");
    books = open_books(NULL);
    tac_schedule(&books.second->add[0], tac_at(9), 1);
    assert_refused(books, "second starts with other events pending");
    assert_refused(open_books(&(tac_config){.seed = 1}), "it has the seed 0");
    books.sim = tac_sim_new(NULL);
    books.first = tac_add(books.sim, Ledger, "one");
    books.second = tac_add(books.sim, Ledger, "two");
    assert_refused(books, "it has first (Ledger) in place of one (Ledger)");
}

static Books open_other_books_and_record(void) {
    Books books = open_and_record();
    books.second->digest++;
    return books;
}

TEST(a_refused_replay_spares_older_files_until_the_bench_is_run) {
    Contents older = {"older", 5};
    store(&older);
    assert_refused(open_other_books_and_record(), "second starts with other parameters");
    assert_int_equal(load(PATH).size, older.size);

    Books books = open_other_books_and_record();
    assert_int_equal(tac_replay(books.sim, VERSION_1, TAC_TIME_MAX, NULL), TAC_ERR_STATE);
    keep_books(books);
    Outcome recorded = finish(books);
    books = open_books(NULL);
    books.second->digest++;
    Outcome replayed = replay_on(books, PATH, TAC_TIME_MAX);
    assert_int_equal(replayed.status, TAC_OK);
    assert_int_equal(replayed.digest, recorded.digest);
}

TEST(two_runs_cannot_write_one_file) {
    Books books = open_and_record();
    keep_books(books);
    Books other = open_books(NULL);
    tac_start(other.sim);
    assert_int_equal(tac_record(other.sim, PATH), TAC_ERR_IO);
    assert_contains(sum_up(other, (Outcome){0}).error, "busy or locked");
    Outcome recorded = finish(books);
    assert_repeats(replay(), recorded);
}

TEST(a_forked_child_does_not_keep_a_file_locked) {
    Books books = open_books(&(tac_config){.threads = 1});
    assert_int_equal(tac_record(books.sim, PATH), TAC_OK);
    tac_start(books.sim);
    pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0)
        _exit(pause());
    tac_record_finish(books.sim);
    tac_status again = tac_record(books.sim, PATH);
    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
    assert_int_equal(again, TAC_OK);
    finish(books);
}

TEST(a_change_that_no_record_explains_is_an_error) {
    Books books = open_and_record();
    keep_books(books);
    books.first->digest++;
    finish(books);
    Outcome replayed = replay();
    assert_int_equal(replayed.status, TAC_ERR_STATE);
    assert_true(replayed.report.has_diverged);
}

typedef struct {
    int unknown;
} Blob;

typedef struct {
    TAC_INPUT(Blob) in;
} Opaque;

TAC_HANDLER(Opaque, in, Blob blob) {}

TAC_MODEL(Opaque, TAC_PORTS(in));

TEST(what_cannot_be_recorded_is_refused_at_once) {
    Books books = open_books(NULL);
    tac_start(books.sim);
    assert_int_equal(tac_record(books.sim, "missing/" PATH), TAC_ERR_IO);
    assert_int_equal(tac_record(books.sim, "/dev/full"), TAC_ERR_IO);
    assert_contains(tac_sim_error(books.sim), "no space left");
    assert_int_equal(tac_run_for(books.sim, 1), TAC_DEADLINE);
    assert_int_equal(tac_record(books.sim, PATH), TAC_OK);
    assert_int_equal(tac_record(books.sim, PATH), TAC_ERR_STATE);
    tac_sim_free(books.sim);

    books = open_books(NULL);
    tac_add(books.sim, Opaque, "opaque");
    assert_int_equal(tac_record(books.sim, PATH), TAC_ERR_TYPE);
    assert_contains(tac_sim_error(books.sim), "opaque.in");
    tac_sim_free(books.sim);
}

TEST(a_bench_that_is_refused_spares_the_old_recording) {
    Books books = open_and_record();
    tac_process(&books.first->add[0], 1);
    tac_record_finish(books.sim);
    tac_sim_free(books.sim);

    books = open_books(NULL);
    assert_int_equal(tac_record(books.sim, PATH), TAC_OK);
    tac_fail(books.sim, "a bad parameter");
    assert_int_equal(tac_run(books.sim), TAC_ERR_MODEL);
    tac_sim_free(books.sim);
    assert_int_equal(replay().status, TAC_OK);
}

TEST(a_full_disk_fails_the_run) {
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    signal(SIGXFSZ, SIG_IGN);
    Books books = open_and_record();
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, before.rlim_max});
    tac_status status = TAC_OK;
    for (int i = 0; i < 100 && !status; i++)
        status = tac_process(&books.first->add[0], i);
    setrlimit(RLIMIT_FSIZE, &before);
    assert_int_equal(status, TAC_ERR_IO);
    assert_contains(tac_sim_error(books.sim), "cannot record to " PATH);
    tac_sim_free(books.sim);
    assert_true(replay().report.is_cut);
}

/* Eight threads inject, while the host halts, resumes and saves. */

enum { SENDERS = 8, EACH = 125000 };

typedef struct {
    TAC_INPUT(uint32_t) in;
    uint32_t next;
    uint64_t times;
} Counter;

TAC_HANDLER(Counter, in, uint32_t number) {
    if (number != self->next++)
        tac_fail(self, "%u is out of order", number);
    self->times += (uint64_t)tac_now(self);
}

TAC_MODEL(Counter, TAC_PORTS(in), TAC_STATE(next, times));

typedef struct {
    tac_injector *injector;
    Counter *counter;
    uint32_t count;
    uv_thread_t thread;
} Sender;

static void send_all(void *context) {
    Sender *sender = context;
    for (uint32_t number = 0; number < sender->count; number++) {
        while (tac_inject(sender->injector, &sender->counter->in, number) == TAC_ERR_FULL)
            uv_sleep(1);
        if (number % (sender->count / 10) == 0)
            tac_injector_halt(sender->injector);
    }
    tac_injector_close(sender->injector);
}

static tac_sim *add_counters(Sender *senders, unsigned threads) {
    tac_sim *sim = tac_sim_new(
        &(tac_config){.threads = threads, .always_share = true, .max_inbox_bytes = 1 << 18});
    for (size_t i = 0; i < SENDERS; i++)
        senders[i].counter = tac_add(sim, Counter, TAC_INDEXED("counter", i));
    return sim;
}

static void run_under_fire(tac_sim *sim, Sender *senders, uint32_t count) {
    for (Sender *sender = senders; sender < senders + SENDERS; sender++) {
        sender->injector = tac_injector_open(sim);
        sender->count = count;
        uv_thread_create(&sender->thread, send_all, sender);
    }
    tac_status status;
    size_t halts = 0;
    for (tac_bytes saved; (status = tac_run(sim)) == TAC_HALTED; halts++) {
        assert_int_equal(tac_save_bytes(sim, &saved), TAC_OK);
        tac_bytes_release(&saved);
        tac_set_pacing(sim, halts % 2 ? NULL : &(tac_pacing){0});
    }
    assert_string_equal(tac_sim_error(sim), "");
    assert_int_equal(status, TAC_IDLE);
    assert_true(halts > 0);
    for (size_t i = 0; i < SENDERS; i++) {
        uv_thread_join(&senders[i].thread);
        assert_int_equal(senders[i].counter->next, count);
    }
}

TEST(a_million_injections_each_arrive_once_and_in_order) {
    Sender senders[SENDERS];
    tac_sim *sim = add_counters(senders, 2);
    run_under_fire(sim, senders, EACH);
    tac_sim_free(sim);
}

TEST(a_race_between_senders_replays_on_any_threads) {
    Sender senders[SENDERS];
    tac_sim *sim = add_counters(senders, 2);
    tac_record(sim, PATH);
    run_under_fire(sim, senders, 2000);
    assert_int_equal(tac_record_finish(sim), TAC_OK);
    for (unsigned threads = 1; threads <= 3; threads += 2) {
        Sender again[SENDERS];
        tac_sim *copy = add_counters(again, threads);
        assert_int_equal(tac_replay(copy, PATH, TAC_TIME_MAX, NULL), TAC_OK);
        for (size_t i = 0; i < SENDERS; i++)
            assert_int_equal(again[i].counter->times, senders[i].counter->times);
        tac_sim_free(copy);
    }
    tac_sim_free(sim);
}

TEST(a_checkpoint_has_the_input_that_was_accepted) {
    Sender senders[SENDERS];
    tac_sim *sim = add_counters(senders, 1);
    tac_injector *injector = tac_injector_open(sim);
    tac_inject(injector, &senders[0].counter->in, 0);
    tac_injector_close(injector);
    tac_bytes saved;
    assert_int_equal(tac_save_bytes(sim, &saved), TAC_OK);
    tac_sim_free(sim);
    sim = add_counters(senders, 1);
    assert_int_equal(tac_restore_bytes(sim, saved.data, saved.size), TAC_OK);
    assert_int_equal(tac_run(sim), TAC_IDLE);
    assert_int_equal(senders[0].counter->next, 1);
    tac_bytes_release(&saved);
    tac_sim_free(sim);
}

TEST(a_key_from_before_a_restore_cancels_nothing) {
    Books books = open_books(NULL);
    tac_injector *injector = tac_injector_open(books.sim);
    tac_bytes saved;
    tac_key outsiders;
    tac_key hosts;
    tac_save_bytes(books.sim, &saved);
    tac_inject_keyed(injector, &outsiders, &books.first->add[0], tac_at(50), 1);
    tac_run_for(books.sim, 0);
    assert_int_equal(tac_restore_bytes(books.sim, saved.data, saved.size), TAC_OK);
    tac_schedule_keyed(&hosts, &books.first->add[0], tac_at(60), 2);
    tac_injector_cancel(injector, outsiders);
    tac_run_for(books.sim, 0);
    assert_true(tac_cancel(books.sim, hosts));
    tac_injector_close(injector);
    tac_bytes_release(&saved);
    tac_sim_free(books.sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_recording_of_version_1_still_replays),
        cmocka_unit_test(a_deadline_may_be_before_the_end_or_after),
        cmocka_unit_test(a_failure_happens_again),
        cmocka_unit_test(a_recording_may_start_from_a_checkpoint),
        cmocka_unit_test(the_input_that_killed_a_program_is_on_record),
        cmocka_unit_test(a_replay_reaches_a_crash_that_no_input_caused),
        cmocka_unit_test(a_file_may_be_cut_anywhere_after_its_bench),
        cmocka_unit_test(damage_to_any_byte_is_noticed),
        cmocka_unit_test(another_bench_is_refused),
        cmocka_unit_test(a_refused_replay_spares_older_files_until_the_bench_is_run),
        cmocka_unit_test(two_runs_cannot_write_one_file),
        cmocka_unit_test(a_forked_child_does_not_keep_a_file_locked),
        cmocka_unit_test(a_change_that_no_record_explains_is_an_error),
        cmocka_unit_test(what_cannot_be_recorded_is_refused_at_once),
        cmocka_unit_test(a_bench_that_is_refused_spares_the_old_recording),
        cmocka_unit_test(a_full_disk_fails_the_run),
        cmocka_unit_test(a_million_injections_each_arrive_once_and_in_order),
        cmocka_unit_test(a_race_between_senders_replays_on_any_threads),
        cmocka_unit_test(a_checkpoint_has_the_input_that_was_accepted),
        cmocka_unit_test(a_key_from_before_a_restore_cancels_nothing),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
