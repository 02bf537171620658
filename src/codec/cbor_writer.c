#include "codec/cbor_writer.h"

#include "calendar/calendar.h"
#include "codec/shape.h"
#include "codec/utf8.h"
#include "codec/value.h"
#include "type/walk.h"

#include <cbor.h>

enum { LONGEST_HEAD = 9 };

#define ADD_HEAD(out, encode, argument)                                             \
    do {                                                                            \
        unsigned char *head = (unsigned char *)tac__buffer_room(out, LONGEST_HEAD); \
        if (head)                                                                   \
            (out)->size += encode(argument, head, LONGEST_HEAD);                    \
    } while (0)

void tac__cbor_add_null(tac__buffer *out) {
    ADD_HEAD(out, cbor_encode_ctrl, CBOR_CTRL_NULL);
}

void tac__cbor_add_bool(tac__buffer *out, bool truth) {
    ADD_HEAD(out, cbor_encode_bool, truth);
}

void tac__cbor_add_unsigned(tac__buffer *out, uint64_t number) {
    ADD_HEAD(out, cbor_encode_uint, number);
}

void tac__cbor_add_signed(tac__buffer *out, int64_t number) {
    if (number < 0)
        ADD_HEAD(out, cbor_encode_negint, ~(uint64_t)number);
    else
        tac__cbor_add_unsigned(out, (uint64_t)number);
}

/* libcbor writes every NaN as one and the same, so a float goes as an integer of its bits, which is
 * laid out alike but for the type in the first byte. */
static void retype_as_float(tac__buffer *out, size_t size) {
    enum { FLOAT_TYPE = CBOR_TYPE_FLOAT_CTRL << 5 };
    if (!out->status)
        ((unsigned char *)out->data)[out->size - size - 1] |= FLOAT_TYPE;
}

void tac__cbor_add_double(tac__buffer *out, double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    ADD_HEAD(out, cbor_encode_uint64, bits);
    retype_as_float(out, sizeof bits);
}

static void add_single(tac__buffer *out, const float *number) {
    uint32_t bits;
    memcpy(&bits, number, sizeof bits);
    ADD_HEAD(out, cbor_encode_uint32, bits);
    retype_as_float(out, sizeof bits);
}

void tac__cbor_add_bytes(tac__buffer *out, const void *bytes, size_t size) {
    ADD_HEAD(out, cbor_encode_bytestring_start, size);
    tac__buffer_add(out, bytes, size);
}

void tac__cbor_add_string(tac__buffer *out, const char *text, size_t size) {
    if (!tac__utf8_is_valid(text, size)) {
        tac__cbor_add_bytes(out, text, size);
        return;
    }
    ADD_HEAD(out, cbor_encode_string_start, size);
    tac__buffer_add(out, text, size);
}

void tac__cbor_add_array(tac__buffer *out, size_t count) {
    ADD_HEAD(out, cbor_encode_array_start, count);
}

void tac__cbor_add_map(tac__buffer *out, size_t count) {
    ADD_HEAD(out, cbor_encode_map_start, count);
}

void tac__cbor_add_tag(tac__buffer *out, uint64_t tag) {
    ADD_HEAD(out, cbor_encode_tag, tag);
}

static void add_integer(tac__buffer *out, const tac_type *type, const void *value) {
    int64_t integer = tac__integer_load(type, value);
    const char *name = type->kind == TAC_KIND_ENUM ? tac__enum_name(type, integer) : NULL;
    if (name)
        tac__cbor_add_text(out, name);
    else if (type->is_signed)
        tac__cbor_add_signed(out, integer);
    else
        tac__cbor_add_unsigned(out, (uint64_t)integer);
}

static void add_float(tac__buffer *out, const tac_type *type, const void *value) {
    if (type->size == sizeof(float))
        add_single(out, value);
    else
        tac__cbor_add_double(out, *(const double *)value);
}

