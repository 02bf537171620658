/** @file
 * Reading a table from a CSV file, as people save it.
 *
 * The file is UTF-8. It may have a byte order mark, any line ends, empty rows, up to 20 lines of
 * titles above its header, and `,`, `;`, tabs or `|` between its cells. Cells may be quoted, and
 * spaces around them do not count. Names of columns match in any case.
 *
 * The first fault ends the reading, and tac_csv_close() reports it with the file and the line. So
 * no other call needs a check, and all take the NULL that tac_csv_open() gives with no memory.
 */
#ifndef TACTUS_CSV_H
#define TACTUS_CSV_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <tactus/status.h>

TAC__BEGIN_API

/** A file that is being read, row by row. For one thread at a time. */
typedef struct tac_csv tac_csv;

/** Opens a file, and reads as far as its header: the first line with a column named `key`. */
tac_csv *tac_csv_open(const char *path, const char *key);

/** Whether the header has this column. Having it twice is a fault. */
bool tac_csv_has(tac_csv *csv, const char *column);

/** Goes on to the next row. False at the end, or after a fault. A row that fills more cells than
 * the header has is a fault, since a decimal comma may have split a number. */
bool tac_csv_next(tac_csv *csv);

/** The text of a cell in the current row, which lasts until the next row. It may be empty. A column
 * that the header lacks is a fault, and so is a cell that is not UTF-8. */
const char *tac_csv_cell(tac_csv *csv, const char *column);

/** Notes a fault in the current row, such as a value that makes no sense. */
void tac_csv_fail(tac_csv *csv, const char *format, ...) TAC__PRINTF(2, 3);

/** Closes the file, and returns its first fault, which is also put in `error` unless that is NULL:
 * ::TAC_ERR_IO, ::TAC_ERR_FORMAT or ::TAC_ERR_MEMORY. */
tac_status tac_csv_close(tac_csv *csv, tac_error *error);

TAC__END_API

#endif
