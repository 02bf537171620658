/* Loading libraries, and private copies of them. */
#include "library/loading.h"

#include <stdlib.h>
#include <tactus/checkpoint.h>
#include <uv.h>

static double answer_of(tac_sim *sim, const char *type, const char *name) {
    char in[32];
    char out[32];
    snprintf(in, sizeof in, "%s.in", name);
    snprintf(out, sizeof out, "%s.out", name);
    TAC_SLOT(double) slot;
    double value = 0;
    assert_non_null(tac_add_named(sim, type, name));
    assert_int_equal(tac_watch_path(sim, out, &slot), TAC_OK);
    assert_int_equal(tac_process_path(sim, in, TAC_TEXT("4")), TAC_OK);
    assert_true(tac_take(&slot, &value));
    tac_sim_free(sim);
    return value;
}

static tac_sim *sim_with_both(void) {
    tac_sim *sim = sim_with(LIBRARY("devices"));
    assert_int_equal(tac_load(sim, LIBRARY("rival")), TAC_OK);
    assert_int_equal(tac_load(sim, LIBRARY("devices")), TAC_OK);
    return sim;
}

TEST(two_libraries_may_have_one_name_for_different_types) {
    assert_true(answer_of(sim_with_both(), "devices.Amplifier", "a") == 8);
    assert_true(answer_of(sim_with_both(), "rival.Amplifier", "a") == -4);
    tac_sim *sim = sim_with_both();
    assert_null(tac_add_named(sim, "Amplifier", "a"));
    assert_refused(sim, TAC_ERR_NAME, "say which type: devices.Amplifier or rival.Amplifier");
}

TEST(payloads_are_compared_by_their_fields) {
    tac_sim *sim = sim_with_both();
    tac_add_named(sim, "devices.Amplifier", "a");
    tac_add_bench(sim, "Chain");
    tac_add_named(sim, "rival.Amplifier", "b");
    tac_connect_paths(sim, "a.place", "b.spot");
    assert_int_equal(tac_sim_status(sim), TAC_OK);
    tac_connect_paths(sim, "a.place", "b.place");
    assert_refused(sim, TAC_ERR_TYPE, "the ports carry different types: each has a Point of its");
}

TEST(a_bench_may_add_by_name) {
    tac_sim *sim = sim_with(LIBRARY("rival"));
    assert_int_equal(tac_add_bench(sim, NULL, {"offset", TAC_TEXT("7")}), TAC_OK);
    double offset = 0;
    assert_int_equal(tac_read_path(sim, "a.offset", double, &offset), TAC_OK);
    assert_true(offset == 7);
    assert_int_equal(tac_run(sim), TAC_IDLE);
    tac_sim_free(sim);
}

TEST(what_cannot_be_used_is_refused_by_name) {
    static const struct {
        const char *path, *cause;
    } cases[] = {
        {LIBRARY("future"), "it was built for Tactus 7.3.1, and this is " TAC_VERSION},
        {LIBRARY("coarse"), "its resolution is the millisecond, and this program's"},
        {LIBRARY("unlisted"), "it has no TAC_LIBRARY"},
        {LIBRARY("missing"), "no such file"},
        {FOLDER, "it is not a file"},
#ifdef _WIN32
        {FOLDER "/CTestTestfile.cmake", "is no DLL for this processor"},
#else
        {FOLDER "/CTestTestfile.cmake", "invalid ELF header"},
        {LIBRARY("needy"), "tac_call_of_another_version; it needs the same version of Tactus"},
#endif
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        tac_sim *sim = tac_sim_new(NULL);
        tac_status status = tac_load(sim, cases[i].path);
        assert_true(status < 0);
        assert_contains(tac_sim_error(sim), cases[i].path);
        assert_refused(sim, status, cases[i].cause);
    }
}

/* Replaces a file, as a linker does, with at most `size` bytes of another. */
static void install(const char *from, size_t size, const char *to) {
    remove(to);
    FILE *source = fopen(from, "rb");
    FILE *target = fopen(to, "wb");
    assert_true(source && target);
    for (int byte; size-- > 0 && (byte = getc(source)) != EOF;)
        putc(byte, target);
    fclose(source);
    assert_int_equal(fclose(target), 0);
}

TEST(a_file_that_is_cut_short_is_refused) {
    install(LIBRARY("devices"), 5000, LIBRARY("cut"));
    tac_sim *sim = tac_sim_new(NULL);
    tac_load(sim, LIBRARY("cut"));
    assert_refused(sim, TAC_ERR_IO, "the file is cut short");
}

