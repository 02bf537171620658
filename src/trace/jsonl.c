/* JSON Lines: an object for each entry. */
#include "trace/file.h"

#include "codec/json.h"
#include "codec/number_text.h"

static void add_contents(tac__buffer *out, const tac__trace_entry *entry) {
    if (entry->type) {
        tac__buffer_add_text(out, ",\"value\":");
        tac__json_add_value(out, entry->type, entry->delivery->value);
    }
    if (entry->kind == TAC__REPLY) {
        tac__buffer_add_text(out, ",\"replies\":");
        tac_type list = tac__type_of_replies(entry->delivery);
        tac__json_add_value(out, &list, entry->delivery->replies);
    }
}

void tac__json_add_entry(tac__buffer *out, const tac__trace_entry *entry) {
    tac__buffer_add_text(out, "{\"time_ns\":");
    tac__text_add_signed(out, entry->stamp.time);
    tac__buffer_add_text(out, ",\"phase\":");
    tac__text_add_unsigned(out, tac__phase_of(entry->stamp.step));
    tac__buffer_add_text(out, ",\"round\":");
    tac__text_add_unsigned(out, tac__round_of(entry->stamp.step));
    tac__buffer_add_text(out, ",\"kind\":\"");
    tac__buffer_add_text(out, tac__trace_kind_name(entry->kind));
    tac__buffer_add_text(out, "\",\"path\":");
    tac__buffer_add(out, entry->signal->label, entry->signal->label_size);
    add_contents(out, entry);
    tac__buffer_add_text(out, ",\"id\":");
    tac__text_add_unsigned(out, entry->id);
    tac__buffer_add_text(out, ",\"cause\":");
    if (entry->cause)
        tac__text_add_unsigned(out, entry->cause);
    else
        tac__json_add_text(out, entry->cause_word);
    tac__buffer_add_char(out, '}');
}

static void compose(tac__buffer *out, const tac__trace_file *file, const tac__trace_entry *entry) {
    (void)file;
    tac__json_add_entry(out, entry);
    tac__buffer_add_char(out, '\n');
}

const tac__trace_format tac__jsonl_format = {
    .extension = ".jsonl", .add_label = tac__json_add_string, .compose = compose};
