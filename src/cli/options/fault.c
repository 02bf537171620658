/* --fault. */
#include "cli/feature.h"

#include <tactus/fault.h>

static tac_status add_faults(tac__run *run, void *own) {
    const tac__texts *faults = own;
    tac_status status = TAC_OK;
    for (size_t i = 0; !status && i < faults->count; i++)
        status = tac_add_fault(run->sim, "%s", faults->items[i]);
    return status;
}

static const tac__option options[] = {
    {"fault", "FAULT", "Disturb connections, as in 'drop radio.out p=0.1 from=10s'",
     .repeats = true},
    {0},
};

const tac__feature tac__fault_feature = {"Experiments", options, sizeof(tac__texts),
                                         .prepare = add_faults};
