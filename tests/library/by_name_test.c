/* Adding, wiring and driving models by name. */
#include "library/loading.h"
#include "library/registry.h"

#include <tactus/checkpoint.h>

static tac_sim *sim_with_amplifier(void) {
    tac_sim *sim = sim_with(LIBRARY("devices"));
    assert_non_null(tac_add_named(sim, "Amplifier", "a"));
    return sim;
}

TEST(parameters_are_text_or_values_and_otherwise_defaults) {
    tac_sim *sim = sim_with_amplifier();
    Point corner = {3, 4};
    const Amplifier *b = tac_add_named(
        sim, "Amplifier", "b", {"gain", TAC_TEXT(" 0 ")}, {"delay", TAC_TEXT("25 ms")},
        {"pace", TAC_TEXT("fast")}, {"corners[0]", TAC_VALUE(Point, {1, 2})},
        {"corners[1]", TAC_VALUE(Point, corner)}, {"corners[1].y", TAC_TEXT("9")},
        {"label", TAC_TEXT("left")}, {"note", TAC_TEXT("kept")});
    assert_true(b->gain == 0 && b->delay == TAC_MS(25) && b->pace == FAST);
    assert_true(b->corners[0].y == 2 && b->corners[1].x == 3 && b->corners[1].y == 9);
    assert_string_equal(b->label, "left");
    assert_int_equal(tac_run(sim), TAC_IDLE);
    assert_string_equal(tac_bytes_text(b->note), "kept");
    assert_true(((const Amplifier *)tac_find_model(sim, "a"))->gain == 2);
    tac_sim_free(sim);
}

TEST(ports_are_driven_by_path) {
    tac_sim *sim = sim_with_amplifier();
    tac_add_named(sim, "Amplifier", "b", {"corners[0].x", TAC_TEXT("5")});
    tac_set_latency(tac_connect_paths(sim, "a.out", "b.in"), TAC_MS(2));
    TAC_FIFO(double) out;
    TAC_SLOT(Point) place;
    tac_watch_path(sim, "b.out", &out);
    tac_watch_path(sim, "b.place", &place);
    tac_key key;
    tac_schedule_path(sim, "a.in", tac_at(TAC_MS(1)), TAC_TEXT("100"), &key);
    tac_schedule_path(sim, "a.in", tac_at(TAC_MS(5)), TAC_VALUE(double, 1.5), NULL);
    assert_true(tac_cancel(sim, key));

    assert_int_equal(tac_run_until_held(&out, 1, TAC_MS(6)), TAC_DEADLINE);
    assert_int_equal(tac_now(sim), TAC_MS(6));
    assert_int_equal(tac_run_until_held(&out, 1, TAC_SECONDS(1)), TAC_OK);
    assert_int_equal(tac_now(sim), TAC_MS(7));
    assert_int_equal(tac_run_until_held(&out, 2, TAC_TIME_MAX), TAC_IDLE);
    double value = 0;
    Point point = {0};
    assert_true(tac_take(&out, &value) && value == 6);
    assert_true(tac_take(&place, &point) && point.x == 5);

    assert_int_equal(tac_query_path(sim, "b.would", TAC_TEXT("8"), double, &value), TAC_OK);
    assert_true(value == 16);
    uint64_t count = 0;
    float x = 0;
    assert_int_equal(tac_read_path(sim, "b.count", uint64_t, &count), TAC_OK);
    assert_int_equal(tac_read_path(sim, "b.corners[0].x", float, &x), TAC_OK);
    assert_true(count == 1 && x == 5);
    tac_sim_free(sim);
}

TEST(a_bench_has_its_parameters_settings_and_served_names) {
    double heard[2];
    for (size_t i = 0; i < 2; i++) {
        tac_sim *sim = tac_sim_new(&(tac_config){.seed = i ? 7 : 0});
        tac_load(sim, LIBRARY("devices"));
        assert_int_equal(tac_add_bench(sim, "Chain", {"is_loud", TAC_TEXT("yes")}), TAC_OK);
        assert_int_equal(tac_find_bench(sim, NULL)->until, TAC_MS(50));
        tac_date date;
        assert_int_equal(tac_date_at(sim, 0, &date), TAC_OK);
        assert_contains(tac_date_text(date).text, "2031-01-01");
        TAC_FIFO(double) line;
        tac_watch_path(sim, "line", &line);
        tac_process_path(sim, "line", TAC_TEXT("1"));
        assert_int_equal(tac_run_until_held(&line, 2, TAC_TIME_MAX), TAC_OK);
        assert_true(tac_take(&line, &heard[i]) && heard[i] == 300);
        assert_true(tac_take(&line, &heard[i]));
        tac_sim_free(sim);
    }
    assert_true(heard[0] == heard[1]);
}

