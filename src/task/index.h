/* A chained hash table of things that have numbers. All zeros is an empty one. */
#ifndef TACTUS_TASK_INDEX_H
#define TACTUS_TASK_INDEX_H

#include "base/pool.h"

#include <tactus/detail/task.h>

typedef struct tac__numbered {
    uint64_t number;
    struct tac__numbered *next;
} tac__numbered;

/* False if there is no memory for the first buckets. With none for more, it only gets slower. */
bool tac__index_add(tac__index *index, tac__pool *pool, tac__numbered *thing);

/* The thing is in the index. */
void tac__index_remove(tac__index *index, tac__numbered *thing);

/* NULL if none has this number. */
tac__numbered *tac__index_find(const tac__index *index, uint64_t number);

void tac__index_free(tac__index *index, tac__pool *pool);

#endif
