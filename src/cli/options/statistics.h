/* What --runs needs of --csv. */
#ifndef TACTUS_CLI_OPTIONS_STATISTICS_H
#define TACTUS_CLI_OPTIONS_STATISTICS_H

#include "cli/feature.h"

#include <stdio.h>

typedef tac_status tac__csv_writer(const void *contents, FILE *file);

/* Writes the file that --csv names, if it was given. */
tac_status tac__csv_write(tac__run *run, tac__csv_writer *write, const void *contents);

/* For a command line that asks for them, and would otherwise print nothing. */
void tac__tell_of_no_statistics(const tac__run *run);

#endif
