/* Finds items by their names: a hash table that owns neither. All zeros is an empty one. */
#ifndef TACTUS_NAMES_NAMES_H
#define TACTUS_NAMES_NAMES_H

#include "base/memory.h"

typedef struct tac__named {
    const char *name;
    void *item;
} tac__named;

typedef struct tac__names {
    tac__named *slots;
    size_t count, capacity;
} tac__names;

/* The item of that name, or NULL. */
void *tac__names_find(const tac__names *names, const char *name);

/* The name must be new, and outlive the table. False, with nothing changed, when there is no
 * memory. */
bool tac__names_add(tac__names *names, const char *name, void *item);

void tac__names_free(tac__names *names);

#endif
