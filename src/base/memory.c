#include "base/memory.h"

#include "os/libc.h"
#include "os/pages.h"

#include <stdlib.h>
#include <string.h>

enum { MANY_PAGES = 64 << 10, FEWEST_ITEMS = 8 };

static void refund(tac__budget *budget, size_t size) {
    if (budget)
        atomic_fetch_sub(&budget->used, size);
}

static bool charge(tac__budget *budget, size_t size) {
    if (!budget || atomic_fetch_add(&budget->used, size) + size <= budget->limit)
        return true;
    refund(budget, size);
    atomic_store(&budget->exceeded, true);
    return false;
}

bool tac__audit_settle(tac__audit *audit, tac__budget *budget, size_t count, size_t size) {
    refund(budget, audit->charged);
    bool fits = size == 0 || charge(budget, size);
    *audit = (tac__audit){count, fits ? size : 0};
    return fits;
}

void *tac__block_new(tac__budget *budget, size_t size) {
    if (size > PTRDIFF_MAX / 2 || !charge(budget, size))
        return NULL;
    size_t alignment = TAC__CACHE_LINE;
    if (size >= MANY_PAGES)
        alignment = size < TAC__HUGE_PAGE ? TAC__PAGE : TAC__HUGE_PAGE;
    void *block = tac__aligned_new(alignment, tac__round_up(size, alignment));
    if (!block)
        refund(budget, size);
    else if (size >= MANY_PAGES) /* or a large bench spends half its time in page faults */
        tac__pages_prepare(block, size);
    return block;
}

void tac__block_free(tac__budget *budget, void *block, size_t size) {
    if (!block)
        return;
    refund(budget, size);
    tac__aligned_free(block);
}

void tac__array_free(tac__budget *budget, void *array, size_t size) {
    if (!array)
        return;
    refund(budget, size);
    free(array);
}

bool tac__grow(tac__budget *budget, void *items, size_t *capacity, size_t needed,
               size_t item_size) {
    if (needed > PTRDIFF_MAX / 2 / item_size)
        return false;
    size_t count = TAC__MAX(TAC__MAX(needed, 2 * *capacity), FEWEST_ITEMS);
    size_t added = (count - *capacity) * item_size;
    if (!charge(budget, added))
        return false;
    void *array;
    memcpy(&array, items, sizeof array);
    array = realloc(array, count * item_size);
    if (!array) {
        refund(budget, added);
        return false;
    }
    memcpy(items, &array, sizeof array);
    *capacity = count;
    return true;
}
