/* Handing over results: the table, and the files of --csv and --series. */
#ifndef TACTUS_CLI_PUBLISH_H
#define TACTUS_CLI_PUBLISH_H

#include "cli/feature.h"

#include <stdio.h>

/* The results of one run or of a study, and how each form of them is written. */
typedef tac_status tac__results_writer(const void *results, FILE *file);

typedef struct tac__results_forms {
    const void *results;
    tac__results_writer *table; /* NULL if there are no statistics */
    tac__results_writer *csv, *series;
} tac__results_forms;

/* Checks the files. If one is standard output, all else that is printed goes to standard error. */
tac_status tac__results_reserve_output(tac__command *command, tac__run *plan);

/* Writes the file of an option, if that was given. If it fails, an older file stays. */
tac_status tac__publish_file(tac__run *run, const char *option, tac__results_writer *write,
                             const void *results);

/* Prints the table, and writes the files that were asked for. */
tac_status tac__results_publish(tac__run *run, const tac__results_forms *forms);

/* For a command line that asks for them, and would otherwise print nothing. */
void tac__tell_of_no_statistics(const tac__run *run);

#endif
