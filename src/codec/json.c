#include "codec/json.h"

#include "codec/utf8.h"
#include "codec/value.h"
#include "type/walk.h"

#include <math.h>

static void add_hex(tac__buffer *out, const uint8_t *bytes, size_t size) {
    static const char digits[] = "0123456789abcdef";
    for (size_t i = 0; i < size; i++)
        tac__buffer_add(out, (char[]){digits[bytes[i] / 16], digits[bytes[i] % 16]}, 2);
}

static const char *name_of(const tac_type *type, const void *value) {
    return type->kind == TAC_KIND_ENUM ? tac__enum_name(type, tac__integer_load(type, value))
                                       : NULL;
}

void tac__text_add_leaf(tac__buffer *out, const tac_type *type, const void *value) {
    const tac_bytes *bytes;
    const char *name;
    switch (type->kind) {
    case TAC_KIND_BOOL:
        tac__buffer_add_text(out, tac__integer_load(type, value) ? "true" : "false");
        break;
    case TAC_KIND_INTEGER:
    case TAC_KIND_ENUM:
    case TAC_KIND_TIME:
    case TAC_KIND_DURATION:
        name = name_of(type, value);
        if (name)
            tac__buffer_add_text(out, name);
        else
            tac__text_add_integer(out, type, value);
        break;
    case TAC_KIND_FLOAT:
        if (type->size == sizeof(float))
            tac__text_add_float(out, *(const float *)value);
        else
            tac__text_add_double(out, *(const double *)value);
        break;
    case TAC_KIND_STRING:
        tac__buffer_add(out, value, strnlen(value, type->size));
        break;
    case TAC_KIND_BYTES:
        bytes = value;
        add_hex(out, bytes->data, bytes->size);
        break;
    case TAC_KIND_LIST:
        tac__json_add_value(out, type, value);
        break;
    default:
        out->status = TAC_ERR_TYPE;
    }
}

/* Where JSON goes. In a quoted cell of CSV, each of its quotes is written twice. */
typedef struct {
    tac__buffer *out;
    size_t quotes; /* 1 or 2 */
} writer;

/* There is room for two. */
static inline char *put_quote(writer json, char *at) {
    at[0] = '"';
    at[1] = '"';
    return at + json.quotes;
}

static inline void add_quote(writer json) {
    char *at = tac__buffer_room(json.out, 2);
    if (at)
        json.out->size = (size_t)(put_quote(json, at) - json.out->data);
}

static void add_escape(writer json, uint8_t byte) {
    static const char letters[0x80] = {['\\'] = '\\', ['\n'] = 'n', ['\r'] = 'r', ['\t'] = 't'};
    tac__buffer_add_char(json.out, '\\');
    if (byte == '"') {
        add_quote(json);
    } else if (byte >= sizeof letters) {
        tac__buffer_add_text(json.out, "ufffd");
    } else if (letters[byte]) {
        tac__buffer_add_char(json.out, letters[byte]);
    } else {
        tac__buffer_add_text(json.out, "u00");
        add_hex(json.out, &byte, 1);
    }
}

/* The length of the first character if it can stand in a string as it is, or else 0. */
static size_t plain_length(const char *text, size_t size) {
    uint8_t byte = (uint8_t)*text;
    if (byte >= 0x80)
        return tac__utf8_length(text, size);
    bool needs_escape = byte < ' ' || byte == '"' || byte == '\\';
    return needs_escape ? 0 : 1;
}

static void add_string(writer json, const char *text, size_t size) {
    add_quote(json);
    size_t written = 0;
    for (size_t at = 0; at < size;) {
        size_t length = plain_length(text + at, size - at);
        at += length;
        if (!length) {
            tac__buffer_add(json.out, text + written, at - written);
            add_escape(json, (uint8_t)text[at]);
            written = ++at;
        }
    }
    tac__buffer_add(json.out, text + written, size - written);
    add_quote(json);
}

void tac__json_add_string(tac__buffer *out, const char *text, size_t size) {
    add_string((writer){out, 1}, text, size);
}

