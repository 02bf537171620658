/* The cells of one line of CSV. A trace never has a line break in a cell. */
#ifndef TACTUS_TOOL_CELLS_H
#define TACTUS_TOOL_CELLS_H

/* Cuts the next cell out of `*line`, in start, without its quotes or outer spaces. `*line` is NULL
 * after the last one. Returns NULL if its quotes are malformed. */
char *tac__cell_cut(char **line, char separator);

#endif
