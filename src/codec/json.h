/* Described values as text. An undescribed part sets the buffer's status to `TAC_ERR_TYPE`. */
#ifndef TACTUS_CODEC_JSON_H
#define TACTUS_CODEC_JSON_H

#include "codec/number_text.h"
#include "type/type.h"

/* Of an integer, an enum or a time. */
static inline void tac__text_add_integer(tac__buffer *out, const tac_type *type,
                                         const void *value) {
    int64_t integer = tac__integer_load(type, value);
    if (type->is_signed)
        tac__text_add_signed(out, integer);
    else
        tac__text_add_unsigned(out, (uint64_t)integer);
}

/* A leaf with no quotes or escapes: a number, `true`, an enum's name, a time in nanoseconds, a
 * string as it is, or bytes in hexadecimal. A list is one leaf, in JSON. */
void tac__text_add_leaf(tac__buffer *out, const tac_type *type, const void *value);

/* A quoted string. Each byte that is not UTF-8 becomes U+FFFD. */
void tac__json_add_string(tac__buffer *out, const char *text, size_t size);

static inline void tac__json_add_text(tac__buffer *out, const char *text) {
    tac__json_add_string(out, text, strlen(text));
}

/* A quoted name and a colon. */
void tac__json_add_key(tac__buffer *out, const char *name);

/* One line of JSON. Leaves are as above, with `"nan"`, `"inf"` and `"-inf"` as strings. An absent
 * optional is `null`, and a variant with data `{"Name":value}`. */
void tac__json_add_value(tac__buffer *out, const tac_type *type, const void *value);

/* The same with every quote doubled, as a quoted cell of CSV has them. */
void tac__json_add_doubled(tac__buffer *out, const tac_type *type, const void *value);

#endif
