/* The life of a task: its start, its turns, its stack and its end. */
#include "task/firmware.h"
#include "task/script.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    tac_task stacked, flat;
    TAC_INPUT(void) tick;
    int beats;
} Heart;

TAC_TASK(Heart, stacked) {
    for (int i = 0; i < 2; i++) {
        note(self, "stacked");
        tac_sleep(self, SECONDS(1));
    }
}

TAC_FLAT_TASK(Heart, flat) {
    for (;;) {
        note(self, "flat");
        if (++self->beats == 2)
            TAC_EXIT;
        TAC_WAIT(tac_sleep_until(self, SECONDS(self->beats)));
    }
}
TAC_END;

TAC_CLEANUP(Heart, flat) {
    note(self, "cleanup");
}

TAC_HANDLER(Heart, tick) {
    note(self, "tick");
}

TAC_INIT(Heart) {
    note(self, "init %d", tac_is_alive(self, self->flat.id));
    tac_schedule(&self->tick, tac_after(SECONDS(1)));
}

TAC_MODEL(Heart, TAC_PORTS(stacked, flat, tick));

TEST(tasks_start_after_init_and_wake_in_the_order_of_events) {
    sim = sim_new();
    tac_add(sim, Heart, "heart");
    assert_story(sim, "0 init 1; 0 stacked; 0 flat; 1 tick; 1 stacked; 1 flat; 1 cleanup");
}

SCRIPT(sleep_ten) {
    tac_status status = tac_sleep(self, SECONDS(10));
    note(self, "%s %d %g", outcome(status), status ? tac_interrupt_reason(self) : 0,
         tac_to_seconds(tac_time_left(self)));
}

SCRIPT(interrupt_twice) {
    bool first = tac_interrupt(self, self->ids[0], 5);
    note(self, "%d %d", first, tac_interrupt(self, self->ids[0], 6));
}

TEST(an_interrupt_ends_a_sleep_whose_end_then_moves_no_clock) {
    HANDLE_AT(STAGE(sleep_ten), 3, interrupt_twice);
    assert_runs(sim);
    assert_int_equal(tac_now(sim), SECONDS(3));
    assert_story(sim, "3 1 0; 3 INTERRUPTED 5 7");
}

SCRIPT(interrupt_itself) {
    tac_interrupt(self, tac_this_task(self), 9);
    note(self, "%s", outcome(tac_put(&self->shelf, 1)));
    sleep_ten(self);
    sleep_ten(self);
}

TEST(an_interrupt_is_kept_for_the_next_wait_that_has_to_wait) {
    STAGE(interrupt_itself);
    assert_story(sim, "0 OK; 0 INTERRUPTED 9 10; 10 OK 0 0");
}

SCRIPT(join_first) {
    note(self, "%s", outcome(tac_join(self, self->ids[0], SECONDS(1))));
    note(self, "%s", outcome(tac_join(self, self->ids[0])));
    note(self, "%s", outcome(tac_join(self, self->ids[0])));
}

SCRIPT(kill_first) {
    bool first = tac_kill(self, self->ids[0]);
    note(self, "killed %d %d", first, tac_kill(self, self->ids[0]));
}

TEST(a_join_ends_when_the_task_ends_or_is_killed) {
    STAGE(sleep_ten, join_first);
    assert_story(sim, "1 TIMED_OUT; 10 OK 0 0; 10 OK; 10 OK");
    HANDLE_AT(STAGE(sleep_ten, join_first), 4, kill_first);
    assert_story(sim, "1 TIMED_OUT; 4 killed 1 0; 4 OK; 4 OK");
}

SCRIPT(kill_itself) {
    tac_acquire(&self->desk);
    tac_kill(self, tac_this_task(self));
    note(self, "still here");
    tac_sleep(self, SECONDS(1));
    note(self, "too far");
}

SCRIPT(kill_a_newborn) {
    tac_kill(self, tac_spawn(&self->actor, (Role){sleep_ten}));
    note(self, "%s", outcome(tac_acquire(&self->desk, 0)));
}

TEST(a_killed_task_cleans_up_and_gives_back_what_it_holds) {
    int cleanups = 0;
    STAGE(kill_itself, kill_a_newborn)->cleanups = &cleanups;
    assert_story(sim, "0 still here; 0 OK");
    assert_int_equal(cleanups, 3);
}

SCRIPT(hold_a_letter) {
    tac_schedule(&self->letters, tac_after(0), tac_bytes_printf(self, "never read"));
    tac_acquire(&self->desk);
    tac_sleep(self, TAC_FOREVER);
}

TEST(freeing_a_simulation_cleans_up_the_tasks_that_wait) {
    int cleanups = 0;
    STAGE(hold_a_letter, hold_a_letter, sleep_ten, join_first)->cleanups = &cleanups;
    tac_run_until(sim, SECONDS(2));
    assert_int_equal(cleanups, 0);
    tac_sim_free(sim);
    assert_int_equal(cleanups, 4);
}

/* Code that knows nothing of its model, as firmware does not. */
static void delay(int seconds) {
    assert_null(tac_task_self(Heart));
    tac_sleep(tac_task_self(Stage), SECONDS(seconds));
}

static int dig(int kilobytes) { // NOLINT(misc-no-recursion)
    volatile char room[1024];
    room[0] = room[sizeof room - 1] = 1;
    if (kilobytes == 0)
        delay(1);
    return kilobytes ? dig(kilobytes - 1) + room[0] : 0;
}

