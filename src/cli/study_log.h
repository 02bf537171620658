/* The log of a study, printed run after run whichever threads and ranks make them. The lines of a
 * run wait in memory until all earlier runs are over. */
#ifndef TACTUS_CLI_STUDY_LOG_H
#define TACTUS_CLI_STUDY_LOG_H

#include "base/buffer.h"
#include "cli/run.h"

#include <tactus/log.h>

typedef struct tac__study_log tac__study_log;

/* NULL when there is no memory. */
tac__study_log *tac__study_log_new(const tac__command *command, size_t runs);

/* Prints what is still waiting, and frees the log. False if lines were lost for want of memory.
 * Accepts NULL. */
bool tac__study_log_close(tac__study_log *log);

/* The rest is for any thread. */

void tac__study_log_add(tac__study_log *log, size_t run, const tac_log_line *line);
void tac__study_log_end(tac__study_log *log, size_t run);

/* A rank that does not print exports its new lines into an empty buffer, and rank 0 imports them.
 */
void tac__study_log_export(tac__study_log *log, tac__buffer *out);
void tac__study_log_import(tac__study_log *log, const char *data, const char *end);

#endif
