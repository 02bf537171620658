/* The order in which things happen: hooks, rounds, phases, connections and latency. */
#include "engine/stage.h"

typedef struct {
    char *diary;
    char letter;
    bool has_child;
} Mortal;

TAC_DECLARE_MODEL(Mortal);

TAC_BUILD(Mortal) {
    if (self->has_child)
        tac_add(self, Mortal, "child", .diary = self->diary, .letter = 'c');
}

TAC_INIT(Mortal) {
    say(self, "init");
}

TAC_DROP(Mortal) {
    strncat(self->diary, &self->letter, 1);
}

TAC_MODEL(Mortal);

static void add_mortals(char *diary) {
    tac_add(sim, Mortal, "z", .diary = diary, .letter = 'z', .has_child = true);
    tac_add(sim, Mortal, "a", .diary = diary, .letter = 'a');
}

TEST(init_runs_once_in_order_of_creation_and_drop_in_reverse) {
    static char diary[8];
    diary[0] = '\0';
    add_mortals(diary);
    assert_story("0 s z init, 0 s z.child init, 0 s a init");
    assert_story("");
    assert_string_equal(diary, "");
    restart((tac_config){0});
    assert_string_equal(diary, "acz");
}

TEST(drop_runs_though_the_simulation_never_started) {
    static char diary[8];
    diary[0] = '\0';
    add_mortals(diary);
    restart((tac_config){0});
    assert_string_equal(diary, "acz");
}

SCRIPT(greet) {
    say(self, "init");
    tac_send(&self->out, 2);
}

TEST(init_is_round_0_and_comes_before_events_at_time_zero) {
    Actor *a = tac_add(sim, Actor, "a", .init = greet);
    tac_connect(&a->out, &a->in);
    tac_schedule(&a->in, tac_at(0), 1);
    assert_story("0 s a init, 0 s a 1, 0 s a 2");
}

SCRIPT(count_and_send) {
    tac_send(&self->out, ++self->number);
}

typedef struct {
    TAC_INPUT(int) in;
    TAC_INPUT(void) tick;
    int latest;
} Sampler;

TAC_HANDLER(Sampler, in, int value) {
    self->latest = value;
}

TAC_HANDLER(Sampler, tick) {
    say(self, "%d", self->latest);
}

TAC_MODEL(Sampler, TAC_PORTS(in, tick));

static const char *sample_a_counter(int phase) {
    Actor *a = actor("a", count_and_send);
    Sampler *b = tac_add(sim, Sampler, "b");
    tac_connect(&a->out, &b->in);
    tac_schedule(&a->cue, tac_every(TAC_MS(10)), 0);
    tac_schedule(&b->tick, tac_in_phase(phase, tac_every(TAC_MS(10))));
    assert_status(tac_run_until(sim, TAC_MS(30)), TAC_DEADLINE);
    return transcript();
}

TEST(a_tick_sees_the_previous_count_of_a_simultaneous_ticker) {
    assert_string_equal(sample_a_counter(0), "10 ms b 0, 20 ms b 1, 30 ms b 2");
}

TEST(a_tick_in_a_later_phase_sees_the_current_count) {
    assert_string_equal(sample_a_counter(1), "10 ms b 1, 20 ms b 2, 30 ms b 3");
}

typedef struct {
    TAC_INPUT(double) in;
    TAC_OUTPUT(double) out;
    double sum;
} Adder;

TAC_HANDLER(Adder, in, double value) {
    self->sum += value;
    tac_send(&self->out, value);
}

TAC_MODEL(Adder, TAC_PORTS(in, out));

TEST(floating_sums_follow_the_order_of_scheduling) {
    Adder *total = tac_add(sim, Adder, "total");
    Adder *senders[3];
    for (size_t i = 0; i < 3; i++) {
        senders[i] = tac_add(sim, Adder, TAC_INDEXED("sender", i));
        tac_connect(&senders[i]->out, &total->in);
    }
    tac_schedule(&senders[2]->in, at_second(1), 1e16);
    tac_schedule(&senders[0]->in, at_second(1), 1.0);
    tac_schedule(&senders[1]->in, at_second(1), -1e16);
    assert_story("");
    assert_true(total->sum == 0.0 && senders[0]->sum == 1.0);
}

SCRIPT(send_twice) {
    tac_send(&self->out, value);
    tac_send(&self->out, value + 1);
}

TEST(a_send_reaches_its_inputs_in_the_order_of_connection) {
    Actor *a = actor("a", send_twice);
    Actor *b = actor("b", NULL);
    tac_connect(&a->out, &b->timer);
    tac_connect(&a->out, &b->in);
    tac_connect(&a->out, &b->in);
    tac_schedule(&a->cue, at_second(1), 1);
    assert_story("1 s b ring 1, 1 s b 1, 1 s b 1, 1 s b ring 2, 1 s b 2, 1 s b 2");
}