SCRIPT(dig_deep) {
    note(self, "%d", dig(4096));
}

TEST(a_large_stack_lets_a_task_wait_deep_in_other_functions) {
    STAGE(dig_deep)->actor.stack_size = 6 << 20;
    assert_story(sim, "1 4096");
    assert_null(tac_task_self(Stage));
}

SCRIPT(leap) {
    char room[TAC_STACK_SIZE * 4];
    char *volatile lowest = room; /* or clang would keep only the byte that is used */
    *lowest = 1;
    note(self, "%d", *lowest);
}

static void assert_overflows(Script *script) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    pid_t child = fork();
    if (child == 0) {
        dup2(ends[1], STDERR_FILENO);
        STAGE(sleep_ten, sleep_ten, sleep_ten, script);
        _exit(tac_run(sim));
    }
    close(ends[1]);
    int status;
    waitpid(child, &status, 0);
    char message[256] = "";
    assert_true(read(ends[0], message, sizeof message - 1) > 0);
    close(ends[0]);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGSEGV);
    assert_contains(message, "the task stage.actor has overflowed its stack");
}

/* It runs first, so that each child installs the handler over cmocka's. */
TEST(an_overflow_names_the_task_even_if_one_frame_is_larger_than_the_guard) {
    assert_overflows(dig_deep);
    assert_overflows(leap);
}

static void send_and_sleep(void) {
    Stage *self = tac_task_self(Stage);
    tac_send(&self->out, 1);
    tac_sleep(self, SECONDS(1));
}

SCRIPT(use_errno) {
    self->value = count_overflows(300, send_and_sleep);
}

TEST(a_task_that_changes_threads_sends_and_sees_its_own_errno) {
    sim = sim_with((tac_config){.threads = 3, .always_share = true});
    Stage *stages[8];
    for (size_t i = 0; i < 8; i++)
        stages[i] = ADD_STAGE(TAC_INDEXED("stage", i), use_errno);
    for (size_t i = 0; i < 8; i++)
        tac_connect(&stages[i]->out, &stages[(i + 1) % 8]->left);
    assert_runs(sim);
    for (size_t i = 0; i < 8; i++) {
        assert_int_equal(stages[i]->value, 300);
        assert_int_equal(stages[i]->left.count, 300);
    }
    tac_sim_free(sim);
}

SCRIPT(sleep_backwards) {
    for (;;)
        tac_sleep(self, -1);
}

SCRIPT(release_unheld) {
    tac_release(&self->desk);
}

SCRIPT(ask_with_no_handler) {
    tac_ask(&self->ask, 1);
}

typedef struct {
    tac_task run;
    int mode;
} Switcher;

TAC_FLAT_TASK(Switcher, run) {
    switch (self->mode) {
    default:
        TAC_WAIT(tac_sleep(self, 1));
    }
}
TAC_END;

TAC_MODEL(Switcher, TAC_PORTS(run));

typedef struct {
    tac_task run;
} Bodiless;

TAC_MODEL(Bodiless, TAC_PORTS(run));

TEST(mistakes_fail_the_run_and_name_their_cause) {
    STAGE(sleep_backwards);
    assert_fails(sim, TAC_ERR_PAST, "in stage: cannot wait: the time is in the past");
    HANDLE_AT(STAGE(NULL), 1, sleep_ten);
    assert_fails(sim, TAC_ERR_STATE, "cannot wait: only a task can");
    STAGE(release_unheld);
    assert_fails(sim, TAC_ERR_STATE, "stage.actor #1 cannot release stage.desk");
    STAGE(ask_with_no_handler);
    assert_fails(sim, TAC_ERR_PORT, "stage.ask has no TAC_REPLY");
    STAGE(sleep_ten)->actor.stack_size = TAC_STACK_SIZE_MAX + 1;
    assert_fails(sim, TAC_ERR_LIMIT, "the stack_size of stage.actor #1 is over");
    tac_add(sim = sim_new(), Switcher, "switcher");
    assert_fails(sim, TAC_ERR_MODEL, "switcher.run has a TAC_WAIT within a switch");
    tac_add(sim = sim_new(), Bodiless, "bodiless");
    assert_fails(sim, TAC_ERR_PORT, "Bodiless.run has no TAC_TASK");

    Stage *stage = STAGE(NULL);
    assert_int_equal(tac_spawn(&stage->actor, (Role){sleep_ten}), 0);
    assert_fails(sim, TAC_ERR_STATE, "cannot spawn stage.actor: only its model's handlers may");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_overflow_names_the_task_even_if_one_frame_is_larger_than_the_guard),
        cmocka_unit_test(tasks_start_after_init_and_wake_in_the_order_of_events),
        cmocka_unit_test(an_interrupt_ends_a_sleep_whose_end_then_moves_no_clock),
        cmocka_unit_test(an_interrupt_is_kept_for_the_next_wait_that_has_to_wait),
        cmocka_unit_test(a_join_ends_when_the_task_ends_or_is_killed),
        cmocka_unit_test(a_killed_task_cleans_up_and_gives_back_what_it_holds),
        cmocka_unit_test(freeing_a_simulation_cleans_up_the_tasks_that_wait),
        cmocka_unit_test(a_large_stack_lets_a_task_wait_deep_in_other_functions),
        cmocka_unit_test(a_task_that_changes_threads_sends_and_sees_its_own_errno),
        cmocka_unit_test(mistakes_fail_the_run_and_name_their_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
