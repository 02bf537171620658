#include "rig.h"

/* A program with a loop, whose timer acts once, after 5 ms. */
typedef struct Program {
    Rig rig;
    uv_loop_t loop;
    uv_timer_t timer;
    void (*act)(Rig *rig);
    tac_status result;
    int endings;
} Program;

typedef tac_status Runner(tac_sim *, uv_loop_t *, tac_time, tac_run_callback *, void *);

static void note_ending(tac_status result, void *context) {
    Program *program = context;
    program->result = result;
    program->endings++;
}

static void on_timer(uv_timer_t *timer) {
    Program *program = timer->data;
    uv_close((uv_handle_t *)timer, NULL);
    program->act(&program->rig);
}

static tac_status run(Program *program, Runner *runner, tac_time deadline, void (*act)(Rig *)) {
    program->act = act;
    program->endings = 0;
    uv_loop_init(&program->loop);
    uv_timer_init(&program->loop, &program->timer);
    program->timer.data = program;
    uv_timer_start(&program->timer, on_timer, 5, 0);
    assert_int_equal(runner(program->rig.sim, &program->loop, deadline, note_ending, program),
                     TAC_OK);
    uv_run(&program->loop, UV_RUN_DEFAULT);
    assert_int_equal(uv_loop_close(&program->loop), 0);
    assert_int_equal(program->endings, 1);
    return program->result;
}

static Runner *const runners[] = {tac_run_in_loop, tac_run_beside_loop};

static void halt(Rig *rig) {
    tac_halt(rig->sim);
}

static void rest(Rig *rig) {
    (void)rig;
}

static void inject_and_close(Rig *rig) {
    tac_inject(rig->injector, &rig->probe->in, 7);
    tac_injector_close(rig->injector);
    rig->injector = NULL;
}

TEST(an_endless_run_leaves_the_loop_alive) {
    for (size_t i = 0; i < 2; i++) {
        Program program;
        rig_open(&program.rig, NULL);
        tac_schedule(&program.rig.probe->dawdle, tac_every(1), 0);
        assert_int_equal(run(&program, runners[i], TAC_TIME_MAX, halt), TAC_HALTED);
        rig_close(&program.rig);
    }
}

TEST(a_paced_run_reaches_its_deadline_no_sooner_than_the_clock) {
    for (size_t i = 0; i < 2; i++) {
        Program program;
        rig_open(&program.rig, NULL);
        tac_set_pacing(program.rig.sim, &(tac_pacing){0});
        tac_schedule(&program.rig.probe->in, tac_every(TAC_MS(2)), 0);
        uint64_t start = uv_hrtime();
        assert_int_equal(run(&program, runners[i], TAC_MS(21), rest), TAC_DEADLINE);
        assert_true(uv_hrtime() - start >= TAC_MS(21));
        assert_int_equal(program.rig.probe->count, 10);
        rig_close(&program.rig);
    }
}

TEST(the_loop_feeds_a_waiting_run) {
    for (size_t i = 0; i < 2; i++) {
        Program program;
        rig_open(&program.rig, NULL);
        program.rig.injector = tac_injector_open(program.rig.sim);
        assert_int_equal(run(&program, runners[i], TAC_TIME_MAX, inject_and_close), TAC_IDLE);
        assert_int_equal(program.rig.probe->count, 1);
        rig_close(&program.rig);
    }
}

static void inject_later(void *rig) {
    uv_sleep(20);
    inject_and_close(rig);
}

TEST(another_thread_wakes_the_loop) {
    Program program;
    rig_open(&program.rig, NULL);
    program.rig.injector = tac_injector_open(program.rig.sim);
    uv_thread_t thread;
    uv_thread_create(&thread, inject_later, &program.rig);
    assert_int_equal(run(&program, tac_run_in_loop, TAC_TIME_MAX, rest), TAC_IDLE);
    uv_thread_join(&thread);
    assert_int_equal(program.rig.probe->count, 1);
    rig_close(&program.rig);
}

TAC_CALLBACK(halt_on_echo, Rig, rig, int, value) {
    halt(rig);
}

static void act_as_host(Rig *rig) {
    assert_int_equal(tac_step(rig->sim), TAC_ERR_STATE);
    tac_notify(&rig->echoes, halt_on_echo, rig);
    assert_int_equal(tac_schedule(&rig->probe->in, tac_after(TAC_MS(10)), 7), TAC_OK);
}

TEST(the_loop_is_the_host_between_turns) {
    Program program;
    rig_open(&program.rig, NULL);
    tac_set_pacing(program.rig.sim, &(tac_pacing){0});
    assert_int_equal(run(&program, tac_run_in_loop, TAC_HOURS(1), act_as_host), TAC_HALTED);
    assert_int_equal(program.rig.probe->notes[0].time, TAC_MS(10));
    rig_close(&program.rig);
}

TEST(freeing_the_simulation_ends_its_run) {
    Program program;
    rig_open(&program.rig, NULL);
    program.rig.injector = tac_injector_open(program.rig.sim);
    assert_int_equal(run(&program, tac_run_in_loop, TAC_TIME_MAX, rig_close), TAC_ERR_CLOSED);
}

int test_loops(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_endless_run_leaves_the_loop_alive),
        cmocka_unit_test(a_paced_run_reaches_its_deadline_no_sooner_than_the_clock),
        cmocka_unit_test(the_loop_feeds_a_waiting_run),
        cmocka_unit_test(another_thread_wakes_the_loop),
        cmocka_unit_test(the_loop_is_the_host_between_turns),
        cmocka_unit_test(freeing_the_simulation_ends_its_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
