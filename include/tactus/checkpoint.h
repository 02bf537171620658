/** @file
 * Saving a simulation, and going on from there later: the library `tactus_checkpoint`.
 *
 * All of this is for the host, while building or between steps. A refusal changes nothing, even
 * while building, and tac_sim_error() has its cause.
 */
#ifndef TACTUS_CHECKPOINT_H
#define TACTUS_CHECKPOINT_H

#include <tactus/archive.h>
#include <tactus/sim.h>

TAC__BEGIN_API

/** Saves the time, every model and all that is pending, after tac_start() if that is still to do.
 *
 * The file is replaced in one step, so a failure or a kill leaves the old one. Returns ::TAC_OK,
 * ::TAC_ERR_TYPE if something is not described, or ::TAC_ERR_IO.
 */
tac_status tac_save(tac_sim *sim, const char *path);

/** tac_save() into memory. The caller releases `*checkpoint`, which is empty after a failure. */
tac_status tac_save_bytes(tac_sim *sim, tac_bytes *checkpoint);

/** Puts a simulation back to a checkpoint of the same bench, on any number of threads.
 *
 * This ends building. Init handlers do not run, whatever was pending is dropped, and sinks are
 * emptied. Returns ::TAC_OK, ::TAC_ERR_IO, ::TAC_ERR_FORMAT for a damaged checkpoint, or another
 * error, mostly ::TAC_ERR_NAME or ::TAC_ERR_TYPE, for one that does not match the bench.
 */
tac_status tac_restore(tac_sim *sim, const char *path);

/** tac_restore() from memory, which is not needed afterwards. */
tac_status tac_restore_bytes(tac_sim *sim, const void *data, size_t size);

/** Finds out before a long run whether tac_save() would be refused for want of a description, or
 * because `path` cannot be written. `path` may be NULL.
 */
tac_status tac_check_savable(tac_sim *sim, const char *path);

TAC__END_API

#endif