TEST(an_output_may_have_no_connection) {
    assert_error(tac_process(&actor("a", relay)->cue, 1), TAC_OK, "");
}

TEST(a_short_way_is_quicker_than_a_long_one) {
    Actor *a = actor("a", relay);
    Actor *detour = actor("detour", relay);
    Actor *end = actor("end", NULL);
    tac_connect(&a->out, &detour->cue);
    tac_connect(&detour->out, &end->timer);
    tac_connect(&a->out, &end->in);
    tac_schedule(&a->cue, at_second(1), 5);
    assert_story("1 s end 5, 1 s end ring 5");
}

TEST(the_log_of_one_round_is_in_order_of_creation) {
    Actor *first = actor("first", NULL);
    Actor *second = actor("second", NULL);
    tac_schedule(&second->in, at_second(1), 1);
    tac_schedule(&first->in, at_second(1), 2);
    tac_schedule(&second->in, at_second(1), 3);
    assert_story("1 s first 2, 1 s second 1, 1 s second 3");
}

SCRIPT(spread_over_phases) {
    tac_schedule(&self->in, tac_in_phase(TAC_PHASE_MAX, tac_after(0)), 4);
    tac_schedule(&self->in, tac_in_phase(2, tac_after(0)), 3);
    tac_schedule(&self->in, tac_in_phase(1, tac_after(0)), 1);
    tac_send(&self->out, 2);
}

TEST(a_phase_settles_with_its_messages_before_the_next) {
    Actor *a = actor("a", spread_over_phases);
    Actor *b = actor("b", relay);
    tac_connect(&a->out, &b->cue);
    tac_connect(&b->out, &a->in);
    tac_schedule(&a->cue, tac_in_phase(1, at_second(1)), 0);
    tac_schedule(&a->in, at_second(1), 0);
    assert_story("1 s a 0, 1 s a 1, 1 s a 2, 1 s a 3, 1 s a 4");
}

TEST(a_new_pass_follows_the_last_phase_of_the_one_before) {
    Actor *a = actor("a", NULL);
    tac_schedule(&a->in, tac_in_phase(3, at_second(1)), 1);
    assert_status(tac_step(sim), TAC_OK);
    assert_status(tac_process(&a->in, 2), TAC_OK);
    assert_string_equal(transcript(), "1 s a 1, 1 s a 2");
}

SCRIPT(send_in_a_second) {
    tac_send_after(&self->out, TAC_SECONDS(1), value);
}

TEST(a_later_send_is_an_event_of_the_sender) {
    Actor *a = actor("a", send_in_a_second);
    Actor *b = actor("b", NULL);
    tac_connect(&a->out, &b->in);
    assert_status(tac_process(&a->cue, 2), TAC_OK);
    tac_schedule(&b->in, at_second(1), 1);
    assert_story("1 s b 1, 1 s b 2");
}

TEST(messages_with_latency_arrive_after_events_in_the_order_of_connection) {
    Actor *early = actor("early", relay);
    Actor *late = actor("late", relay);
    Actor *end = actor("end", NULL);
    assert_status(tac_set_latency(tac_connect(&late->out, &end->in), TAC_SECONDS(1)), TAC_OK);
    assert_status(tac_set_latency(tac_connect(&early->out, &end->in), TAC_SECONDS(2)), TAC_OK);
    tac_schedule(&early->cue, at_second(1), 3);
    tac_schedule(&late->cue, tac_in_phase(5, at_second(2)), 2);
    assert_status(tac_run_until(sim, TAC_SECONDS(2)), TAC_DEADLINE);
    tac_schedule(&end->in, tac_in_phase(1, at_second(3)), 4);
    tac_schedule(&end->in, at_second(3), 1);
    assert_story("3 s end 1, 3 s end 2, 3 s end 3, 3 s end 4");
    assert_int_equal(tac_sim_usage(sim).islands, 3);
}

TEST(a_latency_of_zero_is_a_plain_connection) {
    Actor *a = actor("a", relay);
    tac_set_latency(tac_connect(&a->out, &actor("b", NULL)->in), 0);
    tac_schedule(&a->cue, at_second(1), 1);
    assert_story("1 s b 1");
    assert_int_equal(tac_sim_usage(sim).islands, 1);
}

TAC_FILTER(addressed, int, value) {
    return (uint64_t)value == tag;
}

TAC_MAP(halved, int, value, double) {
    return value / 2.0;
}

TAC_FILTER_MAP(if_whole, double, value, int, result) {
    *result = (int)value;
    return *result == value;
}

