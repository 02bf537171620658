/* A replay does again what was recorded, on the same bench and no other. */
#include "recording/replaying.h"

#include <signal.h>
#include <sys/wait.h>
#include <tactus/checkpoint.h>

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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_recording_of_version_1_still_replays),
        cmocka_unit_test(a_deadline_may_be_before_the_end_or_after),
        cmocka_unit_test(a_failure_happens_again),
        cmocka_unit_test(a_recording_may_start_from_a_checkpoint),
        cmocka_unit_test(the_input_that_killed_a_program_is_on_record),
        cmocka_unit_test(a_replay_reaches_a_crash_that_no_input_caused),
        cmocka_unit_test(another_bench_is_refused),
        cmocka_unit_test(a_change_that_no_record_explains_is_an_error),
        cmocka_unit_test(what_cannot_be_recorded_is_refused_at_once),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
