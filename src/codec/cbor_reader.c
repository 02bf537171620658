#include "codec/cbor_reader.h"

#include "base/error.h"
#include "base/memory.h"

#include <cbor.h>
#include <stdarg.h>
#include <stdio.h>

/* libcbor calls back with each item; these only store it, which makes a pull parser of it. */

#define STORE(name, Argument, sort, member)                                                    \
    static void name(void *item, Argument value) {                                             \
        *(tac__cbor_item *)item = (tac__cbor_item){.kind = TAC__CBOR_##sort, .member = value}; \
    }
#define STORE_INTEGERS(bits)                               \
    STORE(on_uint##bits, uint##bits##_t, UNSIGNED, number) \
    STORE(on_negint##bits, uint##bits##_t, NEGATIVE, number)

STORE_INTEGERS(8)
STORE_INTEGERS(16)
STORE_INTEGERS(32)
STORE_INTEGERS(64)
STORE(on_bool, bool, BOOL, number)
STORE(on_float, float, FLOAT, as_float)
STORE(on_double, double, DOUBLE, as_double)
STORE(on_array, size_t, ARRAY, number)
STORE(on_map, size_t, MAP, number)
STORE(on_tag, uint64_t, TAG, number)

static void on_bytes(void *item, cbor_data data, size_t size) {
    *(tac__cbor_item *)item =
        (tac__cbor_item){.kind = TAC__CBOR_BYTES, .span = {(const char *)data, size}};
}

static void on_text(void *item, cbor_data data, size_t size) {
    on_bytes(item, data, size);
    ((tac__cbor_item *)item)->kind = TAC__CBOR_TEXT;
}

static void on_null(void *item) {
    ((tac__cbor_item *)item)->kind = TAC__CBOR_NULL;
}

static void on_unsupported(void *item) {
    ((tac__cbor_item *)item)->kind = TAC__CBOR_UNSUPPORTED;
}

static const struct cbor_callbacks callbacks = {
    .uint8 = on_uint8,
    .uint16 = on_uint16,
    .uint32 = on_uint32,
    .uint64 = on_uint64,
    .negint8 = on_negint8,
    .negint16 = on_negint16,
    .negint32 = on_negint32,
    .negint64 = on_negint64,
    .boolean = on_bool,
    .float2 = on_float,
    .float4 = on_float,
    .float8 = on_double,
    .array_start = on_array,
    .map_start = on_map,
    .tag = on_tag,
    .byte_string = on_bytes,
    .string = on_text,
    .null = on_null,
    .undefined = on_unsupported,
    .byte_string_start = on_unsupported,
    .string_start = on_unsupported,
    .indef_array_start = on_unsupported,
    .indef_map_start = on_unsupported,
    .indef_break = on_unsupported,
};

tac__cbor_reader tac__cbor_open(const void *data, size_t size, tac_error *error) {
    const uint8_t *start = size ? data : (const void *)"";
    return (tac__cbor_reader){.at = start, .end = start + size, .error = error};
}

bool tac__cbor_fail(tac__cbor_reader *reader, tac_status status, const char *format, ...) {
    if (reader->failed)
        return false;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reader->error->message, TAC_MESSAGE_SIZE, format, arguments);
    va_end(arguments);
    reader->error->status = status;
    reader->failed = true;
    return false;
}

bool tac__cbor_mismatch(tac__cbor_reader *reader, const char *expected,
                        const tac__cbor_item *found) {
    static const char *const names[] = {
        [TAC__CBOR_NULL] = "null",           [TAC__CBOR_BOOL] = "a bool",
        [TAC__CBOR_UNSIGNED] = "an integer", [TAC__CBOR_NEGATIVE] = "a negative integer",
        [TAC__CBOR_FLOAT] = "a float",       [TAC__CBOR_DOUBLE] = "a float",
        [TAC__CBOR_BYTES] = "bytes",         [TAC__CBOR_TEXT] = "a string",
        [TAC__CBOR_ARRAY] = "an array",      [TAC__CBOR_MAP] = "a map",
        [TAC__CBOR_TAG] = "a tagged item",   [TAC__CBOR_UNSUPPORTED] = "an unsupported item",
    };
    return tac__cbor_fail(reader, TAC_ERR_TYPE, "expected %s, found %s", expected,
                          names[found->kind]);
}

bool tac__cbor_blame(tac__cbor_reader *reader, const char *format, ...) {
    char piece[TAC_MESSAGE_SIZE / 4];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(piece, sizeof piece, format, arguments);
    va_end(arguments);
    tac_error cause = *reader->error;
    tac__error_set(reader->error, cause.status, "%s%s%s", piece, reader->has_path ? "" : ": ",
                   cause.message);
    reader->has_path = true;
    return false;
}

static size_t remaining(const tac__cbor_reader *reader) {
    return (size_t)(reader->end - reader->at);
}

static bool cut_short(tac__cbor_reader *reader) {
    return tac__cbor_fail(reader, TAC_ERR_FORMAT, "the CBOR data ends too soon");
}

/* Whether the input can hold what an item declares. Each item to come takes a byte at least. */
static bool fits(const tac__cbor_reader *reader, const tac__cbor_item *item) {
    if (tac__cbor_is_span(item))
        return item->span.size <= (size_t)((const char *)reader->end - item->span.data);
    if (item->kind == TAC__CBOR_MAP)
        return item->number <= remaining(reader) / 2;
    return item->kind != TAC__CBOR_ARRAY || item->number <= remaining(reader);
}

bool tac__cbor_next(tac__cbor_reader *reader, tac__cbor_item *item) {
    *item = (tac__cbor_item){0};
    if (reader->failed || reader->at == reader->end)
        return cut_short(reader);
    struct cbor_decoder_result result =
        cbor_stream_decode(reader->at, remaining(reader), &callbacks, item);
    if (result.status == CBOR_DECODER_ERROR)
        return tac__cbor_fail(reader, TAC_ERR_FORMAT, "byte 0x%02x starts no CBOR item",
                              *reader->at);
    if (result.status == CBOR_DECODER_NEDATA)
        return cut_short(reader);
    if (item->kind == TAC__CBOR_UNSUPPORTED)
        return tac__cbor_fail(reader, TAC_ERR_FORMAT,
                              "indefinite lengths and undefined are not supported in CBOR");
    reader->at += result.read;
    if (!fits(reader, item))
        return cut_short(reader);
    return true;
}

static bool get_number(tac__cbor_reader *reader, tac__cbor_kind kind, const char *expected,
                       uint64_t *number) {
    tac__cbor_item item;
    *number = 0;
    if (!tac__cbor_next(reader, &item) || item.kind != kind)
        return tac__cbor_mismatch(reader, expected, &item);
    *number = item.number;
    return true;
}

static bool get_count(tac__cbor_reader *reader, tac__cbor_kind kind, const char *expected,
                      size_t *count) {
    uint64_t number;
    bool found = get_number(reader, kind, expected, &number);
    *count = (size_t)number;
    return found;
}

bool tac__cbor_get_bool(tac__cbor_reader *reader, bool *truth) {
    uint64_t number;
    bool found = get_number(reader, TAC__CBOR_BOOL, "a bool", &number);
    *truth = number;
    return found;
}

bool tac__cbor_get_unsigned(tac__cbor_reader *reader, uint64_t *number) {
    return get_number(reader, TAC__CBOR_UNSIGNED, "an unsigned integer", number);
}

bool tac__cbor_get_signed(tac__cbor_reader *reader, int64_t *number) {
    tac__cbor_item item;
    *number = 0;
    if (!tac__cbor_next(reader, &item) || !tac__cbor_is_integer(&item))
        return tac__cbor_mismatch(reader, "an integer", &item);
    if (item.number > INT64_MAX)
        return tac__cbor_fail(reader, TAC_ERR_RANGE, "an integer does not fit in an int64_t");
    *number = (int64_t)(item.kind == TAC__CBOR_NEGATIVE ? ~item.number : item.number);
    return true;
}

bool tac__cbor_get_array(tac__cbor_reader *reader, size_t *count) {
    return get_count(reader, TAC__CBOR_ARRAY, "an array", count);
}

bool tac__cbor_get_map(tac__cbor_reader *reader, size_t *count) {
    return get_count(reader, TAC__CBOR_MAP, "a map", count);
}

bool tac__cbor_get_span(tac__cbor_reader *reader, tac__span *span) {
    tac__cbor_item item;
    *span = (tac__span){"", 0};
    if (!tac__cbor_next(reader, &item) || !tac__cbor_is_span(&item))
        return tac__cbor_mismatch(reader, "a string", &item);
    *span = item.span;
    return true;
}

bool tac__cbor_skip(tac__cbor_reader *reader) {
    for (uint64_t pending = 1; pending; pending--) {
        tac__cbor_item item;
        if (pending > remaining(reader) || !tac__cbor_next(reader, &item))
            return cut_short(reader);
        if (item.kind == TAC__CBOR_ARRAY)
            pending += item.number;
        else if (item.kind == TAC__CBOR_MAP)
            pending += 2 * item.number;
        else if (item.kind == TAC__CBOR_TAG)
            pending++;
    }
    return true;
}

bool tac__cbor_finish(tac__cbor_reader *reader) {
    if (!reader->failed && reader->at == reader->end)
        return true;
    return tac__cbor_fail(reader, TAC_ERR_FORMAT, "more data follows the end of the CBOR item");
}

tac_text tac__span_text(tac__span span) {
    tac_text shown = {""};
    size_t length = TAC__MIN(span.size, sizeof shown.text - 1);
    memcpy(shown.text, span.data, length);
    for (size_t i = 0; i < length; i++)
        if (shown.text[i] < ' ' || shown.text[i] > '~')
            shown.text[i] = '?';
    return shown;
}
