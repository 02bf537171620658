/* CSV: a line for each entry. Values are JSON, so no text in one can break a line, or start a cell
 * that a spreadsheet would take for a formula. */
#include "trace/format.h"

#include "codec/json.h"

enum { PLAIN_CELLS_ROOM = 4 * TAC__DIGITS_ROOM }; /* for three numbers and a word */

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

static void add_value(tac__buffer *out, const tac_type *type, const void *value) {
    size_t start = out->size;
    add_quoted(out, type, value);
    if (!out->status)
        unquote(out, start);
}

static inline void add_contents(tac__buffer *out, const tac__trace_entry *entry) {
    const tac_type *type = tac__type_of_value(entry);
    if (type && type->kind == TAC_KIND_INTEGER)
        tac__json_add_value(out, type, entry->value);
    else if (type)
        add_value(out, type, entry->value);
    tac__buffer_add_char(out, ',');
    if (entry->kind == TAC__REPLY) {
        tac_type list = tac__type_of_replies(entry);
        add_quoted(out, &list, entry->replies);
    }
}

/* These write a cell and what follows it, where there is room already. */

enum { LOW = 10000 };

#define PAIRS(t) t "0" t "1" t "2" t "3" t "4" t "5" t "6" t "7" t "8" t "9"
static const char pairs[] = PAIRS("0") PAIRS("1") PAIRS("2") PAIRS("3") PAIRS("4") PAIRS("5")
    PAIRS("6") PAIRS("7") PAIRS("8") PAIRS("9");

/* A number mostly differs from the one above it in its last four digits alone. */
TAC__INLINE char *put_number(char *at, tac__csv_column *above, uint64_t number, char after) {
    if (number < 10) {
        *at++ = (char)('0' + number);
    } else if (number < LOW) {
        at = tac__put_unsigned(at, number);
    } else {
        if (number / LOW != above->high) {
            above->high = number / LOW;
            above->size = (size_t)(tac__put_unsigned(above->digits, above->high) - above->digits);
        }
        memcpy(at, above->digits, sizeof above->digits);
        at += above->size;
        memcpy(at, pairs + number % LOW / 100 * 2, 2);
        memcpy(at + 2, pairs + number % 100 * 2, 2);
        at += 4;
    }
    *at = after;
    return at + 1;
}

TAC__INLINE char *put_text(char *at, const char *text, size_t size, char after) {
    tac__copy_short(at, text, size);
    at[size] = after;
    return at + size + 1;
}

static void add_head(tac__trace_text *text, const tac__trace_entry *entry) {
    char *at = tac__buffer_room(&text->out, PLAIN_CELLS_ROOM + entry->signal->label_size);
    if (!at)
        return;
    at = put_number(at, &text->csv.time, (uint64_t)entry->stamp.time, ',');
    at = put_number(at, &text->csv.round, tac__phase_of(entry->stamp.step), ',');
    at = put_number(at, &text->csv.round, tac__round_of(entry->stamp.step), ',');
    const tac__kind_name *kind = &tac__kind_names[entry->kind];
    memcpy(at, kind->text, sizeof kind->text);
    at += kind->size;
    *at++ = ',';
    at = put_text(at, entry->signal->label, entry->signal->label_size, ',');
    text->out.size = (size_t)(at - text->out.data);
}

static void add_tail(tac__trace_text *text, const tac__trace_entry *entry) {
    char *at = tac__buffer_room(&text->out, PLAIN_CELLS_ROOM);
    if (!at)
        return;
    *at++ = ',';
    at = put_number(at, &text->csv.id, entry->id, ',');
    at = entry->cause == TAC__UNKNOWN_CAUSE
             ? put_text(at, "-1", 2, '\n')
             : put_number(at, &text->csv.cause, (uint64_t)entry->cause, '\n');
    text->out.size = (size_t)(at - text->out.data);
}

static void write_line(tac__trace_text *text, const tac__trace_entry *entry) {
    add_head(text, entry);
    tac__add_contents(&text->out, entry, add_contents);
    add_tail(text, entry);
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
                                           .write = write_line};
