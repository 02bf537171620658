#include "codec/table.h"

#include "base/error.h"
#include "codec/text.h"
#include "codec/utf8.h"
#include "os/libc.h"

#include <errno.h>
#include <stdlib.h>
#include <tactus/csv.h>

enum { MOST_TITLE_LINES = 20 };

#define SEPARATORS ",;\t|"

bool tac__table_next_line(tac__table *table) {
    while (tac__lines_next(&table->lines)) {
        const char *text = table->lines.text;
        if (tac__is_digit(*text) || text[strspn(text, " \"" SEPARATORS)])
            return true;
    }
    return false;
}

/* Cells are cut in place. They go by their offsets in the line, since extending it may move it. */

static bool is_space(char c) {
    return c == ' ' || c == '\t' || c == '\n';
}

static size_t skip_padding(const tac__table *table, size_t at) {
    while (is_space(table->lines.text[at]) && table->lines.text[at] != table->separator)
        at++;
    return at;
}

/* Moves the contents back over the opening quote at `*from`, which goes on past the closing one.
 * Returns where the contents end, or SIZE_MAX if no quote closes them. */
static size_t unquote(tac__lines *lines, size_t *from, bool may_span_lines) {
    size_t to = *from;
    size_t at = to + 1;
    do {
        for (char *text = lines->text; text[at]; text[to++] = text[at++]) {
            if (text[at] == '"' && text[++at] != '"') {
                *from = at;
                return to;
            }
        }
    } while (may_span_lines && tac__lines_extend(lines));
    return SIZE_MAX;
}

static bool add_cell(tac__table *table, size_t start, size_t end) {
    char *text = table->lines.text;
    while (start < end && is_space(text[start]))
        start++;
    while (start < end && is_space(text[end - 1]))
        end--;
    text[end] = '\0';
    return tac__vector_push(NULL, &table->cells, start) ||
           !tac__error_no_memory(table->lines.error);
}

/* False if the quotes of a cell do not match. The cells before it are cut. */
static bool cut(tac__table *table, bool may_span_lines) {
    tac__lines *lines = &table->lines;
    char separator = table->separator;
    table->cells.count = 0;
    for (size_t at = 0;; at++) {
        size_t start = at = skip_padding(table, at);
        size_t end;
        if (lines->text[at] == '"') {
            end = unquote(lines, &at, may_span_lines);
            if (end == SIZE_MAX)
                return false;
            at = skip_padding(table, at);
        } else {
            for (const char *text = lines->text; text[at] && text[at] != separator;)
                at++;
            end = at;
        }
        char after = lines->text[at];
        if ((after && after != separator) || !add_cell(table, start, end))
            return false;
        if (!after)
            return true;
    }
}

bool tac__table_cut_row(tac__table *table) {
    return cut(table, true) || tac__lines_fail(&table->lines, "the quotes of cell %zu do not match",
                                               table->cells.count + 1);
}

/* Whatever separates the names is the commonest separator outside quotes. */
static char find_separator(const char *line) {
    size_t counts[UINT8_MAX + 1] = {0};
    for (const char *at = line; *at; at++)
        if (*at == '"' || counts['"'] % 2 == 0)
            counts[(uint8_t)*at]++;
    char commonest = ',';
    for (const char *each = SEPARATORS; *each; each++)
        if (counts[(uint8_t)*each] > counts[(uint8_t)commonest])
            commonest = *each;
    return commonest;
}

size_t tac__table_column(tac__table *table, const char *name) {
    size_t found = SIZE_MAX;
    for (size_t i = 0; i < table->cells.count; i++) {
        if (!tac__is_word(tac__table_cell(table, i), name))
            continue;
        if (found != SIZE_MAX)
            tac__lines_fail(&table->lines, "two columns are named %s", name);
        found = i;
    }
    return found;
}

bool tac__table_find_header(tac__table *table, const char *const *keys, size_t count) {
    for (int titles = 0;; titles++) {
        table->separator = find_separator(table->lines.text);
        cut(table, false); /* a title may have any quotes */
        for (size_t i = 0; i < count; i++)
            if (tac__table_column(table, keys[i]) != SIZE_MAX)
                return !table->lines.error->status;
        if (titles == MOST_TITLE_LINES || !tac__table_next_line(table))
            return false;
    }
}

