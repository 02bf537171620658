/* The command line that repeats one run of a study by itself. */
#ifndef TACTUS_CLI_REPEAT_COMMAND_H
#define TACTUS_CLI_REPEAT_COMMAND_H

#include "base/buffer.h"
#include "cli/run.h"

#include <tactus/study.h>

/* It is quoted for a POSIX shell. */
void tac__repeat_command_add(tac__buffer *out, const tac__command *command, const tac_trial *trial);

#endif
