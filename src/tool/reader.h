/* Reading a CSV or JSON Lines trace entry by entry, even one that another program has saved. */
#ifndef TACTUS_TOOL_READER_H
#define TACTUS_TOOL_READER_H

#include "base/time.h"
#include "codec/lines.h"
#include "codec/table.h"
#include "trace/schema.h"

#include <tactus/time.h>

/* An entry that was read from a trace. */

typedef struct tac__read_value {
    const char *text; /* valid JSON, or NULL if there is no value */
    bool is_bare;     /* or else it is a string that goes without its quotes */
} tac__read_value;

/* Its reader owns all that it points to, until the next entry is read. */
typedef struct tac__read_entry {
    tac_time time;
    int digits; /* of the resolution that it counts */
    uint64_t phase, round;
    tac__trace_kind kind;
    const char *path;
    tac__read_value value, replies;
    uint64_t id;
    uint64_t cause; /* 0 if it is no entry */
    bool is_cause_unknown;
    tac__lines *lines;
    tac__line_start start;
} tac__read_entry;

/* Ids and causes do not count: they also number entries that a filter left out. */
bool tac__entries_agree(const tac__read_entry *a, const tac__read_entry *b);

/* One line, such as "run.csv:7: 2 s, round 1: pump.command received "On"". */
void tac__entry_print(FILE *out, const tac__read_entry *entry);

/* So that text from a file cannot drive the terminal. */
void tac__print_safely(FILE *out, const char *text);

#define TAC__COLUMN_COUNT 9

/* It stays at one address once it has read an entry. */
typedef struct tac__trace_reader {
    tac__table table;        /* with no separator for JSON Lines */
    tac__read_entry entry;   /* the current one */
    struct json_object *row; /* a line of JSON Lines that is not spelled as we write it */
    bool knows_format;
    int digits; /* of the resolution, which the first entry tells */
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
