#include "base/sort.h"

#include <string.h>

/* Items that come as a few sorted runs are merged. A radix sort costs the same for any order, so it
 * pays only where there would be many merges. */
enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS, FEWEST_RUNS_FOR_RADIX = 64 };

static size_t end_of_run(const tac__sort_item *items, size_t start, size_t count) {
    size_t end = TAC__MIN(start + 1, count);
    while (end < count && items[end - 1].key <= items[end].key)
        end++;
    return end;
}

static void merge(const tac__sort_item *from, tac__sort_item *to, size_t start, size_t middle,
                  size_t end) {
    size_t left = start;
    size_t right = middle;
    to += start;
    while (left < middle && right < end) {
        /* With no branch, which would be mispredicted half the time. */
        bool right_first = from[right].key < from[left].key;
        *to++ = from[right_first ? right : left];
        right += right_first;
        left += !right_first;
    }
    while (left < middle)
        *to++ = from[left++];
    while (right < end)
        *to++ = from[right++];
}

/* Merges neighbouring runs, and returns how many that leaves at most. */
static size_t merge_runs(const tac__sort_item *from, tac__sort_item *to, size_t count) {
    size_t runs = 0;
    for (size_t start = 0; start < count; runs++) {
        size_t middle = end_of_run(from, start, count);
        size_t end = end_of_run(from, middle, count);
        merge(from, to, start, middle, end);
        start = end;
    }
    return runs;
}

static void radix_pass(const tac__sort_item *from, tac__sort_item *to, size_t count,
                       unsigned shift) {
    size_t starts[DIGITS + 1] = {0};
    for (size_t i = 0; i < count; i++)
        starts[(from[i].key >> shift) % DIGITS + 1]++;
    for (size_t digit = 1; digit < DIGITS; digit++)
        starts[digit] += starts[digit - 1];
    for (size_t i = 0; i < count; i++)
        to[starts[(from[i].key >> shift) % DIGITS]++] = from[i];
}

/* This and the next return whichever of the two arrays then has the items in order. */

static tac__sort_item *sort_by_digits(tac__sort_item *items, tac__sort_item *spare, size_t count,
                                      uint64_t varying) {
    for (unsigned shift = 0; varying; shift += DIGIT_BITS, varying >>= DIGIT_BITS) {
        if (varying % DIGITS == 0)
            continue;
        radix_pass(items, spare, count, shift);
        tac__sort_item *sorted = spare;
        spare = items;
        items = sorted;
    }
    return items;
}

static tac__sort_item *sort_by_runs(tac__sort_item *items, tac__sort_item *spare, size_t count) {
    return merge_runs(items, spare, count) > 1 ? sort_by_runs(spare, items, count) : spare;
}

bool tac__sort(tac__budget *budget, tac__sort_list *list) {
    size_t count = list->count;
    if (end_of_run(list->items, 0, count) == count)
        return true;
    if (!tac__vector_reserve(budget, list, count))
        return false;
    tac__sort_item *items = list->items;
    size_t runs = 1;
    uint64_t varying = 0; /* the bits in which keys differ */
    for (size_t i = 1; i < count; i++) {
        runs += items[i].key < items[i - 1].key;
        varying |= items[i].key ^ items[0].key;
    }
    const tac__sort_item *sorted = runs < FEWEST_RUNS_FOR_RADIX
                                       ? sort_by_runs(items, items + count, count)
                                       : sort_by_digits(items, items + count, count, varying);
    if (sorted != items)
        memcpy(items, sorted, count * sizeof *items);
    return true;
}
