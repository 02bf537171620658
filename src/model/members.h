/* The members of a type of model that are not ports: their descriptions, and the defaults. */
#ifndef TACTUS_MODEL_MEMBERS_H
#define TACTUS_MODEL_MEMBERS_H

#include "model/class.h"

typedef struct tac__defaults {
    char *values; /* the model's struct, with every default and zeros elsewhere */

    /* What the latest initialiser said. Models that are added in a loop have it read once. */
    const char *text;
    bool *is_named; /* for each byte of the struct */

    const char *help[]; /* for each field of the class's `parameters` */
} tac__defaults;

/* Makes the `members` of a class that has just been declared. */
void tac__members_merge(tac__class *class_);

/* Gives its default to each parameter that the initialiser `text` does not name. */
void tac__defaults_fill(tac__model *model, const char *text);

/* Reports what C lets through in an initialiser: a floating number for a time, which it cuts to
 * nanoseconds; and a value with no name, which a default would replace. */
void tac__check_initialiser(const tac__model *model, const char *text);

#endif