TEST(a_bench_takes_the_members_of_its_models) {
    tac_sim *sim = sim_with(LIBRARY("devices"));
    assert_int_equal(tac_add_bench(sim, "Chain", {"second.gain", TAC_TEXT("9")}), TAC_OK);
    assert_true(((const Amplifier *)tac_find_model(sim, "second"))->gain == 9);
    tac_add_bench(sim, "Chain", {"second.gain", TAC_VALUE(double, 9)});
    assert_refused(sim, TAC_ERR_TYPE, "the value of a model's member must be text");
}

#define REFUSES(call, status, words)         \
    do {                                     \
        tac_sim *sim = sim_with_amplifier(); \
        tac_add_named(sim, "Echo", "echo");  \
        (void)(call);                        \
        assert_refused(sim, status, words);  \
    } while (0)
#define ADD(...) tac_add_named(sim, "Amplifier", "b", __VA_ARGS__)

TEST(mistakes_in_adding_are_named) {
    REFUSES(tac_add_named(sim, "Amplifeir", "b"), TAC_ERR_NAME, "did you mean Amplifier?");
    REFUSES(tac_add_named(sim, "Pump", "b"), TAC_ERR_NAME, "there are: Amplifier, Noise, Echo");
    REFUSES(tac_add_named(sim, "Chain", "b"), TAC_ERR_NAME, "Chain is a bench, not a type");
    REFUSES(tac_add_named(sim, "Echo", "a"), TAC_ERR_NAME, "cannot add a: duplicate name");
    REFUSES(tac_add_named(sim, "Echo", "a.b"), TAC_ERR_NAME, "has a dot");
    REFUSES(ADD({"gian", TAC_TEXT("1")}), TAC_ERR_NAME,
            "cannot add b: unknown parameter \"gian\"; did you mean gain?");
    REFUSES(ADD({"delay", TAC_TEXT("5")}), TAC_ERR_FORMAT, "cannot add b: delay: ");
    REFUSES(ADD({"gain", TAC_VALUE(int64_t, 1)}), TAC_ERR_TYPE, "long and double");
    REFUSES(ADD({"corners[2].x", TAC_TEXT("1")}), TAC_ERR_NAME, "not an index from [0] to [1]");
    REFUSES(ADD({"gain.x", TAC_TEXT("1")}), TAC_ERR_NAME, "is not a struct");
    REFUSES(tac_add_bench(sim, "Chain", {"gain", TAC_TEXT("-1")}), TAC_ERR_MODEL,
            "not be negative");
    REFUSES(tac_add_bench(sim, NULL, {"gains", TAC_TEXT("1")}), TAC_ERR_NAME, "did you mean gain?");
    REFUSES(tac_start(sim) || ADD({"gain", TAC_TEXT("1")}), TAC_ERR_STATE, "after the first step");
}

TEST(mistakes_with_ports_are_named) {
    TAC_SLOT(float) slot;
    float single;
    REFUSES(tac_connect_paths(sim, "a.in", "a.out"), TAC_ERR_PORT,
            "a.in is an input: connect an output to an input or a sink");
    REFUSES(tac_connect_paths(sim, "a.out", "a.would"), TAC_ERR_PORT, "a.would is a replier");
    REFUSES(tac_connect_paths(sim, "a.count", "a.in"), TAC_ERR_TYPE,
            "cannot connect a.count to a.in: the ports carry different types");
    REFUSES(tac_connect_paths(sim, "echo.opaque[0]", "a.in"), TAC_ERR_TYPE, "is not described");
    REFUSES(tac_connect_paths(sim, "a.output", "a.in"), TAC_ERR_NAME, "the ports of a are: in,");
    REFUSES(tac_watch_path(sim, "a.out", &slot), TAC_ERR_TYPE, "double and float");
    REFUSES(tac_process_path(sim, "a.in", TAC_NOTHING), TAC_ERR_TYPE, "void and double");
    REFUSES(tac_process_path(sim, "echo.opaque[1]", TAC_NOTHING), TAC_ERR_TYPE, "not described");
    REFUSES(tac_query_path(sim, "a.in", TAC_TEXT("1"), float, &single), TAC_ERR_PORT, "a replier");
    REFUSES(tac_query_path(sim, "a.would", TAC_TEXT("1"), float, &single), TAC_ERR_TYPE,
            "the variable is not of the type of the reply");
    REFUSES(tac_read_path(sim, "a.gain", float, &single), TAC_ERR_TYPE, "float and double");
    REFUSES(tac_read_path(sim, "b.gain", float, &single), TAC_ERR_NAME, "no model has the path");
}