void tac__json_add_key(tac__buffer *out, const char *name) {
    tac__json_add_text(out, name);
    tac__buffer_add_char(out, ':');
}

static bool needs_quotes(const tac_type *type, const void *value) {
    if (type->kind != TAC_KIND_FLOAT)
        return type->kind == TAC_KIND_BYTES;
    return !isfinite(type->size == sizeof(float) ? *(const float *)value : *(const double *)value);
}

static void add_leaf(writer json, const tac_type *type, const void *value) {
    const char *name = name_of(type, value);
    if (name) {
        add_string(json, name, strlen(name));
    } else if (type->kind == TAC_KIND_STRING) {
        add_string(json, value, strnlen(value, type->size));
    } else if (tac__type_is_text_bytes(type)) {
        add_string(json, tac_bytes_text(*(const tac_bytes *)value),
                   ((const tac_bytes *)value)->size);
    } else if (needs_quotes(type, value)) {
        add_quote(json);
        tac__text_add_leaf(json.out, type, value);
        add_quote(json);
    } else {
        tac__text_add_leaf(json.out, type, value);
    }
}

static void add_any(writer json, const tac_type *type, const void *value);

/* The commonest parts are spared a call that saves every register. */
TAC__INLINE void add_value(writer json, const tac_type *type, const void *value) {
    if (type->kind == TAC_KIND_INTEGER)
        tac__text_add_integer(json.out, type, value);
    else
        add_any(json, type, value);
}

static inline void add_field(writer json, const tac_field *field, const void *value) {
    if (field)
        add_value(json, field->type, tac__field_of(field, value));
    else
        tac__buffer_add_text(json.out, "null");
}

static void add_sequence(writer json, const tac_type *type, const void *value) {
    tac__buffer_add_char(json.out, '[');
    for (tac__part part = tac__parts_of(type, value); tac__next_part(&part);) {
        if (part.index)
            tac__buffer_add_char(json.out, ',');
        add_value(json, part.type, part.value);
    }
    tac__buffer_add_char(json.out, ']');
}

/* A C name needs no escapes. */
static void add_field_name(writer json, char before, const char *name) {
    size_t size = strlen(name);
    char *at = tac__buffer_room(json.out, size + sizeof ",\"\"\"\":");
    if (!at)
        return;
    *at++ = before;
    at = put_quote(json, at);
    tac__copy_short(at, name, size);
    at = put_quote(json, at + size);
    *at++ = ':';
    json.out->size = (size_t)(at - json.out->data);
}

static void add_struct(writer json, const tac_type *type, const void *value) {
    for (size_t i = 0; i < type->count; i++) {
        add_field_name(json, i ? ',' : '{', type->fields[i].name);
        add_field(json, &type->fields[i], value);
    }
    tac__buffer_add_char(json.out, '}');
}

static void add_union(writer json, const tac_type *type, const void *value) {
    const tac_field *variant = tac__live_field(type, value);
    if (!variant) {
        add_field(json, type->fields, value);
        return;
    }
    const char *name = tac__variant_name(type, variant);
    tac__buffer_add_char(json.out, '{');
    add_string(json, name, strlen(name));
    tac__buffer_add_char(json.out, ':');
    add_field(json, variant, value);
    tac__buffer_add_char(json.out, '}');
}

static void add_any(writer json, const tac_type *type, const void *value) {
    if (type->kind == TAC_KIND_NOTHING)
        tac__buffer_add_text(json.out, "null");
    else if (tac__type_is_sequence(type))
        add_sequence(json, type, value);
    else if (type->kind == TAC_KIND_STRUCT)
        add_struct(json, type, value);
    else if (type->kind == TAC_KIND_OPTIONAL)
        add_field(json, tac__live_field(type, value), value);
    else if (type->kind == TAC_KIND_UNION)
        add_union(json, type, value);
    else
        add_leaf(json, type, value);
}

void tac__json_add_value(tac__buffer *out, const tac_type *type, const void *value) {
    add_value((writer){out, 1}, type, value);
}

void tac__json_add_doubled(tac__buffer *out, const tac_type *type, const void *value) {
    add_value((writer){out, 2}, type, value);
}
