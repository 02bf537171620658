#include "measures.h"

typedef struct {
    int count;
    tac_bytes text;
} Note;
TAC_STRUCT(Note, count, text);

/* Counts the seconds, and sends and tells the count. */
typedef struct {
    TAC_INPUT(void) tick;
    TAC_OUTPUT(int) out;
    TAC_OUTPUT(Note) notes;
    TAC_REPLIER(void, int) tell;
    int count;
} Clock;

TAC_INIT(Clock) {
    tac_schedule(&self->tick, tac_every(TAC_SECONDS(1)));
}

TAC_HANDLER(Clock, tick) {
    tac_send(&self->out, ++self->count);
    tac_send(&self->notes, (Note){self->count, tac_bytes_of(self, "tick", 4)});
}

TAC_ANSWER(Clock, tell) {
    return self->count;
}

TAC_MODEL(Clock, TAC_PORTS(tick, out, (notes, Note), tell));

/* Passes on what it hears, and what the clock then says. */
typedef struct {
    TAC_INPUT(int) in;
    TAC_OUTPUT(int) heard, told;
    TAC_SINGLE_REQUEST(void, int) ask;
} Ear;

TAC_HANDLER(Ear, in, int count) {
    tac_send(&self->heard, count);
    tac_ask(&self->ask);
}

TAC_REPLY(Ear, ask, int count) {
    tac_send(&self->told, count);
}

TAC_MODEL(Ear, TAC_PORTS(in, heard, told, ask));

typedef TAC_FIFO(int) Counts;

typedef struct {
    tac_sim *sim;
    Counts heard, told, sent;
    TAC_SLOT(Note) note;
} Rig;

static Rig started(void) {
    Rig rig = {.sim = seeded(0)};
    Clock *clock = tac_add(rig.sim, Clock, "old clock");
    Ear *ear = tac_add(rig.sim, Ear, "ear");
    tac_connect(&clock->out, &ear->in);
    tac_connect(&ear->ask, &clock->tell);
    tac_watch(&clock->out, &rig.sent);
    tac_watch(&clock->notes, &rig.note);
    tac_watch(&ear->heard, &rig.heard);
    tac_watch(&ear->told, &rig.told);
    tac_start(rig.sim);
    return rig;
}

/* The counts up to 5 s, as decimal digits. */
static int digits_in(const Rig *rig, const Counts *counts) {
    assert_int_equal(tac_run_until(rig->sim, TAC_SECONDS(5)), TAC_DEADLINE);
    int digits = 0;
    for (int count; tac_take(counts, &count);)
        digits = 10 * digits + count;
    return digits;
}

TEST(each_kind_acts_within_its_window) {
    static const struct {
        const char *fault;
        int heard, told, sent;
    } cases[] = {
        {"drop ear.in from=2s until=4s", 145, 145, 12345},
        {"drop old clock.out from=2s until=4s", 145, 145, 145},
        {"drop ear.in p=0", 12345, 12345, 12345},
        {"duplicate old clock.out->ear.in from=5s", 123455, 123455, 12345},
        {"delay ear.in by=2.5s until=2s", 23145, 23345, 12345},
        {"delay ear.in by=0", 12345, 12345, 12345},
        {"freeze ear.in from=3s until=5s", 12225, 12345, 12345},
        {"freeze old clock.out", 11111, 12345, 11111},
        {"override ear.in value=9 from=4s", 12399, 12345, 12345},
        {"duplicate old clock.out from=5s", 123455, 123455, 123455},
        {"override old clock.out value=8 from=5s", 12348, 12345, 12348},
        {"delay old clock.out -> ear.in by=1s", 1234, 2345, 12345},
        {"freeze old clock.tell from=4s", 12345, 12333, 12345},
        {"override ear.ask -> old clock.tell value=6 from=5s", 12345, 12346, 12345},
        {"freeze ear.ask from=3s", 12345, 12222, 12345},
        {"override old clock.tell value=7 until=2s", 12345, 72345, 12345},
        {" Override\tear.in  VALUE = 9  From = 4 s  P = 100 %\r\n", 12399, 12345, 12345},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        Rig rig = started();
        assert_int_equal(tac_add_fault(rig.sim, "%s", cases[i].fault), TAC_OK);
        assert_int_equal(digits_in(&rig, &rig.heard), cases[i].heard);
        assert_int_equal(digits_in(&rig, &rig.told), cases[i].told);
        assert_int_equal(digits_in(&rig, &rig.sent), cases[i].sent);
        tac_sim_free(rig.sim);
    }
}

