/* --seed, --replication and --fault. */
#include "cli/feature.h"

#include <tactus/fault.h>

typedef struct {
    uint64_t seed, replication;
    tac__texts faults;
} chance;

static tac_status choose_streams(tac__run *plan, void *own) {
    const chance *given = own;
    if (tac__run_has(plan, "seed"))
        plan->config.seed = given->seed;
    if (tac__run_has(plan, "replication"))
        plan->config.replication = given->replication;
    return TAC_OK;
}

static tac_status add_faults(tac__run *run, void *own) {
    const chance *given = own;
    tac_status status = TAC_OK;
    for (size_t i = 0; !status && i < given->faults.count; i++)
        status = tac_add_fault(run->sim, "%s", given->faults.items[i]);
    return status;
}

static const tac__option options[] = {
    {"seed", "N", "Choose the random streams (default: 0, or a checkpoint's)",
     offsetof(chance, seed), .type = TAC_TYPE(uint64_t)},
    {"replication", "N", "Make replication N of that seed, or start --runs from it",
     offsetof(chance, replication), .type = TAC_TYPE(uint64_t)},
    {"fault", "FAULT", "Disturb connections, as in 'drop radio.out p=0.1 from=10s'",
     offsetof(chance, faults), .repeats = true},
    {0},
};

const tac__feature tac__chance_feature = {"Experiments", options, sizeof(chance),
                                          .validate = choose_streams, .prepare = add_faults};
