/* What a replay compares at its end, and what it says of a difference. */
#include "check.h"
#include "model/hooks.h"
#include "trace/files.h"

#include <fenv.h>
#include <tactus/recording.h>
#include <tactus/tactus.h>

/* These stand for changes to a handler. */
static int hidden_factor, shown_factor, local_factor, mailed_factor;

typedef struct {
    TAC_INPUT(int) in;
    TAC_OBSERVABLE(int) shown;
    int64_t sum;
} Adder;

TAC_HANDLER(Adder, in, int value) {
    self->sum += (int64_t)value * hidden_factor;
    tac_set(&self->shown, value * shown_factor);
}

TAC_SAVE(Adder) {
    tac_save_value(archive, "sum", int64_t, &self->sum);
}

TAC_LOAD(Adder) {
    tac_load_value(archive, "sum", int64_t, &self->sum);
}

TAC_MODEL(Adder, TAC_PORTS(in, shown));

typedef struct {
    TAC_TASKS(int) worker;
    TAC_MAILBOX(int) unread;
    TAC_INPUT(int) in;
} Workshop;

TAC_FLAT_TASK(Workshop, worker, int *local) {
    *local *= local_factor;
    TAC_WAIT(tac_sleep(self, TAC_SECONDS(1)));
}
TAC_END;

TAC_HANDLER(Workshop, in, int value) {
    tac_spawn(&self->worker, value);
    tac_schedule(&self->unread, tac_after(0), value * mailed_factor);
}

TAC_MODEL(Workshop, TAC_PORTS(worker, unread, in));

static void record(void) {
    hidden_factor = shown_factor = local_factor = mailed_factor = 1;
    tac_sim *sim = tac_sim_new(NULL);
    Adder *adder = tac_add(sim, Adder, "adder");
    Workshop *workshop = tac_add(sim, Workshop, "workshop");
    tac_record(sim, "recording");
    tac_process(&adder->in, 5);
    tac_process(&workshop->in, 5);
    assert_int_equal(tac_record_finish(sim), TAC_OK);
    tac_sim_free(sim);
}

static tac_error replay(void) {
    tac_sim *sim = tac_sim_new(NULL);
    tac_add(sim, Adder, "adder");
    tac_add(sim, Workshop, "workshop");
    tac_replay_report report;
    tac_error error = {.status = tac_replay(sim, "recording", TAC_TIME_MAX, &report)};
    assert_int_equal(report.has_diverged, error.status == TAC_ERR_STATE);
    snprintf(error.message, sizeof error.message, "%s", tac_sim_error(sim));
    tac_sim_free(sim);
    return error;
}

TEST(what_hooks_save_and_observables_hold_is_compared) {
    record();
    assert_int_equal(replay().status, TAC_OK);
    hidden_factor = 2;
    assert_int_equal(replay().status, TAC_ERR_STATE);
    hidden_factor = 1;
    shown_factor = 2;
    assert_int_equal(replay().status, TAC_ERR_STATE);
}

TEST(what_tasks_and_mailboxes_hold_is_compared) {
    record();
    local_factor = 2;
    assert_int_equal(replay().status, TAC_ERR_STATE);
    local_factor = 1;
    mailed_factor = 2;
    assert_int_equal(replay().status, TAC_ERR_STATE);
}

TEST(other_maths_are_named_once_the_replay_diverges) {
    fesetround(FE_UPWARD);
    record();
    fesetround(FE_TONEAREST);
    assert_int_equal(replay().status, TAC_OK);
    hidden_factor = 2;
    tac_error error = replay();
    assert_contains(error.message, "it was made with other maths");
    record();
    hidden_factor = 2;
    error = replay();
    assert_null(strstr(error.message, "maths"));
}

TEST(a_finished_recording_leaves_nothing_attached) {
    tac_sim *sim = tac_sim_new(NULL);
    tac_start(sim);
    const tac__bench *bench = tac__bench_of(tac__model_of(sim));
    const tac__attachment *newest = NULL;
    for (int i = 0; i < 3; i++) {
        assert_int_equal(tac_record(sim, "recording"), TAC_OK);
        assert_int_equal(tac_record_finish(sim), TAC_OK);
        if (i > 0)
            assert_ptr_equal(bench->attachments, newest);
        newest = bench->attachments;
    }
    tac_sim_free(sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_hooks_save_and_observables_hold_is_compared),
        cmocka_unit_test(what_tasks_and_mailboxes_hold_is_compared),
        cmocka_unit_test(other_maths_are_named_once_the_replay_diverges),
        cmocka_unit_test(a_finished_recording_leaves_nothing_attached),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
