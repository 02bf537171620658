/* Places in a line, as a pairing heap: the highest rank first, and then the lowest order.
 *
 * A place that goes behind the newest is made that one's child. So a line that is first in, first
 * out, or last in, first out, is a plain chain, and takes constant time. */
#ifndef TACTUS_TASK_WAITLIST_H
#define TACTUS_TASK_WAITLIST_H

#include <tactus/detail/task.h>

typedef struct tac__place {
    struct tac__place *child, *sibling;
    struct tac__place *before; /* the sibling before it, or else its parent */
    int64_t rank;
    uint64_t order;
} tac__place;

static inline bool tac__place_precedes(const tac__place *a, const tac__place *b) {
    return a->rank != b->rank ? a->rank > b->rank : a->order < b->order;
}

/* Joins two heaps, and returns the root, which on a tie is `a`. */
static inline tac__place *tac__place_meld(tac__place *a, tac__place *b) {
    tac__place *parent = tac__place_precedes(b, a) ? b : a;
    tac__place *child = parent == a ? b : a;
    child->sibling = parent->child;
    child->before = parent;
    if (parent->child)
        parent->child->before = child;
    parent->child = child;
    return parent;
}

static inline void tac__waitlist_add(tac__waitlist *list, tac__place *place) {
    place->child = place->sibling = place->before = NULL;
    if (!list->first)
        list->first = place;
    else if (list->newest && !tac__place_precedes(place, list->newest))
        tac__place_meld(list->newest, place);
    else
        list->first = tac__place_meld(list->first, place);
    list->newest = place;
}

void tac__waitlist_remove_any(tac__waitlist *list, tac__place *place);

static inline void tac__waitlist_remove(tac__waitlist *list, tac__place *place) {
    if (list->newest == place)
        list->newest = NULL;
    if (place != list->first || (place->child && place->child->sibling)) {
        tac__waitlist_remove_any(list, place);
        return;
    }
    list->first = place->child;
    if (list->first)
        list->first->before = NULL;
}

/* Makes it a chain, so that going from `first` by `child` meets every place in order. */
void tac__waitlist_sort(tac__waitlist *list);

#endif
