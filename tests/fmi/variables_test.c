/* An FMU's variables as ports and members, and its globals. */
#include "toy.h"

#include <stdlib.h>

#define SET(name, text) \
    { name, TAC_TEXT(text) }
#define assert_notes(text) assert_string_equal(toy_notes(), text)

TEST(every_type_goes_in_and_comes_out) {
    static const struct {
        const char *name, *sent, *notes;
        bool is_in_fmi2;
    } cases[] = {
        {"f32", "0.1", "0 s: 0.5, 2 s: 0.1", false},
        {"f64", "1e300", "0 s: \"-inf\", 2 s: 1e300", true},
        {"i8", "-128", "0 s: -1, 2 s: -128", false},
        {"u8", "255", "0 s: 1, 2 s: 255", false},
        {"i16", "-32768", "0 s: -2, 2 s: -32768", false},
        {"u16", "65535", "0 s: 2, 2 s: 65535", false},
        {"i32", "-2147483648", "0 s: -3, 2 s: -2147483648", true},
        {"u32", "4294967295", "0 s: 3, 2 s: 4294967295", false},
        {"i64", "-9007199254740993", "0 s: -4, 2 s: -9007199254740993", false},
        {"u64", "18446744073709551615", "0 s: 4, 2 s: 18446744073709551615", false},
        {"bool", "true", "0 s: false, 2 s: true", true},
        {"text", "xy", "0 s: \"a b\", 2 s: \"xy\"", true},
        {"blob", "xy", "0 s: \"00ff\", 2 s: \"7879\"", false},
        {"gear", "high", "0 s: \"low\", 2 s: \"high\"", true},
    };
    for (size_t i = 0; i < 2 * sizeof cases / sizeof *cases; i++) {
        bool is_old = i % 2;
        if (is_old && !cases[i / 2].is_in_fmi2)
            continue;
        char path[32];
        tac_sim *sim = tac_sim_new(NULL);
        tac_add_fmu(sim, TOY(.is_old = is_old), "toy", TAC_SECONDS(1));
        snprintf(path, sizeof path, "toy.%s_out", cases[i / 2].name);
        toy_watch(sim, path);
        snprintf(path, sizeof path, "toy.%s_in", cases[i / 2].name);
        tac_schedule_path(sim, path, tac_at(TAC_SECONDS(1)), TAC_TEXT(cases[i / 2].sent), NULL);
        assert_ran(sim, tac_run_until(sim, TAC_SECONDS(3)));
        assert_notes(cases[i / 2].notes);
        tac_sim_free(sim);
    }
}

typedef enum { LOW = 1, HIGH = 5 } Gear;
TAC_ENUM(Gear, (LOW, "low"), (HIGH, "high"));

TEST(its_ports_fit_those_of_c) {
    tac_sim *sim = tac_sim_new(NULL);
    tac_add_fmu(sim, TOY(0), "toy", 0, {"gear_in", TAC_VALUE(Gear, HIGH)}, SET("y", "4"));
    TAC_SLOT(Gear) gear;
    TAC_INPUT(double) input;
    assert_ran(sim, tac_watch_path(sim, "toy.gear_out", &gear));
    assert_ran(sim, tac_bind(sim, "toy.u", &input));
    toy_watch(sim, "toy.body.height");
    tac_schedule(&input, tac_at(0), 8);
    assert_ran(sim, tac_run_until(sim, TAC_MS(250)));
    assert_notes("0 s: 4, 250 ms: 6");
    Gear value;
    assert_true(tac_take(&gear, &value) && value == HIGH);
    tac_sim_free(sim);
}

TEST(a_structural_parameter_sizes_arrays) {
    tac_sim *sim = tac_sim_new(NULL);
    const char *file = TOY(.abilities = SAVABLE);
    tac_add_fmu(sim, file, "usual", 0, SET("vector[1]", "7"));
    tac_add_fmu(sim, file, "longer", 0, SET("vector", "[1, 2, 3.5]"), SET("n", "3"));
    tac_add_fmu(sim, file, "empty", 0, SET("n", "0"));
    toy_watch(sim, "usual.doubled");
    toy_watch(sim, "longer.doubled");
    tac_bytes saved;
    assert_ran(sim, tac_save_bytes(sim, &saved));
    assert_notes("0 s: [2,14], 0 s: [2,4,7]");
    assert_ran(sim, tac_restore_bytes(sim, saved.data, saved.size));
    assert_ran(sim, tac_run_until(sim, TAC_MS(250)));
    assert_notes("250 ms: [2,14], 250 ms: [2,4,7]");
    tac_bytes_release(&saved);
    tac_sim_free(sim);
}

