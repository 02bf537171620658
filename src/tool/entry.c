#include "tool/entry.h"

#include "tool/json_text.h"

#include <inttypes.h>
#include <tactus/time_text.h>

/* The caller puts it. */
static json_object *parsed(const tac__read_entry *entry, tac__read_value value) {
    json_object *json = NULL;
    if (value.is_bare)
        json = json_object_new_string(value.text);
    else if (value.text)
        tac__json_parse(entry->lines, "a value", value.text, &json);
    return json;
}

static bool is_quoted_form(const char *json, const char *word) {
    size_t size = strlen(word);
    return *json == '"' && strncmp(json + 1, word, size) == 0 && strcmp(json + 1 + size, "\"") == 0;
}

static bool are_spelled_alike(tac__read_value a, tac__read_value b) {
    if (!a.text || !b.text)
        return a.text == b.text;
    if (a.is_bare == b.is_bare)
        return strcmp(a.text, b.text) == 0;
    return a.is_bare ? is_quoted_form(b.text, a.text) : is_quoted_form(a.text, b.text);
}

static bool values_agree(const tac__read_entry *a, tac__read_value a_value,
                         const tac__read_entry *b, tac__read_value b_value) {
    if (are_spelled_alike(a_value, b_value))
        return true;
    json_object *a_json = parsed(a, a_value);
    json_object *b_json = parsed(b, b_value);
    bool agree = tac__json_agree(a_json, b_json);
    json_object_put(a_json);
    json_object_put(b_json);
    return agree;
}

bool tac__entries_agree(const tac__read_entry *a, const tac__read_entry *b) {
    return a->time == b->time && a->phase == b->phase && a->round == b->round &&
           a->kind == b->kind && strcmp(a->path, b->path) == 0 &&
           values_agree(a, a->value, b, b->value) && values_agree(a, a->replies, b, b->replies);
}

void tac__print_safely(FILE *out, const char *text) {
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        bool is_high_control = at[0] == 0xC2 && at[1] >= 0x80 && at[1] < 0xA0;
        if (is_high_control)
            at++; /* in UTF-8, its second byte is its code */
        if (is_high_control || *at < ' ' || *at == 0x7F)
            fprintf(out, "\\u%04x", *at);
        else
            putc(*at, out);
    }
}

static void print_value(FILE *out, const char *before, const tac__read_entry *entry,
                        tac__read_value value) {
    if (!value.text)
        return;
    json_object *json = parsed(entry, value);
    const char *text = json_object_to_json_string_ext(json, JSON_C_TO_STRING_NOSLASHESCAPE);
    fputs(before, out);
    tac__print_safely(out, text ? text : "(out of memory)");
    json_object_put(json);
}

void tac__entry_print(FILE *out, const tac__read_entry *entry) {
    static const char *const verbs[TAC__TRACE_KINDS] = {[TAC__INIT] = "ran its init handler",
                                                        [TAC__RECEIVE] = "received",
                                                        [TAC__QUERY] = "was asked",
                                                        [TAC__REPLY] = "got the replies",
                                                        [TAC__SEND] = "sent",
                                                        [TAC__ANSWER] = "answered",
                                                        [TAC__CHANGE] = "became"};
    fprintf(out, "%s:%" PRIu64 ": %s, ", entry->lines->name, entry->start.lines_before + 1,
            tac_time_text(entry->time).text);
    if (entry->phase)
        fprintf(out, "phase %" PRIu64 ", ", entry->phase);
    fprintf(out, "round %" PRIu64 ": ", entry->round);
    tac__print_safely(out, entry->path);
    fprintf(out, " %s", verbs[entry->kind]);
    print_value(out, " ", entry, entry->replies);
    print_value(out, entry->replies.text ? " to " : " ", entry, entry->value);
    putc('\n', out);
}
