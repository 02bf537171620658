/* A file of parameters: lines of `name = value`, as people save them. */
#ifndef TACTUS_CLI_PARAMETER_FILE_H
#define TACTUS_CLI_PARAMETER_FILE_H

#include "cli/run.h"

/* Sets the parameters of a run that is yet to be built. */
tac_status tac__parameter_file_read(tac__run *run, const char *path, tac_error *error);

/* The same from the contents of a file, which a zero follows. It cuts them into pieces. */
tac_status tac__parameter_file_parse(tac__run *run, char *text, size_t size, tac_error *error);

#endif
