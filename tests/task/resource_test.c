/* Resources, from tasks and from plain handlers, and lines. */
#include "task/script.h"

SCRIPT(work_ten) {
    for (tac_time left = SECONDS(10); left; left = tac_time_left(self)) {
        tac_acquire(&self->desk);
        note(self, "has it, for %g", tac_to_seconds(left));
        tac_status status = tac_sleep(self, left);
        note(self, "%s %d", outcome(status), status ? tac_interrupt_reason(self) : 0);
    }
}

SCRIPT(barge_in) {
    tac_sleep(self, SECONDS(2));
    tac_interrupt(self, self->ids[0], 3);
    tac_set_priority(self, 1);
    tac_acquire(&self->desk);
    tac_sleep(self, SECONDS(20));
}

TEST(a_task_that_is_both_interrupted_and_preempted_goes_on_once_with_its_time_left) {
    Stage *stage = STAGE(work_ten, barge_in);
    stage->desk.is_preemptive = true;
    assert_runs(sim);
    assert_int_equal(stage->desk.preemptions.count, 1);
    assert_int_equal(stage->desk.in_use, 0);
    assert_story(sim, "0 has it, for 10; 2 PREEMPTED 3; 22 has it, for 8; 30 OK 0");
}

TEST(only_a_preemptive_resource_preempts) {
    STAGE(work_ten, barge_in);
    tac_run_until(sim, SECONDS(1));
    assert_int_equal(tac_run_until(sim, SECONDS(2)), TAC_DEADLINE);
    assert_string_equal(diary, "0 has it, for 10; 2 INTERRUPTED 3");
    tac_sim_free(sim);
}

SCRIPT(hold) {
    tac_acquire(&self->desk);
    tac_sleep(self, SECONDS(self->value));
    tac_release(&self->desk);
}

SCRIPT(ask_again) {
    while (tac_acquire(&self->desk, SECONDS(8)) == TAC_TIMED_OUT)
        note(self, "timed out");
    note(self, "granted, with %d in use", (int)self->desk.in_use);
}

TEST(a_waiter_who_times_out_and_asks_again_is_granted_once) {
    Stage *stage = STAGE(hold, ask_again);
    stage->value = 10;
    assert_runs(sim);
    assert_int_equal(stage->desk.withdrawals.count, 1);
    assert_true(stage->desk.wait.count == 2 && stage->desk.wait.max == 2);
    assert_story(sim, "8 timed out; 10 granted, with 1 in use");
}

SCRIPT(hold_and_dawdle) {
    tac_acquire(&self->desk);
    tac_sleep(self, SECONDS(1));
    tac_sleep(self, SECONDS(7));
}

TEST(of_a_grant_and_a_timeout_that_tie_the_earlier_event_wins) {
    Stage *stage = STAGE(hold, ask_again);
    stage->value = 8;
    assert_runs(sim);
    assert_int_equal(stage->desk.in_use, 0);
    assert_story(sim, "8 granted, with 1 in use");

    stage = STAGE(hold_and_dawdle, ask_again);
    assert_runs(sim);
    assert_int_equal(stage->desk.in_use, 0);
    assert_story(sim, "8 timed out; 8 granted, with 1 in use");
}

SCRIPT(desk_then_phone) {
    tac_acquire(&self->desk);
    tac_sleep(self, SECONDS(1));
    tac_acquire(&self->phone);
}

SCRIPT(phone_then_desk) {
    tac_acquire(&self->phone);
    tac_sleep(self, SECONDS(1));
    tac_acquire(&self->desk);
}

TEST(a_deadlock_goes_idle_and_says_who_waits_for_what) {
    STAGE(desk_then_phone, phone_then_desk);
    assert_runs(sim);
    assert_string_equal(
        waits_of(sim), "stage.actor #1 waits to acquire 1 of stage.phone, held by stage.actor #2\n"
                       "stage.actor #2 waits to acquire 1 of stage.desk, held by stage.actor #1\n");
    tac_sim_free(sim);
}

SCRIPT(use_one) {
    tac_acquire(&self->desk);
    note(self, "#%d", (int)tac_this_task(self));
    if (tac_sleep(self, SECONDS(10)))
        note(self, "#%d out", (int)tac_this_task(self));
}

