/* A model's live keys and tickets. Serials only grow, so the list is always sorted, and what a
 * model is handed next depends on nothing but how many it has had. */
#ifndef TACTUS_MODEL_KEYRING_H
#define TACTUS_MODEL_KEYRING_H

#include "mailbox/outbox.h"

typedef struct tac__key_slot {
    uint64_t serial;
    tac__port *item; /* an event or a held question; NULL once removed */
} tac__key_slot;

/* One box of a pool, which moves as it grows. */
typedef struct tac__keyring {
    uint64_t last_serial;
    size_t live, count, capacity;
    tac__key_slot slots[];
} tac__keyring;

bool tac__keyring_grow(tac__model *model, tac__pool *pool);

/* Leaves the model with a keyring that has room for another slot. False when there is no memory. */
static inline bool tac__keyring_reserve(tac__model *model, tac__pool *pool) {
    const tac__keyring *ring = model->keys;
    return TAC__LIKELY(ring && ring->count < ring->capacity) || tac__keyring_grow(model, pool);
}

/* Returns the item's serial, or 0 when there is no memory. */
static inline uint64_t tac__keyring_add(tac__model *model, tac__port *item, tac__pool *pool) {
    if (!tac__keyring_reserve(model, pool))
        return 0;
    tac__keyring *ring = model->keys;
    uint64_t serial = ++ring->last_serial;
    ring->live++;
    ring->slots[ring->count++] = (tac__key_slot){serial, item};
    return serial;
}

/* The slot of a live item, or NULL. It is valid until the next change. */
static inline tac__key_slot *tac__keyring_find(const tac__model *model, uint64_t serial) {
    tac__keyring *ring = model->keys;
    if (!ring || !ring->live)
        return NULL;
    tac__key_slot *slot = &ring->slots[ring->count - 1];
    if (slot->serial == serial) /* most keys that are used are timeouts, and the newest */
        return slot->item ? slot : NULL;
    slot = ring->slots;
    for (size_t span = ring->count; span > 1; span -= span / 2)
        slot += slot[span / 2].serial <= serial ? span / 2 : 0;
    return slot->serial == serial && slot->item ? slot : NULL;
}

static inline void tac__keyring_remove(tac__model *model, tac__key_slot *slot) {
    tac__keyring *ring = model->keys;
    slot->item = NULL;
    size_t live = --ring->live;
    ring->count -= slot == &ring->slots[ring->count - 1];
    if (2 * live >= ring->count)
        return;
    for (tac__key_slot *from = ring->slots, *to = from; to != ring->slots + live; from++)
        if (from->item)
            *to++ = (tac__key_slot){from->serial, from->item};
    ring->count = live;
}

void tac__keyring_free(tac__model *model, tac__pool *pool);

static inline size_t tac__keyring_size(const tac__keyring *ring) {
    return sizeof *ring + ring->capacity * sizeof *ring->slots;
}

#endif
