#include "tool/entry.h"

#include <inttypes.h>
#include <math.h>
#include <tactus/time_text.h>

static bool is_number(const json_object *json) {
    return json_object_is_type(json, json_type_int) || json_object_is_type(json, json_type_double);
}

/* A program that saves a trace again may write 3.0 for 3. The sign of a zero does count. */
static bool numbers_agree(json_object *a, json_object *b) {
    if (json_object_is_type(a, json_type_int) && json_object_is_type(b, json_type_int))
        return json_object_equal(a, b);
    double x = json_object_get_double(a);
    double y = json_object_get_double(b);
    return (x == y && !signbit(x) == !signbit(y)) || (isnan(x) && isnan(y));
}

static bool values_agree(json_object *a, json_object *b);

static bool arrays_agree(json_object *a, json_object *b) {
    size_t length = json_object_array_length(a);
    bool agree = length == json_object_array_length(b);
    for (size_t i = 0; agree && i < length; i++)
        agree = values_agree(json_object_array_get_idx(a, i), json_object_array_get_idx(b, i));
    return agree;
}

static bool objects_agree(json_object *a, json_object *b) {
    json_object_iter member;
    json_object *other;
    json_object_object_foreachC(a, member) {
        if (!json_object_object_get_ex(b, member.key, &other) || !values_agree(member.val, other))
            return false;
    }
    return json_object_object_length(a) == json_object_object_length(b);
}

static bool values_agree(json_object *a, json_object *b) {
    if (is_number(a) && is_number(b))
        return numbers_agree(a, b);
    if (json_object_get_type(a) != json_object_get_type(b))
        return false;
    if (json_object_is_type(a, json_type_array))
        return arrays_agree(a, b);
    return json_object_is_type(a, json_type_object) ? objects_agree(a, b) : json_object_equal(a, b);
}

bool tac__entries_agree(const tac__read_entry *a, const tac__read_entry *b) {
    return a->time == b->time && a->phase == b->phase && a->round == b->round &&
           a->kind == b->kind && strcmp(a->path, b->path) == 0 &&
           values_agree(a->value.json, b->value.json) &&
           values_agree(a->replies.json, b->replies.json);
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

static void print_value(FILE *out, const char *before, tac__optional_json value) {
    if (!value.is_present)
        return;
    const char *text = json_object_to_json_string_ext(value.json, JSON_C_TO_STRING_NOSLASHESCAPE);
    fputs(before, out);
    tac__print_safely(out, text ? text : "(out of memory)");
}

void tac__entry_print(FILE *out, const char *file, const tac__read_entry *entry) {
    static const char *const verbs[TAC__TRACE_KINDS] = {[TAC__INIT] = "ran its init handler",
                                                        [TAC__RECEIVE] = "received",
                                                        [TAC__QUERY] = "was asked",
                                                        [TAC__REPLY] = "got the replies",
                                                        [TAC__SEND] = "sent",
                                                        [TAC__ANSWER] = "answered"};
    fprintf(out, "%s:%" PRIu64 ": %s, ", file, entry->start.lines_before + 1,
            tac_time_text(entry->time).text);
    if (entry->phase)
        fprintf(out, "phase %" PRIu64 ", ", entry->phase);
    fprintf(out, "round %" PRIu64 ": ", entry->round);
    tac__print_safely(out, entry->path);
    fprintf(out, " %s", verbs[entry->kind]);
    print_value(out, " ", entry->replies);
    print_value(out, entry->replies.is_present ? " to " : " ", entry->value);
    putc('\n', out);
}
