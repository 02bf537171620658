/* Reading a CSV or JSON Lines trace entry by entry, even one that another program has saved. */
#ifndef TACTUS_TOOL_READER_H
#define TACTUS_TOOL_READER_H

#include "codec/table.h"
#include "tool/entry.h"

#define TAC__COLUMN_COUNT 9

/* It stays at one address once it has read an entry. */
typedef struct tac__trace_reader {
    tac__table table;        /* with no separator for JSON Lines */
    tac__read_entry entry;   /* the current one */
    struct json_object *row; /* a line of JSON Lines that is not spelled as we write it */
    bool knows_format;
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
