/* What the hosts may ask while ranks run, and what happens if they do not all ask the same. */
#include "ranks.h"

#include <fenv.h>
#include <tactus/tactus.h>

typedef struct {
    TAC_TIMER(int) bell;
    TAC_OUTPUT(int) rung;
} Alarm;

TAC_HANDLER(Alarm, bell, int tone) {
    tac_send(&self->rung, tone);
}

TAC_MODEL(Alarm, TAC_PORTS(bell, rung));

static tac_mpi *own_job;
static tac_sim *sim;
static Alarm *first, *last;
static TAC_SLOT(int) tone;

/* Ranks that are out of step stay so, so each test joins them anew. */
static int join(void **fixture) {
    (void)fixture;
    own_job = tac_mpi_open(NULL);
    sim = tac_sim_new(&(tac_config){.threads = 1});
    tac_mpi_attach(own_job, sim);
    first = tac_add(sim, Alarm, "first");
    last = tac_add(sim, Alarm, "last");
    tac_mpi_place(last, 99, 100);
    tac_watch(&last->rung, &tone);
    tac_arm(&first->bell, tac_at(10), 1);
    tac_arm(&last->bell, tac_at(20), 2);
    return tac_start(sim);
}

static int leave(void **fixture) {
    (void)fixture;
    tac_sim_free(sim);
    tac_mpi_close(own_job);
    return 0;
}

#define assert_out_of_step(call) assert_refused(sim, call, TAC_ERR_STATE, "the same calls")

TEST(another_call_is_named) {
    tac_status status = is_last_rank() ? tac_process(&first->bell, 1) : tac_run(sim);
    assert_refused(sim, status, TAC_ERR_STATE, "the same calls, but rank 0 is between steps");
    assert_int_equal(tac_mpi_sum(own_job, &(uint64_t){1}), TAC_ERR_STATE);
}

/* As when a host acts on a sink, which fills on rank 0 alone. */
TEST(an_event_that_one_rank_schedules_is_noticed) {
    assert_int_equal(tac_run(sim), TAC_IDLE);
    if (tac_take(&tone, NULL))
        tac_schedule(&last->rung, tac_after(1), 3);
    assert_out_of_step(tac_run(sim));
}

TEST(another_value_is_noticed) {
    assert_out_of_step(tac_process(&last->rung, is_last_rank()));
}

TEST(another_time_is_noticed) {
    tac_arm(&last->bell, tac_at(30 + is_last_rank()), 1);
    assert_out_of_step(tac_run(sim));
}

TEST(another_fault_is_noticed) {
    assert_done(sim, tac_add_fault(sim, "drop last.rung p=%d", is_last_rank()));
    assert_out_of_step(tac_run(sim));
}

TEST(another_deadline_is_noticed) {
    assert_out_of_step(tac_run_until(sim, 12 + is_last_rank()));
}

TEST(another_deadline_with_no_event_before_it_is_noticed) {
    tac_run_until(sim, 1 + is_last_rank());
    assert_out_of_step(tac_run(sim));
}

TEST(a_question_about_another_model_is_noticed) {
    (void)tac_is_armed(is_last_rank() ? &first->bell : &last->bell);
    assert_out_of_step(tac_run(sim));
}

TEST(a_sum_is_not_a_maximum) {
    uint64_t number = 1;
    assert_int_equal((is_last_rank() ? tac_mpi_sum : tac_mpi_max)(own_job, &number), TAC_ERR_STATE);
}

static bool has_first_rung(tac_time next, void *context) {
    (void)next;
    (void)context;
    return !tac_is_armed(&first->bell);
}

TEST(a_predicate_sees_the_timers_of_other_ranks) {
    tac_stop_when(sim, has_first_rung, NULL);
    assert_int_equal(tac_run(sim), TAC_STOPPED);
    assert_int_equal(tac_now(sim), 10);
}

