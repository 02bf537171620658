#include "model/keyring.h"

#include <string.h>

bool tac__keyring_grow(tac__model *model, tac__pool *pool) {
    const tac__keyring *old = model->keys;
    size_t size = old ? 2 * tac__keyring_size(old) : TAC__CACHE_LINE;
    tac__keyring *ring = tac__pool_take(pool, size);
    if (!ring)
        return false;
    if (old)
        memcpy(ring, old, tac__keyring_size(old));
    else
        *ring = (tac__keyring){0};
    ring->capacity = (size - sizeof *ring) / sizeof *ring->slots;
    tac__keyring_free(model, pool);
    model->keys = ring;
    return true;
}

void tac__keyring_free(tac__model *model, tac__pool *pool) {
    if (model->keys)
        tac__pool_give(pool, model->keys, tac__keyring_size(model->keys));
    model->keys = NULL;
}
