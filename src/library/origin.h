/* What a bench that is added by name was given. A checkpoint has it as it has a program's, so that
 * neither goes on unnoticed with other parameters than the saved run's. */
#ifndef TACTUS_LIBRARY_ORIGIN_H
#define TACTUS_LIBRARY_ORIGIN_H

#include "base/buffer.h"

#include <tactus/library.h>

/* Has checkpoints hold the parameters in `program`, and the `members` that are set by path; and
 * builds its bench. A mistake is reported. */
void tac__build_and_keep_origin(tac_sim *sim, const tac__program_spec *spec, void *program,
                                tac__buffer *members);

#endif
