/* What the host does: stepping and stopping, sinks, the log, and looking around. */
#include "engine/stage.h"

#include <stdlib.h>

/* Stepping. */

static Actor *ticking(void) {
    Actor *a = actor("a", NULL);
    tac_schedule(&a->in, tac_every(TAC_SECONDS(1)), 1);
    return a;
}

TEST(a_step_is_one_whole_instant) {
    Actor *a = actor("a", NULL);
    tac_schedule(&a->in, at_second(0), 0);
    tac_schedule(&a->in, at_second(1), 1);
    tac_schedule(&a->in, tac_in_phase(1, at_second(1)), 2);
    assert_status(tac_step(sim), TAC_OK);
    assert_string_equal(transcript(), "0 s a 0");
    assert_status(tac_step(sim), TAC_OK);
    assert_string_equal(transcript(), "1 s a 1, 1 s a 2");
    assert_status(tac_step(sim), TAC_IDLE);
    assert_int_equal(tac_now(sim), TAC_SECONDS(1));
}

TEST(an_empty_simulation_is_idle_and_still_keeps_time) {
    assert_status(tac_run(sim), TAC_IDLE);
    assert_status(tac_run_for(sim, TAC_SECONDS(2)), TAC_DEADLINE);
    assert_status(tac_run_for(sim, TAC_SECONDS(3)), TAC_DEADLINE);
    assert_int_equal(tac_now(sim), TAC_SECONDS(5));
    assert_status(tac_sim_status(sim), TAC_OK);
    tac_sim_free(NULL);
}

TEST(a_stop_ends_the_run_after_its_instant_and_no_island_is_further_on) {
    Actor *a = ticking();
    tac_schedule(&a->in, tac_in_phase(1, at_second(2)), 2);
    tac_schedule(&tac_add(sim, Guard, "guard")->cue, at_second(2), 0);
    assert_status(tac_run(sim), TAC_STOPPED);
    assert_string_equal(transcript(), "1 s a 1, 2 s a 1, 2 s a 2");
    assert_int_equal(tac_now(sim), TAC_SECONDS(2));
    assert_status(tac_run_for(sim, TAC_SECONDS(1)), TAC_DEADLINE);
    assert_string_equal(transcript(), "3 s a 1");
}

TEST(a_stop_at_init_is_not_lost_on_the_host_who_processes) {
    tac_add(sim, Guard, "guard", .stops_at_init = true);
    assert_status(tac_process(&actor("a", NULL)->in, 1), TAC_STOPPED);
    assert_story("0 s a 1");
}

TEST(a_stop_at_init_is_not_lost_on_the_host_who_looks_ahead) {
    tac_add(sim, Guard, "guard", .stops_at_init = true);
    ticking();
    tac_time next;
    assert_true(tac_next_time(sim, &next));
    assert_status(tac_run_until(sim, next), TAC_STOPPED);
    assert_string_equal(transcript(), "");
    assert_status(tac_run_until(sim, next), TAC_DEADLINE);
    assert_string_equal(transcript(), "1 s a 1");
}

TEST(a_stop_at_init_is_not_lost_when_nothing_lies_ahead) {
    tac_add(sim, Guard, "guard", .stops_at_init = true);
    tac_time next;
    assert_false(tac_next_time(sim, &next));
    assert_status(tac_run_until(sim, TAC_SECONDS(1)), TAC_STOPPED);
    assert_status(tac_run_until(sim, TAC_SECONDS(1)), TAC_DEADLINE);
}

static bool is_at_or_after(tac_time next, void *limit) {
    return next >= *(const tac_time *)limit;
}

TEST(the_predicate_stops_before_an_instant) {
    tac_time limit = TAC_SECONDS(3);
    ticking();
    tac_stop_when(sim, is_at_or_after, &limit);
    assert_status(tac_run(sim), TAC_STOPPED);
    assert_status(tac_step(sim), TAC_STOPPED);
    assert_string_equal(transcript(), "1 s a 1, 2 s a 1");
    tac_stop_when(sim, NULL, NULL);
    assert_status(tac_step(sim), TAC_OK);
    assert_string_equal(transcript(), "3 s a 1");
}

static bool has_a_value(tac_time next, void *count) {
    (void)next;
    return *(const int *)count > 0;
}

SCRIPT(keep_value) {
    self->number = value;
}

