#include "statistics/sheet.h"

#include "base/memory.h"
#include "codec/decimal.h"
#include "codec/number_text.h"
#include "codec/text.h"

#include <math.h>
#include <stdlib.h>

static bool looks_like_formula(const char *text) {
    const char *rest = tac__skip_spaces(text);
    if (!*rest || !strchr("=+-@", *rest))
        return false;
    tac__decimal number;
    tac__take_sign(&rest);
    return !tac__decimal_take(&rest, &number) || *rest;
}

static void add_csv_field(tac__buffer *out, const char *text) {
    const char *quote = strpbrk(text, ",;\"\t\r\n") ? "\"" : "";
    tac__buffer_add_text(out, quote);
    if (looks_like_formula(text))
        tac__buffer_add_char(out, '\'');
    for (; *text; text++) {
        if (*text == '"')
            tac__buffer_add_char(out, '"');
        tac__buffer_add_char(out, *text);
    }
    tac__buffer_add_text(out, quote);
}

static void add_printable(tac__buffer *out, const char *text) {
    for (; *text; text++)
        tac__buffer_add(out, tac__is_control(*text) ? "?" : text, 1);
}

void tac__sheet_add_text(tac__sheet *sheet, const char *text) {
    if (sheet->is_csv)
        add_csv_field(&sheet->cells, text);
    else
        add_printable(&sheet->cells, text);
    tac__buffer_add_char(&sheet->cells, '\0');
}

void tac__sheet_add_count(tac__sheet *sheet, uint64_t count) {
    tac__text_add_unsigned(&sheet->cells, count);
    tac__buffer_add_char(&sheet->cells, '\0');
}

void tac__sheet_add_number(tac__sheet *sheet, double number) {
    char rounded[32] = "";
    if (!isnan(number) && sheet->is_csv)
        tac__text_add_double(&sheet->cells, number);
    else if (!isnan(number))
        snprintf(rounded, sizeof rounded, "%.6g", number);
    tac__buffer_add(&sheet->cells, rounded, strlen(rounded) + 1);
}

/* Counts characters of UTF-8. */
static size_t width_of(const char *cell) {
    size_t width = 0;
    for (; *cell; cell++)
        if ((*cell & 0xC0) != 0x80)
            width++;
    return width;
}

static const char *next_cell(const char *cell) {
    return cell + strlen(cell) + 1;
}

/* Each of these three returns the first cell of the next row. */

static const char *measure_row(const tac__sheet *sheet, const char *cell, size_t *widths) {
    for (size_t column = 0; column < sheet->columns; column++) {
        widths[column] = TAC__MAX(widths[column], width_of(cell));
        cell = next_cell(cell);
    }
    return cell;
}

static const char *write_csv_row(const tac__sheet *sheet, const char *cell, FILE *file) {
    for (size_t column = 0; column < sheet->columns; column++) {
        fprintf(file, "%s%s", column ? "," : "", cell);
        cell = next_cell(cell);
    }
    fputc('\n', file);
    return cell;
}

/* Spaces are written only before a cell that has text, so that no line ends with them. */
static const char *write_table_row(const tac__sheet *sheet, const char *cell, const size_t *widths,
                                   FILE *file) {
    enum { GUTTER = 2 };
    size_t column_start = 0;
    size_t written = 0;
    for (size_t column = 0; column < sheet->columns; column++) {
        size_t width = width_of(cell);
        size_t indent = column < sheet->text_columns ? 0 : widths[column] - width;
        if (*cell) {
            fprintf(file, "%*s%s", (int)(column_start + indent - written), "", cell);
            written = column_start + indent + width;
        }
        column_start += widths[column] + GUTTER;
        cell = next_cell(cell);
    }
    fputc('\n', file);
    return cell;
}

static tac_status write_rows(const tac__sheet *sheet, size_t *widths, FILE *file) {
    const char *end = sheet->cells.data + sheet->cells.size;
    for (const char *row = sheet->cells.data; row != end;)
        row = measure_row(sheet, row, widths);
    for (const char *row = sheet->cells.data; row != end;)
        row = sheet->is_csv ? write_csv_row(sheet, row, file)
                            : write_table_row(sheet, row, widths, file);
    return fflush(file) || ferror(file) ? TAC_ERR_IO : TAC_OK;
}

tac_status tac__sheet_finish(tac__sheet *sheet, FILE *file) {
    size_t *widths = sheet->cells.status ? NULL : calloc(sheet->columns, sizeof *widths);
    tac_status status = widths ? write_rows(sheet, widths, file) : TAC_ERR_MEMORY;
    free(widths);
    tac__buffer_free(&sheet->cells);
    return status;
}