/* A type whose size, ports and members are only known at run time: numbered outputs. */
typedef struct {
    const char *type;
    size_t count;
    char outputs[500][8];
} Sheet;

static void declare_from_sheet(tac__class *class_) {
    static const tac__handler none;
    const Sheet *sheet = class_->context;
    size_t count = sheet->count;
    tac__declare_model(class_,
                       &(tac__model_spec){sheet->type, .size = count * sizeof(tac__output)});
    for (size_t i = 0; i < count; i++)
        tac__declare_port(
            class_, &(tac__port_spec){sheet->outputs[i], TAC_PORT_OUTPUT, i * sizeof(tac__output),
                                      sizeof(tac__output), .count = 1,
                                      .value = {sizeof(double), alignof(double), TAC_TYPE(double)},
                                      .reply = {1, 1, TAC_TYPE(tac_nothing)}, .handler = &none});
}

static tac__declaration *sheet_type(void) {
    return declare_from_sheet;
}

TEST(a_type_may_be_described_at_run_time) {
    static Sheet sheets[] = {{"Motor", .count = 500}, {"Probe", 1, {"heat"}}};
    for (int i = 0; i < 500; i++)
        snprintf(sheets[0].outputs[i], sizeof sheets[0].outputs[i], "v%d", i);
    static const tac__export exports[] = {{"Motor", .type = sheet_type},
                                          {"Probe", .type = sheet_type}};
    tac_sim *sim = sim_with_amplifier();
    for (size_t i = 0; i < 2; i++) {
        tac__library library = {"sheets", .exports = {"", &exports[i], 1}, .context = &sheets[i]};
        assert_int_equal(tac__library_add(sim, &library, &(tac_error){0}), TAC_OK);
    }
    assert_string_equal(tac_model_type(tac_add_named(sim, "Motor", "motor")), "Motor");
    assert_string_equal(tac_model_type(tac_add_named(sim, "Probe", "probe")), "Probe");
    tac_connect_paths(sim, "motor.v499", "a.in");
    tac_connect_paths(sim, "probe.heat", "a.in");
    assert_int_equal(tac_process_path(sim, "motor.v499", TAC_TEXT("1")), TAC_OK);
    assert_int_equal(tac_process_path(sim, "probe.heat", TAC_TEXT("1")), TAC_OK);
    uint64_t count = 0;
    tac_read_path(sim, "a.count", uint64_t, &count);
    assert_int_equal(count, 2);
    assert_int_equal(tac_check_savable(sim, NULL), TAC_OK);
    tac_sim_free(sim);
}

typedef struct {
    int own;
} Local;
TAC_MODEL(Local, TAC_STATE(own));

TEST(a_program_cannot_copy_itself) {
    REFUSES(tac_offer(sim, TAC_EXPORT_WITH_GLOBALS(Local, "")), TAC_ERR_ARGUMENT, "can be copied");
}

TEST(a_program_offers_its_own_types) {
    tac_sim *sim = sim_with_amplifier();
    assert_int_equal(tac_offer(sim, TAC_EXPORT(Local, "Is here.")), TAC_OK);
    tac_add_named(tac_find_model(sim, "a"), "Local", "inner", {"own", TAC_TEXT("4")});
    assert_int_equal(tac_find(sim, Local, "a.inner")->own, 4);
    tac_offer(sim, TAC_EXPORT(Local, "Again."));
    assert_refused(sim, TAC_ERR_NAME, "there is a type Local already");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parameters_are_text_or_values_and_otherwise_defaults),
        cmocka_unit_test(ports_are_driven_by_path),
        cmocka_unit_test(a_bench_has_its_parameters_settings_and_served_names),
        cmocka_unit_test(a_bench_takes_the_members_of_its_models),
        cmocka_unit_test(mistakes_in_adding_are_named),
        cmocka_unit_test(mistakes_with_ports_are_named),
        cmocka_unit_test(a_type_may_be_described_at_run_time),
        cmocka_unit_test(a_program_cannot_copy_itself),
        cmocka_unit_test(a_program_offers_its_own_types),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
