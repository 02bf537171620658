/* The lines of a text file, however they end. */
#ifndef TACTUS_CODEC_LINES_H
#define TACTUS_CODEC_LINES_H

#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>

/* Where a line starts in its file. */
typedef struct tac__line_start {
    uint64_t offset, lines_before;
} tac__line_start;

/* The caller fills in the first three members, and zeroes the rest. */
typedef struct tac__lines {
    FILE *stream;
    const char *name;
    tac_error *error; /* once it has a status, nothing more is read */

    char *text; /* the current line, with a zero after it; the caller may change it */
    size_t size;
    tac__line_start start, next;

    tac__buffer block; /* a stretch of the file, which has that line */
    size_t unread;     /* where in it the next line starts */
} tac__lines;

/* False at the end, or on an error. */
bool tac__lines_next(tac__lines *lines);

/* Adds a line feed and the next line to the current one, which may move. False as above. */
bool tac__lines_extend(tac__lines *lines);

bool tac__lines_seek(tac__lines *lines, tac__line_start start);

/* Reports a fault in the current line, unless there is one already. Returns false. */
bool tac__lines_fail(tac__lines *lines, const char *format, ...) TAC__PRINTF(2, 3);
bool tac__lines_vfail(tac__lines *lines, const char *format, va_list arguments) TAC__PRINTF(2, 0);

/* The stream stays the caller's. */
void tac__lines_free(tac__lines *lines);

#endif
