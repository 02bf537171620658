/** @file
 * Where the wall-clock time of a run goes. For the host, outside a step.
 */
#ifndef TACTUS_PROFILE_H
#define TACTUS_PROFILE_H

#include <stdio.h>
#include <tactus/sim.h>

TAC__BEGIN_API

/** What the handlers of one model have cost. */
typedef struct tac_profile {
    uint64_t calls; /**< How many ran, which is the same on any number of threads. */
    uint64_t ns;    /**< Their wall-clock time, with one reading of the clock in each. */
} tac_profile;

/** Has every handler from now on counted and timed. A second call does nothing. */
tac_status tac_profile_start(tac_sim *sim);

/** The figures of one model, without its submodels. They are zero until tac_profile_start(). */
tac_profile tac_model_profile(const void *model);

/** Prints the 40 costliest models, and how much of the run was in parallel. Returns
 * ::TAC_ERR_STATE without tac_profile_start(). The caller checks `file` for errors.
 */
tac_status tac_profile_print(const tac_sim *sim, FILE *file);

/** @cond */
#define tac_model_profile(model) tac_model_profile(TAC__AS_MODEL(model))
/** @endcond */

TAC__END_API

#endif
