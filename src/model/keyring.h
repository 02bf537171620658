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

/* Leaves the model with a keyring that has room for another slot. False when there is no memory. */
bool tac__keyring_reserve(tac__model *model, tac__pool *pool);

/* Returns the item's serial, or 0 when there is no memory. */
uint64_t tac__keyring_add(tac__model *model, tac__port *item, tac__pool *pool);

/* The slot of a live item, or NULL. It is valid until the next change. */
tac__key_slot *tac__keyring_find(const tac__model *model, uint64_t serial);

void tac__keyring_remove(tac__model *model, tac__key_slot *slot);

void tac__keyring_free(tac__model *model, tac__pool *pool);

static inline size_t tac__keyring_size(const tac__keyring *ring) {
    return sizeof *ring + ring->capacity * sizeof *ring->slots;
}

#endif
