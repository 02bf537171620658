#include <tactus/csv.h>

#include "base/error.h"
#include "codec/table.h"
#include "os/libc.h"

#include <errno.h>
#include <stdlib.h>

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
    else if (!tac__table_next_line(rows) || !tac__table_find_header(rows, key))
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
    return tac__table_cell(&csv->rows, index);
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
