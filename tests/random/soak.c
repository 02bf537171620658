/* soak COUNT [FIRST_SEED]: compares any number of random benches with the textbook simulator.
 *
 * Seed n runs in setup n % 16. The engine's clock is replaced by one that leaps ahead at random, so
 * that it makes every choice of what to share and spread, and that delays its callers. */
#include "queue/dice.h"
#include "random/bench.h"
#include "random/textbook.h"

#include <inttypes.h>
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

/* So that 3 and 8 threads are that many on any machine. */
unsigned __wrap_uv_available_parallelism(void) {
    return 8;
}

typedef struct {
    uint64_t faults, deliveries, shared_rounds, shared_windows;
} Tally;

static void compare(uint64_t seed, Tally *tally) {
    static Plan plan;
    static Bench bench;
    plan_make(&plan, seed, WITH_EVERYTHING & ~(unsigned)WITH_COSTS);
    Story textbook = textbook_run(&plan);
    if (bench_build(&bench, &plan, setup_at(seed % SETUP_COUNT)))
        bench_play(&bench);
    tally->faults += !bench_matches(&bench, &textbook);
    tally->deliveries += textbook.deliveries.count;
    tally->shared_rounds += tac_sim_usage(bench.sim).shared_rounds;
    tally->shared_windows += tac_sim_usage(bench.sim).shared_windows;
    bench_free(&bench);
    story_free(&textbook);
}

static bool read_number(const char *text, uint64_t *number) {
    char *end;
    *number = strtoull(text, &end, 10);
    return *text >= '0' && *text <= '9' && !*end;
}

int main(int argc, char **argv) {
    uint64_t count;
    uint64_t first = 0;
    if (argc < 2 || argc > 3 || !read_number(argv[1], &count) ||
        (argc == 3 && !read_number(argv[2], &first))) {
        fprintf(stderr, "usage: %s COUNT [FIRST_SEED]\n", argv[0]);
        return 2;
    }
    Tally tally = {0};
    for (uint64_t i = 0; i < count; i++)
        compare(first + i, &tally);
    printf("%" PRIu64 " of %" PRIu64 " benches differed; %" PRIu64 " deliveries, %" PRIu64
           " shared rounds, %" PRIu64 " shared windows\n",
           tally.faults, count, tally.deliveries, tally.shared_rounds, tally.shared_windows);
    return tally.faults != 0;
}
