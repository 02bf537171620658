/* CSV: a line for each entry. Values are JSON, so no text in one can break a line, or start a cell
 * that a spreadsheet would take for a formula. */
#include "trace/format.h"

#include "codec/json.h"

/* An apostrophe tells a spreadsheet that a cell is text, whatever it looks like. */
static void add_label(tac__buffer *out, const char *path, size_t size) {
    const char *quote = strpbrk(path, "\",;") || path[size - 1] == ' ' ? "\"" : "";
    tac__buffer_add_text(out, quote);
    if (!tac__is_letter(*path))
        tac__buffer_add_char(out, '\'');
    for (size_t at = 0; at < size;) {
        if (path[at] == '"')
            tac__buffer_add_char(out, '"');
        at += tac__add_character(out, path + at, size - at);
    }
    tac__buffer_add_text(out, quote);
}

static void add_quoted(tac__buffer *out, const tac_type *type, const void *value) {
    tac__buffer_add_char(out, '"');
    tac__json_add_doubled(out, type, value);
    tac__buffer_add_char(out, '"');
}

/* pandas would take these for missing values. */
static bool looks_missing(const char *word, size_t size) {
    static const char *const words[] = {"NA", "NaN", "None"};
    for (size_t i = 0; i < TAC__LENGTH(words); i++)
        if (size == strlen(words[i]) && memcmp(word, words[i], size) == 0)
            return true;
    return false;
}

/* Takes the quotes off the cell at `start` if it is a number, a bool, null or a bare word. */
static void unquote(tac__buffer *out, size_t start) {
    char *cell = out->data + start;
    size_t quotes = cell[1] == '"' ? 3 : 1; /* at each end */
    size_t size = out->size - start - 2 * quotes;
    if (cell[1] == '[' || cell[1] == '{')
        return;
    if (quotes > 1 &&
        (!tac__is_bare_word(cell + quotes, size) || looks_missing(cell + quotes, size)))
        return;
    memmove(cell, cell + quotes, size);
    out->size = start + size;
}

__attribute__((noinline)) static void add_value(tac__buffer *out, const tac_type *type,
                                                const void *value) {
    size_t start = out->size;
    add_quoted(out, type, value);
    if (!out->status)
        unquote(out, start);
}

static void add_replies(tac__buffer *out, const tac__trace_entry *entry) {
    tac_type list = tac__type_of_replies(entry);
    add_quoted(out, &list, entry->replies);
}

static void add_contents(tac__buffer *out, const tac__trace_entry *entry) {
    const tac_type *type = tac__type_of_value(entry);
    if (type && type->kind == TAC_KIND_INTEGER)
        tac__text_add_integer(out, type, entry->value);
    else if (type)
        add_value(out, type, entry->value);
    tac__buffer_add_char(out, ',');
    if (entry->kind == TAC__REPLY)
        add_replies(out, entry);
}

/* These write cells and what follows them, where there is room already. */

enum { PLAIN_CELLS_ROOM = 4 * TAC__DIGITS_ROOM }; /* for three numbers and a word */

TAC__INLINE char *put_number(char *at, uint64_t number, char after) {
    at = tac__put_unsigned(at, number);
    *at = after;
    return at + 1;
}

TAC__INLINE char *put_text(char *at, const char *text, size_t size, char after) {
    tac__copy_short(at, text, size);
    at[size] = after;
    return at + size + 1;
}

/* The lines of a round copy it from the first. */
TAC__INLINE char *put_stamp(char *at, tac__trace_text *text, tac__stamp stamp) {
    if (stamp.time == text->csv.stamp.time && stamp.step == text->csv.stamp.step) {
        size_t size = text->csv.size;
        tac__copy_short(at, text->out.data + text->csv.start, size);
        return at + size;
    }
    char *end = put_number(at, (uint64_t)stamp.time, ',');
    end = put_number(end, tac__phase_of(stamp.step), ',');
    end = put_number(end, tac__round_of(stamp.step), ',');
    text->csv.stamp = stamp;
    text->csv.start = text->out.size;
    text->csv.size = (size_t)(end - at);
    return end;
}

TAC__INLINE void add_head(tac__trace_text *text, const tac__trace_entry *entry) {
    char *at = tac__buffer_room(&text->out, PLAIN_CELLS_ROOM + entry->signal->label_size);
    if (!at)
        return;
    at = put_stamp(at, text, entry->stamp);
    const tac__kind_name *kind = &tac__kind_names[entry->kind];
    memcpy(at, kind->text, sizeof kind->text);
    at += kind->size;
    *at++ = ',';
    at = put_text(at, entry->signal->label, entry->signal->label_size, ',');
    text->out.size = (size_t)(at - text->out.data);
}

TAC__INLINE void add_tail(tac__buffer *out, const tac__trace_entry *entry) {
    char *at = tac__buffer_room(out, PLAIN_CELLS_ROOM);
    if (!at)
        return;
    *at++ = ',';
    at = put_number(at, entry->id, ',');
    at = entry->cause == TAC__UNKNOWN_CAUSE ? put_text(at, "-1", 2, '\n')
                                            : put_number(at, (uint64_t)entry->cause, '\n');
    out->size = (size_t)(at - out->data);
}

TAC__INLINE void write_line(tac__trace_text *text, const tac__trace_entry *entry) {
    add_head(text, entry);
    tac__add_contents(&text->out, entry, add_contents);
    add_tail(&text->out, entry);
}

__attribute__((flatten)) static size_t write_rows(tac__trace_text *text, const tac__rows *rows) {
    text->csv.stamp = TAC__NEVER; /* the last line may be in the file by now */
    return tac__write_rows(text, rows, write_line);
}

static void begin(tac__trace_text *text, const tac__bench *bench, tac__signals *signals) {
    (void)bench, (void)signals;
    tac__buffer_add_text(&text->out, "time_");
    tac__buffer_add_text(&text->out, tac__time_symbol());
    tac__buffer_add_text(&text->out, ",phase,round,kind,path,value,replies,id,cause\n");
}

const tac__trace_format tac__csv_format = {.extension = ".csv",
                                           .before_unit = "time_",
                                           .before_time = "\n",
                                           .add_label = add_label,
                                           .begin = begin,
                                           .add_contents = add_contents,
                                           .write = write_rows};
