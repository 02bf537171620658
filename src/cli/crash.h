/* When a handler crashes: saying where, and completing the traces. */
#ifndef TACTUS_CLI_CRASH_H
#define TACTUS_CLI_CRASH_H

#include "cli/run.h"

/* For the main thread, while the command's watch is running. */
void tac__crash_reports_start(const tac__command *command);
void tac__crash_reports_stop(void);

#endif
