/* What one rank sends another in an exchange. They run the same program, so a value goes as its
 * memory, followed by the contents of any bytes and lists in it. */
#ifndef TACTUS_MPI_BODY_H
#define TACTUS_MPI_BODY_H

#include "base/buffer.h"
#include "type/type.h"

/* The part of a received body that is yet to be read. */
typedef struct tac__body {
    const char *next, *end;
    bool lacks_bytes; /* memory ran out: what was read since is wrong, but can be released */
} tac__body;

static inline void tac__body_take(tac__body *from, void *to, size_t size) {
    tac__copy_short(to, from->next, size);
    from->next += size;
}

/* A section is what is added between these two calls, after its size. */
size_t tac__section_begin(tac__buffer *out);
void tac__section_end(tac__buffer *out, size_t begun);
tac__body tac__section_take(tac__body *from);

/* `type` may be NULL for a value that holds no bytes. */
void tac__body_add_value(tac__buffer *out, const tac_type *type, const void *value, size_t size);

/* Overwrites `value`, which then has references of its own. */
void tac__body_take_value(tac__body *from, const tac_type *type, void *value, size_t size);

#endif
