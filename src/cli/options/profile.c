/* --profile. */
#include "cli/feature.h"

#include <tactus/profile.h>

static tac_status start(tac__run *run, void *own) {
    (void)own;
    return tac_profile_start(run->sim);
}

static tac_status print(tac__run *run, void *own) {
    (void)own;
    return tac_profile_print(run->sim, stdout);
}

static const tac__option options[] = {
    {"profile", .help = "Print each model's calls and time, and how much ran in parallel",
     .excludes = "runs sweep serve check"},
    {0},
};

const tac__feature tac__profile_feature = {"Observing", options, sizeof(bool), .prepare = start,
                                           .report = print};
