/* Whether a parameter that is changed on a restore takes effect. */
#ifndef TACTUS_CLI_PARAMETER_EFFECT_H
#define TACTUS_CLI_PARAMETER_EFFECT_H

#include "base/buffer.h"
#include "cli/run.h"

/* Finds something that comes from the checkpoint, and so would keep the old value alive, if `saved`
 * had the parameters of `changed`. Neither run is built. Returns false if there is nothing, or on
 * an error; otherwise the message of `where` names it. */
bool tac__find_stale(const tac__run *saved, const tac__run *changed, const tac__buffer *checkpoint,
                     tac_error *where, tac_error *error);

/* A copy of a run, built on the side, which writes no file and opens no bridge. NULL with no error
 * for a bench that cannot be built or described, as the run will report. */
tac__run *tac__trial_new(const tac__run *run, tac_error *error);
void tac__trial_free(tac__run *trial);

#endif
