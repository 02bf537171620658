#include "check.h"

#include "codec/cbor_writer.h"
#include "codec/decode.h"
#include "codec/json.h"
#include "described.h"
#include "type/type.h"

#include <stdlib.h>

typedef struct {
    bool present;
    MaybeBytes value;
} Twice;
TAC_OPTIONAL(Twice, present, (value, MaybeBytes));

typedef struct {
    MaybeBytes note;
    tac_bytes pages[40];
} Book;
TAC_STRUCT(Book, (note, MaybeBytes), pages);

#define LABEL (TAC_TYPE(Packet)->fields[2].type)

/* CBOR from pairs of hexadecimal digits, and 'quoted' text strings shorter than 24 bytes. */
static tac__buffer assemble(const char *source) {
    tac__buffer bytes = {0};
    for (source += strspn(source, " "); *source; source += strspn(source, " ")) {
        size_t length = *source == '\'' ? strcspn(source + 1, "'") : 0;
        long head =
            length ? 0x60 + (long)length : strtol((char[]){source[0], source[1], 0}, NULL, 16);
        tac__buffer_add_char(&bytes, (char)head);
        tac__buffer_add(&bytes, source + 1, length);
        source += length + 2;
    }
    return bytes;
}

static void assert_same(tac__buffer *a, tac__buffer *b) {
    assert_int_equal(a->size, b->size);
    assert_memory_equal(a->data, b->data, a->size);
    tac__buffer_free(a);
    tac__buffer_free(b);
}

static void assert_encoded(const tac_type *type, const void *value, const tac_date *epoch,
                           const char *source) {
    tac__buffer out = {0};
    tac__buffer expected = assemble(source);
    tac__cbor_add_value(&out, type, value, epoch);
    assert_same(&out, &expected);
}

/* A client's payload gives JSON, or an error that leaves the value alone. */
static void assert_payload(const tac_type *type, const char *source, const char *expected) {
    static const Book zeros;
    Book value = zeros;
    tac__buffer bytes = assemble(source);
    tac__buffer json = {0};
    tac_error error;
    if (tac__cbor_decode_payload(bytes.data, bytes.size, type, &value, NULL, &error) == TAC_OK) {
        tac__json_add_value(&json, type, &value);
        assert_string_equal(tac__buffer_text(&json), expected);
        tac__value_release(type, &value);
    } else {
        assert_string_equal(error.message, expected);
        assert_memory_equal(&value, &zeros, sizeof zeros);
    }
    tac__buffer_free(&bytes);
    tac__buffer_free(&json);
}

static void restore(const tac_type *type, const void *value, void *copy) {
    tac__buffer out = {0};
    tac__cbor_add_value(&out, type, value, NULL);
    tac_error error;
    tac__cbor_reader reader = tac__cbor_open(out.data, out.size, &error);
    if (!tac__cbor_get_value(&reader, type, copy) || !tac__cbor_finish(&reader))
        fail_msg("%s", error.message);
    tac__buffer_free(&out);
}

static void assert_bit_exact(const tac_type *type, const void *value) {
    uint64_t copy = 0;
    restore(type, value, &copy);
    assert_memory_equal(&copy, value, type->size);
}

static const char packet_cbor[] =
    "ab 'id' 07 'grid' 82 820121 820304 'label' 'hi' 'sent' a2 'secs' 01 'nanos' 1a1dcd6500"
    "'waits' 82 a2 'secs' 20 'nanos' 1a3b9ac9ff a2 'secs' 00 'nanos' 00"
    "'level' 'NotEmpty' 'urgent' f5 'key' a2 'model' 02 'serial' 09 'note' 416e 'commands' 82"
    "a1 'GoTo' a3 'x' fb3fe0000000000000 'y' fb8000000000000000 'z' fb54b249ad2594c37d"
    "a1 'Upload' 4200ff 'body' 44626f6479";

TEST(every_kind_is_encoded_and_restored) {
    Packet packet = sample_packet();
    Packet copy = {0};
    tac_bytes_new(&copy.body, "replaced", 8);
    assert_encoded(TAC_TYPE(Packet), &packet, NULL, packet_cbor);
    restore(TAC_TYPE(Packet), &packet, &copy);
    assert_encoded(TAC_TYPE(Packet), &copy, NULL, packet_cbor);
    tac__value_release(TAC_TYPE(Packet), &packet);
    tac__value_release(TAC_TYPE(Packet), &copy);
    assert_encoded(TAC_TYPE(tac_nothing), &(tac_nothing){0}, NULL, "f6");
    assert_encoded(TAC_TYPE(Command), &(Command){.verb = STOP}, NULL, "'Stop'");
}

