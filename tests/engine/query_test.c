/* Queries between models, and from the host. */
#include "engine/stage.h"

SCRIPT(ask) {
    tac_ask(&self->ask, value);
}

SCRIPT(ask_on_behalf) {
    tac_ask_for(self->ticket, &self->ask, value + 1);
}

static Actor *multiplier(const char *name, int factor) {
    return tac_add(sim, Actor, name, .number = factor);
}

TEST(replies_come_together_in_the_order_of_connection) {
    Actor *client = actor("client", ask);
    Actor *two = multiplier("two", 2);
    Actor *slow = actor("slow", ask_on_behalf);
    Actor *three = multiplier("three", 3);
    tac_connect(&client->ask, &three->times);
    tac_connect(&client->ask, &slow->ponder);
    tac_connect(&client->ask, &two->times);
    tac_connect(&slow->ask, &two->times);
    tac_schedule(&client->cue, at_second(1), 10);
    assert_story("1 s slow 11 gave 22, 1 s client 10 gave 30 22 20");
}

/* Asks, and then counts the rounds. */
SCRIPT(ask_and_count) {
    if (value == 0)
        tac_ask(&self->ask, 7);
    else
        say(self, "round %d", value);
    if (value < 2)
        tac_schedule(&self->cue, tac_after(0), value + 1);
}

TEST(the_reply_handler_runs_in_the_round_after_the_reply) {
    Actor *client = actor("client", ask_and_count);
    tac_connect(&client->ask, &multiplier("two", 2)->times);
    tac_schedule(&client->cue, at_second(1), 0);
    assert_story("1 s client round 1, 1 s client 7 gave 14, 1 s client round 2");
}

TEST(with_no_replier_the_reply_handler_runs_in_the_next_round) {
    tac_schedule(&actor("client", ask_and_count)->cue, at_second(1), 0);
    assert_story("1 s client 7 gave nothing, 1 s client round 1, 1 s client round 2");
}

TAC_FILTER(if_odd, int, value) {
    return value % 2 != 0;
}

TAC_MAP(plus_tag, int, value, int) {
    return value + (int)tag;
}

TEST(requests_are_filtered_and_mapped_and_replies_mapped) {
    Actor *client = actor("client", ask);
    Actor *ten = multiplier("ten", 10);
    tac_connect_via(&client->ask, if_odd, &ten->times);
    tac_set_tag(tac_connect_query_via(&client->ask, plus_tag, &ten->times, plus_tag), 5);
    tac_schedule(&client->cue, at_second(1), 1);
    tac_schedule(&client->cue, at_second(2), 2);
    assert_story("1 s client 1 gave 10 65, 2 s client 2 gave 75");
}

TEST(the_host_asks_at_once_and_waits_for_a_held_answer) {
    Actor *slow = actor("slow", ask_on_behalf);
    Actor *two = multiplier("two", 2);
    tac_connect(&slow->ask, &two->times);
    int reply = 0;
    assert_status(tac_query(&two->times, &reply, 4), TAC_OK);
    assert_int_equal(reply, 8);
    assert_status(tac_query(&slow->ponder, &reply, 4), TAC_OK);
    assert_int_equal(reply, 10);
}

TEST(a_scheduled_query_is_answered_into_a_sink) {
    Actor *two = multiplier("two", 2);
    TAC_FIFO(int) replies;
    tac_watch(&two->times, &replies);
    tac_schedule(&two->times, at_second(3), 21);
    assert_story("");
    int reply;
    tac_time time;
    assert_true(tac_take_timed(&replies, &reply, &time));
    assert_int_equal(reply, 42);
    assert_int_equal(time, TAC_SECONDS(3));
}

static tac_status ask_one_who(Script *script) {
    Actor *client = actor("client", ask);
    tac_connect(&client->ask, &actor("server", script)->ponder);
    tac_schedule(&client->cue, at_second(1), 1);
    return tac_run(sim);
}

SCRIPT(answer_in_the_next_phase) {
    if (value)
        tac_schedule(&self->cue, tac_in_phase(1, tac_after(0)), 0);
    else
        tac_answer(&self->ponder, self->ticket, 0);
}

TEST(a_query_must_be_answered_within_its_phase) {
    assert_error(ask_one_who(answer_in_the_next_phase), TAC_ERR_QUERY,
                 "at 1 s in server: a query on server.ponder was still unanswered when its phase "
                 "settled");
}

