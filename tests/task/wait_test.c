/* Waiting for messages, items, amounts, replies, conditions and the first of several. */
#include "os/fiber.h"
#include "task/script.h"

SCRIPT(receive_until_quiet) {
    int value;
    while (tac_receive(&self->left, &value, SECONDS(5)) == TAC_OK)
        note(self, "%d", value);
    note(self, "quiet");
}

TEST(a_mailbox_keeps_messages_until_they_are_received) {
    Stage *stage = STAGE(receive_until_quiet);
    for (int i = 1; i <= 3; i++)
        tac_schedule(&stage->left, tac_at(i == 1 ? 0 : SECONDS(4)), i);
    assert_story(sim, "0 1; 4 2; 4 3; 9 quiet");
}

SCRIPT(read_a_letter) {
    tac_send_after(&self->out, SECONDS(1), 0);
    tac_schedule(&self->letters, tac_after(SECONDS(1)), tac_bytes_printf(self, "hello"));
    tac_bytes letter;
    tac_receive(&self->letters, &letter);
    tac_sleep(self, SECONDS(1));
    note(self, "%.*s", (int)letter.size, (const char *)letter.data);
    tac_bytes_release(&letter);
}

TEST(the_receiver_owns_the_bytes_of_a_message) {
    STAGE(read_a_letter);
    assert_story(sim, "2 hello");
}

SCRIPT(put_four) {
    for (int i = 1; i <= 4; i++)
        note(self, "put %d %s", i, outcome(tac_put_within(&self->shelf, SECONDS(2), i)));
}

SCRIPT(get_late) {
    tac_sleep(self, SECONDS(3));
    for (int item; tac_get(&self->shelf, &item, 0) == TAC_OK;)
        note(self, "got %d", item);
}

TEST(a_full_store_holds_up_a_putter_who_takes_its_item_away_on_a_timeout) {
    Stage *stage = STAGE(put_four, get_late);
    stage->shelf.capacity = 2;
    assert_runs(sim);
    assert_int_equal(stage->shelf.passed.count, 3);
    assert_true(stage->shelf.length.past.mean == 2 && stage->shelf.waiting.past.mean == 1);
    assert_story(sim, "0 put 1 OK; 0 put 2 OK; 2 put 3 TIMED_OUT; 3 got 1; 3 got 2; 3 got 4; "
                      "3 put 4 OK");
}

SCRIPT(get_one) {
    int item;
    tac_get(&self->shelf, &item);
    note(self, "#%d got %d", (int)tac_this_task(self), item);
}

SCRIPT(get_urgently) {
    tac_set_priority(self, 1);
    get_one(self);
}

SCRIPT(put_three) {
    for (int i = 1; i <= 3; i++)
        tac_put(&self->shelf, i);
}

TEST(waiters_are_served_by_priority_and_then_in_turn) {
    HANDLE_AT(STAGE(get_one, get_one, get_urgently), 1, put_three);
    assert_story(sim, "1 #3 got 1; 1 #1 got 2; 1 #2 got 3");
}

SCRIPT(put_and_kill) {
    tac_put(&self->shelf, 8);
    tac_kill(self, self->ids[0]);
}

TEST(an_item_whose_getter_is_killed_goes_to_the_next) {
    HANDLE_AT(STAGE(get_one, get_one), 1, put_and_kill);
    assert_story(sim, "1 #2 got 8");
}

SCRIPT(drain_much) {
    note(self, "much %s", outcome(tac_drain(&self->tank, 8, SECONDS(2))));
}

SCRIPT(drain_little) {
    note(self, "little %s", outcome(tac_drain(&self->tank, 1)));
}

SCRIPT(fill_much) {
    note(self, "filled %s", outcome(tac_fill(&self->tank, 5.5)));
}

SCRIPT(drain_too_much) {
    tac_drain(&self->tank, 11);
}

TEST(a_container_serves_its_lines_in_order) {
    Stage *stage = STAGE(drain_much, drain_little, fill_much);
    stage->tank.amount = 5;
    stage->tank.capacity = 10;
    assert_runs(sim);
    assert_true(stage->tank.amount == 9.5 && stage->tank.level.past.mean == 5);
    assert_story(sim, "2 much TIMED_OUT; 2 little OK; 2 filled OK");

    STAGE(drain_too_much)->tank.capacity = 10;
    assert_fails(sim, TAC_ERR_RANGE, "an amount for stage.tank must be from 0 to 10, and is 11");
}

SCRIPT(call_both) {
    int reply;
    tac_call(&self->ask, &reply, 21);
    const int *replies;
    size_t count;
    tac_call_all(&self->poll, &replies, &count);
    note(self, "%d %zu %d", reply, count, replies[0]);
}

SCRIPT(kill_first) {
    tac_kill(self, self->ids[0]);
}

TEST(a_call_waits_for_its_replies_which_a_killed_task_never_gets) {
    STAGE(call_both, call_both, kill_first);
    assert_story(sim, "0 42 1 7");
}

SCRIPT(take_a_token) {
    tac_status status = tac_wait_for(self, self->value > 0, SECONDS(5));
    self->value -= status == TAC_OK;
    note(self, "#%d %s", (int)tac_this_task(self), outcome(status));
}

