/* The bytes of a described value that count, for hashing and comparing.
 *
 * There is no padding, nothing after a string's end, nothing of an absent optional or an inactive
 * variant, and bytes and lists stand by content. No value's form starts with another's of its type,
 * so forms can be joined. Numbers are in the machine's byte order, floats bit for bit.
 */
#ifndef TACTUS_CODEC_CANONICAL_H
#define TACTUS_CODEC_CANONICAL_H

#include "base/buffer.h"
#include "base/memory.h"

#include <tactus/type.h>

typedef struct tac__canonical_step {
    size_t offset, size;
    const tac_type *walked; /* NULL when the bytes are copied as they are */
} tac__canonical_step;

/* A plan for one type. Once prepared, any thread may use it. */
typedef struct tac__canonical {
    size_t dense_size; /* if not 0, the form is just that many bytes from the value's start */
    TAC__VECTOR(tac__canonical_step) steps;
} tac__canonical;

/* `TAC_ERR_TYPE` unless the type is described in full. After a failure there is nothing to free. */
tac_status tac__canonical_prepare(tac__canonical *plan, const tac_type *type);
void tac__canonical_free(tac__canonical *plan);

void tac__canonical_add_steps(tac__buffer *out, const tac__canonical *plan, const void *value);

static inline void tac__canonical_add(tac__buffer *out, const tac__canonical *plan,
                                      const void *value) {
    if (plan->dense_size == sizeof(uint64_t))
        tac__buffer_add(out, value, sizeof(uint64_t));
    else if (plan->dense_size)
        tac__buffer_add(out, value, plan->dense_size);
    else
        tac__canonical_add_steps(out, plan, value);
}

#endif
