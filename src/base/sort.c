#include "base/sort.h"

#include <string.h>

static size_t end_of_run(const tac__ranked *items, size_t start, size_t count) {
    size_t end = TAC__MIN(start + 1, count);
    while (end < count && items[end - 1].key <= items[end].key)
        end++;
    return end;
}

static void merge(const tac__ranked *from, tac__ranked *to, size_t start, size_t middle,
                  size_t end) {
    size_t left = start;
    size_t right = middle;
    for (to += start; left < middle && right < end; to++) {
        bool right_first = from[right].key < from[left].key;
        *to = from[right_first ? right : left];
        right += right_first;
        left += !right_first;
    }
    while (left < middle)
        *to++ = from[left++];
    while (right < end)
        *to++ = from[right++];
}

/* Merges neighbouring runs, and returns how many that leaves at most. */
static size_t merge_runs(const tac__ranked *from, tac__ranked *to, size_t count) {
    size_t runs = 0;
    for (size_t start = 0, end; start < count; start = end, runs++) {
        size_t middle = end_of_run(from, start, count);
        end = end_of_run(from, middle, count);
        merge(from, to, start, middle, end);
    }
    return runs;
}

bool tac__sort(tac__budget *budget, tac__ranking *ranking) {
    size_t count = ranking->count;
    if (end_of_run(ranking->items, 0, count) == count)
        return true;
    if (!tac__vector_reserve(budget, ranking, count))
        return false;
    tac__ranked *from = ranking->items;
    tac__ranked *to = from + count;
    while (merge_runs(from, to, count) > 1) {
        tac__ranked *merged = to;
        to = from;
        from = merged;
    }
    if (to != ranking->items)
        memcpy(ranking->items, to, count * sizeof *to);
    return true;
}