SCRIPT(use_three) {
    tac_sleep(self, SECONDS(1));
    tac_set_priority(self, self->value);
    note(self, "three %s", outcome(tac_acquire_units(&self->desk, 3, SECONDS(2))));
}

SCRIPT(use_one_later) {
    tac_sleep(self, SECONDS(2));
    use_one(self);
}

SCRIPT(use_one_strongly) {
    tac_set_priority(self, 5);
    use_one(self);
}

TEST(one_who_wants_several_units_holds_up_the_line_and_preempts_only_if_that_is_enough) {
    STAGE(use_one, use_three, use_one_later)->desk.capacity = 3;
    assert_story(sim, "0 #1; 3 three TIMED_OUT; 3 #3");

    for (uint64_t capacity = 3; capacity <= 4; capacity++) {
        Stage *stage = STAGE(use_one, use_one_strongly, use_three);
        stage->desk.capacity = capacity;
        stage->desk.is_preemptive = true;
        stage->value = 1;
        assert_story(sim, capacity == 3 ? "0 #1; 0 #2; 3 three TIMED_OUT"
                                        : "0 #1; 0 #2; 1 three OK; 1 #1 out");
    }
}

SCRIPT(open_three) {
    tac_set_capacity(&self->desk, 3);
}

SCRIPT(close_all) {
    tac_set_capacity(&self->desk, 0);
}

SCRIPT(break_down) {
    tac_evict(&self->desk);
}

TEST(the_capacity_can_change_while_tasks_hold_and_wait) {
    Stage *stage = STAGE(use_one, use_one, use_one, use_one);
    HANDLE_AT(stage, 1, open_three);
    HANDLE_AT(stage, 2, close_all);
    HANDLE_AT(stage, 10.5, break_down);
    assert_story(sim, "0 #1; 1 #2; 1 #3; 10.5 #3 out; 10.5 #2 out");
}

/* Plain handlers. */

typedef struct {
    int name, priority;
    tac_time left;
    tac_key end;
} Job;

typedef struct {
    TAC_INPUT(Job) in;
    TAC_INPUT(tac_ticket) finish, renege;
    TAC_RESOURCE(Job) server;
    tac_time started;
} Station;

TAC_HANDLER(Station, in, Job job) {
    tac_schedule(&self->renege, tac_after(SECONDS(3)), tac_claim(&self->server, job.priority, job));
}

TAC_CLAIM_HANDLER(Station, server, tac_ticket ticket, tac_status status, Job *job) {
    note(self, "%d %s", job->name, outcome(status));
    if (status == TAC_OK) {
        self->started = tac_now(self);
        tac_schedule_keyed(&job->end, &self->finish, tac_after(job->left), ticket);
    } else {
        job->left -= tac_now(self) - self->started;
        tac_cancel(self, job->end);
    }
}

TAC_HANDLER(Station, finish, tac_ticket ticket) {
    note(self, "%d done", tac_claimed(&self->server, ticket)->name);
    tac_unclaim(&self->server, ticket);
}

TAC_HANDLER(Station, renege, tac_ticket ticket) {
    if (tac_is_in_line(&self->server, ticket) && tac_unclaim(&self->server, ticket))
        note(self, "gone");
}

TAC_MODEL(Station, TAC_PORTS(in, finish, renege, server));

TEST(handlers_claim_are_preempted_back_to_their_place_and_renege) {
    Station *station = tac_add(sim = sim_new(), Station, "station", .server.capacity = 1,
                               .server.is_preemptive = true);
    tac_schedule(&station->in, tac_at(0), (Job){1, 0, .left = SECONDS(4)});
    tac_schedule(&station->in, tac_at(0), (Job){2, 0, .left = SECONDS(4)});
    tac_schedule(&station->in, tac_at(SECONDS(1)), (Job){3, 1, .left = SECONDS(1)});
    assert_story(sim, "0 1 OK; 1 1 PREEMPTED; 1 3 OK; 2 3 done; 2 1 OK; 3 gone; 5 1 done");
}

/* A line against a plain array, in which the first is found by a search. */

enum { STEPS = 20000, ROOM = 200 };

typedef struct {
    TAC_LINE(tac_ticket) line;
    uint64_t priorities;
} Liner;

