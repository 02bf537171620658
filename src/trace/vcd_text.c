/* Variables and their values, as a Value Change Dump spells them. */
#include "trace/vcd.h"

#include "codec/json.h"
#include "codec/number_text.h"
#include "codec/value.h"
#include "trace/schema.h"

#include <limits.h>

enum { CODE_BITS = 6, CODE_ROOM = 13, WORD_BITS = 64 };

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

/* The digits start at '0', so that no code can spell a keyword or a time. */
static inline char *put_code(char *at, char before, size_t code, char after) {
    *at++ = before;
    do {
        *at++ = (char)('0' + code % (1 << CODE_BITS));
        code >>= CODE_BITS;
    } while (code);
    *at++ = after;
    return at;
}

static inline void add_code(tac__buffer *out, char before, size_t code, char after) {
    char *at = tac__buffer_room(out, CODE_ROOM);
    if (at)
        out->size = (size_t)(put_code(at, before, code, after) - out->data);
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
    return type->kind == TAC_KIND_FLOAT ? WORD_BITS : type->size * CHAR_BIT;
}

void tac__vcd_open_variable(tac__buffer *out, const tac_type *type, size_t code) {
    tac__buffer_add_text(out, "$var ");
    tac__buffer_add_text(out, kind_of(type));
    tac__text_add_unsigned(out, width_of(type));
    add_code(out, ' ', code, ' ');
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

void tac__vcd_add_event(tac__buffer *out, size_t code) {
    add_code(out, '1', code, '\n');
}

#define TWO(high) high "0", high "1"
#define FOUR(high) TWO(high "0"), TWO(high "1")
#define SIXTEEN(high) FOUR(high "00"), FOUR(high "01"), FOUR(high "10"), FOUR(high "11")
#define SIXTY_FOUR(high) \
    SIXTEEN(high "00"), SIXTEEN(high "01"), SIXTEEN(high "10"), SIXTEEN(high "11")

static const char binary_bytes[UINT8_MAX + 1][CHAR_BIT + 1] = {SIXTY_FOUR("00"), SIXTY_FOUR("01"),
                                                               SIXTY_FOUR("10"), SIXTY_FOUR("11")};

/* With no zeros in front, which a reader puts back. */
static void add_vector(tac__buffer *out, const tac_type *type, const void *value, size_t code) {
    uint64_t mask = UINT64_MAX >> (WORD_BITS - type->size * CHAR_BIT);
    uint64_t bits = (uint64_t)tac__integer_load(type, value) & mask;
    char *at = tac__buffer_room(out, 1 + WORD_BITS + CODE_ROOM);
    if (!at)
        return;
    *at++ = 'b';
    int count = WORD_BITS - __builtin_clzll(bits | 1);
    bits <<= WORD_BITS - count;
    for (int i = 0; i < count; i += CHAR_BIT, bits <<= CHAR_BIT)
        memcpy(at + i, binary_bytes[bits >> (WORD_BITS - CHAR_BIT)], CHAR_BIT);
    out->size = (size_t)(put_code(at + count, ' ', code, '\n') - out->data);
}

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
__attribute__((noinline)) static void add_other(tac__buffer *out, const tac_type *type,
                                                const void *value, size_t code) {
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
    add_code(out, before_code, code, '\n');
}

void tac__vcd_add_changes(tac__buffer *out, tac__leaves leaves, const void *value, size_t code) {
    for (size_t i = 0; i < leaves.count; i++) {
        const tac__leaf *leaf = &leaves.items[i];
        const void *found = value ? (const char *)value + leaf->offset : NULL;
        if (found && leaf->guard)
            found = tac__leaf_find(leaf, value);
        tac_kind kind = leaf->type->kind;
        if (found &&
            (kind == TAC_KIND_INTEGER || kind == TAC_KIND_TIME || kind == TAC_KIND_DURATION))
            add_vector(out, leaf->type, found, code + i);
        else
            add_other(out, leaf->type, found, code + i);
    }
}
