/* What the files of this folder share. */
#ifndef TACTUS_OS_WINDOWS_SYSTEM_H
#define TACTUS_OS_WINDOWS_SYSTEM_H

#include <stdbool.h>
#include <uv.h>

/* A UTF-8 path as the system takes it, or an empty one if it is too long. */
typedef struct tac__wide_path {
    wchar_t text[4096];
} tac__wide_path;

tac__wide_path tac__widen(const char *path);

/* Windows has no names for the standard streams, so they take those of Unix. Returns the number of
 * the one that `path` names, or -1. */
int tac__standard_stream_named(const char *path);

enum { TAC__TEMPORARY_PATH = MAX_PATH };

/* Makes an empty file with a new name, in the user's temporary folder. */
bool tac__temporary_file(wchar_t path[TAC__TEMPORARY_PATH]);

/* What the system calls when an exception passes the first frame of a task's stack. */
EXCEPTION_DISPOSITION tac__crash_on_fiber(EXCEPTION_RECORD *record, void *frame, CONTEXT *context,
                                          void *dispatcher);

#endif
