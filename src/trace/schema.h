/* The words of the CSV and JSON Lines formats, on which their writers and readers agree. */
#ifndef TACTUS_TRACE_SCHEMA_H
#define TACTUS_TRACE_SCHEMA_H

#include "codec/text.h"

typedef enum tac__trace_kind {
    TAC__INIT,    /* an init handler runs */
    TAC__RECEIVE, /* an input's handler runs */
    TAC__QUERY,   /* a replier's handler runs */
    TAC__REPLY,   /* a request port's handler runs */
    TAC__SEND,    /* a value leaves an output */
    TAC__ANSWER,  /* a reply leaves a replier */
    TAC__CHANGE,  /* a member of a model's state has a new value */
    TAC__TRACE_KINDS
} tac__trace_kind;

typedef struct tac__kind_name {
    char text[sizeof "receive"];
    size_t size;
} tac__kind_name;

static const tac__kind_name tac__kind_names[TAC__TRACE_KINDS] = {
    {"init", 4}, {"receive", 7}, {"query", 5}, {"reply", 5},
    {"send", 4}, {"answer", 6},  {"change", 6}};

static inline const char *tac__trace_kind_name(tac__trace_kind kind) {
    return tac__kind_names[kind].text;
}

static inline bool tac__is_delivery(tac__trace_kind kind) {
    return kind < TAC__SEND;
}

/* What stands for a cause that is no entry: a number in CSV, and a word in JSON. */
enum { TAC__HOST_CAUSE = 0, TAC__UNKNOWN_CAUSE = -1 };
#define TAC__HOST_WORD "host"
#define TAC__UNKNOWN_WORD "unknown"

static inline bool tac__is_letter(char c) {
    return c == '_' || (tac__lower(c) >= 'a' && tac__lower(c) <= 'z');
}

/* Whether a CSV cell is a string without its quotes, since it can be taken for nothing else. */
static inline bool tac__is_bare_word(const char *text, size_t size) {
    if (size == strlen("-inf") && memcmp(text, "-inf", size) == 0)
        return true;
    for (size_t i = 0; i < size; i++)
        if (!tac__is_letter(text[i]) && (i == 0 || !tac__is_digit(text[i])))
            return false;
    return size && !tac__spells(text, size, "true") && !tac__spells(text, size, "false") &&
           !tac__spells(text, size, "null");
}

#endif
