/* --waits. */
#include "cli/feature.h"

#include <tactus/task.h>

/* Every rank takes part, so this is no `report`. */
static tac_status list_waits(tac__run *run, void *own) {
    (void)own;
    FILE *file = run->command->is_silent ? NULL : stdout;
    if (run->status >= 0 && tac_write_waits(run->sim, file) == 0 && file)
        puts("No task waits.");
    return TAC_OK;
}

static const tac__option options[] = {
    {"waits", .help = "At the end, list what each task waits for, and who holds that",
     .excludes = "runs sweep serve check test"},
    {0},
};

const tac__feature tac__waits_feature = {"Observing", options, sizeof(bool), .finish = list_waits};