void tac__table_free(tac__table *table) {
    tac__lines_free(&table->lines);
    tac__vector_free(NULL, &table->cells);
}

/* The public reader, which keeps the row of titles. */

struct tac_csv {
    tac__table rows;
    tac__table header; /* a copy of that row, which reads no file */
    tac_error error;
    char path[];
};

static bool keep_header(tac_csv *csv) {
    const tac__lines *line = &csv->rows.lines;
    tac__table *header = &csv->header;
    header->lines = (tac__lines){.name = csv->path, .error = &csv->error, .start = line->start};
    tac__buffer_add(&header->lines.block, line->text, line->size + 1);
    header->lines.text = header->lines.block.data;
    header->cells = csv->rows.cells;
    csv->rows.cells = (__typeof__(header->cells)){0};
    return !header->lines.block.status;
}

tac_csv *tac_csv_open(const char *path, const char *key) {
    tac_csv *csv = calloc(1, sizeof *csv + strlen(path) + 1);
    if (!csv)
        return NULL;
    memcpy(csv->path, path, strlen(path) + 1);
    tac__table *rows = &csv->rows;
    rows->lines =
        (tac__lines){.stream = tac__fopen(path, false), .name = csv->path, .error = &csv->error};
    if (!rows->lines.stream)
        tac__error_set(&csv->error, TAC_ERR_IO, "cannot read %s: %s", path,
                       tac__system_error(errno));
    else if (!tac__table_next_line(rows) || !tac__table_find_header(rows, &key, 1))
        tac__lines_fail(&rows->lines, "no line so far is a header with a column named %s", key);
    else if (!keep_header(csv))
        tac__error_no_memory(&csv->error);
    return csv;
}

static bool has_failed(const tac_csv *csv) {
    return !csv || csv->error.status;
}

bool tac_csv_has(tac_csv *csv, const char *column) {
    return !has_failed(csv) && tac__table_column(&csv->header, column) != SIZE_MAX;
}

static bool is_like(const char *title, const char *name) {
    for (;; title++, name++) {
        title += strspn(title, " _-");
        name += strspn(name, "_");
        if (!*name)
            return strchr("([", *title) != NULL;
        if (tac__lower(*title) != tac__lower(*name))
            return false;
    }
}

const char *tac__csv_title_like(const tac_csv *csv, const char *name) {
    for (size_t i = 0; !has_failed(csv) && i < csv->header.cells.count; i++)
        if (is_like(tac__table_cell(&csv->header, i), name))
            return tac__table_cell(&csv->header, i);
    return NULL;
}

bool tac_csv_next(tac_csv *csv) {
    if (has_failed(csv))
        return false;
    tac__table *rows = &csv->rows;
    rows->cells.count = 0;
    if (!tac__table_next_line(rows) || !tac__table_cut_row(rows))
        return false;
    for (size_t i = csv->header.cells.count; i < rows->cells.count; i++)
        if (*tac__table_cell(rows, i))
            return tac__lines_fail(&rows->lines,
                                   "the row has more cells than the header: is there a decimal "
                                   "comma, or a text that lacks its quotes?");
    return true;
}

const char *tac_csv_cell(tac_csv *csv, const char *column) {
    if (has_failed(csv))
        return "";
    size_t index = tac__table_column(&csv->header, column);
    if (index == SIZE_MAX)
        tac__lines_fail(&csv->header.lines, "the column %s is missing", column);
    const char *cell = tac__table_cell(&csv->rows, index);
    if (tac__utf8_is_valid(cell, strlen(cell)))
        return cell;
    tac__lines_fail(&csv->rows.lines, "its %s is not UTF-8: save the file as CSV UTF-8", column);
    return "";
}

void tac_csv_fail(tac_csv *csv, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (csv)
        tac__lines_vfail(&csv->rows.lines, format, arguments);
    va_end(arguments);
}

tac_status tac_csv_close(tac_csv *csv, tac_error *error) {
    if (!csv)
        return tac__error_no_memory(error);
    tac_status status = csv->error.status;
    if (status && error)
        *error = csv->error;
    if (csv->rows.lines.stream)
        fclose(csv->rows.lines.stream);
    tac__table_free(&csv->rows);
    tac__table_free(&csv->header);
    free(csv);
    return status;
}
