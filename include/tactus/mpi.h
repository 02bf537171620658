/** @file
 * One simulation across the processes of an MPI job, with the result of a single thread.
 *
 * This is the library `tactus_mpi`. A program that uses tac_main() needs none of it but, at most,
 * tac_mpi_place(): it is run with `--mpi`.
 *
 * Every process, or *rank*, builds the whole bench and then makes the same calls in the same
 * order, and each call returns the same on all of them. Sinks, logs, traces and checkpoint files
 * come out on rank 0 alone. All of this is for the thread that called tac_mpi_open().
 */
#ifndef TACTUS_MPI_H
#define TACTUS_MPI_H

#include <tactus/sim.h>

TAC__BEGIN_API

/** The most ranks that a job can have. */
#define TAC_RANKS_MAX 65000

/** This process's part in a job. */
typedef struct tac_mpi tac_mpi;

/** Joins the job, and initialises MPI unless the program has. Without `mpirun` the job has one
 * rank. Returns NULL on failure, with the cause in `error`, which may be NULL.
 */
tac_mpi *tac_mpi_open(tac_error *error);

/** Leaves the job, once its simulations are freed, and finalises MPI if tac_mpi_open() initialised
 * it. A rank that is still stepping gets an error, and does not wait. Accepts NULL.
 */
void tac_mpi_close(tac_mpi *mpi);

/** This process's number, from 0. Any thread. */
unsigned tac_mpi_rank(const tac_mpi *mpi);

/** How many ranks there are. Any thread. */
unsigned tac_mpi_size(const tac_mpi *mpi);

/** This rank's share of its machine's cores, for tac_config::threads. Any thread. */
unsigned tac_mpi_threads(const tac_mpi *mpi);

/** Has a new simulation, with nothing added yet, be split among the ranks at its first step. As
 * with any mistake in building, an error is also returned by that step.
 */
tac_status tac_mpi_attach(tac_mpi *mpi, tac_sim *sim);

/** Asks that a model, and so its island, run with the others of `part`, out of `parts`. The ranks
 * get equal stretches of parts, however many they are. While building; any thread that builds.
 * It does nothing if the simulation is not to be split.
 */
tac_status tac_mpi_place(const void *model, size_t part, size_t parts);

/** The rank that runs a model; 0 before the first step, and if the simulation is not split. */
unsigned tac_mpi_rank_of(const void *model);

/** Brings every model up to date on every rank; otherwise one of another rank stays as it was
 * built. `TAC_ERR_TYPE` unless each is described in full, as for a checkpoint. Between steps, or in
 * a predicate.
 */
tac_status tac_mpi_gather(tac_sim *sim);

/** Replaces `number` with the wrapping sum of those of all ranks. */
tac_status tac_mpi_sum(tac_mpi *mpi, uint64_t *number);

/** Replaces `number` with the largest of those of all ranks. */
tac_status tac_mpi_max(tac_mpi *mpi, uint64_t *number);

/** @cond */
#define tac_mpi_place(model, ...) tac_mpi_place(TAC__AS_MODEL(model), __VA_ARGS__)
#define tac_mpi_rank_of(model) tac_mpi_rank_of(TAC__AS_MODEL(model))
/** @endcond */

TAC__END_API

#endif
