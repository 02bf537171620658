/* Reading the words of a command line into the plan. */
#ifndef TACTUS_CLI_ARGUMENTS_H
#define TACTUS_CLI_ARGUMENTS_H

#include "base/arena.h"
#include "cli/feature.h"

/* An option that this program has, and what it was given. */
typedef struct tac__argument {
    tac__option option;
    size_t feature; /* its index, or `tac__feature_count` for an option of the program's own */
    tac__texts values;
} tac__argument;

/* All zeros is an empty one. */
typedef struct tac__arguments {
    TAC__VECTOR(tac__argument) known;
    uint64_t features_given; /* a bit for each feature that one of those has turned on */
    tac__arena arena;
} tac__arguments;

/* Lists the options of the features and of the program. */
tac_status tac__arguments_init(tac__arguments *arguments, tac__run *plan);

/* Stores the values in the plan, and checks that the options go together. */
tac_status tac__arguments_read(tac__arguments *arguments, tac__run *plan);

void tac__arguments_free(tac__arguments *arguments);

/* Whether the program has an option of that name, which hides any standard one. */
bool tac__is_own_option(const tac__arguments *arguments, const char *name);

bool tac__feature_is_on(const tac__arguments *arguments, size_t feature);

/* In help.c: prints the text of --help. */
void tac__help_print(const tac__run *plan);

#endif
