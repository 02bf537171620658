/* Lining up by name what the runs of a study give, since their benches may differ. */
#ifndef TACTUS_STUDY_COLUMNS_H
#define TACTUS_STUDY_COLUMNS_H

#include "base/arena.h"
#include "names/names.h"

typedef struct tac__column {
    const char *name;
    size_t number;
    double *values; /* NaN where there is none */
} tac__column;

/* All zeros has no columns. Set `length` before adding any. */
typedef struct tac__columns {
    size_t length;                   /* how many values each has */
    TAC__VECTOR(tac__column *) list; /* in the order of first appearance */
    tac__names by_name;
    tac__arena arena;
} tac__columns;

tac__column *tac__columns_find(const tac__columns *columns, const char *name);

/* The same, but it is added if need be. NULL on no memory. */
tac__column *tac__columns_get(tac__columns *columns, const char *name);

/* Leaves all zeros. */
void tac__columns_free(tac__columns *columns);

#endif
