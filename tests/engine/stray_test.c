/* Pointers that lead to no simulation, and models that are overwritten: each is named, not a crash.
 */
#include "check.h"

#include <stdio.h>
#include <tactus/tactus.h>

typedef enum {
    NOTHING,
    RESET,
    SEND_ON_STRAY,
    DRAW_FOR_MEMBER,
    LOG_FOR_STRANGER,
    SCHEDULE_ON_COPY
} Deed;

typedef struct {
    double p, i;
} Gains;

typedef struct {
    TAC_INPUT(Deed) act;
    TAC_INPUT(size_t) pick;
    TAC_OUTPUT(int) out, *ways;
    TAC_REPLIER(void, int) reset;
    Gains gains;
    tac_duration period;
    bool resets_in_build, resets_in_init;
} Rig;

static TAC_OUTPUT(int) stray;
static Gains strangers[16];

TAC_BUILD(Rig) {
    tac_make_ports(self, &self->ways, 4);
    if (self->resets_in_build)
        *self = (Rig){.gains.p = 1};
}

TAC_INIT(Rig) {
    if (self->resets_in_init)
        *self = (Rig){.gains.p = 1};
}

TAC_HANDLER(Rig, act, Deed deed) {
    if (deed == SCHEDULE_ON_COPY) {
        Rig copy = *self;
        tac_schedule(&copy.act, tac_after(TAC_SECONDS(1)), NOTHING);
    }
    if (deed == RESET) {
        *self = (Rig){.gains.p = 1};
        tac_send(&self->out, 1);
    }
    if (deed == SEND_ON_STRAY)
        tac_send(&stray, 1);
    else if (deed == DRAW_FOR_MEMBER)
        self->gains.p = tac_normal(&self->gains, 0, 1) + (double)tac_now(&self->gains);
    else if (deed == LOG_FOR_STRANGER)
        tac_log(&strangers[15], TAC_LOG_ERROR, "hello");
}

TAC_HANDLER(Rig, pick, size_t way) {
    tac_send(&self->ways[way], 1);
}

TAC_ANSWER(Rig, reset) {
    memset(self, 0, sizeof *self);
    return 1;
}

TAC_MODEL(Rig, TAC_PORTS(act, pick, out, ways, reset), TAC_FIXED((period, tac_duration)));

typedef struct {
    TAC_INPUT(int) in;
    TAC_OUTPUT(int) out;
} Pipe;

TAC_HANDLER(Pipe, in, int value) {}

TAC_MODEL(Pipe, TAC_PORTS(in, out));

static void expect_error(tac_sim *sim, tac_status status, const char *words) {
    assert_int_equal(tac_run(sim), status);
    assert_contains(tac_sim_error(sim), words);
    tac_sim_free(sim);
}

/* Every one of many models does the deed, with more messages to come in the same round. */
static void expect_of_deed(Deed deed, tac_status status, const char *words) {
    for (unsigned threads = 1; threads <= 3; threads += 2) {
        tac_sim *sim = tac_sim_new(&(tac_config){.threads = threads, .always_share = true});
        for (int i = 0; i < 50; i++) {
            Rig *rig = tac_add(sim, Rig, TAC_INDEXED("rig", i));
            tac_schedule(&rig->act, tac_at(TAC_SECONDS(1)), deed);
            tac_schedule(&rig->act, tac_at(TAC_SECONDS(1)), NOTHING);
            tac_schedule(&rig->out, tac_every(TAC_SECONDS(1)), 1);
        }
        expect_error(sim, status, words);
    }
}

TEST(a_handler_that_overwrites_its_model_fails_the_run) {
    expect_of_deed(
        RESET, TAC_ERR_PORT,
        "at 1 s in rig[0]: the ports of rig[0] were overwritten, as by *self = (Rig){...}");
}

TEST(so_does_a_hook_a_replier_or_the_host) {
    for (int who = 0; who < 5; who++) {
        tac_sim *sim = tac_sim_new(NULL);
        Rig *rig =
            tac_add(sim, Rig, "rig", .resets_in_build = who == 0, .resets_in_init = who == 1);
        if (who == 2)
            tac_schedule(&rig->reset, tac_after(TAC_SECONDS(1)));
        if (who >= 3)
            *rig = (Rig){.gains.p = 1};
        if (who == 4)
            tac_schedule(&rig->act, tac_after(TAC_SECONDS(1)), NOTHING);
        expect_error(sim, TAC_ERR_PORT, "the ports of rig were overwritten");
    }
}

TEST(a_port_in_no_model_is_refused) {
    expect_of_deed(SEND_ON_STRAY, TAC_ERR_PORT, "at 1 s in rig[0]: the port is in no model");

    tac_sim *sim = tac_sim_new(NULL);
    tac_start(sim);
    Rig local = {.gains.p = 1};
    TAC_FIFO(int) sink;
    int reply;
    assert_int_equal(tac_process(&local.act, NOTHING), TAC_ERR_PORT);
    assert_int_equal(tac_schedule(&local.out, tac_after(0), 1), TAC_ERR_PORT);
    assert_int_equal(tac_query(&local.reset, &reply), TAC_ERR_PORT);
    assert_null(tac_watch(&local.out, &sink).source);
    assert_contains(tac_sim_error(sim), "the port is in no model");
    tac_sim_free(sim);
    assert_int_equal(tac_process(&local.act, NOTHING), TAC_ERR_PORT);
}

