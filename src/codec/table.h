/* A table in a CSV file, as people save it: under titles, with any common separator, and with
 * empty rows and spaces. */
#ifndef TACTUS_CODEC_TABLE_H
#define TACTUS_CODEC_TABLE_H

#include "base/memory.h"
#include "codec/lines.h"

#include <tactus/csv.h>

/* The caller fills in `lines` as that asks, and zeroes the rest. */
typedef struct tac__table {
    tac__lines lines;
    char separator;
    TAC__VECTOR(size_t) cells; /* where each of the current row starts in its line */
} tac__table;

/* Goes on to the next line that has more than separators, quotes and spaces. */
bool tac__table_next_line(tac__table *table);

/* Goes on from the current line to the first that has a cell named as a key, and cuts that into
 * cells. False if the titles are too many or the file ends, which it leaves for the caller to
 * report. */
bool tac__table_find_header(tac__table *table, const char *const *keys, size_t count);

/* The cell of the header that has this name in any case, or SIZE_MAX. Two are a fault. */
size_t tac__table_column(tac__table *table, const char *name);

/* Cuts the current line into cells, with as many more lines as a quoted cell spans. */
bool tac__table_cut_row(tac__table *table);

/* Without its quotes and outer spaces. Empty if the row has no such cell. */
static inline const char *tac__table_cell(const tac__table *table, size_t column) {
    return column < table->cells.count ? table->lines.text + table->cells.items[column] : "";
}

void tac__table_free(tac__table *table);

/* A title in the header that has the letters and digits of `name`, and then at most a remark in
 * brackets, as "Service time (min)" has those of service_time. NULL if there is none. */
const char *tac__csv_title_like(const tac_csv *csv, const char *name);

#endif
