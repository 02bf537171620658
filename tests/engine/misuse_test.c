/* Mistakes and limits. Each error names the time, the model and the cause. */
#include "engine/stage.h"

/* While building. */

TEST(the_first_mistake_in_building_is_returned_by_every_step) {
    Actor *first = actor("twin", NULL);
    Actor *inert = actor("twin", NULL);
    tac_connect(&first->out, &inert->in);
    actor("", NULL);
    const char *message = "at 0 s in twin: duplicate name: another model has this path";
    assert_error(tac_step(sim), TAC_ERR_NAME, message);
    assert_error(tac_run(sim), TAC_ERR_NAME, message);
    assert_error(tac_process(&first->in, 1), TAC_ERR_NAME, message);
    assert_status(tac_sim_status(sim), TAC_ERR_NAME);
    assert_int_equal(tac_model_count(sim), 1);
    assert_string_equal(transcript(), "");
}

static tac_status start_with_name(const char *name) {
    restart((tac_config){0});
    actor(name, NULL);
    return tac_start(sim);
}

TEST(a_name_is_not_empty_or_too_long_and_has_no_dot_or_control) {
    assert_error(start_with_name(""), TAC_ERR_NAME, "at 0 s: the name '' of a new Actor is empty");
    assert_status(start_with_name(NULL), TAC_ERR_NAME);
    assert_status(start_with_name("a.b"), TAC_ERR_NAME);
    assert_contains(tac_sim_error(sim), "has a dot");
    assert_status(start_with_name("a\tb"), TAC_ERR_NAME);
    assert_contains(tac_sim_error(sim), "has a control character");
    char name[TAC_PATH_MAX + 2] = "";
    assert_status(start_with_name(memset(name, 'x', TAC_PATH_MAX)), TAC_OK);
    assert_status(start_with_name(memset(name, 'x', TAC_PATH_MAX + 1)), TAC_ERR_NAME);
    assert_contains(tac_sim_error(sim), "makes a path of over 255 bytes");
}

TEST(ports_of_two_simulations_fail_both) {
    tac_sim *other = tac_sim_new(NULL);
    Actor *stranger = tac_add(other, Actor, "stranger");
    tac_connect(&actor("a", NULL)->out, &stranger->in);
    assert_error(tac_step(sim), TAC_ERR_PORT,
                 "at 0 s in a: cannot connect a.out and stranger.in: they are in different "
                 "simulations");
    assert_status(tac_step(other), TAC_ERR_PORT);
    assert_contains(tac_sim_error(other), "at 0 s in stranger: ");
    tac_sim_free(other);
}

typedef struct {
    TAC_INPUT(int) in;
    TAC_OUTPUT(int) forgotten;
} Careless;

TAC_HANDLER(Careless, in, int value) {
    tac_send(&self->forgotten, value);
}

TAC_MODEL(Careless, TAC_PORTS(in));

TEST(a_port_that_is_not_listed_is_reported_when_connected_or_sent_on) {
    tac_connect(&tac_add(sim, Careless, "careless")->forgotten, &actor("a", NULL)->in);
    assert_status(tac_start(sim), TAC_ERR_PORT);
    assert_contains(tac_sim_error(sim), "not listed in");
    restart((tac_config){0});
    tac_schedule(&tac_add(sim, Careless, "careless")->in, at_second(1), 0);
    assert_status(tac_run(sim), TAC_ERR_PORT);
    assert_contains(tac_sim_error(sim), "at 1 s in careless: ");
    assert_contains(tac_sim_error(sim), "not listed in TAC_MODEL(Careless");
}

typedef struct {
    TAC_OUTPUT(int) *forgotten;
} Spreader;

TAC_BUILD(Spreader) {
    tac_make_ports(self, &self->forgotten, 3);
}

TAC_MODEL(Spreader);

TEST(an_array_of_ports_that_is_not_listed_is_reported_and_can_be_wired) {
    for (size_t i = 0; i < 3; i++) {
        Spreader *spreader = tac_add(sim, Spreader, TAC_INDEXED("spreader", i));
        tac_connect(&spreader->forgotten[i], &actor(TAC_INDEXED("a", i), NULL)->in);
        tac_schedule(&spreader->forgotten[i], at_second(1), 0);
    }
    assert_error(tac_start(sim), TAC_ERR_PORT,
                 "at 0 s in spreader[0]: cannot make ports for a member that is not listed in "
                 "TAC_MODEL(Spreader, TAC_PORTS(...))");
}

