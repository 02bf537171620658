/* CSV: a line for each entry. Values are JSON, so no text in one can break a line, or start a cell
 * that a spreadsheet would take for a formula. */
#include "trace/file.h"

#include "codec/json.h"
#include "codec/number_text.h"
#include "codec/utf8.h"

/* Puts the cell that begins at `start` in quotes. It is built after the end, with no branch. */
static void quote_cell(tac__buffer *out, size_t start) {
    size_t size = out->size - start;
    char *quoted = tac__buffer_room(out, 2 * size + 2);
    if (!quoted)
        return;
    char *cell = out->data + start;
    char *to = quoted;
    *to++ = '"';
    for (size_t i = 0; i < size; i++) {
        char byte = cell[i];
        to[0] = to[1] = byte;
        to += 1 + (byte == '"');
    }
    *to++ = '"';
    out->size = start + (size_t)(to - quoted);
    memmove(cell, quoted, (size_t)(to - quoted));
}

/* An apostrophe tells a spreadsheet that a cell is text, whatever it looks like. */
static void add_label(tac__buffer *out, const char *path, size_t size) {
    size_t start = out->size;
    if (!tac__is_letter(*path))
        tac__buffer_add_char(out, '\'');
    for (size_t at = 0, length; at < size; at += TAC__MAX(length, 1)) {
        if ((length = tac__utf8_length(path + at, size - at)))
            tac__buffer_add(out, path + at, length);
        else
            tac__buffer_add_text(out, "\xEF\xBF\xBD"); /* U+FFFD, as in JSON */
    }
    if (strpbrk(path, "\",;") || path[size - 1] == ' ')
        quote_cell(out, start);
}

static bool is_scalar(char first) {
    return first != '"' && first != '[' && first != '{';
}

static void add_value(tac__buffer *out, const tac_type *type, const void *value) {
    size_t start = out->size;
    tac__json_add_value(out, type, value);
    if (out->status || is_scalar(out->data[start]))
        return;
    char *json = out->data + start;
    size_t size = out->size - start;
    if (*json == '"' && tac__is_bare_word(json + 1, size - 2)) {
        memmove(json, json + 1, size - 2);
        out->size -= 2;
    } else {
        quote_cell(out, start);
    }
}

static void add_number(tac__buffer *out, uint64_t number) {
    tac__text_add_unsigned(out, number);
    tac__buffer_add_char(out, ',');
}

static void add_contents(tac__buffer *out, const tac__trace_entry *entry) {
    if (entry->type)
        add_value(out, entry->type, entry->delivery->value);
    tac__buffer_add_char(out, ',');
    if (entry->deed == TAC__REPLY) {
        size_t start = out->size;
        tac__json_add_replies(out, entry->delivery);
        quote_cell(out, start);
    }
    tac__buffer_add_char(out, ',');
}

static void compose(tac__buffer *out, const tac__trace_file *file, const tac__trace_entry *entry) {
    (void)file;
    add_number(out, (uint64_t)entry->stamp.time);
    add_number(out, tac__phase_of(entry->stamp.step));
    add_number(out, tac__round_of(entry->stamp.step));
    tac__buffer_add_text(out, tac__deed_name(entry->deed));
    tac__buffer_add_char(out, ',');
    tac__buffer_add(out, entry->signal->label, entry->signal->label_size);
    tac__buffer_add_char(out, ',');
    add_contents(out, entry);
    add_number(out, entry->id);
    if (entry->cause)
        tac__text_add_unsigned(out, entry->cause);
    else
        tac__buffer_add_text(out, entry->cause_word);
    tac__buffer_add_char(out, '\n');
}

static void begin(tac__trace_file *file) {
    tac__buffer_add_text(&file->out, "time_ns,phase,round,kind,path,value,replies,id,cause\n");
}

const tac__trace_format tac__csv_format = {
    .extension = ".csv", .add_label = add_label, .begin = begin, .compose = compose};
