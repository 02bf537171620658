/* What a program's end needs of bridges. */
#ifndef TACTUS_BRIDGE_BRIDGE_H
#define TACTUS_BRIDGE_BRIDGE_H

#include <tactus/bridge.h>
#include <tactus/sim.h>

/* The simulation's bridge after `last`, or its first after NULL. NULL if there is no more. */
tac_bridge *tac__bridge_next(tac_sim *sim, const tac_bridge *last);

#endif
