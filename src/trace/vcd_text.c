/* Variables and their values, as a Value Change Dump spells them. */
#include "trace/vcd.h"

#include "codec/json.h"
#include "codec/number_text.h"
#include "codec/value.h"
#include "trace/schema.h"

void tac__vcd_add_name(tac__buffer *out, const char *name) {
    static const char hex[] = "0123456789ABCDEF";
    for (; *name; name++) {
        uint8_t byte = (uint8_t)*name;
        if (tac__is_letter(*name) || tac__is_digit(*name) || strchr("-.[]", *name))
            tac__buffer_add_char(out, *name);
        else
            tac__buffer_add(out, (char[]){'%', hex[byte / 16], hex[byte % 16]}, 3);
    }
}

/* Strings are an extension of GTKWave's. */
static bool is_text(const tac_type *type) {
    return type->kind == TAC_KIND_ENUM || type->kind == TAC_KIND_STRING ||
           type->kind == TAC_KIND_BYTES || type->kind == TAC_KIND_LIST;
}

static const char *kind_of(const tac_type *type) {
    if (!type)
        return "event ";
    if (is_text(type))
        return "string ";
    if (type->kind == TAC_KIND_FLOAT)
        return "real ";
    return type->is_signed ? "integer " : "wire ";
}

static size_t width_of(const tac_type *type) {
    if (!type || is_text(type) || type->kind == TAC_KIND_BOOL)
        return 1;
    return type->kind == TAC_KIND_FLOAT ? TAC__VCD_WORD_BITS : type->size * CHAR_BIT;
}

void tac__vcd_open_variable(tac__buffer *out, const tac_type *type, size_t code) {
    tac__buffer_add_text(out, "$var ");
    tac__buffer_add_text(out, kind_of(type));
    tac__text_add_unsigned(out, width_of(type));
    tac__vcd_add_code(out, ' ', code, ' ');
}

/* Readers take the last brackets for a range of bits, so an index must not be last. */
void tac__vcd_close_variable(tac__buffer *out, const tac_type *type) {
    if (out->size && out->data[out->size - 1] == ']') {
        tac__buffer_add_text(out, " [");
        tac__text_add_unsigned(out, width_of(type) - 1);
        tac__buffer_add_text(out, ":0]");
    }
    tac__buffer_add_text(out, " $end\n");
}

#define TWO(high) high "0", high "1"
#define FOUR(high) TWO(high "0"), TWO(high "1")
#define SIXTEEN(high) FOUR(high "00"), FOUR(high "01"), FOUR(high "10"), FOUR(high "11")
#define SIXTY_FOUR(high) \
    SIXTEEN(high "00"), SIXTEEN(high "01"), SIXTEEN(high "10"), SIXTEEN(high "11")

const char tac__binary_bytes[UINT8_MAX + 1][CHAR_BIT + 1] = {SIXTY_FOUR("00"), SIXTY_FOUR("01"),
                                                             SIXTY_FOUR("10"), SIXTY_FOUR("11")};

static void add_escaped(tac__buffer *out, const char *text, size_t size) {
    for (size_t i = 0; i < size; i++) {
        uint8_t byte = (uint8_t)text[i];
        char octal[] = {'\\', (char)('0' + byte / 64), (char)('0' + byte / 8 % 8),
                        (char)('0' + byte % 8)};
        if (byte > ' ' && byte <= '~' && byte != '\\')
            tac__buffer_add_char(out, text[i]);
        else
            tac__buffer_add(out, octal, sizeof octal);
    }
}

static void add_list(tac__buffer *out, const tac_type *type, const void *value) {
    tac__buffer json = {0};
    tac__json_add_value(&json, type, value);
    add_escaped(out, json.data, json.size);
    if (json.status)
        out->status = json.status;
    tac__buffer_free(&json);
}

static void add_text(tac__buffer *out, const tac_type *type, const void *value) {
    const char *name =
        type->kind == TAC_KIND_ENUM ? tac__enum_name(type, tac__integer_load(type, value)) : NULL;
    if (name)
        add_escaped(out, name, strlen(name));
    else if (type->kind == TAC_KIND_STRING)
        add_escaped(out, value, strnlen(value, type->size));
    else if (tac__type_is_text_bytes(type))
        add_escaped(out, tac_bytes_text(*(const tac_bytes *)value),
                    ((const tac_bytes *)value)->size);
    else if (type->kind == TAC_KIND_LIST)
        add_list(out, type, value);
    else
        tac__text_add_leaf(out, type, value);
}

static char bit_of(const tac_type *type, const void *value) {
    if (!value)
        return 'x';
    return tac__integer_load(type, value) ? '1' : '0';
}

/* A bit comes right before its code, and any other value has a space between. */
static void add_other(tac__buffer *out, const tac_type *type, const void *value, size_t code) {
    char before_code = ' ';
    if (is_text(type)) {
        tac__buffer_add_char(out, 's');
        if (value)
            add_text(out, type, value);
    } else if (type->kind == TAC_KIND_FLOAT) {
        tac__buffer_add_text(out, value ? "r" : "rnan");
        if (value)
            tac__text_add_leaf(out, type, value);
    } else if (type->kind == TAC_KIND_BOOL) {
        before_code = bit_of(type, value);
    } else {
        tac__buffer_add_text(out, "bx");
    }
    tac__vcd_add_code(out, before_code, code, '\n');
}

void tac__vcd_add_leaf(tac__buffer *out, const tac__leaf *leaf, const void *value, size_t code) {
    const void *found = value ? tac__leaf_find(leaf, value) : NULL;
    if (found && tac__vcd_is_vector(leaf->type))
        tac__vcd_add_vector(out, leaf->type, found, code);
    else
        add_other(out, leaf->type, found, code);
}
