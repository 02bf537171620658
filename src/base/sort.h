/* A stable sort by integer key that reuses its memory, and costs little when all is in order. */
#ifndef TACTUS_BASE_SORT_H
#define TACTUS_BASE_SORT_H

#include "base/memory.h"

typedef struct tac__sort_item {
    uint64_t key;
    void *item;
} tac__sort_item;

typedef TAC__VECTOR(tac__sort_item) tac__sort_list;

/* False, with nothing changed, when there is no memory. */
bool tac__sort(tac__budget *budget, tac__sort_list *list);

#endif
