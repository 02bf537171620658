/* Boxes of any size, which one thread may take and another give back, with no allocation once a
 * run is under way. Each thread has its own pool, and trades whole batches with a shared pool. */
#ifndef TACTUS_BASE_POOL_H
#define TACTUS_BASE_POOL_H

#include "base/arena.h"

#include <uv.h>

/* AddressSanitizer is told which boxes are free, since to it a whole block is in use. */
#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
#endif

enum { TAC__SMALLEST_BOX_BITS = 5, TAC__BOX_CLASSES = 28, TAC__BATCH_BYTES = 4096 };

typedef struct tac__free_box {
    struct tac__free_box *next;
    struct tac__free_box *next_batch; /* of the first box of a batch that is set aside */
} tac__free_box;

typedef struct tac__shared_pool {
    uv_mutex_t lock;
    tac__arena arena;
    tac__free_box *batches[TAC__BOX_CLASSES];
} tac__shared_pool;

typedef struct tac__shelf {
    tac__free_box *first;
    size_t room; /* for more boxes */
} tac__shelf;

typedef struct tac__pool {
    tac__shared_pool *shared_pool;
    tac__shelf shelves[TAC__BOX_CLASSES + 1]; /* the last never has a box, nor room for one */
} tac__pool;

bool tac__shared_pool_init(tac__shared_pool *shared_pool, tac__budget *budget);

/* Frees every box, given back or not. */
void tac__shared_pool_free(tac__shared_pool *shared_pool);

/* Hands a pool's free boxes to the shared pool. */
void tac__pool_close(tac__pool *pool);

bool tac__pool_restock(tac__pool *pool, unsigned size_class);
void tac__pool_make_room(tac__pool *pool, unsigned size_class);

static inline unsigned tac__box_class(size_t size) {
    size_t rounded = (size - 1) | ((1U << TAC__SMALLEST_BOX_BITS) - 1);
    return (63 ^ (unsigned)__builtin_clzll(rounded)) + 1 - TAC__SMALLEST_BOX_BITS;
}

static inline size_t tac__box_size(unsigned size_class) {
    return (size_t)1 << (size_class + TAC__SMALLEST_BOX_BITS);
}

TAC__INLINE void *tac__shelf_take(tac__pool *pool, unsigned size_class, size_t size) {
    tac__shelf *shelf = &pool->shelves[size_class];
    tac__free_box *box = shelf->first;
    shelf->first = box->next;
    shelf->room++;
    ASAN_UNPOISON_MEMORY_REGION(box, size);
    (void)size;
    return box;
}

TAC__INLINE void tac__shelf_give(tac__pool *pool, unsigned size_class, void *box) {
    tac__shelf *shelf = &pool->shelves[size_class];
    tac__free_box *freed = box;
    ASAN_POISON_MEMORY_REGION(freed + 1, tac__box_size(size_class) - sizeof *freed);
    freed->next = shelf->first;
    shelf->first = freed;
    shelf->room--;
}

/* A box aligned for any type of that size, up to a cache line; or NULL. */
static inline void *tac__pool_take(tac__pool *pool, size_t size) {
    unsigned size_class = tac__box_class(size);
    if (TAC__UNLIKELY(size_class >= TAC__BOX_CLASSES))
        return NULL;
    if (TAC__UNLIKELY(!pool->shelves[size_class].first) && !tac__pool_restock(pool, size_class))
        return NULL;
    return tac__shelf_take(pool, size_class, size);
}

static inline void tac__pool_give(tac__pool *pool, void *box, size_t size) {
    unsigned size_class = tac__box_class(size);
    if (TAC__UNLIKELY(!pool->shelves[size_class].room))
        tac__pool_make_room(pool, size_class);
    tac__shelf_give(pool, size_class, box);
}

#endif
