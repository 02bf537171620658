/* A client builds a bench, and only then brings a checkpoint. So unlike `--restore`, the server
 * cannot build with the saved parameters, and must refuse a bench that needed them. */
#ifndef TACTUS_CLI_SERVED_RESTORE_H
#define TACTUS_CLI_SERVED_RESTORE_H

#include "cli/run.h"

/* `asked` is what the bench of `sim` was built from, and `plan` has the defaults. A parameter that
 * differs from those is one that was given. A bad checkpoint is left for the restore to name. */
tac_status tac__vet_served_restore(tac_sim *sim, const tac__run *asked, const tac__run *plan,
                                   const void *checkpoint, size_t size, tac_error *error);

#endif
