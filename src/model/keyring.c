#include "model/keyring.h"

#include <string.h>

bool tac__keyring_reserve(tac__model *model, tac__pool *pool) {
    const tac__keyring *old = model->keys;
    if (old && old->count < old->capacity)
        return true;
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

uint64_t tac__keyring_add(tac__model *model, tac__port *item, tac__pool *pool) {
    if (!tac__keyring_reserve(model, pool))
        return 0;
    tac__keyring *ring = model->keys;
    ring->live++;
    ring->slots[ring->count++] = (tac__key_slot){++ring->last_serial, item};
    return ring->last_serial;
}

tac__key_slot *tac__keyring_find(const tac__model *model, uint64_t serial) {
    tac__keyring *ring = model->keys;
    if (!ring || !ring->live)
        return NULL;
    tac__key_slot *slot = ring->slots;
    for (size_t span = ring->count; span > 1; span -= span / 2)
        slot += slot[span / 2].serial <= serial ? span / 2 : 0;
    return slot->serial == serial && slot->item ? slot : NULL;
}

void tac__keyring_remove(tac__model *model, tac__key_slot *slot) {
    tac__keyring *ring = model->keys;
    slot->item = NULL;
    if (2 * --ring->live > ring->count)
        return;
    size_t kept = 0;
    for (size_t i = 0; kept < ring->live; i++)
        if (ring->slots[i].item)
            ring->slots[kept++] = ring->slots[i];
    ring->count = kept;
}

void tac__keyring_free(tac__model *model, tac__pool *pool) {
    if (model->keys)
        tac__pool_give(pool, model->keys, tac__keyring_size(model->keys));
    model->keys = NULL;
}
