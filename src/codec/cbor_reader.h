/* Reading CBOR that may be malformed, an item at a time.
 *
 * Each call returns false on failure and fills in the error; after that, every call fails. The
 * reader neither allocates nor recurses, so no depth of nesting costs anything, and it refuses a
 * count that the remaining input could not hold. Indefinite lengths are refused.
 */
#ifndef TACTUS_CODEC_CBOR_READER_H
#define TACTUS_CODEC_CBOR_READER_H

#include <string.h>
#include <tactus/time_text.h>

typedef struct tac__cbor_reader {
    const uint8_t *at, *end;
    tac_error *error;
    bool failed;
    bool has_path; /* the message starts with the path to the part at fault */
} tac__cbor_reader;
#include <tactus/type.h>

/* Part of the input, with no zero after it. */
typedef struct tac__span {
    const char *data;
    size_t size;
} tac__span;

typedef enum tac__cbor_kind {
    TAC__CBOR_NULL,
    TAC__CBOR_BOOL,
    TAC__CBOR_UNSIGNED,
    TAC__CBOR_NEGATIVE,
    TAC__CBOR_FLOAT,
    TAC__CBOR_DOUBLE,
    TAC__CBOR_BYTES,
    TAC__CBOR_TEXT,
    TAC__CBOR_ARRAY,
    TAC__CBOR_MAP,
    TAC__CBOR_TAG,
    TAC__CBOR_UNSUPPORTED
} tac__cbor_kind;

/* A whole scalar or string, or the head of an array, a map or a tagged item. */
typedef struct tac__cbor_item {
    tac__cbor_kind kind;
    union {
        uint64_t number; /* a bool, a count, an unsigned value, or -1 minus a negative one */
        float as_float;
        double as_double;
        tac__span span;
    };
} tac__cbor_item;

static inline bool tac__cbor_is_integer(const tac__cbor_item *item) {
    return item->kind == TAC__CBOR_UNSIGNED || item->kind == TAC__CBOR_NEGATIVE;
}

static inline bool tac__cbor_is_span(const tac__cbor_item *item) {
    return item->kind == TAC__CBOR_TEXT || item->kind == TAC__CBOR_BYTES;
}

/* `error` is not NULL. */
tac__cbor_reader tac__cbor_open(const void *data, size_t size, tac_error *error);

bool tac__cbor_next(tac__cbor_reader *reader, tac__cbor_item *item);

bool tac__cbor_get_bool(tac__cbor_reader *reader, bool *truth);
bool tac__cbor_get_unsigned(tac__cbor_reader *reader, uint64_t *number);
bool tac__cbor_get_signed(tac__cbor_reader *reader, int64_t *number);
bool tac__cbor_get_array(tac__cbor_reader *reader, size_t *count);
bool tac__cbor_get_map(tac__cbor_reader *reader, size_t *count);

/* A text or byte string. Text is not checked to be UTF-8. */
bool tac__cbor_get_span(tac__cbor_reader *reader, tac__span *span);

/* Steps over one item and all that it contains. */
bool tac__cbor_skip(tac__cbor_reader *reader);

/* Fails if any input is left. */
bool tac__cbor_finish(tac__cbor_reader *reader);

/* These three return false, so that one statement reports and returns. */

/* If the reader has failed already, the earlier error is kept. */
bool tac__cbor_fail(tac__cbor_reader *reader, tac_status status, const char *format, ...)
    TAC__PRINTF(3, 4);
bool tac__cbor_mismatch(tac__cbor_reader *reader, const char *expected,
                        const tac__cbor_item *found);

/* Puts a piece of a path, such as `.name` or `[3]`, before the message of a failure. */
bool tac__cbor_blame(tac__cbor_reader *reader, const char *format, ...) TAC__PRINTF(2, 3);

static inline bool tac__span_is(tac__span span, const char *text) {
    return strlen(text) == span.size && (!span.size || memcmp(text, span.data, span.size) == 0);
}

/* The field with that name among `count`, or NULL. */
static inline const tac_field *tac__field_named(const tac_field *fields, size_t count,
                                                tac__span name) {
    for (size_t i = 0; i < count; i++)
        if (tac__span_is(name, fields[i].name))
            return &fields[i];
    return NULL;
}

/* The start of a span in printable ASCII, for a message. */
tac_text tac__span_text(tac__span span);

#endif
