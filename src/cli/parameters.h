/* The members of a program's struct that the command line sets. */
#ifndef TACTUS_CLI_PARAMETERS_H
#define TACTUS_CLI_PARAMETERS_H

#include "base/buffer.h"
#include "cli/run.h"
#include "library/value.h"

static inline size_t tac__settings_count(const tac__settings *settings) {
    return settings->type ? settings->type->count : 0;
}

/* The parameter that `length` characters name, or NULL. Failing an exact match, case does not
 * count, and a hyphen or a space stands for an underscore. */
const tac_field *tac__parameter_find(const tac__command *command, const char *name, size_t length);

/* Sets a parameter of a run that is yet to be built. An unknown name gets a suggestion. One with a
 * dot is the path of a member, which is checked as the bench is built. */
tac_status tac__parameter_set(tac__run *run, const char *name, size_t length, const char *value,
                              tac_error *error);

/* A file of parameters: lines of `name = value`, as people save them. */

/* Sets the parameters of a run that is yet to be built. */
tac_status tac__parameter_file_read(tac__run *run, const char *path, tac_error *error);

/* The same from the contents of a file, which a zero follows. It cuts them into pieces. */
tac_status tac__parameter_file_parse(tac__run *run, char *text, size_t size, tac_error *error);

#endif