TEST(a_condition_holds_when_its_wait_returns) {
    Stage *stage = STAGE(take_a_token, take_a_token, take_a_token);
    tac_schedule(&stage->set, tac_at(SECONDS(1)), 0);
    tac_schedule(&stage->set, tac_at(SECONDS(2)), 1);
    tac_schedule(&stage->set, tac_at(SECONDS(3)), 1);
    assert_story(sim, "2 #1 OK; 3 #2 OK; 5 #3 TIMED_OUT");
}

TEST(a_burst_of_messages_to_one_input_ends_a_wait_too) {
    Stage *stage = STAGE(take_a_token);
    for (int i = 0; i < 1000; i++)
        tac_schedule(&stage->set, tac_at(SECONDS(1)), i);
    assert_story(sim, "1 #1 OK");
}

SCRIPT(choose) {
    for (tac_status status = TAC_OK; status == TAC_OK;) {
        int left = 0;
        int right = 0;
        size_t chosen = 9;
        status = tac_select(self, &chosen, SECONDS(5), tac_receiving(&self->left, &left),
                            tac_receiving(&self->right, &right), tac_seeing(self->value == 1),
                            tac_draining(&self->tank, 2));
        self->value = 0;
        note(self, "%zu %d %d", chosen, left, right);
    }
}

TEST(one_choice_wins_and_the_others_take_nothing) {
    Stage *stage = STAGE(choose);
    tac_schedule(&stage->right, tac_at(SECONDS(1)), 20);
    tac_schedule(&stage->left, tac_at(SECONDS(1)), 10);
    tac_schedule(&stage->set, tac_at(SECONDS(2)), 1);
    HANDLE_AT(stage, 3, fill_much);
    assert_story(sim, "1 1 0 20; 1 0 10 0; 2 2 0 0; 3 filled OK; 3 3 0 0; 3 3 0 0; 8 9 0 0");
}

#if defined(TAC__HAS_ASAN) || defined(TAC__HAS_TSAN)
enum { MANY_TIMES = 100000 };
#else
enum { MANY_TIMES = 1000000 };
#endif

typedef struct {
    tac_task chooser, sender;
    TAC_MAILBOX(int) left, right;
    int sent, received;
} Busy;

TAC_FLAT_TASK(Busy, chooser) {
    for (;;) {
        int value;
        TAC_WAIT(tac_select(self, NULL, TAC_DAYS(1), tac_receiving(&self->left, &value),
                            tac_receiving(&self->right, &value)));
        self->received += value == self->received;
    }
}
TAC_END;

TAC_FLAT_TASK(Busy, sender) {
    for (; self->sent < MANY_TIMES; self->sent++) {
        tac_schedule(self->sent % 3 ? &self->left : &self->right, tac_after(0), self->sent);
        TAC_WAIT(tac_sleep(self, 1));
    }
    tac_kill(self, self->chooser.id);
    tac_schedule(&self->left, tac_after(0), 0);
}
TAC_END;

TAC_MODEL(Busy, TAC_PORTS(chooser, sender, left, right));

TEST(a_million_choices_take_no_more_memory_than_a_few_and_lose_no_message) {
    sim = sim_with((tac_config){.threads = 1, .max_pending_bytes = 1 << 20});
    Busy *busy = tac_add(sim, Busy, "busy");
    assert_runs(sim);
    assert_int_equal(busy->received, MANY_TIMES);
    assert_int_equal(busy->left.count, 1);
    assert_int_equal(tac_now(sim), MANY_TIMES);
    tac_sim_free(sim);
}

SCRIPT(wait_for_all_sorts) {
    int item = 0;
    tac_select(self, NULL, SECONDS(60), tac_getting(&self->shelf, &item), tac_joining(self->ids[0]),
               tac_seeing(false), tac_draining(&self->tank, 2.5));
}

TEST(the_host_can_list_who_waits_for_what) {
    STAGE(receive_until_quiet, wait_for_all_sorts);
    tac_start(sim);
    assert_string_equal(waits_of(sim),
                        "stage.actor #1 waits to receive from stage.left, until 5 s\n"
                        "stage.actor #2 waits to get from stage.shelf, or for the end of "
                        "stage.actor #1, or for a condition, or to drain 2.5 from stage.tank, "
                        "which has 0, until 60 s\n");
    tac_sim_free(sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mailbox_keeps_messages_until_they_are_received),
        cmocka_unit_test(the_receiver_owns_the_bytes_of_a_message),
        cmocka_unit_test(a_full_store_holds_up_a_putter_who_takes_its_item_away_on_a_timeout),
        cmocka_unit_test(waiters_are_served_by_priority_and_then_in_turn),
        cmocka_unit_test(an_item_whose_getter_is_killed_goes_to_the_next),
        cmocka_unit_test(a_container_serves_its_lines_in_order),
        cmocka_unit_test(a_call_waits_for_its_replies_which_a_killed_task_never_gets),
        cmocka_unit_test(a_condition_holds_when_its_wait_returns),
        cmocka_unit_test(a_burst_of_messages_to_one_input_ends_a_wait_too),
        cmocka_unit_test(one_choice_wins_and_the_others_take_nothing),
        cmocka_unit_test(a_million_choices_take_no_more_memory_than_a_few_and_lose_no_message),
        cmocka_unit_test(the_host_can_list_who_waits_for_what),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