TEST(odd_values_are_restored_bit_for_bit) {
    assert_bit_exact(TAC_TYPE(double), &(uint64_t){0xfff0000000000123});
    assert_bit_exact(TAC_TYPE(float), &(uint32_t){0x7f800123});
    assert_bit_exact(TAC_TYPE(float), &(float){-0.0F});
    assert_bit_exact(TAC_TYPE(int64_t), &(int64_t){INT64_MIN});
    assert_bit_exact(TAC_TYPE(uint64_t), &(uint64_t){UINT64_MAX});
    assert_bit_exact(TAC_TYPE(tac_time), &(tac_time){TAC_TIME_INVALID});
    assert_bit_exact(TAC_TYPE(tac_time), &(tac_time){TAC_TIME_MAX});
    assert_bit_exact(TAC_TYPE(Level), &(Level){-7});
    assert_bit_exact(LABEL, "\xff full");
}

TEST(an_absent_value_inside_a_present_one_is_kept_apart) {
    Twice copy = {0};
    assert_encoded(TAC_TYPE(Twice), &copy, NULL, "f6");
    restore(TAC_TYPE(Twice), &(Twice){.present = true}, &copy);
    assert_encoded(TAC_TYPE(Twice), &copy, NULL, "81 f6");
}

TEST(only_times_count_from_the_epoch) {
    tac_date epoch = {10, 999999999};
    assert_encoded(TAC_TYPE(tac_time), &(tac_time){2}, &epoch, "a2 'secs' 0b 'nanos' 01");
    assert_encoded(TAC_TYPE(tac_duration), &(tac_time){2}, &epoch, "a2 'secs' 00 'nanos' 02");
    tac__buffer bytes = assemble("a2 'secs' 0b 'nanos' 01");
    tac_time time = 0;
    tac_error error;
    tac__cbor_decode_payload(bytes.data, bytes.size, TAC_TYPE(tac_time), &time, &epoch, &error);
    assert_int_equal(time, 2);
    tac__cbor_decode_payload(bytes.data, bytes.size, TAC_TYPE(tac_duration), &time, &epoch, &error);
    assert_int_equal(time, TAC_SECONDS(11) + 1);
    tac__buffer_free(&bytes);
}

TEST(a_client_may_spell_values_in_several_ways) {
    assert_payload(TAC_TYPE(Vec3), "a3 'z' 22 'x' f93e00 'y' fa3e800000",
                   "{\"x\":1.5,\"y\":0.25,\"z\":-3}");
    assert_payload(TAC_TYPE(float), "fb3fb999999999999a", "0.1");
    assert_payload(TAC_TYPE(Level), "a1 'SUNK' f6", "\"SUNK\"");
    assert_payload(TAC_TYPE(Command), "a1 'Stop' f6", "\"Stop\"");
    assert_payload(TAC_TYPE(Command), "a1 'Speed' 03", "{\"Speed\":3}");
    assert_payload(TAC_TYPE(tac_bytes), "82 01 18ff", "\"01ff\"");
}

TEST(an_error_names_the_field_and_the_cause) {
    assert_payload(TAC_TYPE(Packet), "a2 'body' 4100 'commands' 82 'Stop' a1 'GoTo' a1 'x' 'a'",
                   "Packet.commands[1].GoTo.x: expected a number, found a string");
    assert_payload(TAC_TYPE(Packet), "a1 'id' 190100",
                   "Packet.id: expected an integer from 0 to 255");
    assert_payload(TAC_TYPE(Packet), "a1 'grid' 80", "Packet.grid: expected 2 elements, found 0");
    assert_payload(TAC_TYPE(Packet), "a1 'body' 81 f5",
                   "Packet.body[0]: expected an integer, found a bool");
    assert_payload(TAC_TYPE(Book), "a0", "Book: the field \"pages\" is missing");
    assert_payload(TAC_TYPE(Book), "a2 'note' 4100 'note' 4100",
                   "Book: the field \"note\" is repeated");
    assert_payload(TAC_TYPE(Vec3), "a1 'w\n\xff' 00", "Vec3: the field \"w??\" is unknown");
    assert_payload(TAC_TYPE(Command), "'Speed'", "Command: the variant \"Speed\" needs a value");
    assert_payload(TAC_TYPE(Command), "a0", "Command: expected a name, or a map of one entry");
    assert_payload(TAC_TYPE(Level), "'Full'",
                   "Level: \"Full\" is not one of EMPTY, NotEmpty, SUNK");
    assert_payload(TAC_TYPE(float), "fb54b249ad2594c37d",
                   "float: the number does not fit in a float");
    assert_payload(TAC_TYPE(uint8_t), "3bffffffffffffffff",
                   "unsigned char: expected an integer from 0 to 255");
    assert_payload(TAC_TYPE(tac_time), "a2 'secs' 00 'nanos' 1a3b9aca00",
                   "tac_time: nanos is a whole second or more");
    assert_payload(TAC_TYPE(tac_time), "a2 'secs' 1b7fffffffffffffff 'nanos' 00",
                   "tac_time: the time is over 292 years away");
    assert_payload(TAC_TYPE(Wide), "00", "Wide: Wide is not described");
}