typedef struct {
    TAC_INPUT(int) in;
    TAC_OUTPUT(int) *outs;
} Deaf;

TAC_MODEL(Deaf, TAC_PORTS(in, outs));

TEST(an_input_needs_a_handler) {
    tac_add(sim, Deaf, "deaf");
    assert_error(tac_start(sim), TAC_ERR_PORT,
                 "at 0 s in deaf: deaf.in has no TAC_HANDLER, and is not exposed");
}

TEST(ports_are_made_only_once) {
    Deaf *deaf = tac_add(sim, Deaf, "deaf");
    assert_status(tac_make_ports(deaf, &deaf->outs, 2), TAC_OK);
    assert_error(tac_make_ports(deaf, &deaf->outs, 3), TAC_ERR_PORT,
                 "at 0 s in deaf: outs has its ports already");
}

typedef struct {
    TAC_INPUT(int) *ins;
    TAC_OUTPUT(int) *outs;
    TAC_INPUT(int) cue;
} Hub;

TAC_HANDLER(Hub, ins, int value) {}

TAC_HANDLER(Hub, cue, int index) {
    tac_send(&self->outs[index], 0);
}

TAC_MODEL(Hub, TAC_PORTS(ins, outs, cue));

static Hub *restart_with_hub(void) {
    restart((tac_config){0});
    return tac_add(sim, Hub, "hub");
}

static void assert_unmade(const char *port) {
    assert_status(tac_run(sim), TAC_ERR_PORT);
    assert_contains(tac_sim_error(sim), port);
    assert_contains(tac_sim_error(sim), " is used before tac_make_ports has made it");
}

TEST(a_port_that_is_not_made_yet_cannot_be_used) {
    Hub *hub = restart_with_hub();
    tac_connect(&hub->outs[3], &hub->cue);
    assert_status(tac_make_ports(hub, &hub->outs, 4), TAC_OK);
    assert_unmade("at 0 s: Hub.outs[3]");

    hub = restart_with_hub();
    tac_connect(&hub->outs[0], &hub->ins[1]);
    assert_unmade("Hub.outs[0]");

    hub = restart_with_hub();
    tac_expose(&hub->ins[1], &tac_add(hub, Actor, "inner")->in);
    assert_unmade("Hub.ins[1]");

    TAC_SLOT(int) slot;
    tac_watch(&restart_with_hub()->outs[131071], &slot);
    assert_unmade("Hub.outs[131071]");

    assert_status(tac_schedule(&restart_with_hub()->ins[2], at_second(1), 0), TAC_ERR_PORT);
    assert_unmade("Hub.ins[2]");

    tac_schedule(&restart_with_hub()->cue, at_second(1), 5);
    assert_unmade("at 1 s in hub: Hub.outs[5]");
}

TEST(an_array_of_ports_need_not_be_made_if_it_is_not_used) {
    Hub *hub = restart_with_hub();
    tac_port_view view;
    assert_status(tac_start(sim), TAC_OK);
    assert_false(tac_find_port(sim, "hub.outs[0]", &view));
    assert_status(tac_process(&hub->ins[0], 0), TAC_ERR_PORT);
    assert_status(tac_run(sim), TAC_IDLE);
}

TEST(a_submodels_port_cannot_stand_for_its_parents) {
    Deaf *deaf = tac_add(sim, Deaf, "deaf");
    Actor *inner = tac_add(deaf, Actor, "inner");
    assert_error(tac_expose(&inner->in, &deaf->in), TAC_ERR_PORT,
                 "at 0 s in deaf.inner: cannot expose deaf.inner.in: the parent's port comes "
                 "first, and the submodel's second");
}

TEST(a_port_is_exposed_only_once) {
    Deaf *deaf = tac_add(sim, Deaf, "deaf");
    Actor *inner = tac_add(deaf, Actor, "inner");
    assert_status(tac_expose(&deaf->in, &inner->in), TAC_OK);
    assert_error(tac_expose(&deaf->in, &inner->cue), TAC_ERR_PORT,
                 "at 0 s in deaf: cannot expose deaf.in: it is exposed already");
}

typedef struct {
    tac_sim *freed;
} Wrecker;

