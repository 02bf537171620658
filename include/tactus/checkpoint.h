/** @file
 * Saving a simulation, and going on from there later: the library `tactus_checkpoint`.
 *
 * All of this is for the host, while building or between steps. A refusal changes nothing, even
 * while building, and tac_sim_error() has its cause.
 *
 * From a handler, a save or a restore fails the run.
 */
#ifndef TACTUS_CHECKPOINT_H
#define TACTUS_CHECKPOINT_H

#include <stdio.h>
#include <tactus/archive.h>
#include <tactus/sim.h>

TAC__BEGIN_API

/** Saves the time, the models, all that is pending and the faults, after tac_start() if need be.
 *
 * The file is replaced in one step, so a failure or a kill leaves the old one. Returns ::TAC_OK,
 * ::TAC_ERR_TYPE if something is not described, ::TAC_ERR_STATE if a fixed member or a parameter
 * has changed since building ended, or ::TAC_ERR_IO.
 *
 * A kill also leaves the draft beside it, whose name starts with `.tactus-`. A member that is
 * listed nowhere, and is small enough to pass for padding, counts as fixed. A union with a member
 * beside its tag, or whose variant is part of a struct, is refused: give each variant one named
 * type.
 */
tac_status tac_save(tac_sim *sim, const char *path);

/** tac_save() into memory. The caller releases `*checkpoint`, which is empty after a failure. */
tac_status tac_save_bytes(tac_sim *sim, tac_bytes *checkpoint);

/** Puts a simulation back to a checkpoint of the same bench, on any number of threads.
 *
 * This ends building. Init handlers do not run, whatever was pending is dropped, and sinks are
 * emptied. Returns ::TAC_OK, ::TAC_ERR_IO, ::TAC_ERR_FORMAT for a damaged checkpoint, or another
 * error, mostly ::TAC_ERR_NAME or ::TAC_ERR_TYPE, for one that does not match the bench.
 *
 * The saved faults that the simulation lacks are added, unless it has been given others: that is,
 * unless its own are not the first of those that were saved.
 *
 * If the models are in another order, the keys in their state follow them. A key that the host has
 * kept from the other bench does not.
 *
 * A run may have other features than it was saved with: state that nothing asks for is left out,
 * and a feature that finds none starts afresh, except a fingerprint. At another resolution an
 * `int64_t` that is not zero is refused, since it may be a time that was not described as one.
 *
 * - ::TAC_ERR_FORMAT: it is empty, no checkpoint, of a later version, truncated or corrupt.
 * - ::TAC_ERR_NAME: a model, port, enum value or hook's value is on one side only.
 * - ::TAC_ERR_TYPE: a description is missing, or a model's type or a field differs.
 * - ::TAC_ERR_RANGE: a value does not fit its field.
 * - ::TAC_ERR_PORT: a message is in flight on a connection that the bench lacks.
 * - ::TAC_ERR_STATE: a step is under way, or a feature cannot go on from it.
 * - ::TAC_ERR_MODEL: a hook refused.
 * - ::TAC_ERR_LIMIT: its events and those that they replace pass tac_config::max_pending_bytes.
 */
tac_status tac_restore(tac_sim *sim, const char *path);

/** tac_restore() from memory, which is not needed afterwards. */
tac_status tac_restore_bytes(tac_sim *sim, const void *data, size_t size);

/** How to restore. All zeros is as tac_restore(). */
typedef struct tac_restore_options {
    /** Accepts a bench whose models, ports, members, fields or lengths of arrays have changed.
     * What is gone is dropped, with whatever was pending for it, and what is new starts as built.
     * A new model's init handler runs at the restored time; of the events that building scheduled
     * for it, those before that time are dropped. A model of another type is both gone and new.
     */
    bool allows_changes;
    FILE *changes;     /**< If not NULL, gets a line for each of those changes. */
    bool omits_faults; /**< Adds none of the saved faults. */
} tac_restore_options;

/** tac_restore() with options, which may be NULL. */
tac_status tac_restore_with(tac_sim *sim, const char *path, const tac_restore_options *options);

/** tac_restore_bytes() with options, which may be NULL. */
tac_status tac_restore_bytes_with(tac_sim *sim, const void *data, size_t size,
                                  const tac_restore_options *options);

/** Finds out before a long run whether tac_save() would be refused for want of a description, or
 * because `path` cannot be written. `path` may be NULL.
 */
tac_status tac_check_savable(tac_sim *sim, const char *path);

TAC__END_API

#endif
