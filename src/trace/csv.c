/* CSV: a line for each entry. Values are JSON, so no text in one can break a line, or start a cell
 * that a spreadsheet would take for a formula. */
#include "trace/file.h"

#include "codec/json.h"
#include "codec/number_text.h"
#include "codec/utf8.h"

enum { PLAIN_CELLS_ROOM = 4 * TAC__DIGITS_ROOM }; /* for three numbers and a word */

/* An apostrophe tells a spreadsheet that a cell is text, whatever it looks like. */
static void add_label(tac__buffer *out, const char *path, size_t size) {
    const char *quote = strpbrk(path, "\",;") || path[size - 1] == ' ' ? "\"" : "";
    tac__buffer_add_text(out, quote);
    if (!tac__is_letter(*path))
        tac__buffer_add_char(out, '\'');
    for (size_t at = 0; at < size;) {
        size_t length = tac__utf8_length(path + at, size - at);
        if (path[at] == '"')
            tac__buffer_add_char(out, '"');
        if (length)
            tac__buffer_add(out, path + at, length);
        else
            tac__buffer_add_text(out, "\xEF\xBF\xBD"); /* U+FFFD, as in JSON */
        at += TAC__MAX(length, 1);
    }
    tac__buffer_add_text(out, quote);
}

static void add_quoted(tac__buffer *out, const tac_type *type, const void *value) {
    tac__buffer_add_char(out, '"');
    tac__json_add_doubled(out, type, value);
    tac__buffer_add_char(out, '"');
}

/* Takes the quotes off the cell at `start` if it is a number, a bool, null or a bare word. */
static void unquote(tac__buffer *out, size_t start) {
    char *cell = out->data + start;
    size_t quotes = cell[1] == '"' ? 3 : 1; /* at each end */
    size_t size = out->size - start - 2 * quotes;
    if (cell[1] == '[' || cell[1] == '{' || (quotes > 1 && !tac__is_bare_word(cell + quotes, size)))
        return;
    memmove(cell, cell + quotes, size);
    out->size = start + size;
}

static void add_value(tac__buffer *out, const tac_type *type, const void *value) {
    size_t start = out->size;
    if (type->kind == TAC_KIND_INTEGER) {
        tac__json_add_value(out, type, value);
        return;
    }
    add_quoted(out, type, value);
    if (!out->status)
        unquote(out, start);
}

static void add_contents(tac__buffer *out, const tac__trace_entry *entry) {
    if (entry->type)
        add_value(out, entry->type, entry->delivery->value);
    tac__buffer_add_char(out, ',');
    if (entry->kind == TAC__REPLY) {
        tac_type list = tac__type_of_replies(entry->delivery);
        add_quoted(out, &list, entry->delivery->replies);
    }
}

/* These write a cell and what follows it, where there is room already. */

static char *put_number(char *at, uint64_t number, char after) {
    at = tac__put_unsigned(at, number);
    *at = after;
    return at + 1;
}

TAC__INLINE char *put_text(char *at, const char *text, size_t size, char after) {
    tac__copy_short(at, text, size);
    at[size] = after;
    return at + size + 1;
}

static void add_head(tac__buffer *out, const tac__trace_entry *entry) {
    const char *kind = tac__trace_kind_name(entry->kind);
    char *at = tac__buffer_room(out, PLAIN_CELLS_ROOM + entry->signal->label_size);
    if (!at)
        return;
    at = put_text(at, kind, strlen(kind), ',');
    at = put_text(at, entry->signal->label, entry->signal->label_size, ',');
    out->size = (size_t)(at - out->data);
}

static void add_tail(tac__buffer *out, const tac__trace_entry *entry) {
    char *at = tac__buffer_room(out, PLAIN_CELLS_ROOM);
    if (!at)
        return;
    *at++ = ',';
    at = put_number(at, entry->id, ',');
    at = entry->cause ? put_number(at, entry->cause, '\n')
                      : put_text(at, entry->cause_word, strlen(entry->cause_word), '\n');
    out->size = (size_t)(at - out->data);
}

/* All but the time, phase and round. */
static void compose(tac__buffer *out, const tac__trace_file *file, const tac__trace_entry *entry) {
    (void)file;
    add_head(out, entry);
    add_contents(out, entry);
    add_tail(out, entry);
}

/* Those are the same for all entries of a round, so they are spelled once. */
static void spell_stamp(tac__trace_file *file, tac__stamp stamp) {
    char *at = put_number(file->csv.stamp_cells, (uint64_t)stamp.time, ',');
    at = put_number(at, tac__phase_of(stamp.step), ',');
    at = put_number(at, tac__round_of(stamp.step), ',');
    file->csv.stamp_size = (size_t)(at - file->csv.stamp_cells);
    file->csv.stamp = stamp;
}

static void write_line(tac__trace_file *file, const tac__record *record) {
    if (record->stamp.time != file->csv.stamp.time || record->stamp.step != file->csv.stamp.step)
        spell_stamp(file, record->stamp);
    tac__buffer_add(&file->out, file->csv.stamp_cells, file->csv.stamp_size);
    tac__buffer_add(&file->out, record->data, record->size);
}

static void begin(tac__trace_file *file) {
    tac__buffer_add_text(&file->out, "time_ns,phase,round,kind,path,value,replies,id,cause\n");
    file->csv.stamp = TAC__NEVER;
}

const tac__trace_format tac__csv_format = {.extension = ".csv",
                                           .add_label = add_label,
                                           .begin = begin,
                                           .compose = compose,
                                           .write = write_line};
