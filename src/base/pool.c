#include "base/pool.h"

/* A pool keeps about a core's cache full of boxes, which would be slow for any other core. */
enum { KEPT_BYTES = 512 << 10 };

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

/* A batch has pages of its own, or a core that reads ahead in it would take another core's lines.
 */
static tac__free_box *carve_batch(tac__depot *depot, unsigned size_class) {
    char *space = tac__arena_take(&depot->arena, batch_bytes(size_class), TAC__BATCH_BYTES);
    tac__free_box *first = NULL;
    for (size_t end = batch_bytes(size_class); space && end; end -= tac__box_size(size_class)) {
        tac__free_box *box = (tac__free_box *)(space + end - tac__box_size(size_class));
        box->next = first;
        first = box;
    }
    return first;
}

static tac__free_box *pop_batch(tac__free_box **batches) {
    tac__free_box *batch = *batches;
    *batches = batch->next_batch;
    return batch;
}

static void push_batch(tac__free_box **batches, tac__free_box *batch) {
    batch->next_batch = *batches;
    *batches = batch;
}

static tac__free_box *withdraw(tac__depot *depot, unsigned size_class) {
    uv_mutex_lock(&depot->lock);
    tac__free_box **batches = &depot->batches[size_class];
    tac__free_box *batch = *batches ? pop_batch(batches) : carve_batch(depot, size_class);
    uv_mutex_unlock(&depot->lock);
    return batch;
}

static void deposit(tac__depot *depot, unsigned size_class, tac__free_box *batch) {
    uv_mutex_lock(&depot->lock);
    push_batch(&depot->batches[size_class], batch);
    uv_mutex_unlock(&depot->lock);
}

bool tac__pool_restock(tac__pool *pool, unsigned size_class) {
    tac__shelf *shelf = &pool->shelves[size_class];
    shelf->full_count -= shelf->full != NULL;
    shelf->open = shelf->full ? pop_batch(&shelf->full) : withdraw(pool->depot, size_class);
    shelf->open_bytes = shelf->open ? TAC__BATCH_BYTES : 0;
    return shelf->open != NULL;
}

void tac__pool_make_room(tac__pool *pool, unsigned size_class) {
    tac__shelf *shelf = &pool->shelves[size_class];
    assert(shelf->open); /* `open_bytes` reaches a whole batch only by a box being given */
    if (shelf->full_count * batch_bytes(size_class) >= KEPT_BYTES) {
        deposit(pool->depot, size_class, shelf->open);
    } else {
        push_batch(&shelf->full, shelf->open);
        shelf->full_count++;
    }
    shelf->open = NULL;
    shelf->open_bytes = 0;
}

void tac__pool_close(tac__pool *pool) {
    for (unsigned size_class = 0; size_class < TAC__BOX_CLASSES; size_class++) {
        tac__shelf *shelf = &pool->shelves[size_class];
        if (shelf->open)
            deposit(pool->depot, size_class, shelf->open);
        while (shelf->full)
            deposit(pool->depot, size_class, pop_batch(&shelf->full));
        *shelf = (tac__shelf){0};
    }
}
