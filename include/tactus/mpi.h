/** @file
 * One simulation across the processes of an MPI job, with the result of a single thread.
 *
 * This is the library `tactus_mpi`. A program that uses tac_main() needs none of it but, at most,
 * tac_mpi_place(): it is run with `--mpi`.
 *
 * Every process, or *rank*, builds the whole bench and then makes the same calls in the same
 * order, and each call returns the same on all of them. Sinks, logs, traces and checkpoint files
 * come out on rank 0 alone. All of this is for the thread that called tac_mpi_open().
 *
 * If the ranks step, schedule, cancel, ask or add faults differently, that call or the next step
 * fails on all of them, and none hangs. Values with no description are not compared.
 *
 * - Callbacks and the logger run on rank 0 alone. To act on a sink's value, first pass it to the
 *   others, with tac_mpi_max() or with MPI itself.
 * - What is logged outside a handler, as by a drop hook, comes from rank 0's copy of the model.
 * - tac_results_new() and tac_fingerprint() gather what they need, so all ranks call them.
 * - A predicate is asked on every rank, and stops the run if any says so. tac_halt() may be called
 *   on any one rank.
 * - Pacing, injectors, bridges, recording and replay are refused.
 * - tac_config::max_pending_bytes limits each rank.
 * - If a restore is refused before the first step, the simulation can only be freed.
 * - A TAC_SUMMARY() cannot step, query, save, or call tac_next_time() or tac_is_armed().
 * - Only rank 0 gets standard input, so `--set-file` needs a file.
 * - In a study, each rank first builds one more bench, at a sweep's last point, to compare.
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
 *
 * A program that starts MPI itself should ask for `MPI_THREAD_FUNNELED` or more. With less, a rank
 * has one thread, and builds the whole bench in memory.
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
 *
 * That step refuses ranks whose models, connections, first events, settings or described members
 * differ. It also refuses an undescribed type on a connection between ranks, which includes one to
 * a sink from any rank but 0.
 *
 * The bench is built in a mapped temporary file, and so is a checkpoint. A few tens of megabytes of
 * it are in memory while something reads all the models.
 */
tac_status tac_mpi_attach(tac_mpi *mpi, tac_sim *sim);

/** Asks that a model, and so its island, run with the others of `part`, out of `parts`. The ranks
 * get equal stretches of parts, however many they are. While building; any thread that builds.
 * It does nothing if the simulation is not to be split.
 *
 * Islands with no hint are shared out equally, on top of those that have one. One that is placed on
 * two ranks is refused. Those with a ::tac_stopper or an FMU go to rank 0 whatever their hint. The
 * others never overtake it, which halves the length of a window.
 */
tac_status tac_mpi_place(const void *model, size_t part, size_t parts);

/** The rank that runs a model; 0 before the first step, and if the simulation is not split. */
unsigned tac_mpi_rank_of(const void *model);

/** Brings every model up to date on every rank; otherwise one of another rank stays as it was
 * built. `TAC_ERR_TYPE` unless each is described in full, as for a checkpoint. Between steps, or in
 * a predicate.
 *
 * What it brings in ::tac_bytes or through TAC_LOAD() takes ordinary memory on every rank.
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