TEST(a_refused_fault_names_its_cause_and_changes_nothing) {
    static const char *const cases[][2] = {
        {"", "must be drop, duplicate"},
        {"ear.in:drop", "must be drop, duplicate"},
        {"drop", "a port is missing"},
        {"drop p=0.5", "a port is missing"},
        {"drop ear.in ->", "a port is missing"},
        {"drop ear.inn", "no port \"ear.inn\": the ports of ear are: in, heard, told, ask"},
        {"drop eat.in", "no model has the path \"eat\""},
        {"drop in", "start with its model's path"},
        {"drop ear.in 0.5", "a setting is written NAME=VALUE"},
        {"drop ear", "that is a model, and the ports of ear are: in,"},
        {"drop old clock.tick", "no such connection: the port is not connected"},
        {"drop ear.in -> old clock.out", "no such connection: the first port does not send"},
        {"drop ear.in p=2", "from 0 to 1"},
        {"drop ear.in p=nan", "from 0 to 1"},
        {"drop ear.in p=", "is not a number"},
        {"drop ear.in from=3", "unit"},
        {"drop ear.in from=2s until=2s", "until must be later"},
        {"drop ear.in by=1s", "no setting \"by\""},
        {"delay ear.in", "needs by=TIME"},
        {"delay ear.in by=-1s", "cannot be negative"},
        {"delay ear.in by=100000d jitter=100000d", "over 292 years"},
        {"delay old clock.out by=1s", "on old clock.out -> a sink, a sink cannot be delayed"},
        {"drop ear.ask", "on ear.ask -> old clock.tell, a query must be answered exactly once"},
        {"duplicate old clock.tell", "only freeze, override and flip apply"},
        {"delay ear.ask -> old clock.tell by=1s", "only freeze, override and flip apply"},
        {"override ear.in", "needs value=X"},
        {"override ear.in value=x", "is not an integer"},
        {"override old clock.notes value=1", "try value.count"},
        {"override old clock.notes value.count=x value.text=kept", "is not an integer"},
    };
    Rig rig = started();
    for (size_t i = 0; i < LENGTH(cases); i++) {
        assert_true(tac_add_fault(rig.sim, "%s", cases[i][0]) < 0);
        assert_contains(tac_sim_error(rig.sim), cases[i][1]);
    }
    assert_int_equal(tac_add_fault(rig.sim, "drop ear.in%*s", TAC_FAULT_MAX, ""), TAC_ERR_LIMIT);
    assert_int_equal(digits_in(&rig, &rig.heard), 12345);
    tac_sim_free(rig.sim);
}

TEST(members_are_overridden_and_bytes_held) {
    Rig rig = started();
    tac_add_fault(rig.sim, "override old clock.notes value.text=all is well until=3s");
    tac_add_fault(rig.sim, "freeze old clock.notes from=3s");
    tac_run_until(rig.sim, TAC_SECONDS(9));
    Note note;
    assert_true(tac_take(&rig.note, &note));
    assert_int_equal(note.count, 2);
    assert_string_equal(tac_bytes_text(note.text), "all is well");
    tac_bytes_release(&note.text);
    tac_sim_free(rig.sim);
}

/* Answers with bytes, which a frozen reply must keep alive. */
typedef struct {
    TAC_REPLIER(int, Note) spell;
    TAC_INPUT(int) in;
    TAC_SINGLE_REQUEST(int, Note) ask;
    TAC_OUTPUT(Note) out;
} Speller;

TAC_ANSWER(Speller, spell, int count) {
    return (Note){count, tac_bytes_of(self, "abcdef", (size_t)count)};
}

TAC_HANDLER(Speller, in, int count) {
    tac_ask(&self->ask, count);
}

TAC_REPLY(Speller, ask, int count, Note note) {
    (void)count;
    tac_send(&self->out, note);
}

TAC_MODEL(Speller, TAC_PORTS((spell, auto, Note), in, (ask, auto, Note), (out, Note)));

TEST(the_bytes_of_a_reply_are_frozen_and_overridden) {
    static const char *const expected[] = {"a", "ab", "ab", "other", "abcde"};
    tac_sim *sim = seeded(0);
    Speller *asker = tac_add(sim, Speller, "asker");
    Speller *replier = tac_add(sim, Speller, "replier");
    tac_connect(&asker->ask, &replier->spell);
    tac_connect(&replier->ask, &asker->spell);
    TAC_FIFO(Note) notes;
    tac_watch(&asker->out, &notes);
    tac_add_fault(sim, "freeze asker.ask from=3s until=4s");
    tac_add_fault(sim, "override replier.spell value.text=other from=4s until=5s");
    for (int count = 1; count <= 5; count++)
        tac_schedule(&asker->in, tac_at(TAC_SECONDS(count)), count);
    assert_int_equal(tac_run(sim), TAC_IDLE);
    for (size_t i = 0; i < LENGTH(expected); i++) {
        Note note;
        assert_true(tac_take(&notes, &note));
        assert_string_equal(tac_bytes_text(note.text), expected[i]);
        tac_bytes_release(&note.text);
    }
    tac_sim_free(sim);
}

