/* A recording's file: cut, damaged, spared, locked, or on a full disk. */
#include "recording/replaying.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>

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
    contents.data[19] = 3;
    store(&contents);
    assert_contains(replay().error, "it has format version 3");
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_may_be_cut_anywhere_after_its_bench),
        cmocka_unit_test(damage_to_any_byte_is_noticed),
        cmocka_unit_test(a_refused_replay_spares_older_files_until_the_bench_is_run),
        cmocka_unit_test(two_runs_cannot_write_one_file),
        cmocka_unit_test(a_forked_child_does_not_keep_a_file_locked),
        cmocka_unit_test(a_bench_that_is_refused_spares_the_old_recording),
        cmocka_unit_test(a_full_disk_fails_the_run),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
