/* Reading a candump log. */
#ifndef TACTUS_CANDUMP_READ_H
#define TACTUS_CANDUMP_READ_H

#include <stdio.h>
#include <tactus/candump.h>

/* tac_candump_read() from a stream, which stays the caller's. `error` starts as zeros. */
tac_status tac__candump_read(FILE *stream, const char *name, const char *channel,
                             tac_candump_entry **entries, size_t *count, tac_error *error);

#endif