TEST(a_fault_strikes_with_its_probability_whatever_others_do) {
    Rig rig = started();
    Rig busier = started();
    tac_add_fault(busier.sim, "drop ear.heard p=0.5");
    tac_add_fault(busier.sim, "drop ear.in p=0.25");
    tac_add_fault(rig.sim, "drop ear.in p=25%%");
    tac_run_until(rig.sim, TAC_SECONDS(10000));
    tac_run_until(busier.sim, TAC_SECONDS(10000));
    assert_near((double)tac_sink_count(&rig.told), 7500, 150);
    assert_int_equal(tac_sink_count(&busier.told), tac_sink_count(&rig.told));
    tac_sim_free(rig.sim);
    tac_sim_free(busier.sim);
}

TEST(a_message_delayed_past_the_end_of_time_never_arrives) {
    Rig rig = started();
    tac_add_fault(rig.sim, "delay ear.in by=100000d");
    tac_add_fault(rig.sim, "delay ear.in by=100000d");
    assert_int_equal(tac_run_until(rig.sim, TAC_SECONDS(5)), TAC_DEADLINE);
    assert_int_equal(tac_sink_count(&rig.heard), 0);
    tac_sim_free(rig.sim);
}

TEST(a_fault_on_an_input_has_the_connections_made_so_far) {
    enum { EARS = 300 };
    static Counts heard[EARS];
    Rig rig = {.sim = seeded(0)};
    Clock *clock = tac_add(rig.sim, Clock, "clock");
    for (size_t i = 0; i < EARS; i++) {
        Ear *ear = tac_add(rig.sim, Ear, TAC_INDEXED("ear", i));
        tac_connect(&ear->ask, &clock->tell);
        tac_watch(&ear->heard, &heard[i]);
        tac_connect(&clock->out, &ear->in);
        tac_add_fault(rig.sim, "override ear[%zu].in value=%zu", i, i % 10);
        tac_connect(&clock->out, &ear->in);
        tac_add_fault(rig.sim, "drop ear[%zu].in from=3s", i);
    }
    for (int i = 0; i < EARS; i++)
        assert_int_equal(digits_in(&rig, &heard[i]), i % 10 * 1010 + 102);
    tac_sim_free(rig.sim);
}

static int heard_over_twin_connections(const char *port) {
    Rig rig = {.sim = seeded(0)};
    Clock *clock = tac_add(rig.sim, Clock, "clock");
    Ear *ear = tac_add(rig.sim, Ear, "ear");
    tac_connect(&ear->ask, &clock->tell);
    tac_watch(&ear->heard, &rig.heard);
    tac_connect(&clock->out, &ear->in);
    tac_set_latency(tac_connect(&clock->out, &ear->in), TAC_SECONDS(2));
    tac_add_fault(rig.sim, "drop %s p=0.5", port);
    int digits = digits_in(&rig, &rig.heard);
    tac_sim_free(rig.sim);
    return digits;
}

TEST(twin_connections_draw_the_same_whichever_end_is_named) {
    assert_int_equal(heard_over_twin_connections("ear.in"),
                     heard_over_twin_connections("clock.out"));
}

/* If each fault scanned the whole output, this would take billions of steps. */
TEST(each_connection_of_a_wide_output_can_have_its_own_fault) {
    enum { EARS = 60000 };
    Rig rig = {.sim = seeded(0)};
    Clock *clock = tac_add(rig.sim, Clock, "clock");
    Clock *other = tac_add(rig.sim, Clock, "other");
    Ear *ear = NULL;
    for (size_t i = 0; i < EARS; i++) {
        ear = tac_add(rig.sim, Ear, TAC_INDEXED("ear", i));
        tac_connect(&ear->ask, &clock->tell);
        tac_connect(&clock->out, &ear->in);
    }
    tac_connect(&other->out, &ear->in);
    tac_watch(&ear->heard, &rig.heard);
    for (size_t i = 0; i < EARS; i++)
        assert_int_equal(tac_add_fault(rig.sim, "drop clock.out -> ear[%zu].in", i), TAC_OK);
    assert_int_equal(digits_in(&rig, &rig.heard), 12345);
    tac_sim_free(rig.sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_acts_within_its_window),
        cmocka_unit_test(a_refused_fault_names_its_cause_and_changes_nothing),
        cmocka_unit_test(members_are_overridden_and_bytes_held),
        cmocka_unit_test(the_bytes_of_a_reply_are_frozen_and_overridden),
        cmocka_unit_test(a_fault_strikes_with_its_probability_whatever_others_do),
        cmocka_unit_test(a_message_delayed_past_the_end_of_time_never_arrives),
        cmocka_unit_test(a_fault_on_an_input_has_the_connections_made_so_far),
        cmocka_unit_test(twin_connections_draw_the_same_whichever_end_is_named),
        cmocka_unit_test(each_connection_of_a_wide_output_can_have_its_own_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
