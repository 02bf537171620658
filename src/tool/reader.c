#include "tool/reader.h"

#include "base/error.h"
#include "base/memory.h"
#include "tool/cells.h"

#include <errno.h>
#include <stdlib.h>

typedef enum { TIME, PHASE, ROUND, KIND, PATH, VALUE, REPLIES, ID, CAUSE } column;

static const char *const column_names[TAC__COLUMN_COUNT] = {
    "time_ns", "phase", "round", "kind", "path", "value", "replies", "id", "cause"};

enum { DEEPEST_JSON = 256, MOST_TITLE_LINES = 20 };

#define ABSENT SIZE_MAX
#define SEPARATORS ",;\t|"

static bool spells(const char *text, const char *word) {
    return tac__spells(text, strlen(text), word);
}

static bool holds_json(column which) {
    return which == VALUE || which == REPLIES;
}

/* What both formats have in common. */

static bool read_number(tac__lines *lines, const char *const *texts, column which,
                        uint64_t *number) {
    const char *text = texts[which];
    char *end;
    errno = 0;
    *number = strtoull(text, &end, 10);
    bool is_whole = tac__is_digit(*text) && (!*end || spells(end, ".0"));
    if (is_whole && !errno && *number <= INT64_MAX)
        return true;
    return tac__lines_fail(lines, "%s is '%.40s', and must be a whole number with all its digits",
                           column_names[which], text);
}

static bool read_kind(tac__lines *lines, const char *text, tac__trace_kind *kind) {
    for (tac__trace_kind each = 0; each < TAC__TRACE_KINDS; each++) {
        if (spells(text, tac__trace_kind_name(each))) {
            *kind = each;
            return true;
        }
    }
    return tac__lines_fail(lines, "'%.40s' is no kind of entry", text);
}

static bool read_cause(tac__lines *lines, const char *const *texts, tac__read_entry *entry) {
    entry->is_cause_unknown = spells(texts[CAUSE], TAC__CAUSE_UNKNOWN);
    return entry->is_cause_unknown || spells(texts[CAUSE], TAC__CAUSE_HOST) ||
           read_number(lines, texts, CAUSE, &entry->cause);
}

/* Reads all but the value and the replies, from the text of each column. */
static bool read_texts(tac__trace_reader *self, const char *const *texts) {
    tac__read_entry *entry = &self->entry;
    tac__lines *lines = &self->lines;
    for (column which = 0; which < TAC__COLUMN_COUNT; which++)
        if (!holds_json(which) && (!texts[which] || !*texts[which]))
            return tac__lines_fail(lines, "the entry has no %s: was it cut short?",
                                   column_names[which]);
    entry->path = texts[PATH];
    return read_number(lines, texts, TIME, (uint64_t *)&entry->time) &&
           read_number(lines, texts, PHASE, &entry->phase) &&
           read_number(lines, texts, ROUND, &entry->round) &&
           read_kind(lines, texts[KIND], &entry->kind) &&
           read_number(lines, texts, ID, &entry->id) && read_cause(lines, texts, entry);
}

static bool parse_json(tac__trace_reader *self, const char *text, const char *what,
                       json_object **json) {
    json_tokener_reset(self->tokener);
    size_t length = strlen(text);
    *json = json_tokener_parse_ex(self->tokener, text, (int)length + 1);
    enum json_tokener_error fault = json_tokener_get_error(self->tokener);
    size_t end = json_tokener_get_parse_end(self->tokener);
    if (end > length) /* json-c takes the terminator as part of a comment, and may claim success */
        fault = json_tokener_error_parse_eof;
    if (fault == json_tokener_success && !*tac__skip_spaces(text + end))
        return true;
    if (fault == json_tokener_error_depth)
        return tac__lines_fail(&self->lines, "%s is nested over %d deep", what, DEEPEST_JSON);
    return tac__lines_fail(&self->lines, "%s, '%.40s', is not JSON: %s", what, text,
                           fault ? json_tokener_error_desc(fault) : "more follows its end");
}

/* JSON Lines. */

static tac__optional_json take_member(json_object *object, column which) {
    json_object *member = NULL;
    bool is_present = json_object_object_get_ex(object, column_names[which], &member);
    return (tac__optional_json){is_present, json_object_get(member)};
}

static bool read_object(tac__trace_reader *self) {
    if (!parse_json(self, self->lines.text.data, "the line", &self->row))
        return false;
    self->entry.value = take_member(self->row, VALUE);
    self->entry.replies = take_member(self->row, REPLIES);
    const char *texts[TAC__COLUMN_COUNT] = {0};
    for (column which = 0; which < TAC__COLUMN_COUNT; which++)
        if (!holds_json(which))
            texts[which] =
                json_object_get_string(json_object_object_get(self->row, column_names[which]));
    return read_texts(self, texts);
}

/* CSV. */

static bool read_cell_value(tac__trace_reader *self, const char *text, tac__optional_json *value) {
    value->is_present = text && *text;
    if (!value->is_present)
        return true;
    if (!tac__is_bare_word(text, strlen(text)))
        return parse_json(self, text, "a value", &value->json);
    value->json = json_object_new_string(text);
    if (!value->json)
        return tac__lines_fail(&self->lines, "out of memory");
    return true;
}

