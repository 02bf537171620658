#include "model/keyring.h"

#include <stdlib.h>

uint64_t tac__keyring_add(tac__model *model, tac__port *item, tac__budget *budget) {
    if (!model->keys)
        model->keys = calloc(1, sizeof *model->keys);
    tac__keyring *ring = model->keys;
    if (!ring ||
        !tac__vector_push(budget, &ring->slots, (tac__key_slot){ring->last_serial + 1, item}))
        return 0;
    ring->live++;
    return ++ring->last_serial;
}

tac__key_slot *tac__keyring_find(const tac__model *model, uint64_t serial) {
    const tac__keyring *ring = model->keys;
    if (!ring || !ring->live)
        return NULL;
    tac__key_slot *slot = ring->slots.items;
    for (size_t span = ring->slots.count; span > 1; span -= span / 2)
        slot += slot[span / 2].serial <= serial ? span / 2 : 0;
    return slot->serial == serial && slot->item ? slot : NULL;
}

void tac__keyring_remove(tac__model *model, tac__key_slot *slot) {
    tac__keyring *ring = model->keys;
    slot->item = NULL;
    if (2 * --ring->live > ring->slots.count)
        return;
    size_t kept = 0;
    for (size_t i = 0; kept < ring->live; i++)
        if (ring->slots.items[i].item)
            ring->slots.items[kept++] = ring->slots.items[i];
    ring->slots.count = kept;
}

void tac__keyring_free(tac__model *model, tac__budget *budget) {
    if (model->keys)
        tac__vector_free(budget, &model->keys->slots);
    free(model->keys);
    model->keys = NULL;
}
