/* Calling a user's function, and knowing what that costs. */
#ifndef TACTUS_COMPUTED_COMPUTATION_H
#define TACTUS_COMPUTED_COMPUTATION_H

#include <tactus/computed.h>

/* It times a call now and then. */
void tac__computation_call(tac__computation *computation, const void *argument, void *result);

/* What a call has lately taken, or 0 before the first. */
static inline uint32_t tac__computation_cost(const tac__computation *computation) {
    return __atomic_load_n(&computation->cost_ns, __ATOMIC_RELAXED);
}

/* About what it costs to hand a call to another core, and to fetch its result. */
#define TAC__HANDOVER_NS 250

static inline bool tac__computation_is_cheap(const tac__computation *computation) {
    uint32_t cost = tac__computation_cost(computation);
    return cost != 0 && cost < TAC__HANDOVER_NS;
}

#endif