TEST(the_predicate_is_asked_before_the_clock_goes_to_a_deadline) {
    for (int is_live = 0; is_live < 2; is_live++) {
        restart((tac_config){0});
        Actor *a = actor("a", keep_value);
        if (is_live)
            tac_set_pacing(sim, &(tac_pacing){.scale = 1e6});
        tac_schedule(&a->cue, tac_at(TAC_MS(500)), 1);
        tac_stop_when(sim, has_a_value, &a->number);
        assert_status(tac_run_for(sim, TAC_SECONDS(2)), TAC_STOPPED);
        assert_int_equal(tac_now(sim), TAC_MS(500));
    }
}

TEST(a_halt_between_runs_ends_the_next_one_only) {
    ticking();
    tac_halt(sim);
    assert_status(tac_run(sim), TAC_HALTED);
    assert_status(tac_run_for(sim, TAC_SECONDS(1)), TAC_DEADLINE);
    assert_string_equal(transcript(), "1 s a 1");
}

TEST(finishing_tells_whether_there_was_an_error) {
    tac_sim *failed = tac_sim_new(NULL);
    tac_fail(failed, "as this test intends");
    assert_int_equal(tac_sim_finish(failed), EXIT_FAILURE);
    assert_int_equal(tac_sim_finish(NULL), EXIT_FAILURE);
    assert_int_equal(tac_sim_finish(tac_sim_new(NULL)), EXIT_SUCCESS);
}

TEST(a_status_has_a_name_and_a_meaning) {
    assert_string_equal(tac_status_name(TAC_ERR_PAST), "TAC_ERR_PAST");
    assert_string_equal(tac_status_meaning(TAC_ERR_PAST), "in the past");
}

/* Sinks. */

static Actor *sending_at(const char *name, int second, int value) {
    Actor *sender = actor(name, NULL);
    tac_schedule(&sender->out, at_second(second), value);
    return sender;
}

TEST(a_slot_holds_the_latest_value_until_it_is_taken) {
    TAC_SLOT(int) slot;
    int value;
    tac_watch(&sending_at("a", 2, 20)->out, &slot);
    tac_connect(&sending_at("b", 1, 10)->out, &slot);
    assert_false(tac_take(&slot, &value));
    assert_story("");
    assert_int_equal(tac_sink_count(&slot), 1);
    assert_true(tac_take(&slot, &value));
    assert_int_equal(value, 20);
    assert_false(tac_take(&slot, &value));
}

TEST(a_fifo_orders_by_time_and_then_by_creation) {
    TAC_FIFO(int) fifo;
    assert_status(tac_sink_open(sim, &fifo), TAC_OK);
    Actor *first = actor("first", NULL);
    tac_connect(&sending_at("second", 2, 3)->out, &fifo);
    tac_connect(&sending_at("third", 1, 1)->out, &fifo);
    tac_connect(&first->out, &fifo);
    tac_schedule(&first->out, at_second(2), 2);
    assert_story("");
    assert_int_equal(tac_sink_count(&fifo), 3);
    assert_true(tac_take(&fifo, NULL));
    for (int expected = 2; expected <= 3; expected++) {
        int value;
        tac_time time;
        assert_true(tac_take_timed(&fifo, &value, &time));
        assert_int_equal(value, expected);
        assert_int_equal(time, TAC_SECONDS(2));
    }
}

TEST(a_disabled_sink_accepts_nothing_and_keeps_what_it_had) {
    TAC_FIFO(int) fifo;
    Actor *a = actor("a", NULL);
    tac_watch(&a->out, &fifo);
    for (int value = 1; value <= 3; value++) {
        tac_sink_enable(&fifo, value != 2);
        tac_process(&a->out, value);
    }
    int digits = 0;
    for (int value; tac_take(&fifo, &value);)
        digits = 10 * digits + value;
    assert_int_equal(digits, 13);
}

TAC_CALLBACK(weigh, tac_time, total, int, value) {
    *total += value * time;
}

TEST(a_sink_with_a_callback_keeps_nothing) {
    TAC_FIFO(int) fifo;
    tac_time total = 0;
    tac_watch(&sending_at("a", 2, 3)->out, &fifo);
    tac_notify(&fifo, weigh, &total);
    assert_story("");
    assert_int_equal(total, TAC_SECONDS(6));
    assert_int_equal(tac_sink_count(&fifo), 0);
}

/* Bytes. */

typedef struct {
    TAC_INPUT(tac_bytes) in;
    TAC_OUTPUT(tac_bytes) out;
} Pipe;