TAC_BUILD(Wrecker) {
    tac_sim_free(self->freed);
}

TAC_MODEL(Wrecker);

TEST(a_build_hook_cannot_free_the_simulation) {
    tac_add(sim, Wrecker, "wrecker", .freed = sim);
    assert_error(tac_start(sim), TAC_ERR_STATE,
                 "at 0 s: cannot free the simulation from a build hook");
}

TEST(a_latency_is_not_negative) {
    Actor *a = actor("a", NULL);
    tac_set_latency(tac_connect(&a->out, &a->in), -1);
    assert_error(tac_start(sim), TAC_ERR_RANGE,
                 "at 0 s in a: the latency from a.out is negative, NaN or out of range");
}

TEST(there_are_256_threads_at_most) {
    restart((tac_config){.threads = TAC_THREADS_MAX + 1});
    assert_error(tac_start(sim), TAC_ERR_RANGE, "at 0 s: cannot use 257 threads: the most is 256");
}

/* By the host, afterwards. */

TEST(a_mistake_of_the_host_is_refused_and_changes_nothing) {
    Actor *a = actor("a", relay);
    TAC_SLOT(int) slot;
    tac_connection connection = tac_connect(&a->out, &a->in);
    tac_schedule(&a->cue, at_second(3), 3);
    assert_status(tac_run_until(sim, TAC_SECONDS(2)), TAC_DEADLINE);

    assert_error(tac_schedule(&a->in, at_second(1), 1), TAC_ERR_PAST,
                 "at 2 s in a: cannot schedule on a.in at 1 s, which is in the past");
    assert_error(tac_run_until(sim, TAC_SECONDS(1)), TAC_ERR_PAST,
                 "at 2 s: cannot run until 1 s, which is in the past");
    assert_error(tac_run_for(sim, TAC_TIME_INVALID), TAC_ERR_RANGE,
                 "at 2 s: the deadline is NaN or out of range");
    assert_error(tac_set_latency(connection, 1), TAC_ERR_STATE,
                 "at 2 s in a: cannot change a connection after the first step");
    tac_connect(&a->out, &a->timer);
    assert_string_equal(tac_sim_error(sim), "at 2 s in a: cannot connect after the first step");
    tac_watch(&a->out, &slot);
    assert_string_equal(tac_sim_error(sim), "at 2 s in a: cannot add a sink after the first step");
    tac_send(&a->out, 1);
    assert_string_equal(tac_sim_error(sim),
                        "at 2 s in a: cannot send on a.out: only its model's handlers may");
    Actor *late = actor("late", NULL);
    assert_string_equal(tac_sim_error(sim), "at 2 s: cannot add a model after the first step");
    assert_status(tac_process(&late->in, 1), TAC_ERR_STATE);
    assert_status(tac_schedule(&late->in, at_second(3), 1), TAC_ERR_STATE);

    assert_status(tac_run(sim), TAC_IDLE);
    assert_string_equal(transcript(), "3 s a 3");
    assert_int_equal(tac_sink_count(&slot), 0);
}

TAC_CALLBACK(step_inside, tac_status, status, int, value) {
    *status = tac_step(sim);
}

TEST(a_callback_cannot_step) {
    TAC_SLOT(int) slot;
    tac_status status = TAC_OK;
    Actor *a = actor("a", NULL);
    tac_watch(&a->out, &slot);
    tac_notify(&slot, step_inside, &status);
    tac_schedule(&a->out, at_second(1), 0);
    assert_status(tac_run(sim), TAC_IDLE);
    assert_error(status, TAC_ERR_STATE, "at 1 s: cannot step from a callback, during a step");
}

/* In handlers. */

static TAC_SLOT(int) watched;

