#include "base/pool.h"

/* A pool keeps about a core's cache full of boxes, which would be slow for any other core. */
enum { KEPT_BYTES = 512 << 10 };

bool tac__shared_pool_init(tac__shared_pool *shared_pool, tac__budget *budget) {
    *shared_pool = (tac__shared_pool){.arena.budget = budget};
    return uv_mutex_init(&shared_pool->lock) == 0;
}

void tac__shared_pool_free(tac__shared_pool *shared_pool) {
    uv_mutex_destroy(&shared_pool->lock);
    tac__arena_free(&shared_pool->arena);
}

static size_t batch_bytes(unsigned size_class) {
    return TAC__MAX(tac__box_size(size_class), TAC__BATCH_BYTES);
}

/* A batch has whole pages, or a core that reads ahead in it would take another core's lines. */
static tac__free_box *carve_batch(tac__shared_pool *shared_pool, unsigned size_class) {
    char *space = tac__arena_take(&shared_pool->arena, batch_bytes(size_class), TAC__BATCH_BYTES);
    tac__free_box *first = NULL;
    for (size_t end = batch_bytes(size_class); space && end; end -= tac__box_size(size_class)) {
        tac__free_box *box = (tac__free_box *)(space + end - tac__box_size(size_class));
        box->next = first;
        first = box;
    }
    return first;
}

/* How many boxes make up so many bytes, or else one. */
static size_t boxes_in(size_t bytes, unsigned size_class) {
    return TAC__MAX(bytes / tac__box_size(size_class), 1);
}

bool tac__pool_restock(tac__pool *pool, unsigned size_class) {
    tac__shared_pool *shared_pool = pool->shared_pool;
    uv_mutex_lock(&shared_pool->lock);
    tac__free_box *batch = shared_pool->batches[size_class];
    if (batch)
        shared_pool->batches[size_class] = batch->next_batch;
    else
        batch = carve_batch(shared_pool, size_class);
    uv_mutex_unlock(&shared_pool->lock);
    size_t room = boxes_in(KEPT_BYTES, size_class) - boxes_in(TAC__BATCH_BYTES, size_class);
    pool->shelves[size_class] = (tac__shelf){batch, room};
    return batch != NULL;
}

/* Hands a batch to the shared pool, from a shelf that is not empty. */
static void deposit(tac__pool *pool, unsigned size_class) {
    tac__shelf *shelf = &pool->shelves[size_class];
    tac__free_box *batch = shelf->first;
    tac__free_box *last = NULL;
    for (size_t left = boxes_in(TAC__BATCH_BYTES, size_class); left && shelf->first; left--) {
        last = shelf->first;
        shelf->first = last->next;
        shelf->room++;
    }
    last->next = NULL;
    tac__shared_pool *shared_pool = pool->shared_pool;
    uv_mutex_lock(&shared_pool->lock);
    batch->next_batch = shared_pool->batches[size_class];
    shared_pool->batches[size_class] = batch;
    uv_mutex_unlock(&shared_pool->lock);
}

void tac__pool_make_room(tac__pool *pool, unsigned size_class) {
    if (pool->shelves[size_class].first)
        deposit(pool, size_class);
    else
        pool->shelves[size_class].room = boxes_in(KEPT_BYTES, size_class);
}

void tac__pool_close(tac__pool *pool) {
    for (unsigned size_class = 0; size_class < TAC__BOX_CLASSES; size_class++)
        while (pool->shelves[size_class].first)
            deposit(pool, size_class);
}
