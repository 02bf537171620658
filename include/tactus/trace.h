/** @file
 * Fingerprints of a run. They are in the library `tactus_trace`.
 *
 * All of this is for the host, and never for a handler.
 */
#ifndef TACTUS_TRACE_H
#define TACTUS_TRACE_H

#include <tactus/sim.h>

TAC__BEGIN_API

/** Has every delivery hashed: its time, phase and round, its port, its value and any replies.
 *
 * While building, and so before any restore, across which the fingerprint carries on. A second
 * call does nothing. The first step fails, naming the port, if one receives an undescribed type.
 */
tac_status tac_fingerprint_start(tac_sim *sim);

/** Stores the hash of all deliveries so far, which is the same on any number of threads.
 * Between steps. A failed run has none, since some of its models may be further on than others.
 */
tac_status tac_fingerprint(const tac_sim *sim, uint64_t *fingerprint);

/** One model's part of the fingerprint, which is the wrapping sum of all these parts. It is 0
 * before the model's first delivery, and without tac_fingerprint_start(). Between steps.
 */
uint64_t tac_model_fingerprint(const void *model);

TAC__END_API

#endif
