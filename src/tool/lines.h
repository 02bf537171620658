/* The lines of a text file, however they end. */
#ifndef TACTUS_TOOL_LINES_H
#define TACTUS_TOOL_LINES_H

#include "base/buffer.h"

#include <stdio.h>

/* Where a line starts in its file. */
typedef struct tac__line_start {
    off_t offset;
    uint64_t lines_before;
} tac__line_start;

/* The caller fills in the first three members, and zeroes the rest. */
typedef struct tac__lines {
    FILE *stream;
    const char *name;
    tac_error *error; /* once it has a status, nothing more is read */
    tac__line_start next;
    tac__buffer text; /* the current line, with a zero after it */
} tac__lines;

/* False at the end, or on an error. */
bool tac__lines_next(tac__lines *lines);

bool tac__lines_seek(tac__lines *lines, tac__line_start start);

/* Reports a fault in the current line, unless there is one already. Returns false. */
bool tac__lines_fail(tac__lines *lines, const char *format, ...) TAC__PRINTF(2, 3);

#endif
