/* The files that options name, checked before any is written. */
#ifndef TACTUS_CLI_FILES_H
#define TACTUS_CLI_FILES_H

#include "cli/run.h"

/* Checks that inputs exist, that outputs can, and that none is another's file. */
tac_status tac__files_check(const tac__command *command, tac_error *error);

/* Once a bench is built: reports a file that it has in common with an option, if either writes. */
void tac__files_check_bench(tac__run *run);

/* Whether a regular file is of its kind, and has something from before `time`. */
typedef bool tac__starts_before(const char *path, tac_time time);

tac__starts_before tac__series_starts_before;

/* Refuses a restored run if an option's file is such a one, and so has an earlier leg's history. */
tac_status tac__spare_earlier_leg(tac__run *run, const char *option,
                                  tac__starts_before *starts_before);

#endif
