/* A set of serial numbers: a hash table of 64-bit masks, since neighbours tend to come together. */
#ifndef TACTUS_AGENDA_ID_SET_H
#define TACTUS_AGENDA_ID_SET_H

#include "base/memory.h"

/* All zeros is an empty set. */
typedef struct tac__id_set {
    struct tac__id_group *slots;
    size_t used, capacity;
} tac__id_set;

/* False, with nothing changed, when there is no memory. */
bool tac__id_set_add(tac__id_set *set, uint64_t id);

bool tac__id_set_has(const tac__id_set *set, uint64_t id);

/* False if it was not there. */
bool tac__id_set_remove(tac__id_set *set, uint64_t id);

void tac__id_set_free(tac__id_set *set);

#endif
