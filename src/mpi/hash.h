/* Hashing what must be the same on every rank. */
#ifndef TACTUS_MPI_HASH_H
#define TACTUS_MPI_HASH_H

#include <tactus/type.h>

void tac__mix(uint64_t *hash, const void *data, size_t size);

#define tac__mix_numbers(hash, ...) \
    tac__mix(hash, (uint64_t[]){__VA_ARGS__}, sizeof((uint64_t[]){__VA_ARGS__}))

/* What is not described is left out, since it may have padding or addresses. `type` may be NULL. */
void tac__mix_value(uint64_t *hash, const tac_type *type, const void *value);

#endif
