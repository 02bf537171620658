#include "agenda/id_set.h"

#include <stdlib.h>

enum { GROUP_SIZE = 64, FEWEST_SLOTS = 16 };

/* A slot is free when it has no members. */
typedef struct tac__id_group {
    uint64_t index, members;
} group;

static uint64_t bit_of(uint64_t id) {
    return UINT64_C(1) << id % GROUP_SIZE;
}

static size_t home_of(const tac__id_set *set, uint64_t index) {
    return (size_t)(index * TAC__GOLDEN_RATIO >> (64 - __builtin_ctzll(set->capacity)));
}

/* The slot of a group, or the free one where it belongs. */
static group *find(const tac__id_set *set, uint64_t index) {
    size_t slot = home_of(set, index);
    while (set->slots[slot].members && set->slots[slot].index != index)
        slot = (slot + 1) & (set->capacity - 1);
    return &set->slots[slot];
}

static bool grow(tac__id_set *set) {
    size_t capacity = TAC__MAX(2 * set->capacity, FEWEST_SLOTS);
    tac__id_set grown = {calloc(capacity, sizeof(group)), set->used, capacity};
    if (!grown.slots)
        return false;
    for (size_t i = 0; i < set->capacity; i++)
        if (set->slots[i].members)
            *find(&grown, set->slots[i].index) = set->slots[i];
    free(set->slots);
    *set = grown;
    return true;
}

/* Moves up the groups that had probed past a slot which is now free. */
static void close_gap(tac__id_set *set, size_t gap) {
    size_t mask = set->capacity - 1;
    for (size_t slot = (gap + 1) & mask; set->slots[slot].members; slot = (slot + 1) & mask) {
        size_t from_home = (slot - home_of(set, set->slots[slot].index)) & mask;
        size_t from_gap = (slot - gap) & mask;
        if (from_home < from_gap)
            continue;
        set->slots[gap] = set->slots[slot];
        set->slots[slot].members = 0;
        gap = slot;
    }
}

bool tac__id_set_add(tac__id_set *set, uint64_t id) {
    if (set->used >= set->capacity / 2 && !grow(set))
        return false;
    group *found = find(set, id / GROUP_SIZE);
    if (!found->members)
        set->used++;
    found->index = id / GROUP_SIZE;
    found->members |= bit_of(id);
    return true;
}

bool tac__id_set_has(const tac__id_set *set, uint64_t id) {
    return set->used && (find(set, id / GROUP_SIZE)->members & bit_of(id));
}

bool tac__id_set_remove(tac__id_set *set, uint64_t id) {
    group *found = set->used ? find(set, id / GROUP_SIZE) : NULL;
    if (!found || !(found->members & bit_of(id)))
        return false;
    found->members &= ~bit_of(id);
    if (!found->members) {
        set->used--;
        close_gap(set, (size_t)(found - set->slots));
    }
    return true;
}

void tac__id_set_free(tac__id_set *set) {
    free(set->slots);
    *set = (tac__id_set){0};
}