#define MISTAKES(X)                                                                             \
    X(tac_schedule(&self->in, at_second(1), 0), TAC_ERR_PAST,                                   \
      "cannot schedule on a.in at 1 s, which is in the past")                                   \
    X(tac_send_after(&self->out, -1, 0), TAC_ERR_PAST,                                          \
      "cannot schedule on a.out at 1.999999999 s, which is in the past")                        \
    X(tac_schedule(&self->in, tac_after(0), 0), TAC_ERR_PAST,                                   \
      "cannot schedule on a.in in phase 0, which in phase 1 is in the past")                    \
    X(tac_schedule(&self->in, tac_every(0), 0), TAC_ERR_RANGE,                                  \
      "cannot schedule on a.in: a period is at least 1 ns")                                     \
    X(tac_send(&self->other->out, 0), TAC_ERR_STATE,                                            \
      "cannot send on b.out: it belongs to another model")                                      \
    X(tac_schedule(&self->other->in, tac_after(1), 0), TAC_ERR_STATE,                           \
      "cannot schedule on b.in: it belongs to another model")                                   \
    X(tac_ask(&self->other->ask, 0), TAC_ERR_STATE,                                             \
      "cannot ask on b.ask: it belongs to another model")                                       \
    X(tac_cancel(self, self->key), TAC_ERR_STATE,                                               \
      "cannot cancel an event for b: only that model or the host may")                          \
    X(tac_step(sim), TAC_ERR_STATE, "cannot step from a handler")                               \
    X(tac_run(sim), TAC_ERR_STATE, "cannot run from a handler")                                 \
    X(tac_process(&self->in, 0), TAC_ERR_STATE, "cannot process from a handler")                \
    X(tac_sim_free(sim), TAC_ERR_STATE, "cannot free the simulation from a handler")            \
    X(tac_stop_when(sim, NULL, NULL), TAC_ERR_STATE, "cannot set the predicate from a handler") \
    X(tac_take(&watched, NULL), TAC_ERR_STATE, "cannot use a sink from a handler")              \
    X(tac_connect(&self->out, &self->in), TAC_ERR_STATE, "cannot connect after the first step") \
    X(tac_add(self, Actor, "child"), TAC_ERR_STATE, "cannot add a model after the first step")  \
    X(tac_bytes_of(self, NULL, 4), TAC_ERR_ARGUMENT, "cannot copy 4 bytes from NULL")           \
    X(tac_fail(self, "pressure is %d", 9), TAC_ERR_MODEL, "pressure is 9")

#define MAKE_IF_CHOSEN(call, status, cause) \
    if (value-- == 0)                       \
        (void)(call);
#define OUTCOME(call, status, cause) {status, "at 2 s in a: " cause},

SCRIPT(make_mistake){MISTAKES(MAKE_IF_CHOSEN)}

TEST(a_mistake_in_a_handler_fails_the_run) {
    static const tac_error outcomes[] = {MISTAKES(OUTCOME)};
    for (size_t i = 0; i < sizeof outcomes / sizeof *outcomes; i++) {
        restart((tac_config){0});
        Actor *a = actor("a", make_mistake);
        a->other = actor("b", NULL);
        tac_watch(&a->out, &watched);
        tac_connect(&a->other->out, &a->in);
        tac_schedule_keyed(&a->key, &a->other->in, at_second(3), 0);
        tac_schedule(&a->cue, tac_in_phase(1, at_second(2)), (int)i);
        assert_error(tac_run(sim), outcomes[i].status, outcomes[i].message);
    }
}

SCRIPT(fail_and_go_on) {
    tac_fail(self, "first");
    tac_fail(self, "second");
    say(self, "went on");
    tac_send(&self->out, 0);
}

TEST(a_failure_lets_its_round_finish_and_the_earliest_model_is_blamed) {
    Actor *a = actor("a", fail_and_go_on);
    Actor *b = actor("b", fail_and_go_on);
    Actor *island = actor("island", NULL);
    tac_connect(&b->out, &a->in);
    tac_schedule(&b->cue, at_second(2), 0);
    tac_schedule(&a->cue, at_second(2), 0);
    tac_schedule(&island->in, tac_every(TAC_SECONDS(1)), 1);
    assert_error(tac_run(sim), TAC_ERR_MODEL, "at 2 s in a: first");
    assert_string_equal(transcript(), "1 s island 1, 2 s a went on, 2 s b went on, 2 s island 1");
    assert_int_equal(tac_now(sim), TAC_SECONDS(2));

    assert_error(tac_step(sim), TAC_ERR_MODEL, "at 2 s in a: first");
    assert_error(tac_schedule(&a->in, at_second(9), 0), TAC_ERR_MODEL, "at 2 s in a: first");
    assert_ptr_equal(tac_find_model(sim, "b"), b);
    assert_string_equal(transcript(), "");
}

/* Limits. */

SCRIPT(echo) {
    self->number++;
    say(self, "%d", value);
    if (value != 1)
        tac_send(&self->out, value - 1);
}