TEST(a_port_in_a_copy_of_a_model_is_refused) {
    expect_of_deed(SCHEDULE_ON_COPY, TAC_ERR_PORT, "in rig[0]: act is used in a copy of the model");

    tac_sim *sim = tac_sim_new(NULL);
    Rig copy = *tac_add(sim, Rig, "rig");
    tac_start(sim);
    int reply;
    assert_int_equal(tac_process(&copy.act, NOTHING), TAC_ERR_PORT);
    assert_int_equal(tac_schedule(&copy.act, tac_after(1), NOTHING), TAC_ERR_PORT);
    assert_int_equal(tac_query(&copy.reset, &reply), TAC_ERR_PORT);
    assert_contains(tac_sim_error(sim), "reset is used in a copy of the model");
    tac_sim_free(sim);

    for (int end = 0; end < 2; end++) {
        sim = tac_sim_new(NULL);
        Pipe *pipe = tac_add(sim, Pipe, "pipe");
        Pipe other = *pipe;
        tac_connect(&(end ? pipe : &other)->out, &(end ? &other : pipe)->in);
        expect_error(sim, TAC_ERR_PORT, "is used in a copy of the model");
    }
}

TEST(what_is_not_a_model_is_refused) {
    expect_of_deed(DRAW_FOR_MEMBER, TAC_ERR_ARGUMENT,
                   " of Rig, where it needs the model: pass self");
    expect_of_deed(LOG_FOR_STRANGER, TAC_ERR_ARGUMENT,
                   "in rig[0]: a call was given a pointer that is neither");

    tac_sim *sim = tac_sim_new(NULL);
    tac_add(&strangers[15], Rig, "rig");
    expect_error(sim, TAC_ERR_ARGUMENT, "neither a model from tac_add nor the simulation");
}

TEST(the_mistake_is_reported_in_the_simulation_that_has_the_model) {
    tac_sim *older = tac_sim_new(NULL);
    Rig *rig = tac_add(older, Rig, "rig");
    tac_sim *newer = tac_sim_new(NULL);
    assert_string_equal(tac_path(&rig->gains), "rig");
    assert_int_equal(tac_sim_finish(newer), 0);
    expect_error(older, TAC_ERR_ARGUMENT, "pass self");
}

TEST(an_index_far_past_the_end_is_refused) {
    for (size_t way = 4; way < 131072; way += 1 + way / 4) {
        tac_sim *sim = tac_sim_new(&(tac_config){.threads = 1});
        Rig *rig = tac_add(sim, Rig, "rig");
        tac_add(sim, Rig, "neighbour");
        tac_schedule(&rig->pick, tac_after(0), way);
        char words[80];
        snprintf(words, sizeof words, "in rig: rig.ways[%zu] is past the end of its array", way);
        expect_error(sim, TAC_ERR_PORT, words);
    }
}

TEST(the_index_after_the_last_is_refused_in_any_number_of_models) {
    tac_sim *sim = tac_sim_new(NULL);
    Rig *rig = NULL;
    for (int i = 0; i < 100; i++)
        rig = tac_add(sim, Rig, TAC_INDEXED("rig", i));
    tac_schedule(&rig->pick, tac_after(0), 4);
    expect_error(sim, TAC_ERR_PORT, "rig[99].ways[4] is past the end of its array");
}

#pragma GCC diagnostic ignored "-Wconversion"

TEST(a_floating_number_for_a_time_is_refused) {
    tac_sim *sim = tac_sim_new(NULL);
    tac_add(sim, Rig, "good", .gains.p = 1.5, .period = TAC_SECONDS(1.5));
    assert_int_equal(tac_sim_status(sim), TAC_OK);
    tac_add(sim, Rig, "bad", .period = 2.0, .gains.p = 1);
    expect_error(sim, TAC_ERR_MODEL, "in bad: period is given a floating number");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_handler_that_overwrites_its_model_fails_the_run),
        cmocka_unit_test(so_does_a_hook_a_replier_or_the_host),
        cmocka_unit_test(a_port_in_no_model_is_refused),
        cmocka_unit_test(a_port_in_a_copy_of_a_model_is_refused),
        cmocka_unit_test(what_is_not_a_model_is_refused),
        cmocka_unit_test(the_mistake_is_reported_in_the_simulation_that_has_the_model),
        cmocka_unit_test(an_index_far_past_the_end_is_refused),
        cmocka_unit_test(the_index_after_the_last_is_refused_in_any_number_of_models),
        cmocka_unit_test(a_floating_number_for_a_time_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
