#include "names/names.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 16 };

/* The slot that has the name, or else the empty one where it belongs. */
static tac__named *slot_for(const tac__names *names, const char *name) {
    uint64_t hash = 0;
    for (const char *c = name; *c; c++)
        hash = (hash ^ hash >> 32 ^ (unsigned char)*c) * TAC__GOLDEN_RATIO;
    for (uint64_t i = hash >> 32;; i++) {
        tac__named *slot = &names->slots[i & (names->capacity - 1)];
        if (!slot->name || strcmp(slot->name, name) == 0)
            return slot;
    }
}

void *tac__names_find(const tac__names *names, const char *name) {
    return names->count ? slot_for(names, name)->item : NULL;
}

static bool grow(tac__names *names) {
    size_t capacity = TAC__MAX(2 * names->capacity, FIRST_CAPACITY);
    tac__names grown = {calloc(capacity, sizeof *grown.slots), names->count, capacity};
    if (!grown.slots)
        return false;
    for (size_t i = 0; i < names->capacity; i++)
        if (names->slots[i].name)
            *slot_for(&grown, names->slots[i].name) = names->slots[i];
    free(names->slots);
    *names = grown;
    return true;
}

bool tac__names_add(tac__names *names, const char *name, void *item) {
    if (2 * names->count >= names->capacity && !grow(names))
        return false;
    *slot_for(names, name) = (tac__named){name, item};
    names->count++;
    return true;
}

void tac__names_free(tac__names *names) {
    free(names->slots);
    *names = (tac__names){0};
}
