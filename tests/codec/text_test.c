#include "check.h"

#include "codec/json.h"
#include "codec/leaves.h"
#include "codec/number_text.h"
#include "codec/schema.h"
#include "described.h"
#include "os/libc.h"
#include "type/type.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void assert_written(tac__buffer *out, const char *expected) {
    assert_string_equal(tac__buffer_text(out), expected);
    tac__buffer_free(out);
}

static void assert_json(const tac_type *type, const void *value, const char *expected) {
    tac__buffer out = {0};
    tac__json_add_value(&out, type, value);
    assert_written(&out, expected);
}

#define assert_scalar(Type, value, expected) assert_json(TAC_TYPE(Type), &(Type){value}, expected)

TEST(integers_print_as_printf_does) {
    for (uint64_t power = 1, i = 0; i < 20; i++, power *= 10)
        for (uint64_t number = power - 1; number <= power + 1; number++) {
            char text[24];
            snprintf(text, sizeof text, "%llu", (unsigned long long)number);
            assert_scalar(uint64_t, number, text);
        }
    assert_scalar(uint64_t, UINT64_MAX, "18446744073709551615");
    assert_scalar(int64_t, INT64_MIN, "-9223372036854775808");
    assert_scalar(int8_t, -5, "-5");
}

TEST(floats_take_their_usual_forms) {
    assert_scalar(double, 0, "0");
    assert_scalar(double, -0.0, "-0.0");
    assert_scalar(double, 1200, "1200");
    assert_scalar(double, -12.5, "-12.5");
    assert_scalar(double, 0.0001, "0.0001");
    assert_scalar(double, 0.1 + 0.2, "0.30000000000000004");
    assert_scalar(double, 1.5e-5, "1.5e-5");
    assert_scalar(double, 1e16, "1e16");
    assert_scalar(double, 5e-324, "5e-324");
    assert_scalar(double, DBL_MAX, "1.7976931348623157e308");
    assert_scalar(float, 0.1F, "0.1");
    assert_scalar(float, -INFINITY, "\"-inf\"");
    assert_scalar(double, -NAN, "\"nan\"");
}

static double read_back(const char *text, bool single) {
    return single ? strtof(text, NULL) : strtod(text, NULL);
}

static int count_significant_digits(const char *text) {
    text += strspn(text, "0.");
    size_t length = strcspn(text, "e");
    while (strchr("0.", text[length - 1]))
        length--;
    return (int)length - (memchr(text, '.', length) != NULL);
}

static void assert_exact_and_shortest(double number, bool single) {
    tac__buffer out = {0};
    if (single)
        tac__text_add_float(&out, (float)number);
    else
        tac__text_add_double(&out, number);
    const char *text = tac__buffer_text(&out);
    int digits = count_significant_digits(text);
    char shorter[400];
    snprintf(shorter, sizeof shorter, "%.*e", digits - 2, number);
    if (read_back(text, single) != number || (digits > 1 && read_back(shorter, single) == number))
        fail_msg("%a printed as %s", number, text);
    tac__buffer_free(&out);
}

TEST(floats_read_back_from_the_fewest_digits) {
    for (int exponent = -1070; exponent < 1024; exponent++)
        for (int i = 0; i < (abs(exponent) < 100 ? 100 : 2); i++) {
            double number =
                ldexp(1 + fmod(i * M_PI * (exponent + 0.5) * exponent, 0.999), exponent);
            assert_exact_and_shortest(number, false);
            assert_exact_and_shortest(nextafter(number, 0), false);
            if (number >= FLT_TRUE_MIN && number <= FLT_MAX)
                assert_exact_and_shortest((float)number, true);
        }
}

TEST(a_text_is_read_as_the_nearest_float) {
    static const struct {
        const char *text;
        double nearest;
    } cases[] = {
        {"9.546676135936264e-153", 0x1.fffffffffffffp-506},
        {"-1.9999999999999998889776975374843459576368", -0x1.fffffffffffffp0},
        {"1.99999999999999988897769753748434595763683319091796875", 2},
        {"9007199254740993.000000000000000000001", 0x1.0000000000001p53},
        {"1e23", 0x1.52d02c7e14af6p76},
        {"9.999999999999999999999999e22", 0x1.52d02c7e14af6p76},
        {"1.000000000000000000000001e23", 0x1.52d02c7e14af7p76},
        {"2.4703282292062327209e-324", 0x1p-1074},
        {" -0x1.8p1", -3},
    };
    char *end;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        if (tac__strtod(cases[i].text, &end, false) != cases[i].nearest || *end)
            fail_msg("%s is misread", cases[i].text);
    assert_true(tac__strtod("16777217.00000000000000000001", &end, true) == 16777218);
}

static void assert_string(const char *text, const char *expected) {
    tac__buffer out = {0};
    tac__json_add_text(&out, text);
    assert_written(&out, expected);
}

TEST(any_bytes_make_a_valid_json_string) {
    assert_string("", "\"\"");
    assert_string("a\"b\\\n\x01z", "\"a\\\"b\\\\\\n\\u0001z\"");
    assert_string("\xC2\xB5\xE2\x82\xAC\xF0\x9F\x9A\x80",
                  "\"\xC2\xB5\xE2\x82\xAC\xF0\x9F\x9A\x80\"");
    assert_string("\xC0\x80", "\"\\ufffd\\ufffd\"");
    assert_string("\xED\xA0\x80", "\"\\ufffd\\ufffd\\ufffd\"");
    assert_string("\xF4\x90\x80\x80", "\"\\ufffd\\ufffd\\ufffd\\ufffd\"");
    assert_string("\xE2\"\xE2", "\"\\ufffd\\\"\\ufffd\"");
}

