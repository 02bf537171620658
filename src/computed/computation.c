#include "computed/computation.h"

#include "base/memory.h"

#include <uv.h>

enum {
    CALLS_TO_A_TIMING = 64,
    LONGEST_NS = 50000, /* so that a thread that was put off its core is soon forgotten */
};

/* At random, since functions that take turns could keep in step with a count. */
static bool is_time_to_measure(void) {
    static _Thread_local uint64_t dice;
    dice += TAC__GOLDEN_RATIO;
    return dice < UINT64_MAX / CALLS_TO_A_TIMING;
}

void tac__computation_call(tac__computation *computation, const void *argument, void *result) {
    uint32_t cost = tac__computation_cost(computation);
    if (TAC__LIKELY(cost && !is_time_to_measure())) {
        computation->compute(argument, result);
        return;
    }
    uint64_t start = uv_hrtime();
    computation->compute(argument, result);
    uint64_t elapsed = uv_hrtime() - start;
    uint32_t latest = 1 + (uint32_t)TAC__MIN(elapsed, LONGEST_NS);
    __atomic_store_n(&computation->cost_ns, cost ? (3 * cost + latest) / 4 : latest,
                     __ATOMIC_RELAXED);
}