TAC_HANDLER(Pipe, in, tac_bytes bytes) {
    tac_send(&self->out, bytes);
}

TAC_MODEL(Pipe, TAC_PORTS(in, out));

TEST(bytes_fan_out_with_no_copy_even_in_the_first_call) {
    TAC_FIFO(tac_bytes) fifo;
    Pipe *pipe = tac_add(sim, Pipe, "pipe");
    tac_watch(&pipe->out, &fifo);
    tac_connect(&pipe->out, &fifo);
    assert_status(tac_process(&pipe->in, tac_bytes_of(sim, "hello", 5)), TAC_OK);
    tac_bytes first = {0};
    tac_bytes second = {0};
    assert_true(tac_take(&fifo, &first) && tac_take(&fifo, &second));
    restart((tac_config){0});
    assert_ptr_equal(first.data, second.data);
    tac_bytes_release(&first);
    assert_string_equal(tac_bytes_text(second), "hello");
    tac_bytes_release(&second);
}

typedef struct {
    TAC_INPUT(void) show;
    tac_bytes text;
} Sign;

TAC_HANDLER(Sign, show) {
    say(self, "%s", tac_bytes_text(self->text));
}

TAC_MODEL(Sign, TAC_PORTS(show));

TEST(formatted_bytes_have_any_length_and_do_not_count_their_zero) {
    assert_int_equal(tac_bytes_printf(sim, "%s", "").size, 0);
    assert_int_equal(tac_bytes_printf(sim, "%5000d", 1).size, 5000);
    assert_string_equal(tac_bytes_text(tac_bytes_printf(sim, "%.1f W", 2.5)), "2.5 W");
    assert_status(tac_start(sim), TAC_OK);
}

TEST(bytes_that_are_lent_while_building_can_be_a_parameter) {
    Sign *sign = tac_add(sim, Sign, "sign", .text = tac_bytes_of(sim, "open", 4));
    tac_start(sim);
    tac_bytes_of(sim, "shut", 4); /* which would be given the same memory */
    tac_schedule(&sign->show, at_second(1));
    assert_story("1 s sign open");
}

/* The log. */

SCRIPT(log_at_every_level) {
    for (tac_log_level level = TAC_LOG_DEBUG; level <= TAC_LOG_OFF; level++)
        tac_log(self, level, "%s", tac_log_level_name(level));
    tac_log(self, TAC_LOG_ERROR, "one\ntwo\x1b\n");
}

TEST(the_log_prints_lines_from_its_threshold_up_with_controls_escaped) {
    char *text;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    tac_log_to(sim, TAC_LOG_WARNING, file);
    tac_schedule(&actor("a", log_at_every_level)->cue, at_second(1.5), 0);
    tac_run(sim);
    tac_log(sim, TAC_LOG_ERROR, "done");
    tac_log_print(&(tac_log_line){TAC_LOG_DEBUG, 0, "b", "mine"}, file);
    fclose(file);
    assert_string_equal(text, "[1.5 s] warning a: warning\n"
                              "[1.5 s] error a: error\n"
                              "[1.5 s] error a: one\\ntwo\\x1b\n"
                              "[1.5 s] error: done\n"
                              "[0 s] debug b: mine\n");
    free(text);
}

SCRIPT(log_wide) {
    say(self, "%*d", value, 7);
}

TEST(a_line_of_any_length_is_logged_whole) {
    Actor *a = actor("a", log_wide);
    for (int width = 250; width < 260; width++) {
        tac_process(&a->cue, width);
        assert_int_equal(strlen(transcript()), strlen("0 s a ") + (size_t)width);
    }
}

/* Looking around. */

typedef struct {
    TAC_OUTPUT(double) pair[2];
    TAC_OUTPUT(int) last;
} Rack;

TAC_BUILD(Rack) {
    tac_add(self, Actor, TAC_INDEXED("unit", 12));
}

TAC_MODEL(Rack, TAC_PORTS(pair, last));

