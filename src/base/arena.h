/* Memory that is handed out in pieces and freed all at once. */
#ifndef TACTUS_BASE_ARENA_H
#define TACTUS_BASE_ARENA_H

#include "base/memory.h"

#include <tactus/status.h>

/* Where large blocks may come from instead of the heap, such as a mapped file. It outlasts those
 * who use it, and they never give a block back. */
typedef struct tac__allocator {
    void *(*allocate)(struct tac__allocator *allocator, size_t size); /* NULL on failure */
    tac_error error;                                                  /* why it failed */
} tac__allocator;

/* All zeros is an empty arena with no cap. */
typedef struct tac__arena {
    tac__budget *budget;
    struct tac__arena_block *newest;
    char *top;
    size_t room;
    tac__allocator *allocator; /* may be NULL */
} tac__arena;

/* Gives an arena with no cap a block of `size`, in whole cache lines, that may never be used.
 * Its pages are left untouched, so until then it takes no memory. */
bool tac__arena_set_aside(tac__arena *arena, size_t size);

/* Uninitialised memory, or NULL. `alignment` is a power of two. */
void *tac__arena_take(tac__arena *arena, size_t size, size_t alignment);

/* The same, zeroed. */
void *tac__arena_zeroed(tac__arena *arena, size_t size, size_t alignment);

#define tac__arena_new(arena, T) ((T *)tac__arena_zeroed(arena, sizeof(T), alignof(T)))

void tac__arena_free(tac__arena *arena);

#endif
