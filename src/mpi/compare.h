/* Finding out whether the ranks have built the same bench, and their hosts make the same calls. */
#ifndef TACTUS_MPI_COMPARE_H
#define TACTUS_MPI_COMPARE_H

#include <tactus/mpi.h>
#include <tactus/type.h>

/* Adds to a hash of what must be the same on every rank. */
void tac__mix(uint64_t *hash, const void *data, size_t size);

#define tac__mix_numbers(hash, ...) \
    tac__mix(hash, (uint64_t[]){__VA_ARGS__}, sizeof((uint64_t[]){__VA_ARGS__}))

/* What is not described is left out, since it may have padding or addresses. `type` may be NULL. */
void tac__mix_value(uint64_t *hash, const tac_type *type, const void *value);

/* Gives every rank an error if the benches differ, or if one comes with an `error`, and then its
 * `sim` is not read. `placing` is a hash of the hints, which must agree too. */
tac_status tac__compare_benches(tac_mpi *mpi, const tac_sim *sim, uint64_t placing,
                                tac_error *error);

#endif
