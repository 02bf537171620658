/* Rows of cells, written either as a table for people or as CSV. */
#ifndef TACTUS_STATISTICS_SHEET_H
#define TACTUS_STATISTICS_SHEET_H

#include "base/buffer.h"

#include <stdio.h>

/* Set the first three members, add whole rows a cell at a time, and finish. */
typedef struct tac__sheet {
    bool is_csv;
    size_t columns;
    size_t text_columns; /* in a table, so many at the start are aligned to the left */
    tac__buffer cells;   /* each ends with a zero */
} tac__sheet;

/* It is escaped, so that no spreadsheet takes it for a formula, and no terminal for a command. */
void tac__sheet_add_text(tac__sheet *sheet, const char *text);

void tac__sheet_add_count(tac__sheet *sheet, uint64_t count);

/* NaN leaves the cell empty. */
void tac__sheet_add_number(tac__sheet *sheet, double number);

/* Writes the sheet, and frees it. */
tac_status tac__sheet_finish(tac__sheet *sheet, FILE *file);

#endif