static void add_time(tac__buffer *out, const tac_time *time, const tac_date *epoch) {
    tac__exact_time exact = tac__time_exactly(*time, tac__resolution.digits);
    tac_date date = tac__date_after(epoch ? *epoch : (tac_date){0}, exact);
    uint32_t femtos = (uint32_t)(exact.femtoseconds % TAC__FEMTOSECONDS_PER_NANOSECOND);
    if (femtos)
        tac__cbor_add_value(out, TAC_TYPE(tac__fine_time),
                            &(tac__fine_time){date.seconds, date.nanoseconds, femtos}, NULL);
    else
        tac__cbor_add_value(out, TAC_TYPE(tac__split_time),
                            &(tac__split_time){date.seconds, date.nanoseconds}, NULL);
}

static void add_field(tac__buffer *out, const tac_field *field, const void *value,
                      const tac_date *epoch) {
    tac__cbor_add_value(out, field->type, tac__field_of(field, value), epoch);
}

static void add_sequence(tac__buffer *out, const tac_type *type, const void *value,
                         const tac_date *epoch) {
    tac__part part = tac__parts_of(type, value);
    tac__cbor_add_array(out, part.count);
    while (tac__next_part(&part))
        tac__cbor_add_value(out, part.type, part.value, epoch);
}

static void add_struct(tac__buffer *out, const tac_type *type, const void *value,
                       const tac_date *epoch) {
    if (!type->is_tuple)
        tac__cbor_add_map(out, type->count);
    else if (!tac__type_is_wrapper(type))
        tac__cbor_add_array(out, type->count);
    for (size_t i = 0; i < type->count; i++) {
        if (!type->is_tuple)
            tac__cbor_add_text(out, type->fields[i].name);
        add_field(out, &type->fields[i], value, epoch);
    }
}

static void add_optional(tac__buffer *out, const tac_type *type, const void *value,
                         const tac_date *epoch) {
    const tac_field *inner = tac__live_field(type, value);
    if (!inner) {
        tac__cbor_add_null(out);
        return;
    }
    if (tac__type_is_nullable(inner->type))
        tac__cbor_add_array(out, 1);
    add_field(out, inner, value, epoch);
}

static void add_union(tac__buffer *out, const tac_type *type, const void *value,
                      const tac_date *epoch) {
    const tac_field *variant = tac__live_field(type, value);
    if (variant)
        tac__cbor_add_map(out, 1);
    add_field(out, type->fields, value, epoch);
    if (variant)
        add_field(out, variant, value, epoch);
}

void tac__cbor_add_value(tac__buffer *out, const tac_type *type, const void *value,
                         const tac_date *epoch) {
    const tac_bytes *bytes;
    switch (type->kind) {
    case TAC_KIND_NOTHING:
        tac__cbor_add_null(out);
        break;
    case TAC_KIND_BOOL:
        tac__cbor_add_bool(out, tac__integer_load(type, value));
        break;
    case TAC_KIND_INTEGER:
    case TAC_KIND_ENUM:
        add_integer(out, type, value);
        break;
    case TAC_KIND_FLOAT:
        add_float(out, type, value);
        break;
    case TAC_KIND_TIME:
    case TAC_KIND_DURATION:
        add_time(out, value, type->kind == TAC_KIND_TIME ? epoch : NULL);
        break;
    case TAC_KIND_STRING:
        tac__cbor_add_string(out, value, strnlen(value, type->size));
        break;
    case TAC_KIND_BYTES:
        bytes = value;
        tac__cbor_add_bytes(out, bytes->data, bytes->size);
        break;
    case TAC_KIND_ARRAY:
    case TAC_KIND_LIST:
        add_sequence(out, type, value, epoch);
        break;
    case TAC_KIND_STRUCT:
        add_struct(out, type, value, epoch);
        break;
    case TAC_KIND_OPTIONAL:
        add_optional(out, type, value, epoch);
        break;
    case TAC_KIND_UNION:
        add_union(out, type, value, epoch);
        break;
    case TAC_KIND_PLAIN:
        out->status = TAC_ERR_TYPE;
    }
}