TEST(every_kind_has_a_json_form) {
    Packet packet = sample_packet();
    assert_json(TAC_TYPE(Packet), &packet,
                "{\"id\":7,\"grid\":[[1,-2],[3,4]],\"label\":\"hi\",\"sent\":1500000000,"
                "\"waits\":[-1,0],\"level\":\"NotEmpty\",\"urgent\":true,"
                "\"key\":{\"model\":2,\"serial\":9},\"note\":\"6e\","
                "\"commands\":[{\"GoTo\":{\"x\":0.5,\"y\":-0.0,\"z\":1e100}},"
                "{\"Upload\":\"00ff\"}],\"body\":\"626f6479\"}");
    tac__value_release(TAC_TYPE(Packet), &packet);
    assert_scalar(Level, 9, "9");
    assert_scalar(Command, .verb = STOP, "\"Stop\"");
    assert_scalar(MaybeBytes, 0, "null");
    assert_scalar(tac_nothing, 0, "null");
}

TEST(leaves_are_named_by_path_and_exist_while_live) {
    Packet packet = sample_packet();
    tac__arena arena = {0};
    tac__leaves leaves;
    assert_int_equal(tac__leaves_list(&arena, TAC_TYPE(Packet), "", &leaves), TAC_OK);
    tac__buffer out = {0};
    for (const tac__leaf *leaf = leaves.items; leaf < leaves.items + leaves.count; leaf++) {
        const void *value = tac__leaf_find(leaf, &packet);
        tac__buffer_add_text(&out, leaf->name);
        tac__buffer_add_char(&out, '=');
        if (value)
            tac__text_add_leaf(&out, leaf->type, value);
        tac__buffer_add_char(&out, ' ');
    }
    assert_written(
        &out, "id=7 grid[0][0]=1 grid[0][1]=-2 grid[1][0]=3 grid[1][1]=4 label=hi "
              "sent=1500000000 waits[0]=-1 waits[1]=0 level=NotEmpty urgent=true key.model=2 "
              "key.serial=9 note=6e commands[0]=GoTo commands[0].Speed= commands[0].GoTo.x=0.5 "
              "commands[0].GoTo.y=-0.0 commands[0].GoTo.z=1e100 commands[0].Upload= "
              "commands[1]=Upload commands[1].Speed= commands[1].GoTo.x= commands[1].GoTo.y= "
              "commands[1].GoTo.z= commands[1].Upload=00ff body=626f6479 ");
    assert_int_equal(tac__leaves_list(&arena, TAC_TYPE(Vec3), "in", &leaves), TAC_OK);
    assert_string_equal(leaves.items[2].name, "in.z");
    assert_int_equal(tac__leaves_list(&arena, TAC_TYPE(tac_nothing), "in", &leaves), TAC_OK);
    assert_int_equal(leaves.count, 0);
    assert_int_equal(tac__leaves_list(&arena, TAC_TYPE(Wide), "in", &leaves), TAC_ERR_TYPE);
    tac__arena_free(&arena);
    tac__value_release(TAC_TYPE(Packet), &packet);
}

TEST(a_schema_states_shapes_and_ranges) {
    tac__buffer out = {0};
    tac__schema_add(&out, TAC_TYPE(int8_t));
    assert_written(&out,
                   "{\"$schema\":\"https://json-schema.org/draft/2020-12/schema\","
                   "\"type\":\"integer\",\"format\":\"int8\",\"minimum\":-128,\"maximum\":127}");
    tac__schema_add(&out, TAC_TYPE(Packet));
    const char *schema = tac__buffer_text(&out);
    assert_contains(schema, "\"label\":{\"type\":\"string\",\"maxLength\":5}");
    assert_contains(schema, "\"enum\":[\"EMPTY\",\"NotEmpty\",\"SUNK\"]");
    assert_contains(schema, "\"required\":[\"secs\",\"nanos\"]");
    assert_contains(schema, "\"oneOf\":[{\"type\":\"string\",\"const\":\"Stop\"},"
                            "{\"type\":\"object\",\"properties\":{\"Speed\":{\"type\":\"number\"");
    assert_contains(schema, "\"urgent\",\"key\",\"commands\",\"body\"]");
    tac__schema_add(&out, TAC_TYPE(Wide));
    assert_int_equal(out.status, TAC_ERR_TYPE);
    tac__buffer_free(&out);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_print_as_printf_does),
        cmocka_unit_test(floats_take_their_usual_forms),
        cmocka_unit_test(floats_read_back_from_the_fewest_digits),
        cmocka_unit_test(a_text_is_read_as_the_nearest_float),
        cmocka_unit_test(any_bytes_make_a_valid_json_string),
        cmocka_unit_test(every_kind_has_a_json_form),
        cmocka_unit_test(leaves_are_named_by_path_and_exist_while_live),
        cmocka_unit_test(a_schema_states_shapes_and_ranges),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
