/* Values between ranks, which run the same program: their memory, then what their bytes hold. */
#ifndef TACTUS_MPI_FREIGHT_H
#define TACTUS_MPI_FREIGHT_H

#include "base/buffer.h"
#include "base/type.h"

typedef struct tac__freight {
    const char *next, *end;
    bool is_spoilt; /* there was no memory for some bytes, which were left empty */
} tac__freight;

static inline tac__freight tac__freight_in(const tac__buffer *buffer) {
    return (tac__freight){buffer->data, buffer->size ? buffer->data + buffer->size : buffer->data,
                          false};
}

static inline void tac__freight_take(tac__freight *from, void *to, size_t size) {
    tac__copy_short(to, from->next, size);
    from->next += size;
}

/* `type` may be NULL for a value that holds no bytes. */
void tac__freight_load(tac__buffer *out, const tac_type *type, const void *value, size_t size);

/* Overwrites `value`, which then has references of its own. */
void tac__freight_unload(tac__freight *from, const tac_type *type, void *value, size_t size);

#endif
