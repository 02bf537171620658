/* When inputs take effect and outputs appear; events, failures and checkpoints. */
#include "toy.h"

#define SET(name, text) \
    { name, TAC_TEXT(text) }
#define assert_notes(text) assert_string_equal(toy_notes(), text)

/* Stepped when the step ends, in both versions; and ahead, for either reason. */
static const toy_options kinds[] = {{.is_old = true, .abilities = SAVABLE},
                                    {.abilities = SAVABLE},
                                    {.abilities = EARLY SAVABLE},
                                    {.abilities = EVENTS SAVABLE}};
#define EACH_KIND(kind) for (const toy_options *(kind) = kinds; (kind) < kinds + 4; (kind)++)

static void send_at(tac_sim *sim, const char *path, tac_time time, const char *text) {
    assert_ran(sim, tac_schedule_path(sim, path, tac_at(time), TAC_TEXT(text), NULL));
}

TEST(an_input_takes_effect_at_the_next_point_and_is_held) {
    EACH_KIND(kind) {
        tac_sim *sim = tac_sim_new(NULL);
        tac_add_fmu(sim, toy_write(*kind), "toy", TAC_SECONDS(1), SET("u", "1"), SET("y", "5"));
        toy_watch(sim, "toy.y");
        send_at(sim, "toy.u", 1, "10");
        send_at(sim, "toy.u", TAC_SECONDS(2), "100");
        tac_schedule_path(sim, "toy.u", tac_in_phase(TAC_PHASE_MAX, tac_at(TAC_SECONDS(3))),
                          TAC_TEXT("1000"), NULL);
        assert_ran(sim, tac_run_until(sim, TAC_SECONDS(4)));
        assert_ran(sim, tac_process_path(sim, "toy.u", TAC_TEXT("10000")));
        assert_ran(sim, tac_run_until(sim, TAC_SECONDS(5) - 1));
        assert_notes("0 s: 5, 1 s: 6, 2 s: 16, 3 s: 116, 4 s: 1116");
        double y;
        tac_read_path(sim, "toy.y", double, &y);
        assert_true(y == 1116);
        assert_ran(sim, tac_run_for(sim, 1));
        assert_notes("5 s: 11116");
        tac_sim_free(sim);
    }
}

typedef struct {
    TAC_OUTPUT(int) out;
} Starter;

TAC_INIT(Starter) {
    tac_send(&self->out, 7);
}

TAC_MODEL(Starter, TAC_PORTS(out));

TEST(what_an_init_handler_sends_is_a_start_value) {
    tac_sim *sim = tac_sim_new(NULL);
    tac_add_fmu(sim, TOY(0), "toy", 0);
    tac_add(sim, Starter, "starter");
    tac_connect_paths(sim, "starter.out", "toy.i32_in");
    toy_watch(sim, "toy.i32_out");
    assert_ran(sim, tac_run_until(sim, TAC_SECONDS(1)));
    assert_notes("0 s: 7");
    tac_sim_free(sim);
}

TEST(the_grid_does_not_drift) {
    tac_sim *sim = tac_sim_new(NULL);
    tac_add_fmu(sim, TOY(0), "toy", TAC_MS(100));
    TAC_SLOT(double) from, length;
    tac_watch_path(sim, "toy.step.from", &from);
    tac_watch_path(sim, "toy.der(length[1])", &length);
    assert_ran(sim, tac_run_until(sim, TAC_MS(1000100)));
    double seconds;
    assert_true(tac_take(&from, &seconds) && seconds == 1000);
    assert_true(tac_take(&length, &seconds) && seconds == 0.1);
    tac_sim_free(sim);
}

TEST(an_early_return_is_shown_at_its_time_and_leaves_the_grid_alone) {
    const char *const abilities[] = {EARLY, EARLY " hasEventMode='true'"};
    for (size_t i = 0; i < 2; i++) {
        tac_sim *sim = tac_sim_new(NULL);
        tac_add_fmu(sim, TOY(.abilities = abilities[i]), "toy", TAC_SECONDS(1),
                    SET("early_at", "0.3"));
        toy_watch(sim, "toy.step.from");
        assert_ran(sim, tac_run_until(sim, TAC_MS(300) - 1));
        assert_notes("0 s: 0");
        assert_ran(sim, tac_run_until(sim, TAC_SECONDS(3)));
        assert_notes("300 ms: 0, 1 s: 0.3, 2 s: 1, 3 s: 2");
        int events;
        tac_read_path(sim, "toy.events", int, &events);
        assert_int_equal(events, i);
        tac_sim_free(sim);
    }
}