TEST(a_resized_array_has_the_values_of_the_fmu_until_it_is_given_others) {
    tac_sim *sim = tac_sim_new(NULL);
    const char *file = TOY(.abilities = SAVABLE);
    tac_add_fmu(sim, file, "own", 0, SET("n", "4"));
    toy_watch(sim, "own.doubled");
    tac_bytes saved;
    assert_ran(sim, tac_save_bytes(sim, &saved));
    assert_ran(sim, tac_restore_bytes(sim, saved.data, saved.size));
    assert_ran(sim, tac_set_member(sim, "own.vector[0]", "5"));
    assert_ran(sim, tac_run_until(sim, TAC_MS(250)));
    assert_notes("0 s: [0,0,0,18], 250 ms: [10,0,0,18]");
    tac_bytes_release(&saved);
    tac_sim_free(sim);

    sim = tac_sim_new(NULL);
    tac_add_fmu(sim, file, "partly", 0, SET("n", "4"), SET("vector[1]", "7"));
    assert_refused(sim, TAC_ERR_ARGUMENT, "vector has been resized, so give it all its elements");
}

TEST(a_bad_parameter_is_refused_with_the_cause) {
    static const char *const cases[][3] = {
        {"gian", "1", "cannot add toy from toy"},
        {"gian", "1", "unknown variable \"gian\"; did you mean gain?"},
        {"gain", "fast", "gain: \"fast\" is not a number"},
        {"steps", "1", "steps has no start value to set"},
        {"vector", "1 2 3", "vector: it has 2 elements, not 3"},
        {"gear_in", "top", "low"},
        {"n", "1e15", "it has over 16777216 values"},
        {"step", "-1s", "its step of -1 s is out of range"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        tac_sim *sim = tac_sim_new(NULL);
        assert_null(tac_add_fmu(sim, TOY(0), "toy", 0, SET(cases[i][0], cases[i][1])));
        assert_contains(tac_sim_error(sim), cases[i][2]);
        assert_int_equal(tac_model_count(sim), 0);
        tac_sim_free(sim);
    }
}

/* The toy counts its steps in a global, and refuses a second instance. */
TEST(two_models_of_one_fmu_share_no_globals) {
    for (int is_old = 0; is_old < 2; is_old++) {
        tac_sim *sim = tac_sim_new(&(tac_config){.threads = 2, .always_share = true});
        const char *file = TOY(.is_old = is_old);
        for (int i = 0; i < 3; i++)
            tac_add_fmu(sim, file, TAC_INDEXED("toy", i), TAC_SECONDS(i + 1));
        assert_int_equal(toy_temporaries(), 1);
        assert_ran(sim, tac_run_until(sim, TAC_SECONDS(60)));
        for (int i = 0; i < 3; i++) {
            char path[32];
            int steps;
            snprintf(path, sizeof path, "toy[%d].steps", i);
            tac_read_path(sim, path, int, &steps);
            assert_int_equal(steps, 60 / (i + 1));
        }
        assert_true(tac_sim_usage(sim).shared_rounds + tac_sim_usage(sim).shared_windows > 0);
        tac_sim_free(sim);
        assert_int_equal(toy_temporaries(), 0);
    }
}

TEST(it_is_described_without_being_run) {
    char *text;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    const char *fmu = TOY(.abilities = EARLY, .code_at = "binaries/x86_64-darwin/toy.dylib");
    assert_int_equal(tac_describe_fmu(fmu, file, NULL), TAC_OK);
    fclose(file);
    assert_contains(text, "it cannot be imported: it has no binaries/");
    assert_contains(text, "it suggests a step of 0.25 s");
    assert_contains(text, "tunable    gain: double = 1\n");
    assert_contains(text, "input      vector: double[n] = 1 2\n");
    assert_contains(text, "input      text_in: string = \"a b\"\n");
    assert_contains(text, "input      gear_in: Gear = low\n               low | high\n");
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_goes_in_and_comes_out),
        cmocka_unit_test(its_ports_fit_those_of_c),
        cmocka_unit_test(a_structural_parameter_sizes_arrays),
        cmocka_unit_test(a_resized_array_has_the_values_of_the_fmu_until_it_is_given_others),
        cmocka_unit_test(a_bad_parameter_is_refused_with_the_cause),
        cmocka_unit_test(two_models_of_one_fmu_share_no_globals),
        cmocka_unit_test(it_is_described_without_being_run),
    };
    return cmocka_run_group_tests(tests, toy_enter_folder, toy_leave_folder);
}
