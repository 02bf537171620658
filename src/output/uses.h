/* The files that a bench reads and writes, so that no output replaces one of its inputs. */
#ifndef TACTUS_OUTPUT_USES_H
#define TACTUS_OUTPUT_USES_H

#include "model/bench.h"

/* Notes that the bench reads a file, or else writes one that it has opened. Returns 0, ENOMEM, or
 * EDEADLK if it also does the other. Opening names any other fault in the path. */
int tac__file_use(tac__bench *bench, const char *path, bool writes);

/* The same for a file that a model reads. A failure is reported. */
tac_status tac__input_file_use(const tac__model *model, const char *path);

/* Whether the bench writes the file; or, for one that is to be written, uses it at all. */
bool tac__file_use_clashes(const tac__bench *bench, const char *path, bool writes);

#endif
