/* Guessing what was meant by a word that is neither an option nor its value. */
#ifndef TACTUS_CLI_STRAY_WORD_H
#define TACTUS_CLI_STRAY_WORD_H

#include "cli/feature.h"

/* Always an error. `previous` is the option that the word follows, or NULL. */
tac_status tac__word_refuse(const tac__command *command, const char *word,
                            const tac__option *previous, tac_error *error);

#endif