TAC_CALLBACK(gather, tac_status, status, int, heard) {
    *status = tac_mpi_gather(sim);
}

TEST(a_callback_cannot_gather) {
    tac_status status = TAC_OK;
    tac_notify(&tone, gather, &status);
    assert_int_equal(tac_run(sim), TAC_IDLE);
    assert_int_equal(status, tac_mpi_rank(job) == 0 ? TAC_ERR_STATE : TAC_OK);
}

#define CASE(name) cmocka_unit_test_setup_teardown(name, join, leave)

TEST(a_rank_that_rounds_differently_is_refused) {
    tac_sim *other = tac_sim_new(NULL);
    tac_mpi_attach(own_job, other);
    tac_add(other, Alarm, "first");
    tac_add(other, Alarm, "last");
    fesetround(is_last_rank() ? FE_UPWARD : FE_TONEAREST);
    tac_status status = tac_start(other);
    fesetround(FE_TONEAREST);
    assert_refused(other, status, TAC_ERR_STATE, "compute differently");
    tac_sim_free(other);
}

typedef struct {
    const char *label;
    double gain;
} Amplifier;

TAC_MODEL(Amplifier, TAC_FIXED(label, gain));

TEST(a_fixed_member_that_differs_is_refused_unless_it_is_an_address) {
    for (int differs = 0; differs < 2; differs++) {
        tac_sim *other = tac_sim_new(NULL);
        tac_mpi_attach(own_job, other);
        tac_add(other, Amplifier, "a", .label = is_last_rank() ? "here" : "there");
        tac_add(other, Amplifier, "b", .gain = differs && is_last_rank());
        if (differs)
            assert_refused(other, tac_start(other), TAC_ERR_STATE, "their fixed members");
        else
            assert_int_equal(tac_start(other), TAC_OK);
        tac_sim_free(other);
    }
}

typedef struct {
    TAC_INPUT(int) in;
    TAC_LINE(int) line;
} Desk;

TAC_HANDLER(Desk, in, int visitor) {
    tac_line_join(&self->line, 0, visitor);
}

TAC_MODEL(Desk, TAC_PORTS(in, line));

TEST(the_count_of_a_line_is_gathered) {
    tac_sim *office = tac_sim_new(NULL);
    tac_mpi_attach(own_job, office);
    Desk *desks[2];
    for (size_t i = 0; i < 2; i++) {
        desks[i] = tac_add(office, Desk, TAC_INDEXED("desk", i));
        tac_mpi_place(desks[i], i, 2);
        for (size_t visitor = 0; visitor < 2 + i; visitor++)
            tac_schedule(&desks[i]->in, tac_at(1), 7);
    }
    assert_int_equal(tac_run_until(office, 1), TAC_DEADLINE);
    assert_int_equal(tac_mpi_gather(office), TAC_OK);
    assert_int_equal(desks[0]->line.count, 2);
    assert_int_equal(desks[1]->line.count, 3);
    tac_sim_free(office);
}

int run_calls_tests(void) {
    const struct CMUnitTest tests[] = {
        CASE(another_call_is_named),
        CASE(an_event_that_one_rank_schedules_is_noticed),
        CASE(another_value_is_noticed),
        CASE(a_rank_that_rounds_differently_is_refused),
        CASE(another_time_is_noticed),
        CASE(another_fault_is_noticed),
        CASE(another_deadline_is_noticed),
        CASE(another_deadline_with_no_event_before_it_is_noticed),
        CASE(a_question_about_another_model_is_noticed),
        CASE(a_fixed_member_that_differs_is_refused_unless_it_is_an_address),
        CASE(a_sum_is_not_a_maximum),
        CASE(a_predicate_sees_the_timers_of_other_ranks),
        CASE(a_callback_cannot_gather),
        CASE(the_count_of_a_line_is_gathered),
    };
    return tac_mpi_size(job) > 1 && cmocka_run_group_tests(tests, NULL, NULL);
}
