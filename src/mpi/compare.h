/* Finding out, before anything runs, whether the ranks have built the same bench. */
#ifndef TACTUS_MPI_COMPARE_H
#define TACTUS_MPI_COMPARE_H

#include <tactus/mpi.h>

/* Gives every rank an error if the benches differ, or if one comes with an `error`, and then its
 * `sim` is not read. `placing` is a hash of the hints, which must agree too. */
tac_status tac__compare_benches(tac_mpi *mpi, const tac_sim *sim, uint64_t placing,
                                tac_error *error);

#endif
