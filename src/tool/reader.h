/* Reading a CSV or JSON Lines trace entry by entry, even one that another program has saved. */
#ifndef TACTUS_TOOL_READER_H
#define TACTUS_TOOL_READER_H

#include "tool/entry.h"

#define TAC__COLUMN_COUNT 9

typedef struct tac__trace_reader {
    tac__lines lines;
    tac__read_entry entry; /* the current one */
    json_tokener *tokener;
    json_object *row; /* of JSON Lines */
    bool knows_format;
    char separator; /* 0 for JSON Lines */
    size_t positions[TAC__COLUMN_COUNT];
} tac__trace_reader;

/* The stream stays the caller's. Every fault, now or later, goes into `error`. */
tac__trace_reader tac__trace_reader_open(FILE *stream, const char *name, tac_error *error);
void tac__trace_reader_close(tac__trace_reader *reader);

/* False at the end, or on a fault. */
bool tac__trace_reader_next(tac__trace_reader *reader);

/* Reads the entry that was read at `start` before. */
bool tac__trace_reader_seek(tac__trace_reader *reader, tac__line_start start);

#endif
