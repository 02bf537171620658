#include "tool/reader.h"

#include "tool/json_text.h"

#include <inttypes.h>
#include <tactus/time_text.h>

/* Comparing and printing entries. */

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
            tac__time_text_in(entry->time, entry->digits).text);
    if (entry->phase)
        fprintf(out, "phase %" PRIu64 ", ", entry->phase);
    fprintf(out, "round %" PRIu64 ": ", entry->round);
    tac__print_safely(out, entry->path);
    fprintf(out, " %s", verbs[entry->kind]);
    print_value(out, " ", entry, entry->replies);
    print_value(out, entry->replies.text ? " to " : " ", entry, entry->value);
    putc('\n', out);
}

/* Reading. */

typedef enum { TIME, PHASE, ROUND, KIND, PATH, VALUE, REPLIES, ID, CAUSE } column;

/* The names and the JSON keys of the columns, for each resolution. */
#define COLUMNS(X, time) \
    {X(time) X(phase) X(round) X(kind) X(path) X(value) X(replies) X(id) X(cause)},
#define NAME(name) #name,
#define KEY(name) {"\"" #name "\":", sizeof #name + 2},
#define NAMES(symbol) COLUMNS(NAME, time_##symbol)
#define KEYS(symbol) COLUMNS(KEY, time_##symbol)
#define TIME_NAME(symbol) "time_" #symbol,

typedef struct {
    const char *text;
    size_t size;
} key;

static const char *const time_names[] = {TAC__EACH_RESOLUTION(TIME_NAME)};
static const char *const all_names[][TAC__COLUMN_COUNT] = {TAC__EACH_RESOLUTION(NAMES)};
static const key all_keys[][TAC__COLUMN_COUNT] = {TAC__EACH_RESOLUTION(KEYS)};

static const char *name_of(const tac__trace_reader *self, column which) {
    return all_names[self->digits / 3][which];
}

static bool spells(const char *text, const char *word) {
    return tac__lower(*text) == *word && tac__spells(text, strlen(text), word);
}

static bool holds_json(column which) {
    return which == VALUE || which == REPLIES;
}

/* What both formats have in common. */

