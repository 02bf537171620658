/* When a handler crashes or is stuck: saying where, and completing the traces. */
#ifndef TACTUS_CLI_CRASH_H
#define TACTUS_CLI_CRASH_H

#include "cli/run.h"

/* For the main thread, while the command's watch is running. */
void tac__crash_reports_start(const tac__command *command);
void tac__crash_reports_stop(void);

/* Ends the process with a run's error, after which a handler has crashed or is stuck. */
_Noreturn void tac__end_with_error(const tac__run *run, const tac_error *error);

#endif
