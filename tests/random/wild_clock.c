/* In a soak, the engine's clock leaps ahead at random, so that it makes every choice of what to
 * share and spread, and delays its callers. */
#include "queue/dice.h"

#include <sched.h>
#include <stdatomic.h>
#include <uv.h>

static atomic_uint_least64_t leapt_ns;

uint64_t __real_uv_hrtime(void);

uint64_t __wrap_uv_hrtime(void) {
    uint64_t now = __real_uv_hrtime();
    uint64_t dice = now;
    if (one_in(&dice, 16))
        sched_yield();
    else if (one_in(&dice, 4096))
        uv_sleep(1);
    /* Relaxed, since any ordering here would hide races from ThreadSanitizer. */
    uint64_t leap = one_in(&dice, 4) ? roll_below(&dice, UINT64_C(1) << roll_below(&dice, 24)) : 0;
    return now + leap + atomic_fetch_add_explicit(&leapt_ns, leap, memory_order_relaxed);
}

/* So that 3, 7 and 8 threads are that many on any machine. */
unsigned __wrap_uv_available_parallelism(void) {
    return 8;
}
