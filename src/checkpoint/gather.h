/* Bringing the models of other ranks up to date, with the code that saves and restores them. */
#ifndef TACTUS_CHECKPOINT_GATHER_H
#define TACTUS_CHECKPOINT_GATHER_H

#include <tactus/sim.h>

/* Collective, for a split bench that has passed tac__check_state_coverage(). Every rank is left
 * with the same `error`. */
tac_status tac__gather_states(tac_sim *sim, bool is_for_first_rank, tac_error *error);

#endif