TEST(connections_filter_by_their_tags_and_map_between_types) {
    Actor *a = actor("a", send_twice);
    Adder *half = tac_add(sim, Adder, "half");
    tac_set_tag(tac_connect_via(&a->out, addressed, &actor("nine", NULL)->in), 9);
    tac_connect_via(&a->out, halved, &half->in);
    tac_connect_via(&half->out, if_whole, &a->in);
    tac_schedule(&a->cue, at_second(1), 8);
    assert_story("1 s nine 9, 1 s a 4");
    assert_true(half->sum == 8.5);
}

typedef struct {
    TAC_INPUT(int) in;
    TAC_OBSERVABLE(int) level;
    TAC_OUTPUT(int) *taps;
} Gauge;

TAC_BUILD(Gauge) {
    tac_make_ports(self, &self->taps, 3);
}

TAC_HANDLER(Gauge, in, int value) {
    tac_set(&self->level, value);
    tac_send(&self->taps[value], value);
}

TAC_MODEL(Gauge, TAC_PORTS(in, level, taps));

TEST(an_observable_sends_only_its_changes) {
    Gauge *gauge = tac_add(sim, Gauge, "gauge");
    tac_connect(&gauge->level, &actor("a", NULL)->in);
    for (int second = 0; second < 6; second++)
        tac_schedule(&gauge->in, at_second(second), second / 2);
    assert_story("2 s a 1, 4 s a 2");
    assert_int_equal(gauge->level.value, 2);
}

TEST(ports_that_are_made_at_run_time_are_each_their_own) {
    Gauge *gauge = tac_add(sim, Gauge, "gauge");
    tac_connect(&gauge->taps[2], &actor("a", NULL)->in);
    for (int tap = 0; tap < 3; tap++)
        tac_schedule(&gauge->in, at_second(tap), tap);
    assert_story("2 s a 2");
}

typedef struct {
    TAC_INPUT(int) in;
    TAC_OUTPUT(int) out;
} Case;

TAC_BUILD(Case) {
    Actor *inner = tac_add(self, Actor, "inner", .script = relay);
    tac_expose(&self->in, &inner->cue);
    tac_expose(&self->out, &inner->out);
}

TAC_MODEL(Case, TAC_PORTS(in, out));

TEST(an_exposed_port_costs_no_round) {
    Case *housed = tac_add(sim, Case, "case");
    Actor *bare = actor("bare", relay);
    Actor *end = actor("end", NULL);
    tac_connect(&housed->out, &end->in);
    tac_connect(&bare->out, &end->in);
    tac_schedule(&housed->in, at_second(1), 1);
    tac_schedule(&bare->cue, at_second(1), 2);
    assert_story("1 s end 1, 1 s end 2");
}

TEST(a_forwarded_output_costs_one_round) {
    Actor *inner = actor("inner", relay);
    Actor *outer = actor("outer", relay);
    tac_forward(&inner->out, &outer->out);
    tac_connect(&outer->out, &actor("end", NULL)->in);
    tac_schedule(&inner->cue, at_second(1), 2);
    tac_schedule(&outer->cue, at_second(1), 1);
    assert_story("1 s end 1, 1 s end 2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGED(init_runs_once_in_order_of_creation_and_drop_in_reverse),
        STAGED(drop_runs_though_the_simulation_never_started),
        STAGED(init_is_round_0_and_comes_before_events_at_time_zero),
        STAGED(a_tick_sees_the_previous_count_of_a_simultaneous_ticker),
        STAGED(a_tick_in_a_later_phase_sees_the_current_count),
        STAGED(floating_sums_follow_the_order_of_scheduling),
        STAGED(a_send_reaches_its_inputs_in_the_order_of_connection),
        STAGED(an_output_may_have_no_connection),
        STAGED(a_short_way_is_quicker_than_a_long_one),
        STAGED(the_log_of_one_round_is_in_order_of_creation),
        STAGED(a_phase_settles_with_its_messages_before_the_next),
        STAGED(a_new_pass_follows_the_last_phase_of_the_one_before),
        STAGED(a_later_send_is_an_event_of_the_sender),
        STAGED(messages_with_latency_arrive_after_events_in_the_order_of_connection),
        STAGED(a_latency_of_zero_is_a_plain_connection),
        STAGED(connections_filter_by_their_tags_and_map_between_types),
        STAGED(an_observable_sends_only_its_changes),
        STAGED(ports_that_are_made_at_run_time_are_each_their_own),
        STAGED(an_exposed_port_costs_no_round),
        STAGED(a_forwarded_output_costs_one_round),
    };
    return run_in_every_setup(tests);
}
