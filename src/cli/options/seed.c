/* --seed and --replication. */
#include "cli/feature.h"

typedef struct {
    uint64_t seed, replication;
} seed_options;

static tac_status choose_streams(tac__run *plan, void *own) {
    const seed_options *given = own;
    if (tac__run_has(plan, "seed"))
        plan->config.seed = given->seed;
    if (tac__run_has(plan, "replication"))
        plan->config.replication = given->replication;
    return TAC_OK;
}

static const tac__option options[] = {
    {"seed", "N", "Choose the random streams (default: 0, or a checkpoint's)",
     offsetof(seed_options, seed), .type = TAC_TYPE(uint64_t)},
    {"replication", "N", "Make replication N of that seed, or start --runs from it",
     offsetof(seed_options, replication), .type = TAC_TYPE(uint64_t)},
    {0},
};

const tac__feature tac__seed_feature = {"Experiments", options, sizeof(seed_options),
                                        .validate = choose_streams};
