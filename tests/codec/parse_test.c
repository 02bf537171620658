#include "check.h"

#include "codec/parse.h"
#include "described.h"

typedef enum { MILLI, MEGA } Prefix;
TAC_ENUM(Prefix, (MILLI, "mhz"), (MEGA, "Mhz"));

#define assert_parsed(Type, text, expected)                                             \
    do {                                                                                \
        Type value = 0;                                                                 \
        assert_int_equal(tac__value_parse(TAC_TYPE(Type), text, &value, NULL), TAC_OK); \
        assert_true(value == (expected));                                               \
    } while (0)

static void assert_refused(const tac_type *type, const char *text, const char *cause) {
    alignas(tac_bytes) char value[sizeof(Vec3)] = "as it was";
    tac_error error = {0};
    assert_true(tac__value_parse(type, text, value, &error) < 0);
    assert_contains(error.message, cause);
    assert_string_equal(value, "as it was");
}

TEST(integers_fill_their_range_and_no_more) {
    assert_parsed(int8_t, " -128\r\n", -128);
    assert_parsed(int, "010", 10);
    assert_parsed(int, "1.5E6", 1500000);
    assert_parsed(uint8_t, "0XfF", 255);
    assert_parsed(int64_t, "-9223372036854775808", INT64_MIN);
    assert_parsed(uint64_t, "18446744073709551615", UINT64_MAX);
    assert_refused(TAC_TYPE(int8_t), "128", "from -128 to 127");
    assert_refused(TAC_TYPE(uint64_t), "-1", "from 0 to 18446744073709551615");
    assert_refused(TAC_TYPE(uint64_t), "18446744073709551616", "from 0 to");
    assert_refused(TAC_TYPE(uint64_t), "0x10000000000000000", "from 0 to");
    assert_refused(TAC_TYPE(int), "2.5", "\"2.5\" is not an integer");
    assert_refused(TAC_TYPE(int), "0x", "not an integer");
    assert_refused(TAC_TYPE(int), "", "not an integer");
}

TEST(floats_bools_and_times_are_read) {
    assert_parsed(double, " 1e-3 ", 0.001);
    assert_parsed(float, "0.1", 0.1F);
    assert_parsed(bool, "Yes ", true);
    assert_parsed(bool, "OFF", false);
    assert_parsed(tac_duration, "2 min", TAC_MINUTES(2));
    assert_refused(TAC_TYPE(double), "1,5", "not a number");
    assert_refused(TAC_TYPE(float), "1e39", "does not fit in a float");
    assert_refused(TAC_TYPE(double), "1e-400", "does not fit in a double");
    assert_refused(TAC_TYPE(bool), "2", "not true or false");
    assert_refused(TAC_TYPE(tac_time), "2", "needs a unit");
}

TEST(an_enum_ignores_case_unless_that_is_ambiguous) {
    assert_parsed(Level, " notempty ", WET);
    assert_parsed(Level, "SUNK", SUNK);
    assert_parsed(Prefix, "Mhz", MEGA);
    assert_refused(TAC_TYPE(Prefix), "MHZ", "not one of mhz, Mhz");
    assert_refused(TAC_TYPE(Level), "full", "\"full\" is not one of EMPTY, NotEmpty, SUNK");
}

TEST(a_string_needs_room_for_its_end) {
    const tac_type *label = TAC_TYPE(Packet)->fields[2].type;
    char value[6];
    assert_int_equal(tac__value_parse(label, " a B ", value, NULL), TAC_OK);
    assert_string_equal(value, " a B ");
    assert_refused(label, "123456", "longer than 5 bytes");
}

TEST(an_optional_replaces_what_it_held) {
    MaybeBytes note = {0};
    assert_int_equal(tac__value_parse(TAC_TYPE(MaybeBytes), "hello", &note, NULL), TAC_OK);
    assert_true(note.present);
    assert_string_equal(tac_bytes_text(note.value), "hello");
    assert_int_equal(tac__value_parse(TAC_TYPE(MaybeBytes), "None", &note, NULL), TAC_OK);
    assert_false(note.present);
}

TEST(other_types_are_refused) {
    assert_refused(TAC_TYPE(Vec3), "1", "only a number");
    assert_refused(NULL, "1", "only a number");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_fill_their_range_and_no_more),
        cmocka_unit_test(floats_bools_and_times_are_read),
        cmocka_unit_test(an_enum_ignores_case_unless_that_is_ambiguous),
        cmocka_unit_test(a_string_needs_room_for_its_end),
        cmocka_unit_test(an_optional_replaces_what_it_held),
        cmocka_unit_test(other_types_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