static tac_status exchange(int hops) {
    restart((tac_config){.max_rounds = 1000});
    Actor *a = actor("a", echo);
    Actor *b = actor("b", echo);
    tac_connect(&a->out, &b->cue);
    tac_connect(&b->out, &a->cue);
    tac_schedule(&actor("bystander", NULL)->in, at_second(3), 0);
    tac_schedule(&a->cue, at_second(3), hops);
    return tac_run(sim);
}

TEST(a_zero_delay_loop_is_reported_with_its_models_and_the_log_is_complete) {
    assert_error(exchange(-1), TAC_ERR_LOOP,
                 "at 3 s in a: a zero-delay loop has not settled in 1000 rounds (max_rounds), "
                 "among a, b");
    assert_string_equal(strrchr(transcript(), ','), ", 3 s b -1000");
}

TEST(an_exchange_may_take_as_many_rounds_as_the_limit) {
    assert_status(exchange(500), TAC_IDLE);
    assert_status(exchange(1000), TAC_IDLE);
    assert_status(exchange(1001), TAC_ERR_LOOP);
}

SCRIPT(double_messages) {
    tac_send(&self->out, 0);
    tac_send(&self->out, 0);
}

SCRIPT(double_events) {
    tac_schedule(&self->cue, tac_after(1), 0);
    tac_schedule(&self->cue, tac_after(1), 0);
}

static void assert_over_a_megabyte(tac_status status) {
    assert_status(status, TAC_ERR_LIMIT);
    assert_contains(tac_sim_error(sim), "need over 1048576 bytes (max_pending_bytes)");
}

TEST(messages_and_events_that_multiply_meet_the_limit_on_memory) {
    Script *const scripts[] = {double_messages, double_events};
    for (size_t i = 0; i < 2; i++) {
        restart((tac_config){.max_pending_bytes = 1 << 20});
        Actor *a = actor("a", scripts[i]);
        tac_connect(&a->out, &a->cue);
        tac_schedule(&a->cue, at_second(1), 0);
        assert_over_a_megabyte(tac_run(sim));
        assert_contains(tac_sim_error(sim), "at 1");
    }
}

TEST(a_fifo_that_is_never_emptied_fails_the_run_rather_than_drop) {
    restart((tac_config){.max_pending_bytes = 1 << 20});
    TAC_FIFO(int) fifo;
    Actor *a = actor("a", NULL);
    tac_watch(&a->out, &fifo);
    tac_schedule(&a->out, tac_every(1), 0);
    assert_over_a_megabyte(tac_run(sim));
    assert_contains(tac_sim_error(sim), " in a: ");
    assert_int_equal(tac_sink_count(&fifo), tac_now(sim) - 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGED(the_first_mistake_in_building_is_returned_by_every_step),
        STAGED(a_name_is_not_empty_or_too_long_and_has_no_dot_or_control),
        STAGED(ports_of_two_simulations_fail_both),
        STAGED(a_port_that_is_not_listed_is_reported_when_connected_or_sent_on),
        STAGED(an_array_of_ports_that_is_not_listed_is_reported_and_can_be_wired),
        STAGED(an_input_needs_a_handler),
        STAGED(ports_are_made_only_once),
        STAGED(a_port_that_is_not_made_yet_cannot_be_used),
        STAGED(an_array_of_ports_need_not_be_made_if_it_is_not_used),
        STAGED(a_submodels_port_cannot_stand_for_its_parents),
        STAGED(a_port_is_exposed_only_once),
        STAGED(a_build_hook_cannot_free_the_simulation),
        STAGED(a_latency_is_not_negative),
        STAGED(there_are_256_threads_at_most),
        STAGED(a_mistake_of_the_host_is_refused_and_changes_nothing),
        STAGED(a_callback_cannot_step),
        STAGED(a_mistake_in_a_handler_fails_the_run),
        STAGED(a_failure_lets_its_round_finish_and_the_earliest_model_is_blamed),
        STAGED(a_zero_delay_loop_is_reported_with_its_models_and_the_log_is_complete),
        STAGED(an_exchange_may_take_as_many_rounds_as_the_limit),
        STAGED(messages_and_events_that_multiply_meet_the_limit_on_memory),
        STAGED(a_fifo_that_is_never_emptied_fails_the_run_rather_than_drop),
    };
    return run_in_every_setup(tests);
}
