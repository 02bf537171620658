#include "type/list.h"

#include "base/memory.h"
#include "type/walk.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { LEAST_CAPACITY = 16 };

/* It owns every element from `first` to `top`. A list may see fewer: popping only narrows its view,
 * and so is safe on a list that is merely borrowed. */
typedef struct tac__list_store {
    atomic_size_t references;
    const tac_type *element;
    char *first, *top, *end;
} store;

static store *store_new(const tac_type *element, size_t capacity) {
    size_t head = sizeof(store) + element->alignment;
    if (capacity > (PTRDIFF_MAX - head) / element->size)
        return NULL;
    store *made = malloc(head + capacity * element->size);
    if (!made)
        return NULL;
    char *after = (char *)(made + 1);
    atomic_init(&made->references, 1);
    made->element = element;
    made->first = made->top = after + (-(uintptr_t)after & (element->alignment - 1));
    made->end = made->first + capacity * element->size;
    return made;
}

static void release_from(store *self, char *from) {
    if (from != self->top && tac__type_holds_references(self->element))
        for (const char *at = from; at != self->top; at += self->element->size)
            tac__value_release(self->element, at);
    self->top = from;
}

size_t tac__list_references(tac__list list) {
    return list.store ? atomic_load_explicit(&list.store->references, memory_order_relaxed) : 1;
}

void tac__list_retain(tac__list list) {
    if (list.store)
        atomic_fetch_add_explicit(&list.store->references, 1, memory_order_relaxed);
}

void tac__list_release(tac__list list) {
    if (!list.store || atomic_fetch_sub(&list.store->references, 1) != 1)
        return;
    release_from(list.store, list.store->first);
    free(list.store);
}

/* Leaves as much room again, so that a queue that only ever slides along is copied seldom. */
static bool move_to_new_store(tac__list *list, const tac_type *element, size_t extra) {
    if (extra > SIZE_MAX / 2)
        return false;
    store *made = store_new(element, TAC__MAX(2 * list->count + extra, (size_t)LEAST_CAPACITY));
    if (!made)
        return false;
    if (list->count)
        memcpy(made->first, list->items, list->count * element->size);
    made->top += list->count * element->size;
    if (tac__type_holds_references(element))
        for (const char *at = made->first; at != made->top; at += element->size)
            tac__value_retain(element, at);
    tac__list_release(*list);
    *list = (tac__list){made->first, list->count, made};
    return true;
}

/* Afterwards the list has the only reference to its store, and ends at its top. */
static bool reserve(tac__list *list, const tac_type *element, size_t extra) {
    store *own = list->store;
    if (!own || atomic_load_explicit(&own->references, memory_order_acquire) != 1)
        return move_to_new_store(list, element, extra);
    if (list->count == 0)
        list->items = own->first;
    release_from(own, list->items + list->count * element->size);
    size_t needed;
    bool fits = !__builtin_mul_overflow(extra, element->size, &needed) &&
                needed <= (size_t)(own->end - own->top);
    return fits || move_to_new_store(list, element, extra);
}

bool tac__list_unshare(tac__list *list, const tac_type *element) {
    return reserve(list, element, 0);
}

void *tac__list_open(tac__list *list, const tac_type *element, size_t index, size_t count) {
    if (!reserve(list, element, count))
        return NULL;
    char *gap = list->items + index * element->size;
    size_t size = count * element->size;
    if (index < list->count)
        memmove(gap + size, gap, (size_t)(list->store->top - gap));
    list->store->top += size;
    list->count += count;
    return memset(gap, 0, size);
}

void tac__list_close(tac__list *list, size_t index) {
    store *own = list->store;
    char *gap = list->items + index * own->element->size;
    tac__value_release(own->element, gap);
    own->top -= own->element->size;
    list->count--;
    memmove(gap, gap + own->element->size, (size_t)(own->top - gap));
}

static bool is_list(const tac_type *type) {
    return type->kind == TAC_KIND_LIST;
}

static void retain(tac__search *search, const tac_type *type, void *list) {
    (void)search;
    tac__value_retain(type, list);
}

static void clear(tac__search *search, const tac_type *type, void *list) {
    (void)search;
    tac__value_release(type, list);
    memset(list, 0, type->size);
}

void tac__value_retain_lists(const tac_type *type, const void *value) {
    if (tac__type_holds_references(type))
        tac__value_search(&(tac__search){.wants = is_list, .found = retain}, type, value);
}

void tac__value_clear_lists(const tac_type *type, void *value) {
    if (tac__type_holds_references(type))
        tac__value_search(&(tac__search){.wants = is_list, .found = clear}, type, value);
}