static bool read_number(tac__trace_reader *self, const char *const *texts, column which,
                        uint64_t *number) {
    const char *text = texts[which];
    const char *at = text;
    uint64_t sum = 0;
    for (; tac__is_digit(*at) && sum <= INT64_MAX / 10; at++)
        sum = 10 * sum + (uint64_t)(*at - '0');
    *number = sum;
    if (at != text && sum <= INT64_MAX && (!*at || strcmp(at, ".0") == 0))
        return true;
    return tac__lines_fail(&self->table.lines,
                           "%s is '%.40s', and must be a whole number with all its digits",
                           name_of(self, which), text);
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

static bool read_cause(tac__trace_reader *self, const char *const *texts, tac__read_entry *entry) {
    const char *text = texts[CAUSE];
    entry->is_cause_unknown =
        spells(text, TAC__UNKNOWN_WORD) || spells(text, "-1") || spells(text, "-1.0");
    return entry->is_cause_unknown || spells(text, TAC__HOST_WORD) ||
           read_number(self, texts, CAUSE, &entry->cause);
}

/* Reads all but the value and the replies, from the text of each column. */
static bool read_texts(tac__trace_reader *self, const char *const *texts) {
    tac__read_entry *entry = &self->entry;
    tac__lines *lines = entry->lines;
    for (column which = 0; which < TAC__COLUMN_COUNT; which++)
        if (!holds_json(which) && (!texts[which] || !*texts[which]))
            return tac__lines_fail(lines, "the entry has no %s: was it cut short?",
                                   name_of(self, which));
    entry->path = texts[PATH];
    return read_number(self, texts, TIME, (uint64_t *)&entry->time) &&
           read_number(self, texts, PHASE, &entry->phase) &&
           read_number(self, texts, ROUND, &entry->round) &&
           read_kind(lines, texts[KIND], &entry->kind) &&
           read_number(self, texts, ID, &entry->id) && read_cause(self, texts, entry);
}

/* JSON Lines. */

/* Finds the text of each member, in a line that is spelled as we write it. Any other line is left
 * as it was. */
static bool cut_members(char *line, const key *keys, const char **texts) {
    char *ends[TAC__COLUMN_COUNT] = {0};
    char *at = line;
    for (column which = 0; which < TAC__COLUMN_COUNT; which++) {
        if (*at != (which ? ',' : '{') || strncmp(at + 1, keys[which].text, keys[which].size) != 0)
            continue;
        const char *text = at + 1 + keys[which].size;
        const char *end = tac__json_skip(text);
        bool is_name = *text == '"' && !holds_json(which);
        if (!end || (is_name && memchr(text, '\\', (size_t)(end - text))))
            return false;
        at += end - at;
        texts[which] = is_name ? text + 1 : text;
        ends[which] = is_name ? at - 1 : at;
    }
    if (at[0] != '}' || at[1] || !ends[TIME])
        return false;
    for (column which = 0; which < TAC__COLUMN_COUNT; which++)
        if (ends[which])
            *ends[which] = '\0';
    return true;
}

static bool parse_members(tac__trace_reader *self, const char **texts) {
    tac__lines *lines = &self->table.lines;
    if (!tac__json_parse(lines, "the line", lines->text, &self->row))
        return false;
    for (column which = 0; which < TAC__COLUMN_COUNT; which++) {
        json_object *member = NULL;
        bool is_present = json_object_object_get_ex(self->row, name_of(self, which), &member);
        texts[which] = is_present && holds_json(which)
                           ? json_object_to_json_string_ext(member, JSON_C_TO_STRING_PLAIN)
                           : json_object_get_string(member);
    }
    return true;
}

static bool read_object(tac__trace_reader *self) {
    const char *texts[TAC__COLUMN_COUNT] = {0};
    if (!cut_members(self->table.lines.text, all_keys[self->digits / 3], texts) &&
        !parse_members(self, texts))
        return false;
    self->entry.value.text = texts[VALUE];
    self->entry.replies.text = texts[REPLIES];
    return read_texts(self, texts);
}

/* CSV. */

static bool read_cell_value(tac__lines *lines, const char *text, tac__read_value *value) {
    if (!*text)
        return true;
    const char *end = tac__json_skip(text);
    bool is_json = end && !*end;
    *value = (tac__read_value){text, !is_json && tac__is_bare_word(text, strlen(text))};
    if (is_json || value->is_bare)
        return true;
    json_object *json;
    is_json = tac__json_parse(lines, "a value", text, &json);
    json_object_put(json);
    return is_json;
}

static bool read_row(tac__trace_reader *self) {
    tac__read_entry *entry = &self->entry;
    const char *texts[TAC__COLUMN_COUNT];
    if (!tac__table_cut_row(&self->table))
        return false;
    for (column which = 0; which < TAC__COLUMN_COUNT; which++)
        texts[which] = tac__table_cell(&self->table, self->positions[which]);
    if (*texts[PATH] == '\'') /* which marks it as text for a spreadsheet */
        texts[PATH]++;
    return read_texts(self, texts) && read_cell_value(entry->lines, texts[VALUE], &entry->value) &&
           read_cell_value(entry->lines, texts[REPLIES], &entry->replies);
}

static bool read_header(tac__trace_reader *self) {
    tac__table *table = &self->table;
    if (!tac__table_find_header(table, time_names, TAC__LENGTH(time_names)))
        return tac__lines_fail(&table->lines, "this is no trace: it starts with no JSON object, "
                                              "and no CSV header so far has time_ns");
    for (int digits = 0; digits <= TAC__MOST_DIGITS; digits += 3)
        if (tac__table_column(table, time_names[digits / 3]) != SIZE_MAX)
            self->digits = digits;
    for (column which = 0; which < TAC__COLUMN_COUNT; which++) {
        self->positions[which] = tac__table_column(table, name_of(self, which));
        if (self->positions[which] == SIZE_MAX)
            return tac__lines_fail(&table->lines, "the column %s is missing", name_of(self, which));
    }
    return true;
}

/* A value may have a field of such a name too, but the entry's own comes before it. */
static bool find_time_member(tac__trace_reader *self, const char *line) {
    const char *first = NULL;
    for (int digits = 0; digits <= TAC__MOST_DIGITS; digits += 3) {
        char quoted[sizeof "\"time_ns\""];
        snprintf(quoted, sizeof quoted, "\"%s\"", time_names[digits / 3]);
        const char *found = strstr(line, quoted);
        if (found && (!first || found < first)) {
            first = found;
            self->digits = digits;
        }
    }
    return first != NULL;
}

/* Tells the formats apart by content, since a pipe has no name, and goes on to the line of the
 * first entry. An empty file is JSON Lines with no entries. */
static bool find_format(tac__trace_reader *self) {
    tac__lines *lines = &self->table.lines;
    self->knows_format = true;
    if (!tac__table_next_line(&self->table))
        return false;
    const char *first = tac__skip_spaces(lines->text);
    if (*first == '$')
        return tac__lines_fail(
            lines, "a VCD file has no order of events and no causes: trace to .csv or .jsonl");
    if (*first == '{' && !find_time_member(self, first) && strstr(first, "\"traceEvents\""))
        return tac__lines_fail(lines,
                               "this trace is laid out for Perfetto: trace to .csv or .jsonl");
    return *first == '{' || (read_header(self) && tac__table_next_line(&self->table));
}

static void forget_entry(tac__trace_reader *self) {
    if (self->row)
        json_object_put(self->row);
    self->row = NULL;
    self->entry = (tac__read_entry){.lines = &self->table.lines};
}

bool tac__trace_reader_next(tac__trace_reader *reader) {
    tac__table *table = &reader->table;
    tac_time previous = reader->entry.time;
    forget_entry(reader);
    if (!(reader->knows_format ? tac__table_next_line(table) : find_format(reader)))
        return false;
    reader->entry.digits = reader->digits;
    reader->entry.start = table->lines.start;
    bool is_read = table->separator ? read_row(reader) : read_object(reader);
    if (is_read && reader->entry.time < previous)
        return tac__lines_fail(&table->lines, "time goes backwards: were the entries sorted?");
    return is_read;
}

bool tac__trace_reader_seek(tac__trace_reader *reader, tac__line_start start) {
    forget_entry(reader);
    if (tac__lines_seek(&reader->table.lines, start) && tac__trace_reader_next(reader))
        return true;
    return tac__lines_fail(&reader->table.lines, "the file changed while it was read");
}

tac__trace_reader tac__trace_reader_open(FILE *stream, const char *name, tac_error *error) {
    return (tac__trace_reader){.table.lines = {.stream = stream, .name = name, .error = error},
                               .digits = TAC__NANOSECOND_DIGITS};
}

void tac__trace_reader_close(tac__trace_reader *reader) {
    forget_entry(reader);
    tac__table_free(&reader->table);
}
