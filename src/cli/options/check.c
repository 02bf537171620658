/* --check. */
#include "cli/feature.h"

#ifdef TACTUS_WITH_TRACE

#include "cli/watch.h"

#include <inttypes.h>
#include <stdio.h>
#include <tactus/check.h>

static tac_status build_copy(tac__run *plan, tac__run **copy) {
    *copy = tac__run_copy(plan);
    if (*copy)
        tac__run_build(*copy);
    return tac__run_adopt(plan, *copy);
}

static tac_status compare(tac__run *plan, tac__run *first, tac__run *second) {
    tac_verdict verdict;
    tac_time deadline = first->until == TAC__NO_END ? TAC_TIME_MAX : first->until;
    tac_status status = tac_check(first->sim, second->sim, deadline, &verdict);
    tac__watch_remove(plan->command->watch, second);
    tac__watch_remove(plan->command->watch, first);
    plan->error = verdict.error;
    if (status >= 0)
        printf("Two legal orders agree up to %s, on all %" PRIu64
               " messages, sink values and log lines.\n",
               tac_time_text(tac_now(status == TAC_HALTED ? second->sim : first->sim)).text,
               verdict.compared);
    return status;
}

static tac_status check(tac__run *plan, void *own) {
    (void)own;
    plan->config.threads = 1;
    tac__run *first = NULL;
    tac__run *second = NULL;
    bool are_built = !build_copy(plan, &first) && !build_copy(plan, &second);
    tac_status status = are_built ? compare(plan, first, second) : plan->status;
    tac__run_free(second);
    tac__run_free(first);
    return status;
}

#endif

static const tac__option options[] = {
    {"check", .help = "Run in two legal orders, and name the first model that differs",
     .excludes = "runs sweep serve mpi trace fingerprint save csv record replay real-time"},
    {0},
};

const tac__feature tac__check_feature = {
    "Observing",
    options,
    sizeof(bool),
#ifdef TACTUS_WITH_TRACE
    .drive = check,
#else
    .lacks = "tactus_trace",
#endif
};
