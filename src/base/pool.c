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

static tac__free_box *pop_batch(tac__free_box **batches) {
    tac__free_box *batch = *batches;
    *batches = batch->next_batch;
    return batch;
}

static void push_batch(tac__free_box **batches, tac__free_box *batch) {
    batch->next_batch = *batches;
    *batches = batch;
}

static tac__free_box *withdraw(tac__shared_pool *shared_pool, unsigned size_class) {
    uv_mutex_lock(&shared_pool->lock);
    tac__free_box **batches = &shared_pool->batches[size_class];
    tac__free_box *batch = *batches ? pop_batch(batches) : carve_batch(shared_pool, size_class);
    uv_mutex_unlock(&shared_pool->lock);
    return batch;
}

static void deposit(tac__shared_pool *shared_pool, unsigned size_class, tac__free_box *batch) {
    uv_mutex_lock(&shared_pool->lock);
    push_batch(&shared_pool->batches[size_class], batch);
    uv_mutex_unlock(&shared_pool->lock);
}

bool tac__pool_restock(tac__pool *pool, unsigned size_class) {
    tac__shelf *shelf = &pool->shelves[size_class];
    shelf->full_count -= shelf->full != NULL;
    shelf->open = shelf->full ? pop_batch(&shelf->full) : withdraw(pool->shared_pool, size_class);
    shelf->room = 0;
    return shelf->open != NULL;
}

void tac__pool_make_room(tac__pool *pool, unsigned size_class) {
    tac__shelf *shelf = &pool->shelves[size_class];
    if (shelf->open && shelf->full_count * batch_bytes(size_class) >= KEPT_BYTES) {
        deposit(pool->shared_pool, size_class, shelf->open);
    } else if (shelf->open) {
        push_batch(&shelf->full, shelf->open);
        shelf->full_count++;
    }
    shelf->open = NULL;
    shelf->room = (uint32_t)(batch_bytes(size_class) / tac__box_size(size_class));
}

void tac__pool_close(tac__pool *pool) {
    for (unsigned size_class = 0; size_class < TAC__BOX_CLASSES; size_class++) {
        tac__shelf *shelf = &pool->shelves[size_class];
        if (shelf->open)
            deposit(pool->shared_pool, size_class, shelf->open);
        while (shelf->full)
            deposit(pool->shared_pool, size_class, pop_batch(&shelf->full));
        *shelf = (tac__shelf){0};
    }
}
