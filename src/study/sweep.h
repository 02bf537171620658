/* The values that one parameter takes in a study. */
#ifndef TACTUS_STUDY_SWEEP_H
#define TACTUS_STUDY_SWEEP_H

#include "base/arena.h"

typedef struct tac__sweep {
    const char *name;
    const char **values;
    size_t count;
} tac__sweep;

/* Reads `name=a,b,c` into the arena, with each range spelled out. */
tac_status tac__sweep_read(tac__arena *arena, const char *text, tac__sweep *sweep,
                           tac_error *error);

/* The index of the first value that means the same as `value`, or else the count. */
size_t tac__sweep_find(const tac__sweep *sweep, const char *value);

#endif
