/* A second legal order, as far from the usual one as one thread can make it. The last model of a
 * round acts first, and the last islands run a whole window before the first begin it. Islands
 * that may stop the run go before all, since no other can be ahead of them. */
#ifndef TACTUS_INSPECT_REVERSE_H
#define TACTUS_INSPECT_REVERSE_H

#include "executor/sim.h"

/* As tac_start(), for a simulation with one thread, which then keeps to that order. */
tac_status tac__sim_start_reversed(tac_sim *sim);

#endif
