/* A bench that is exported, and imported again. */
#include "toy.h"

#define assert_notes(text) assert_string_equal(toy_notes(), text)

static void send_at(tac_sim *sim, const char *path, int seconds, const char *text) {
    assert_ran(sim,
               tac_schedule_path(sim, path, tac_at(TAC_SECONDS(seconds)), TAC_TEXT(text), NULL));
}

static tac_sim *depot_with(const char *name, const char *text, const char *watched) {
    tac_sim *sim = tac_sim_new(NULL);
    tac_add_fmu(sim, DEPOT, "depot", TAC_SECONDS(1), {name, TAC_TEXT(text)});
    toy_watch(sim, watched);
    return sim;
}

TEST(each_part_of_a_struct_is_a_variable) {
    static const char *const cases[][3] = {
        {"amount", "2", "0 s: 0, 1.25 s: 2"},
        {"label", "xy", "0 s: \"\", 1.25 s: \"xy\""},
        {"corners[1,0].y", "-7", "0 s: 0, 1.25 s: -7"},
        {"route.way", "air", "0 s: \"road\", 1.25 s: \"air\""},
        {"route.km", "2.5", "0 s: 0, 1.25 s: 2.5"},
        {"route.gate", "9", "0 s: 0"}, /* which is not the variant in use */
        {"deadline.is_set", "true", "0 s: false, 1.25 s: true"},
        {"papers", "xy", "0 s: \"\", 1.25 s: \"7879\""},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char path[64];
        snprintf(path, sizeof path, "depot.shipped.%s", cases[i][0]);
        tac_sim *sim = depot_with("delay", "0.25", path);
        snprintf(path, sizeof path, "depot.order.%s", cases[i][0]);
        send_at(sim, path, 1, cases[i][1]);
        assert_ran(sim, tac_run_until(sim, TAC_SECONDS(3)));
        assert_notes(cases[i][2]);
        tac_sim_free(sim);
    }
    tac_sim *sim = depot_with("order.sizes", "1 2 3 4", "depot.shipped.sizes");
    assert_ran(sim, tac_run_until(sim, TAC_SECONDS(1)));
    assert_notes("0 s: [[0,0],[0,0]], 300 ms: [[1,2],[3,4]]");
    tac_sim_free(sim);
}

TEST(a_counter_sends_a_value_again_and_counts_those_that_come) {
    tac_sim *sim = depot_with("stock", "20", "depot.left");
    toy_watch(sim, "depot.front_door.bell_2");
    send_at(sim, "depot.order.amount", 1, "3");
    send_at(sim, "depot.order_count", 2, "1");
    send_at(sim, "depot.front_door.bell", 3, "1");
    send_at(sim, "depot.front_door.bell", 4, "0");
    send_at(sim, "depot.front_door.bell", 5, "1");
    assert_ran(sim, tac_run_until(sim, TAC_SECONDS(6)));
    assert_notes("0 s: 20, 0 s: 0, 1 s: 17, 2 s: 14, 3 s: 1, 5 s: 2");
    tac_sim_free(sim);
}

TEST(its_state_is_saved_with_its_pending_events_and_random_streams) {
    tac_sim *sims[2];
    for (int i = 0; i < 2; i++) {
        sims[i] = depot_with("seed", i ? "1" : "2", "depot.shipped.amount");
        toy_watch(sims[i], "depot.noise");
    }
    send_at(sims[0], "depot.order.amount", 1, "3");
    send_at(sims[0], "depot.front_door.bell", 2, "1");
    assert_ran(sims[0], tac_run_until(sims[0], TAC_SECONDS(1)));
    tac_bytes saved;
    assert_ran(sims[0], tac_save_bytes(sims[0], &saved));
    assert_ran(sims[1], tac_restore_bytes(sims[1], saved.data, saved.size));
    toy_notes();
    char notes[2][128];
    for (int i = 0; i < 2; i++) {
        assert_ran(sims[i], tac_run_until(sims[i], TAC_SECONDS(3)));
        snprintf(notes[i], sizeof *notes, "%s", toy_notes());
        tac_sim_free(sims[i]);
    }
    assert_contains(notes[0], "1.3 s: 3, 2 s: 0.");
    assert_string_equal(notes[0], notes[1]);
    tac_bytes_release(&saved);
}

TEST(its_stop_and_its_failures_reach_the_importer) {
    tac_sim *sim = depot_with("stock", "3", "depot.left");
    send_at(sim, "depot.order.amount", 2, "3");
    assert_int_equal(tac_run(sim), TAC_STOPPED);
    assert_notes("0 s: 3, 2 s: 0");
    tac_sim_free(sim);

    static const char *const cases[][3] = {
        {"order.amount", "-1", "clerk: an order of -1"},
        {"order.label", "far too long", "order.label: \"far too long\" is longer than 7 bytes"},
        {"is_shy", "true", "with these parameters the bench serves other endpoints"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        sim = depot_with(cases[i][0], cases[i][1], "depot.left");
        tac_run(sim);
        assert_refused(sim, TAC_ERR_MODEL, cases[i][2]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_part_of_a_struct_is_a_variable),
        cmocka_unit_test(a_counter_sends_a_value_again_and_counts_those_that_come),
        cmocka_unit_test(its_state_is_saved_with_its_pending_events_and_random_streams),
        cmocka_unit_test(its_stop_and_its_failures_reach_the_importer),
    };
    return cmocka_run_group_tests(tests, toy_enter_folder, toy_leave_folder);
}
