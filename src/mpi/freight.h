/* Values between ranks, which run the same program: their memory, then what their bytes hold. */
#ifndef TACTUS_MPI_FREIGHT_H
#define TACTUS_MPI_FREIGHT_H

#include "base/buffer.h"
#include "base/type.h"

typedef struct tac__freight {
    const char *next, *end;
    bool is_spoilt; /* there was no memory for some bytes, which were left empty */
} tac__freight;

static inline void tac__freight_take(tac__freight *from, void *to, size_t size) {
    tac__copy_short(to, from->next, size);
    from->next += size;
}

/* A section is what is added between these two calls, after its size. */
size_t tac__section_begin(tac__buffer *out);
void tac__section_end(tac__buffer *out, size_t begun);
tac__freight tac__section_take(tac__freight *from);

/* `type` may be NULL for a value that holds no bytes. */
void tac__freight_load(tac__buffer *out, const tac_type *type, const void *value, size_t size);

/* Overwrites `value`, which then has references of its own. */
void tac__freight_unload(tac__freight *from, const tac_type *type, void *value, size_t size);

#endif
