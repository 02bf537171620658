#include "twin.h"

#include <tactus/candump.h>
#include <tactus/study.h>
#include <unistd.h>

#define LOG "candump_test.log"
#define COPY "candump_test_copy.log"

static void save(const char *text) {
    FILE *file = fopen(LOG, "wb");
    fputs(text, file);
    fclose(file);
}

static void assert_log_is(const char *path, const char *expected) {
    char text[1024] = "";
    FILE *file = fopen(path, "rb");
    assert_true(fread(text, 1, sizeof text - 1, file) < sizeof text - 1);
    fclose(file);
    assert_string_equal(text, expected);
}

static tac_sim *replaying(const char *channel, const char *log) {
    tac_sim *sim = seeded(0);
    tac_can_bus *bus = tac_add(sim, tac_can_bus, "can", .nodes = 2, .bit_rate = 1e6,
                               .data_rate = 1e6, .stuffs_worst_case = true);
    tac_can_player *player =
        *channel ? tac_add(sim, tac_can_player, "player", .file = LOG, .channel = "can1")
                 : tac_add(sim, tac_can_player, "player", .file = LOG);
    tac_connect(&player->out, &bus->send[0]);
    tac_can_keep_order(bus, 0);
    tac_candump_start(bus, log);
    return sim;
}

static void assert_replays(const char *text, const char *channel, const char *expected) {
    save(text);
    tac_sim *sim = replaying(channel, COPY);
    if (tac_run(sim) != TAC_IDLE)
        fail_msg("%s", tac_sim_error(sim));
    tac_sim_free(sim);
    assert_log_is(COPY, expected);
}

/* Each is logged as it ends. */
static const char replayed[] = "(0000000000.000075) can0 123#11AA\n"
                               "(0000000000.100080) can0 00000003#\n"
                               "(0000000000.200055) can0 7FF#R2\n"
                               "(0000000001.500077) can0 001##1BB\n";

TEST(a_log_is_replayed_however_it_was_saved) {
    assert_replays("(1700000000.900000) vcan0 123#11AA\n(1700000001.000000) vcan0 00000003#\n"
                   "(1700000001.100000) vcan0 7FF#R2\n(1700000002.400000) vcan0 001##1BB\n",
                   "", replayed);
    assert_replays(
        "\xEF\xBB\xBF# edited\r\n\r\n  (0) can0\t123#11.aa R \r\n(0.1) CAN0 00000003# T\r"
        "(0.15) can0 20000004#0004000000000000\r\n(0.2)can0 7ff#r2\r\n(1.5) can0 1##5bb",
        "", replayed);
    assert_replays(" (000.000000)  can0       123   [2]  11 AA     '..'\n"
                   " (000.100000)  can0  00000003   [0] \n"
                   " (000.200000)  can0       7FF   [2]  remote request\n"
                   " (001.500000)  can0  RX B -  001  [01]  BB\n",
                   "", replayed);
}

TEST(one_channel_is_played_and_in_the_order_of_the_log) {
    assert_replays("(1.0) can0 001#\n(2.0) can1 003#\n(1.999) can1 002#\n", "can1",
                   "(0000000000.000055) can0 003#\n(0000000000.000110) can0 002#\n");
    assert_replays("\n", "", "");
}

TEST(a_bad_log_is_refused_with_its_line_and_costs_no_file) {
    assert_replays("(1) can0 001#", "", "(0000000000.000055) can0 001#\n");
    const char *const cases[][2] = {
        {"can0 123 [1] 11", LOG ":1: a line starts with its time"},
        {"(2024-01-01 10:00:00.0) can0 123#", "candump -l or -ta"},
        {"(1) can0 123#\n(2) can1 123#", ":2: the log has both can0 and can1"},
        {"(1) 123#11", "an identifier of 3 or 8"},
        {"(1) can0 800#", "11 bits"},
        {"(1) can0 123#112", "pairs of hexadecimal digits"},
        {"(1) can0 123#11 22", "cannot go on with \"22\""},
        {"(1) can0 123#112233445566778899", "at most 8 bytes"},
        {"(1) can0 123 [2] 11", "2 bytes must follow"},
        {"(1) can0 123 [1] 11 22", "more follows"},
        {"(9) can0 123#\n(1) can0 123#", "the time falls"},
        {"(0) can0 123 [0]\n(0.2) can0 123 [0]\n(0.1) can0 123 [0]", "candump -td"},
        {"(1) can0 123#\n(99999999999999999) can0 123#", "too far"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        save(cases[i][0]);
        tac_sim *sim = replaying("", COPY);
        assert_fails(sim, 1, cases[i][1]);
        assert_log_is(COPY, "(0000000000.000055) can0 001#\n");
    }
    save("(1) can0 123#");
    tac_sim *sim = replaying("can1", COPY);
    assert_fails(sim, 1, "has no frames of can1");
}

TEST(a_log_that_is_played_is_not_written_over) {
    save("(1) can0 123#");
    assert_fails(replaying("", "./" LOG), 1, "cannot write ./" LOG ": the bench also reads it");
    tac_sim *sim = seeded(0);
    tac_candump_start(tac_add(sim, tac_can_bus, "can", .nodes = 2), LOG);
    tac_add(sim, tac_can_player, "player", .file = LOG);
    assert_fails(sim, 1, "cannot read " LOG ": the bench also writes it");
    assert_log_is(LOG, "(1) can0 123#");
}

TEST(a_file_that_cannot_be_used_fails_the_run) {
    save("(1) can0 123#");
    tac_sim *sim = replaying("", "/dev/full");
    assert_fails(sim, TAC_SECONDS(1), "cannot write /dev/full");
    sim = replaying("", "no/such/folder.log");
    assert_fails(sim, 1, "cannot write no/such/folder.log");
    unlink(LOG);
    sim = replaying("", "/dev/null");
    assert_fails(sim, 1, "cannot read " LOG);
}

static tac_status log_a_bus(tac_sim *sim, const tac_trial *trial, void *context) {
    (void)trial, (void)context;
    tac_status status = tac_candump_start(tac_add(sim, tac_can_bus, "can", .nodes = 2), LOG);
    return status ? status : tac_run(sim);
}

TEST(the_runs_of_a_study_may_not_write_over_one_log) {
    save("old");
    tac_study *study = tac_study_run(&(tac_plan){.runs = 2, .trial = log_a_bus}, NULL);
    assert_contains(tac_study_outcome(study, 0).error, "each run would write over " LOG);
    tac_study_free(study);
    assert_log_is(LOG, "old");
    unlink(LOG);
    unlink(COPY);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_log_is_replayed_however_it_was_saved),
        cmocka_unit_test(one_channel_is_played_and_in_the_order_of_the_log),
        cmocka_unit_test(a_bad_log_is_refused_with_its_line_and_costs_no_file),
        cmocka_unit_test(a_log_that_is_played_is_not_written_over),
        cmocka_unit_test(a_file_that_cannot_be_used_fails_the_run),
        cmocka_unit_test(the_runs_of_a_study_may_not_write_over_one_log),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