TEST(a_step_ends_at_the_next_event) {
    tac_sim *sim = tac_sim_new(NULL);
    tac_add_fmu(sim, TOY(.abilities = EVENTS), "toy", TAC_SECONDS(1), SET("period", "0.4"));
    toy_watch(sim, "toy.events");
    assert_ran(sim, tac_run_until(sim, TAC_MS(2500)));
    assert_notes("0 s: 0, 400 ms: 1, 800 ms: 2, 1.2 s: 3, 1.6 s: 4, 2 s: 5, 2.4 s: 6");
    int steps;
    tac_read_path(sim, "toy.steps", int, &steps);
    assert_int_equal(steps, 7);
    tac_sim_free(sim);
}

TEST(in_event_mode_a_discrete_input_is_answered_in_the_same_instant) {
    tac_sim *sim = tac_sim_new(NULL);
    const char *file = TOY(.abilities = EVENTS);
    tac_add_fmu(sim, file, "second", TAC_SECONDS(1));
    tac_add_fmu(sim, file, "first", TAC_SECONDS(1));
    tac_connect_paths(sim, "first.echo", "second.level");
    toy_watch(sim, "second.echo");
    send_at(sim, "first.level", TAC_MS(500), "3");
    assert_ran(sim, tac_run_until(sim, TAC_SECONDS(2)));
    assert_ran(sim, tac_process_path(sim, "first.level", TAC_TEXT("4")));
    assert_notes("0 s: 0, 1 s: 3, 2 s: 4");
    tac_sim_free(sim);
}

TEST(one_that_claims_an_event_mode_and_refuses_it_runs_without) {
    tac_sim *sim = tac_sim_new(NULL);
    tac_add_fmu(sim, TOY(.abilities = EVENTS), "boaster", TAC_SECONDS(1), SET("u", "2"));
    toy_watch(sim, "boaster.y");
    assert_ran(sim, tac_run_until(sim, TAC_SECONDS(1)));
    assert_notes("0 s: 0, 1 s: 2");
    tac_sim_free(sim);
}

/* Trouble. */

static char logged[1024];

static void keep_line(const tac_log_line *line, void *context) {
    (void)context;
    size_t used = strlen(logged);
    snprintf(logged + used, sizeof logged - used, "[%s] %s %s: %s\n",
             tac_time_text(line->time).text, tac_log_level_name(line->level), line->path,
             line->text);
}

static tac_sim *with_trouble(toy_options options, const char *kind) {
    tac_sim *sim = tac_sim_new(NULL);
    logged[0] = '\0';
    tac_set_logger(sim, TAC_LOG_INFO, keep_line, NULL);
    tac_add_fmu(sim, toy_write(options), "toy", TAC_SECONDS(1), SET("trouble.at", "2"),
                SET("trouble.kind", kind), SET("u", "1"));
    toy_watch(sim, "toy.y");
    return sim;
}

TEST(a_failed_step_is_reported_at_its_end_in_the_fmus_words) {
    EACH_KIND(kind) {
        tac_sim *sim = with_trouble(*kind, "1");
        assert_ran(sim, tac_run_until(sim, TAC_MS(1999)));
        tac_run(sim);
        assert_notes("0 s: 0, 1 s: 1");
        assert_contains(logged, "error toy: the solver\ndiverged");
        assert_contains(tac_sim_error(sim), "2 s");
        assert_refused(sim, TAC_ERR_MODEL,
                       "toy: the FMU's step from 1 s failed: the solver diverged");

        sim = with_trouble(*kind, "2");
        tac_run(sim);
        assert_notes("0 s: 0, 1 s: 1");
        assert_refused(sim, TAC_ERR_MODEL,
                       kind->is_old ? "was discarded: too long a step at 100%"
                                    : "was discarded: too long a step");
    }
}

#ifdef __clang__
#include <sanitizer/lsan_interface.h>
#pragma weak __lsan_disable
#pragma weak __lsan_enable
#define IF_SANITIZED(function) (function ? function() : (void)0)
#else
#define IF_SANITIZED(function)
#endif

/* The toy aborts if it is freed then, so its memory is lost, as the standard would have it. */
TEST(nothing_is_called_after_a_fatal_error) {
    tac_sim *sim = with_trouble(kinds[1], "4");
    IF_SANITIZED(__lsan_disable);
    tac_run(sim);
    IF_SANITIZED(__lsan_enable);
    toy_notes();
    assert_refused(sim, TAC_ERR_MODEL, "failed fatally: all is lost");
}

TEST(a_request_to_end_stops_the_run_after_the_last_outputs) {
    EACH_KIND(kind) {
        tac_sim *sim = with_trouble(*kind, "3");
        assert_int_equal(tac_run(sim), TAC_STOPPED);
        assert_notes("0 s: 0, 1 s: 1, 2 s: 2");
        assert_contains(logged,
                        "[2 s] warning toy: the FMU asks to end the run: the tank is empty");
        assert_ran(sim, tac_process_path(sim, "toy.level", TAC_TEXT("1")));
        assert_int_equal(tac_run(sim), TAC_IDLE);
        tac_sim_free(sim);
    }
}