TEST(models_are_listed_and_found_by_path) {
    Rack *rack = tac_add(sim, Rack, "rack");
    const Actor *unit = tac_find(sim, Actor, "rack.unit[12]");
    assert_int_equal(tac_model_count(sim), 2);
    assert_ptr_equal(tac_model_at(sim, 0), rack);
    assert_ptr_equal(tac_model_at(sim, 1), unit);
    assert_null(tac_model_at(sim, 2));
    assert_string_equal(tac_path(unit), "rack.unit[12]");
    assert_string_equal(tac_model_type(unit), "Actor");
    assert_ptr_equal(tac_model_parent(unit), rack);
    assert_null(tac_model_parent(rack));
    assert_ptr_equal(tac_find_model(sim, "rack"), rack);
    assert_null(tac_find_model(sim, "unit[12]"));
    assert_null(tac_find(sim, Actor, "rack"));
}

TEST(ports_are_listed_and_found_by_path) {
    Rack *rack = tac_add(sim, Rack, "rack");
    tac_port_view view;
    assert_true(tac_port_at(rack, 1, &view));
    assert_true(view.model == rack && view.is_in_array && view.index == 1);
    assert_true(view.kind == TAC_PORT_OUTPUT && view.type->kind == TAC_KIND_FLOAT);
    assert_true(tac_port_at(rack, 2, &view));
    assert_string_equal(view.name, "last");
    assert_false(tac_port_at(rack, 3, &view));
    assert_true(tac_find_port(sim, "rack.pair[1]", &view) && view.index == 1);
    assert_true(tac_find_port(sim, "rack.unit[12].times", &view));
    assert_true(view.kind == TAC_PORT_REPLIER && view.reply_type->kind == TAC_KIND_INTEGER);
    const char *missing[] = {"",
                             "rack",
                             "rack.",
                             "rack.pair",
                             "rack.pair[2]",
                             "rack.pair[-1]",
                             "rack.pair[1]x",
                             "rack.last[0]",
                             "rack.lastly",
                             "shelf.last"};
    for (size_t i = 0; i < sizeof missing / sizeof *missing; i++)
        assert_false(tac_find_port(sim, missing[i], &view));
}

TEST(a_port_is_bound_by_path_if_its_kind_and_type_agree) {
    actor("a", NULL);
    TAC_INPUT(int) in;
    TAC_INPUT(float) other_type;
    TAC_OUTPUT(int) other_kind;
    assert_status(tac_bind(sim, "a.in", &in), TAC_OK);
    assert_status(tac_process(&in, 5), TAC_OK);
    assert_string_equal(transcript(), "0 s a 5");
    assert_error(tac_bind(sim, "a.in", &other_type), TAC_ERR_TYPE,
                 "at 0 s: a.in is a port of another kind or type");
    assert_status(tac_bind(sim, "a.in", &other_kind), TAC_ERR_TYPE);
    assert_error(tac_bind(sim, "a.inn", &in), TAC_ERR_NAME, "at 0 s: there is no port 'a.inn'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGED(a_step_is_one_whole_instant),
        STAGED(an_empty_simulation_is_idle_and_still_keeps_time),
        STAGED(a_stop_ends_the_run_after_its_instant_and_no_island_is_further_on),
        STAGED(a_stop_at_init_is_not_lost_on_the_host_who_processes),
        STAGED(a_stop_at_init_is_not_lost_on_the_host_who_looks_ahead),
        STAGED(a_stop_at_init_is_not_lost_when_nothing_lies_ahead),
        STAGED(the_predicate_stops_before_an_instant),
        STAGED(the_predicate_is_asked_before_the_clock_goes_to_a_deadline),
        STAGED(a_halt_between_runs_ends_the_next_one_only),
        STAGED(finishing_tells_whether_there_was_an_error),
        STAGED(a_status_has_a_name_and_a_meaning),
        STAGED(a_slot_holds_the_latest_value_until_it_is_taken),
        STAGED(a_fifo_orders_by_time_and_then_by_creation),
        STAGED(a_disabled_sink_accepts_nothing_and_keeps_what_it_had),
        STAGED(a_sink_with_a_callback_keeps_nothing),
        STAGED(formatted_bytes_have_any_length_and_do_not_count_their_zero),
        STAGED(bytes_that_are_lent_while_building_can_be_a_parameter),
        STAGED(bytes_fan_out_with_no_copy_even_in_the_first_call),
        STAGED(the_log_prints_lines_from_its_threshold_up_with_controls_escaped),
        STAGED(a_line_of_any_length_is_logged_whole),
        STAGED(models_are_listed_and_found_by_path),
        STAGED(ports_are_listed_and_found_by_path),
        STAGED(a_port_is_bound_by_path_if_its_kind_and_type_agree),
    };
    return run_in_every_setup(tests);
}
