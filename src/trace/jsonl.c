/* JSON Lines: an object for each entry. */
#include "trace/format.h"

#include "codec/json.h"

void tac__json_add_contents(tac__buffer *out, const tac__trace_entry *entry) {
    if (tac__type_of_value(entry)) {
        tac__buffer_add_text(out, ",\"value\":");
        tac__json_add_value(out, tac__type_of_value(entry), entry->value);
    }
    if (entry->kind == TAC__REPLY) {
        tac__buffer_add_text(out, ",\"replies\":");
        tac_type list = tac__type_of_replies(entry);
        tac__json_add_value(out, &list, entry->replies);
    }
}

#define TIME_KEY(symbol) TAC__BEFORE_JSON_UNIT #symbol "\":",

static void add_time_key(tac__buffer *out) {
    static const char keys[][sizeof "{\"time_ns\":"] = {TAC__EACH_RESOLUTION(TIME_KEY)};
    unsigned digits = (unsigned)tac__resolution.digits;
    if (digits)
        tac__buffer_add(out, keys[digits / 3], sizeof *keys - 1);
    else
        tac__buffer_add_text(out, keys[0]);
}

void tac__json_add_entry(tac__buffer *out, const tac__trace_entry *entry) {
    add_time_key(out);
    tac__text_add_signed(out, entry->stamp.time);
    tac__buffer_add_text(out, ",\"phase\":");
    tac__text_add_unsigned(out, tac__phase_of(entry->stamp.step));
    tac__buffer_add_text(out, ",\"round\":");
    tac__text_add_unsigned(out, tac__round_of(entry->stamp.step));
    tac__buffer_add_text(out, ",\"kind\":\"");
    tac__buffer_add_text(out, tac__trace_kind_name(entry->kind));
    tac__buffer_add_text(out, "\",\"path\":");
    tac__buffer_add(out, entry->signal->label, entry->signal->label_size);
    tac__add_contents(out, entry, tac__json_add_contents);
    tac__buffer_add_text(out, ",\"id\":");
    tac__text_add_unsigned(out, entry->id);
    tac__buffer_add_text(out, ",\"cause\":");
    if (entry->cause > 0)
        tac__text_add_signed(out, entry->cause);
    else
        tac__json_add_text(out,
                           entry->cause == TAC__HOST_CAUSE ? TAC__HOST_WORD : TAC__UNKNOWN_WORD);
    tac__buffer_add_char(out, '}');
}

static void write_line(tac__trace_text *text, const tac__trace_entry *entry) {
    tac__json_add_entry(&text->out, entry);
    tac__buffer_add_char(&text->out, '\n');
}

static size_t write_rows(tac__trace_text *text, const tac__rows *rows) {
    return tac__write_rows(text, rows, write_line);
}

const tac__trace_format tac__jsonl_format = {.extension = ".jsonl",
                                             .before_unit = TAC__BEFORE_JSON_UNIT,
                                             .before_time = ":",
                                             .add_label = tac__json_add_string,
                                             .add_contents = tac__json_add_contents,
                                             .write = write_rows};