TEST(one_that_gets_nowhere_fails) {
    tac_sim *sim = with_trouble(kinds[2], "5");
    tac_run(sim);
    assert_refused(sim, TAC_ERR_MODEL, "1000 steps in a row have taken no time");
    sim = with_trouble(kinds[3], "6");
    tac_run(sim);
    assert_refused(sim, TAC_ERR_MODEL, "its event has not settled");
    toy_notes();
}

TEST(a_fixed_parameter_cannot_be_changed_unnoticed) {
    tac_sim *sim = tac_sim_new(NULL);
    tac_add_fmu(sim, TOY(0), "toy", TAC_SECONDS(1));
    assert_ran(sim, tac_run_until(sim, TAC_SECONDS(2)));
    tac_set_member(sim, "toy.period", "3");
    tac_run(sim);
    assert_refused(sim, TAC_ERR_MODEL, "period cannot be changed once the FMU has started");

    sim = tac_sim_new(NULL);
    tac_add_fmu(sim, TOY(0), "toy", TAC_SECONDS(1));
    tac_set_member(sim, "toy.n", "3");
    tac_run(sim);
    assert_refused(sim, TAC_ERR_MODEL, "n cannot be changed once the FMU has been added");
}

/* Checkpoints. order_test.c has them at every sort of moment. */

TEST(a_checkpoint_is_refused_by_name_if_it_has_no_state) {
    tac_sim *sim = tac_sim_new(NULL);
    tac_add_fmu(sim, TOY(0), "plant", 0);
    assert_int_equal(tac_check_savable(sim, NULL), TAC_ERR_TYPE);
    assert_contains(tac_sim_error(sim), "plant, a Toy, is an FMU that cannot serialise its state");
    tac_sim_free(sim);
}

TEST(a_restore_goes_back_and_a_refused_one_changes_nothing) {
    EACH_KIND(kind) {
        tac_sim *sims[2];
        for (int i = 0; i < 2; i++) {
            sims[i] = tac_sim_new(NULL);
            tac_add_fmu(sims[i], toy_write(*kind), "toy", TAC_SECONDS(1 + i), SET("u", "1"));
            toy_watch(sims[i], "toy.y");
            send_at(sims[i], "toy.gain", TAC_MS(1200), "3");
            send_at(sims[i], "toy.text_in", TAC_MS(1200), "new");
            assert_ran(sims[i], tac_run_until(sims[i], TAC_MS(1500)));
        }
        tac_bytes saved;
        assert_ran(sims[0], tac_save_bytes(sims[0], &saved));
        toy_notes();
        for (int pass = 0; pass < 2; pass++) {
            assert_ran(sims[0], tac_run_until(sims[0], TAC_SECONDS(3)));
            assert_notes("2 s: 2, 3 s: 5");
            assert_ran(sims[0], tac_restore_bytes(sims[0], saved.data, saved.size));
        }
        assert_int_equal(tac_restore_bytes(sims[1], saved.data, saved.size), TAC_ERR_MODEL);
        assert_contains(tac_sim_error(sims[1]), "it was saved with a step of 1 s");
        assert_ran(sims[1], tac_run_until(sims[1], TAC_SECONDS(4)));
        assert_notes("2 s: 2, 4 s: 8");
        tac_bytes_release(&saved);
        tac_sim_free(sims[0]);
        tac_sim_free(sims[1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_input_takes_effect_at_the_next_point_and_is_held),
        cmocka_unit_test(what_an_init_handler_sends_is_a_start_value),
        cmocka_unit_test(the_grid_does_not_drift),
        cmocka_unit_test(an_early_return_is_shown_at_its_time_and_leaves_the_grid_alone),
        cmocka_unit_test(a_step_ends_at_the_next_event),
        cmocka_unit_test(in_event_mode_a_discrete_input_is_answered_in_the_same_instant),
        cmocka_unit_test(one_that_claims_an_event_mode_and_refuses_it_runs_without),
        cmocka_unit_test(a_failed_step_is_reported_at_its_end_in_the_fmus_words),
        cmocka_unit_test(nothing_is_called_after_a_fatal_error),
        cmocka_unit_test(a_request_to_end_stops_the_run_after_the_last_outputs),
        cmocka_unit_test(one_that_gets_nowhere_fails),
        cmocka_unit_test(a_fixed_parameter_cannot_be_changed_unnoticed),
        cmocka_unit_test(a_checkpoint_is_refused_by_name_if_it_has_no_state),
        cmocka_unit_test(a_restore_goes_back_and_a_refused_one_changes_nothing),
    };
    return cmocka_run_group_tests(tests, toy_enter_folder, toy_leave_folder);
}
