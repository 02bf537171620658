/* Sorting out an instant by phase and lane. The queue orders by time alone, which is all that plain
 * events need. */
#ifndef TACTUS_EXECUTOR_PHASES_H
#define TACTUS_EXECUTOR_PHASES_H

#include "executor/shard.h"

enum { TAC__LANE_BITS = 32 };

/* Orders the envelopes of one time: by phase, then by lane. */
static inline uint64_t tac__sort_key_of(const tac__envelope *envelope) {
    const tac__hop *hop = (const tac__hop *)envelope->to;
    return envelope->to->info->is_hop ? (uint64_t)hop->phase << TAC__LANE_BITS | hop->lane : 0;
}

/* The pending round has all that is due now. Leaves it the lowest phase, in order, and puts the
 * others back in the queue. False on failure. */
bool tac__shard_open_phase(tac__shard *shard);

#endif
