/* Writing CBOR, an item at a time. Check the buffer's status at the end. */
#ifndef TACTUS_CODEC_CBOR_WRITER_H
#define TACTUS_CODEC_CBOR_WRITER_H

#include "base/buffer.h"

#include <tactus/time_text.h>
#include <tactus/type.h>

void tac__cbor_add_null(tac__buffer *out);
void tac__cbor_add_bool(tac__buffer *out, bool truth);
void tac__cbor_add_unsigned(tac__buffer *out, uint64_t number);
void tac__cbor_add_signed(tac__buffer *out, int64_t number);
void tac__cbor_add_double(tac__buffer *out, double number);
void tac__cbor_add_bytes(tac__buffer *out, const void *bytes, size_t size);

/* A text string, or a byte string if it is not UTF-8, so that nothing is lost. */
void tac__cbor_add_string(tac__buffer *out, const char *text, size_t size);

static inline void tac__cbor_add_text(tac__buffer *out, const char *text) {
    tac__cbor_add_string(out, text, strlen(text));
}

/* The items follow; in a map, a key and a value for each of `count`. */
void tac__cbor_add_array(tac__buffer *out, size_t count);
void tac__cbor_add_map(tac__buffer *out, size_t count);
void tac__cbor_add_tag(tac__buffer *out, uint64_t tag);

/* A described value, as one item. Times count from `epoch`, or from zero if that is NULL.
 * An undescribed part sets the status to `TAC_ERR_TYPE`. */
void tac__cbor_add_value(tac__buffer *out, const tac_type *type, const void *value,
                         const tac_date *epoch);

#endif
