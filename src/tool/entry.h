/* An entry that was read from a trace. */
#ifndef TACTUS_TOOL_ENTRY_H
#define TACTUS_TOOL_ENTRY_H

#include "tool/lines.h"
#include "trace/schema.h"

#include <json-c/json.h>
#include <tactus/time.h>

/* A value, if there is one. To json-c, a NULL object is JSON's null. */
typedef struct tac__optional_json {
    bool is_present;
    json_object *json;
} tac__optional_json;

/* Its reader owns all that it points to, until the next entry is read. */
typedef struct tac__read_entry {
    tac_time time;
    uint64_t phase, round;
    tac__trace_kind kind;
    const char *path;
    tac__optional_json value, replies;
    uint64_t id;
    uint64_t cause; /* 0 if it is no entry */
    bool is_cause_unknown;
    tac__line_start start;
} tac__read_entry;

/* Ids and causes do not count: they also number entries that a filter left out. */
bool tac__entries_agree(const tac__read_entry *a, const tac__read_entry *b);

/* One line, such as "run.csv:7: 2 s, round 1: pump.command received "On"". */
void tac__entry_print(FILE *out, const char *file, const tac__read_entry *entry);

/* So that text from a file cannot drive the terminal. */
void tac__print_safely(FILE *out, const char *text);

#endif
