#include "base/pool.h"

bool tac__depot_init(tac__depot *depot, tac__budget *budget) {
    *depot = (tac__depot){.arena.budget = budget};
    return uv_mutex_init(&depot->lock) == 0;
}

void tac__depot_free(tac__depot *depot) {
    uv_mutex_destroy(&depot->lock);
    tac__arena_free(&depot->arena);
}

static size_t batch_bytes(unsigned size_class) {
    return TAC__MAX(tac__box_size(size_class), TAC__BATCH_BYTES);
}

static tac__free_box *carve_batch(tac__depot *depot, unsigned size_class) {
    char *space = tac__arena_take(&depot->arena, batch_bytes(size_class), TAC__CACHE_LINE);
    tac__free_box *first = NULL;
    for (size_t end = batch_bytes(size_class); space && end; end -= tac__box_size(size_class)) {
        tac__free_box *box = (tac__free_box *)(space + end - tac__box_size(size_class));
        box->next = first;
        first = box;
    }
    return first;
}

static tac__free_box *withdraw(tac__depot *depot, unsigned size_class) {
    uv_mutex_lock(&depot->lock);
    tac__free_box *batch = depot->batches[size_class];
    if (batch)
        depot->batches[size_class] = batch->next_batch;
    else
        batch = carve_batch(depot, size_class);
    uv_mutex_unlock(&depot->lock);
    return batch;
}

static void deposit(tac__depot *depot, unsigned size_class, tac__free_box *batch) {
    if (!batch)
        return;
    uv_mutex_lock(&depot->lock);
    batch->next_batch = depot->batches[size_class];
    depot->batches[size_class] = batch;
    uv_mutex_unlock(&depot->lock);
}

bool tac__pool_restock(tac__pool *pool, unsigned size_class) {
    tac__shelf *shelf = &pool->shelves[size_class];
    tac__free_box *batch = shelf->full ? shelf->full : withdraw(pool->depot, size_class);
    *shelf = (tac__shelf){.open = batch, .open_bytes = batch ? batch_bytes(size_class) : 0};
    return batch != NULL;
}

void tac__pool_make_room(tac__pool *pool, unsigned size_class) {
    tac__shelf *shelf = &pool->shelves[size_class];
    deposit(pool->depot, size_class, shelf->full);
    *shelf = (tac__shelf){.full = shelf->open};
}

void tac__pool_close(tac__pool *pool) {
    for (unsigned size_class = 0; size_class < TAC__BOX_CLASSES; size_class++) {
        deposit(pool->depot, size_class, pool->shelves[size_class].open);
        deposit(pool->depot, size_class, pool->shelves[size_class].full);
        pool->shelves[size_class] = (tac__shelf){0};
    }
}
