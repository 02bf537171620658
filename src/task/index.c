#include "task/index.h"

#include <string.h>

enum { FEWEST_BUCKETS = 4 };

/* Scattered, since those that are left of consecutive numbers may be at any regular interval. */
static tac__numbered **bucket_of(const tac__index *index, uint64_t number) {
    return &index->buckets[(number * TAC__GOLDEN_RATIO >> 32) & (index->capacity - 1)];
}

static void link_in(tac__index *index, tac__numbered *thing) {
    tac__numbered **bucket = bucket_of(index, thing->number);
    thing->next = *bucket;
    *bucket = thing;
}

static void grow(tac__index *index, tac__pool *pool) {
    size_t capacity = TAC__MAX(2 * index->capacity, FEWEST_BUCKETS);
    size_t size = capacity * sizeof(tac__numbered *);
    void *buckets = tac__pool_take(pool, size);
    if (!buckets)
        return;
    tac__index grown = {memset(buckets, 0, size), index->count, capacity};
    for (size_t i = 0; i < index->capacity; i++) {
        for (tac__numbered *next, *thing = index->buckets[i]; thing; thing = next) {
            next = thing->next;
            link_in(&grown, thing);
        }
    }
    tac__index_free(index, pool);
    *index = grown;
}

bool tac__index_add(tac__index *index, tac__pool *pool, tac__numbered *thing) {
    if (index->count >= index->capacity)
        grow(index, pool);
    if (!index->buckets)
        return false;
    link_in(index, thing);
    index->count++;
    return true;
}

void tac__index_remove(tac__index *index, tac__numbered *thing) {
    tac__numbered **link = bucket_of(index, thing->number);
    while (*link != thing)
        link = &(*link)->next;
    *link = thing->next;
    index->count--;
}

tac__numbered *tac__index_find(const tac__index *index, uint64_t number) {
    tac__numbered *thing = index->buckets ? *bucket_of(index, number) : NULL;
    while (thing && thing->number != number)
        thing = thing->next;
    return thing;
}

void tac__index_free(tac__index *index, tac__pool *pool) {
    if (index->buckets)
        tac__pool_give(pool, (void *)index->buckets, index->capacity * sizeof(tac__numbered *));
    *index = (tac__index){0};
}