TEST(a_client_cannot_send_what_a_handler_would_not_expect) {
    assert_payload(TAC_TYPE(Level), "09", "Level: expected a name, found an integer");
    assert_payload(LABEL, "'123456'", "array: the string is longer than 5 bytes");
    assert_payload(LABEL, "624100", "array: the string contains a zero byte");
    assert_payload(TAC_TYPE(tac_bytes), "4100 00",
                   "tac_bytes: more data follows the end of the CBOR item");
}

TEST(malformed_input_is_refused_at_once) {
    const char *cut_short = "tac_bytes: the CBOR data ends too soon";
    assert_payload(TAC_TYPE(tac_bytes), "", cut_short);
    assert_payload(TAC_TYPE(tac_bytes), "5bffffffffffffffff 00", cut_short);
    assert_payload(TAC_TYPE(tac_bytes), "9b00000000ffffffff 00", cut_short);
    assert_payload(TAC_TYPE(tac_bytes), "bb8000000000000000 00", cut_short);
    assert_payload(TAC_TYPE(int), "1c", "int: byte 0x1c starts no CBOR item");
    assert_payload(TAC_TYPE(tac_key), "a1 7f ff",
                   "tac_key: indefinite lengths and undefined are not supported in CBOR");
}

TEST(a_value_cut_anywhere_changes_nothing) {
    tac__buffer bytes = assemble(packet_cbor);
    Packet packet = sample_packet();
    for (size_t size = 0; size < bytes.size; size++) {
        tac_error error;
        tac__cbor_reader reader = tac__cbor_open(bytes.data, size, &error);
        assert_false(tac__cbor_get_value(&reader, TAC_TYPE(Packet), &packet));
        assert_int_equal(error.status, TAC_ERR_FORMAT);
        assert_encoded(TAC_TYPE(Packet), &packet, NULL, packet_cbor);
    }
    tac__value_release(TAC_TYPE(Packet), &packet);
    tac__buffer_free(&bytes);
}

TEST(a_document_is_read_item_by_item) {
    tac__buffer out = assemble("a2 'deep'");
    for (int i = 0; i < 100000; i++)
        tac__cbor_add_array(&out, 1);
    tac__cbor_add_map(&out, 1);
    tac__cbor_add_double(&out, 1);
    tac__cbor_add_null(&out);
    tac__cbor_add_text(&out, "list");
    tac__cbor_add_array(&out, 4);
    tac__cbor_add_signed(&out, INT64_MIN);
    tac__cbor_add_unsigned(&out, UINT64_MAX);
    tac__cbor_add_bool(&out, true);
    tac__cbor_add_text(&out, "this");

    tac_error error;
    tac__cbor_reader reader = tac__cbor_open(out.data, out.size, &error);
    size_t count;
    int64_t least;
    uint64_t most;
    bool truth;
    tac__span key;
    assert_true(tac__cbor_get_map(&reader, &count) && count == 2);
    assert_true(tac__cbor_get_span(&reader, &key) && tac__span_is(key, "deep"));
    assert_true(tac__cbor_skip(&reader));
    assert_true(tac__cbor_get_span(&reader, &key) && tac__span_is(key, "list"));
    assert_true(tac__cbor_get_array(&reader, &count) && count == 4);
    assert_true(tac__cbor_get_signed(&reader, &least) && least == INT64_MIN);
    assert_true(tac__cbor_get_unsigned(&reader, &most) && most == UINT64_MAX);
    assert_true(tac__cbor_get_bool(&reader, &truth) && truth);
    assert_false(tac__cbor_get_bool(&reader, &truth));
    assert_false(tac__cbor_finish(&reader));
    assert_int_equal(error.status, TAC_ERR_TYPE);
    tac__buffer_free(&out);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_is_encoded_and_restored),
        cmocka_unit_test(odd_values_are_restored_bit_for_bit),
        cmocka_unit_test(an_absent_value_inside_a_present_one_is_kept_apart),
        cmocka_unit_test(only_times_count_from_the_epoch),
        cmocka_unit_test(a_client_may_spell_values_in_several_ways),
        cmocka_unit_test(an_error_names_the_field_and_the_cause),
        cmocka_unit_test(a_client_cannot_send_what_a_handler_would_not_expect),
        cmocka_unit_test(malformed_input_is_refused_at_once),
        cmocka_unit_test(a_value_cut_anywhere_changes_nothing),
        cmocka_unit_test(a_document_is_read_item_by_item),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
