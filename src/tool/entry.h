/* An entry that was read from a trace. */
#ifndef TACTUS_TOOL_ENTRY_H
#define TACTUS_TOOL_ENTRY_H

#include "codec/lines.h"
#include "trace/schema.h"

#include <tactus/time.h>

typedef struct tac__read_value {
    const char *text; /* valid JSON, or NULL if there is no value */
    bool is_bare;     /* or else it is a string that goes without its quotes */
} tac__read_value;

/* Its reader owns all that it points to, until the next entry is read. */
typedef struct tac__read_entry {
    tac_time time;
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

#endif
