/* What the tool does with checkpoints. */
#ifndef TACTUS_TOOL_CHECKPOINTS_H
#define TACTUS_TOOL_CHECKPOINTS_H

#include <stdbool.h>
#include <stdio.h>
#include <tactus/status.h>

/* Whether a regular file starts as a checkpoint does. A pipe is left unread. */
bool tac__is_checkpoint(const char *path);

/* Prints one as JSON. */
bool tac__show_checkpoint(FILE *out, const char *path, tac_error *error);

/* Prints a line for each member in which two differ, and returns whether they agree. */
bool tac__diff_checkpoints(FILE *out, const char *first, const char *second, tac_error *error);

#endif