TEST(a_library_that_is_built_again_runs_its_new_code) {
    install(LIBRARY("devices"), SIZE_MAX, LIBRARY("changing"));
    tac_sim *before = sim_with(LIBRARY("changing"));
    install(LIBRARY("rival"), SIZE_MAX, LIBRARY("changing"));
    assert_true(answer_of(sim_with(LIBRARY("changing")), "Amplifier", "a") == -4);
    assert_true(answer_of(before, "Amplifier", "a") == 8);

    install(LIBRARY("firmware"), SIZE_MAX, LIBRARY("changing"));
    tac_sim *sim = sim_with(LIBRARY("changing"));
    install(LIBRARY("rival"), SIZE_MAX, LIBRARY("changing"));
    assert_null(tac_add_named(sim, "Counter", "a"));
    assert_refused(sim, TAC_ERR_IO, "has changed since it was loaded");
}

static uint64_t add(tac_sim *sim, const char *path, uint64_t amount) {
    uint64_t total = 0;
    assert_int_equal(tac_query_path(sim, path, TAC_VALUE(uint64_t, amount), uint64_t, &total), 0);
    return total;
}

TEST(each_model_with_globals_has_its_own) {
    char folder[] = FOLDER "/copies-XXXXXX";
    assert_non_null(mkdtemp(folder));
    uv_os_setenv(TAC__TEMPORARY_VARIABLE, folder);
    for (int again = 0; again < 2; again++) {
        tac_sim *sim = sim_with(LIBRARY("firmware"));
        tac_add_named(sim, "Counter", "a");
        tac_add_named(sim, "Counter", "b");
        assert_int_equal(add(sim, "a.add", 1), 101);
        assert_int_equal(add(sim, "b.add", 20), 120);
        assert_int_equal(add(sim, "a.add", 1), 102);
        tac_bytes checkpoint;
        tac_save_bytes(sim, &checkpoint);
        assert_refused(sim, TAC_ERR_TYPE, "a, a Counter, keeps globals");
    }
    assert_int_equal(remove(folder), 0); /* so it is empty */

    tac_sim *sim = sim_with(LIBRARY("firmware"));
    assert_null(tac_add_named(sim, "Counter", "a"));
    uv_os_unsetenv(TAC__TEMPORARY_VARIABLE);
    assert_refused(sim, TAC_ERR_IO, "(" TAC__TEMPORARY_VARIABLE "): no such file or directory");
}

TEST(globals_are_saved_by_hooks) {
    tac_sim *sim = sim_with(LIBRARY("firmware"));
    tac_add_named(sim, "SavedCounter", "a");
    tac_add_named(sim, "SavedCounter", "b");
    add(sim, "a.add", 5);
    tac_bytes checkpoint;
    assert_int_equal(tac_save_bytes(sim, &checkpoint), TAC_OK);
    add(sim, "a.add", 5);
    add(sim, "b.add", 7);
    assert_int_equal(tac_restore_bytes(sim, checkpoint.data, checkpoint.size), TAC_OK);
    assert_int_equal(add(sim, "a.add", 0), 105);
    assert_int_equal(add(sim, "b.add", 0), 100);
    tac_bytes_release(&checkpoint);
    tac_sim_free(sim);
}

TEST(a_library_describes_itself) {
    tac_sim *sim = sim_with(LIBRARY("devices"));
    char *text;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    assert_int_equal(tac_describe(sim, file), TAC_OK);
    fclose(file);
    assert_contains(text, "devices: Devices for tests.\n\n  model Amplifier: Multiplies.\n"
                          "    input      in: double\n");
    assert_contains(text, "replier    would: double -> double\n");
    assert_contains(text, "output     opaque[2]: (undescribed)\n");
    assert_contains(text, "parameter  gain: double = 2  # What it multiplies by\n");
    assert_contains(text, "member     corners: Point[2]\n");
    assert_contains(text, "parameter  period: tac_duration = 1 ms\n");
    assert_contains(text, "bench Chain: Noise, twice amplified.\n"
                          "    parameter  gain: double = 3  # Of the first stage\n");
    assert_contains(text, "type Pace: Slow | Fast\n");
    assert_contains(text, "type Route: list of Point\n");
    free(text);
    tac_sim_free(sim);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_libraries_may_have_one_name_for_different_types),
        cmocka_unit_test(payloads_are_compared_by_their_fields),
        cmocka_unit_test(a_bench_may_add_by_name),
        cmocka_unit_test(what_cannot_be_used_is_refused_by_name),
        cmocka_unit_test(a_file_that_is_cut_short_is_refused),
        cmocka_unit_test(a_library_that_is_built_again_runs_its_new_code),
        cmocka_unit_test(each_model_with_globals_has_its_own),
        cmocka_unit_test(globals_are_saved_by_hooks),
        cmocka_unit_test(a_library_describes_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