SCRIPT(answer_twice) {
    tac_answer(&self->ponder, self->ticket, 1);
    tac_answer(&self->ponder, self->ticket, 2);
}

TEST(a_query_is_answered_only_once) {
    assert_error(ask_one_who(answer_twice), TAC_ERR_QUERY,
                 "at 1 s in server: server.ponder holds no query with this ticket: it may have "
                 "been answered already");
}

SCRIPT(mistake_a_key_for_a_ticket) {
    tac_schedule_keyed(&self->key, &self->in, tac_after(1), 0);
    say(self, "%d", tac_cancel(self, (tac_key){self->key.model, self->ticket}));
    tac_answer(&self->ponder, self->key.serial, 0);
}

TEST(tickets_and_keys_do_not_stand_for_each_other) {
    assert_status(ask_one_who(mistake_a_key_for_a_ticket), TAC_ERR_QUERY);
    assert_contains(tac_sim_error(sim), "holds no query with this ticket");
    assert_string_equal(transcript(), "1 s server 0");
}

typedef struct {
    TAC_SINGLE_REQUEST(int, int) ask;
} Loyal;

TAC_INIT(Loyal) {
    tac_ask(&self->ask, 3);
}

TAC_REPLY(Loyal, ask, int request, int reply) {
    say(self, "%d gave %d", request, reply);
}

TAC_MODEL(Loyal, TAC_PORTS(ask));

static tac_status start_with_repliers(int count) {
    restart((tac_config){0});
    Loyal *loyal = tac_add(sim, Loyal, "loyal");
    Actor *two = multiplier("two", 2);
    while (count--)
        tac_connect(&loyal->ask, &two->times);
    return tac_start(sim);
}

TEST(a_single_request_needs_exactly_one_replier) {
    assert_status(start_with_repliers(1), TAC_OK);
    assert_string_equal(transcript(), "0 s loyal 3 gave 6");
    assert_error(start_with_repliers(0), TAC_ERR_PORT,
                 "at 0 s in loyal: loyal.ask needs exactly one replier, and has none");
    assert_error(start_with_repliers(2), TAC_ERR_PORT,
                 "at 0 s in loyal: loyal.ask needs exactly one replier, and has several");
}

TEST(a_single_request_cannot_be_filtered) {
    Loyal *loyal = tac_add(sim, Loyal, "loyal");
    tac_connect_via(&loyal->ask, if_odd, &multiplier("two", 2)->times);
    assert_error(tac_start(sim), TAC_ERR_PORT,
                 "at 0 s in loyal: loyal.ask needs a reply, so its requests cannot be filtered");
}

TEST(replies_cannot_be_filtered) {
    Actor *a = actor("a", NULL);
    tac_connect_query_via(&a->ask, plus_tag, &a->times, if_odd);
    assert_error(tac_start(sim), TAC_ERR_PORT,
                 "at 0 s in a: replies to a.ask may be mapped, but not filtered");
}

TEST(a_query_has_no_latency) {
    Actor *a = actor("a", NULL);
    tac_set_latency(tac_connect(&a->ask, &a->times), 1);
    assert_error(tac_start(sim), TAC_ERR_PORT,
                 "at 0 s in a: the connection from a.ask cannot have latency: it does not lead "
                 "to an input");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGED(replies_come_together_in_the_order_of_connection),
        STAGED(the_reply_handler_runs_in_the_round_after_the_reply),
        STAGED(with_no_replier_the_reply_handler_runs_in_the_next_round),
        STAGED(requests_are_filtered_and_mapped_and_replies_mapped),
        STAGED(the_host_asks_at_once_and_waits_for_a_held_answer),
        STAGED(a_scheduled_query_is_answered_into_a_sink),
        STAGED(a_query_must_be_answered_within_its_phase),
        STAGED(a_query_is_answered_only_once),
        STAGED(tickets_and_keys_do_not_stand_for_each_other),
        STAGED(a_single_request_needs_exactly_one_replier),
        STAGED(a_single_request_cannot_be_filtered),
        STAGED(replies_cannot_be_filtered),
        STAGED(a_query_has_no_latency),
    };
    return run_in_every_setup(tests);
}
