/* Hashing what must be the same on every rank. */
#ifndef TACTUS_MPI_HASHER_H
#define TACTUS_MPI_HASHER_H

#include "codec/canonical.h"

/* All zeros is a new one. It keeps the plan for the latest type, since values of one type mostly
 * come together. If it runs out of memory, `form` has that status. */
typedef struct tac__hasher {
    const tac_type *type;
    tac__canonical plan;
    tac__buffer form;
} tac__hasher;

void tac__hasher_free(tac__hasher *hasher);

void tac__mix(uint64_t *hash, const void *data, size_t size);

#define tac__mix_numbers(hash, ...) \
    tac__mix(hash, (uint64_t[]){__VA_ARGS__}, sizeof((uint64_t[]){__VA_ARGS__}))

/* A value that is not described in full is left out, since it may have padding or addresses. */
void tac__mix_value(uint64_t *hash, tac__hasher *hasher, const tac_type *type, const void *value);

#endif
