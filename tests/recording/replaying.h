/* Recording the ledger and replaying it, in the test's own folder. */
#ifndef TESTS_RECORDING_REPLAYING_H
#define TESTS_RECORDING_REPLAYING_H

#include "recording/ledger.h"
#include "trace/files.h"

#include <tactus/recording.h>

#define PATH "recording"

typedef struct {
    tac_status status;
    tac_replay_report report;
    tac_time now;
    uint64_t digest;
    char error[TAC_MESSAGE_SIZE];
} Outcome;

static inline Outcome sum_up(Books books, Outcome outcome) {
    outcome.now = tac_now(books.sim);
    outcome.digest = books.first->digest ^ books.second->digest;
    snprintf(outcome.error, sizeof outcome.error, "%s", tac_sim_error(books.sim));
    tac_sim_free(books.sim);
    return outcome;
}

static inline Outcome replay_on(Books books, const char *path, tac_time deadline) {
    Outcome outcome;
    outcome.status = tac_replay(books.sim, path, deadline, &outcome.report);
    return sum_up(books, outcome);
}

static inline Outcome replay(void) {
    return replay_on(open_books(NULL), PATH, TAC_TIME_MAX);
}

static inline Books open_and_record(void) {
    Books books = open_books(NULL);
    assert_int_equal(tac_record(books.sim, PATH), TAC_OK);
    return books;
}

static inline Outcome finish(Books books) {
    assert_int_equal(tac_record_finish(books.sim), TAC_OK);
    return sum_up(books, (Outcome){0});
}

static inline void assert_repeats(Outcome replayed, Outcome recorded) {
    assert_string_equal(replayed.error, recorded.error);
    assert_int_equal(replayed.now, recorded.now);
    assert_int_equal(replayed.digest, recorded.digest);
    assert_false(replayed.report.is_cut || replayed.report.has_diverged);
}

static inline void assert_refused(Books books, const char *cause) {
    Outcome outcome = replay_on(books, VERSION_1, TAC_TIME_MAX);
    assert_int_equal(outcome.status, TAC_ERR_STATE);
    assert_contains(outcome.error, cause);
    assert_int_equal(outcome.now, 0);
}

#endif