typedef struct {
    tac_ticket ticket;
    int64_t priority;
} Entry;

static size_t first_of(const Entry *entries, size_t count) {
    size_t first = 0;
    for (size_t i = 1; i < count; i++)
        if (entries[i].priority > entries[first].priority ||
            (entries[i].priority == entries[first].priority &&
             entries[i].ticket < entries[first].ticket))
            first = i;
    return first;
}

TAC_INIT(Liner) {
    Entry entries[ROOM];
    size_t count = 0;
    tac_ticket last = 0;
    for (int step = 0; step < STEPS; step++) {
        uint64_t dice = tac_random_bits(self);
        int64_t priority = (int64_t)((dice >> 8) % self->priorities);
        if (count == 0 || (count < ROOM && dice % 16 < 9)) {
            entries[count++] = (Entry){++last, priority};
            assert_int_equal(tac_line_join(&self->line, priority, last), last);
            continue;
        }
        bool leaves = dice % 2 && step > STEPS / 10;
        size_t at = leaves ? (dice >> 32) % count : first_of(entries, count);
        tac_ticket value = 0;
        if (leaves) {
            assert_true(tac_line_leave(&self->line, entries[at].ticket, &value));
            assert_false(tac_line_leave(&self->line, value, NULL));
        } else {
            assert_int_equal(*tac_line_first(&self->line), entries[at].ticket);
            assert_int_equal(tac_line_take(&self->line, &value), entries[at].ticket);
        }
        assert_int_equal(value, entries[at].ticket);
        if (dice % 5 == 0)
            tac_line_rejoin(&self->line, value, entries[at].priority, value);
        else
            entries[at] = entries[--count];
        assert_int_equal(self->line.count, count);
    }
    note(self, "done");
}

TAC_MODEL(Liner, TAC_PORTS(line));

TEST(a_line_agrees_with_a_search_of_an_array) {
    sim = sim_new();
    for (uint64_t priorities = 1; priorities < 1000; priorities *= 9)
        tac_add(sim, Liner, TAC_INDEXED("liner", priorities), .priorities = priorities);
    assert_story(sim, "0 done; 0 done; 0 done; 0 done");
}

TEST(units_and_items_that_building_makes_up_are_refused) {
    STAGE(NULL)->desk.in_use = 1;
    assert_fails(sim, TAC_ERR_STATE, "stage.desk starts empty, so its in_use cannot be set");
    STAGE(NULL)->shelf.count = 5;
    assert_fails(sim, TAC_ERR_STATE, "stage.shelf starts empty, so its count cannot be set");
}

TEST(what_tasks_wait_for_is_set_by_path_only_while_building) {
    Stage *stage = STAGE(NULL);
    assert_int_equal(tac_set_member(sim, "stage.desk.capacity", "3"), TAC_OK);
    assert_int_equal(tac_start(sim), TAC_OK);
    const char *const paths[] = {"stage.desk.capacity", "stage.shelf.count", "stage.tank.amount"};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
        assert_int_equal(tac_set_member(sim, paths[i], "5"), TAC_ERR_STATE);
        assert_contains(tac_sim_error(sim), "only its model can change");
    }
    assert_int_equal(stage->desk.capacity, 3);
    tac_sim_free(sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            a_task_that_is_both_interrupted_and_preempted_goes_on_once_with_its_time_left),
        cmocka_unit_test(only_a_preemptive_resource_preempts),
        cmocka_unit_test(a_waiter_who_times_out_and_asks_again_is_granted_once),
        cmocka_unit_test(of_a_grant_and_a_timeout_that_tie_the_earlier_event_wins),
        cmocka_unit_test(a_deadlock_goes_idle_and_says_who_waits_for_what),
        cmocka_unit_test(
            one_who_wants_several_units_holds_up_the_line_and_preempts_only_if_that_is_enough),
        cmocka_unit_test(the_capacity_can_change_while_tasks_hold_and_wait),
        cmocka_unit_test(handlers_claim_are_preempted_back_to_their_place_and_renege),
        cmocka_unit_test(a_line_agrees_with_a_search_of_an_array),
        cmocka_unit_test(units_and_items_that_building_makes_up_are_refused),
        cmocka_unit_test(what_tasks_wait_for_is_set_by_path_only_while_building),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