static bool read_row(tac__trace_reader *self) {
    const char *texts[TAC__COLUMN_COUNT] = {0};
    char *rest = self->lines.text.data;
    for (size_t position = 0; rest; position++) {
        const char *cell = tac__cell_cut(&rest, self->separator);
        if (!cell)
            return tac__lines_fail(&self->lines, "the quotes of cell %zu do not match",
                                   position + 1);
        for (column which = 0; which < TAC__COLUMN_COUNT; which++)
            if (self->positions[which] == position)
                texts[which] = cell;
    }
    if (texts[PATH] && *texts[PATH] == '\'') /* which marks it as text for a spreadsheet */
        texts[PATH]++;
    return read_texts(self, texts) && read_cell_value(self, texts[VALUE], &self->entry.value) &&
           read_cell_value(self, texts[REPLIES], &self->entry.replies);
}

/* Whatever separates the names is the commonest separator in the line. */
static char find_separator(const char *line) {
    size_t counts[UINT8_MAX + 1] = {0};
    for (const char *at = line; *at; at++)
        counts[(uint8_t)*at]++;
    char commonest = ',';
    for (const char *each = SEPARATORS; *each; each++)
        if (counts[(uint8_t)*each] > counts[(uint8_t)commonest])
            commonest = *each;
    return commonest;
}

static bool find_columns(tac__trace_reader *self) {
    for (column which = 0; which < TAC__COLUMN_COUNT; which++)
        self->positions[which] = ABSENT;
    char *rest = self->lines.text.data;
    for (size_t position = 0; rest; position++) {
        const char *cell = tac__cell_cut(&rest, self->separator);
        if (!cell)
            break;
        for (column which = 0; which < TAC__COLUMN_COUNT; which++) {
            if (!spells(cell, column_names[which]))
                continue;
            if (self->positions[which] != ABSENT)
                return tac__lines_fail(&self->lines, "two columns are named %s",
                                       column_names[which]);
            self->positions[which] = position;
        }
    }
    return true;
}

/* False for any other line, such as a title. */
static bool read_header(tac__trace_reader *self) {
    self->separator = find_separator(self->lines.text.data);
    if (!find_columns(self) || self->positions[TIME] == ABSENT)
        return false;
    for (column which = 0; which < TAC__COLUMN_COUNT; which++)
        if (self->positions[which] == ABSENT)
            return tac__lines_fail(&self->lines, "the column %s is missing", column_names[which]);
    return true;
}

/* Telling the formats apart, by content, since a pipe has no name. */

static bool next_nonblank_line(tac__trace_reader *self) {
    const char *text;
    do {
        self->entry.start = self->lines.next;
        if (!tac__lines_next(&self->lines))
            return false;
        text = self->lines.text.data;
    } while (!text[strspn(text, " \"" SEPARATORS)]);
    return true;
}

/* Goes on to the line of the first entry. An empty file is JSON Lines with no entries. */
static bool find_format(tac__trace_reader *self) {
    tac__lines *lines = &self->lines;
    self->knows_format = true;
    if (!next_nonblank_line(self))
        return false;
    const char *first = tac__skip_spaces(lines->text.data);
    if (*first == '$')
        return tac__lines_fail(
            lines, "a VCD file has no order of events and no causes: trace to .csv or .jsonl");
    if (*first == '{' && !strstr(first, "\"time_ns\"") && strstr(first, "\"traceEvents\""))
        return tac__lines_fail(lines,
                               "this trace is laid out for Perfetto: trace to .csv or .jsonl");
    if (*first == '{')
        return true;
    for (int titles = 0; !read_header(self); titles++)
        if (titles == MOST_TITLE_LINES || !next_nonblank_line(self))
            return tac__lines_fail(lines, "this is no trace: it starts with no JSON object, and no "
                                          "CSV header so far has time_ns");
    return next_nonblank_line(self);
}

static void forget_entry(tac__trace_reader *self) {
    json_object_put(self->entry.value.json);
    json_object_put(self->entry.replies.json);
    json_object_put(self->row);
    self->row = NULL;
    self->entry = (tac__read_entry){0};
}

bool tac__trace_reader_next(tac__trace_reader *reader) {
    tac_time previous = reader->entry.time;
    forget_entry(reader);
    bool has_line = reader->knows_format ? next_nonblank_line(reader) : find_format(reader);
    if (!has_line)
        return false;
    bool is_read = reader->separator ? read_row(reader) : read_object(reader);
    if (is_read && reader->entry.time < previous)
        return tac__lines_fail(&reader->lines, "time goes backwards: were the entries sorted?");
    return is_read;
}

bool tac__trace_reader_seek(tac__trace_reader *reader, tac__line_start start) {
    forget_entry(reader);
    if (tac__lines_seek(&reader->lines, start) && tac__trace_reader_next(reader))
        return true;
    return tac__lines_fail(&reader->lines, "the file changed while it was read");
}

tac__trace_reader tac__trace_reader_open(FILE *stream, const char *name, tac_error *error) {
    json_tokener *tokener = json_tokener_new_ex(DEEPEST_JSON + 1); /* a number is a level too */
    if (!tokener)
        tac__error_no_memory(error);
    return (tac__trace_reader){.lines = {.stream = stream, .name = name, .error = error},
                               .tokener = tokener};
}

void tac__trace_reader_close(tac__trace_reader *reader) {
    forget_entry(reader);
    tac__buffer_free(&reader->lines.text);
    if (reader->tokener)
        json_tokener_free(reader->tokener);
}
