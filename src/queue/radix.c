#include "queue/radix.h"

#include <string.h>

enum { BUCKETS = TAC__LEVELS * TAC__DIGITS, INDEX_BITS = 5, RANK_BITS = 31 - INDEX_BITS };

static_assert(TAC__CHUNK_ENTRIES == 1 << INDEX_BITS, "a rank's low bits index one chunk");

void tac__radix_init(tac__radix *queue, tac__budget *budget, const tac__order *order) {
    memset(queue, 0, sizeof *queue);
    queue->head = queue->tail = queue->run;
    queue->arena.budget = budget;
    if (order) {
        queue->heap.order = *order;
        queue->base = UINT64_MAX; /* every push is early, and so reaches the heap */
    }
}

void tac__radix_free(tac__radix *queue) {
    tac__vector_free(queue->arena.budget, &queue->heap.nodes);
    tac__arena_free(&queue->arena);
}

/* Chunks. A push sets aside all that any later move could need, so that a pop cannot fail. */

static void recycle(tac__radix *queue, tac__chunk *chunk) {
    chunk->next = queue->spare;
    queue->spare = chunk;
}

/* At worst two chunks are being read, and each bucket has one that is not full. While all are
 * filed anew, so has each of the old buckets. */
static size_t chunks_for(size_t entries) {
    return entries / TAC__CHUNK_ENTRIES + TAC__MIN(entries, 2 * BUCKETS) + 2;
}

static bool make_room(tac__radix *queue) {
    size_t capacity = queue->count + (queue->count < 2 * BUCKETS ? 1 : TAC__CHUNK_ENTRIES);
    for (; queue->chunk_count < chunks_for(capacity); queue->chunk_count++) {
        tac__chunk *chunk = tac__arena_take(&queue->arena, sizeof *chunk, alignof(tac__chunk));
        if (!chunk)
            return false;
        recycle(queue, chunk);
    }
    queue->capacity = capacity;
    return true;
}

void tac__radix_extend(tac__radix *queue, tac__bucket *bucket) {
    tac__chunk *chunk = queue->spare;
    queue->spare = chunk->next;
    chunk->next = NULL;
    if (bucket->first)
        TAC__CONTAINER(bucket->end - TAC__CHUNK_ENTRIES, tac__chunk, entries)->next = chunk;
    else
        bucket->first = chunk;
    bucket->top = chunk->entries;
    bucket->end = chunk->entries + TAC__CHUNK_ENTRIES;
}

static tac__entry *end_of(const tac__bucket *bucket, tac__chunk *chunk) {
    return chunk->next ? chunk->entries + TAC__CHUNK_ENTRIES : bucket->top;
}

static void mark_empty(tac__radix *queue, unsigned level, unsigned digit) {
    queue->used_digits[level] &= ~(UINT64_C(1) << digit);
    queue->used_levels &= ~((uint32_t)(queue->used_digits[level] == 0) << level);
}

/* Takes a bucket's chunks away from it. */
static tac__bucket detach(tac__radix *queue, unsigned level, unsigned digit) {
    tac__bucket *bucket = &queue->buckets[level * TAC__DIGITS + digit];
    tac__bucket detached = *bucket;
    *bucket = (tac__bucket){0};
    mark_empty(queue, level, digit);
    return detached;
}

/* Files the entries of a detached bucket anew, and frees its chunks. */
static void spread(tac__radix *queue, const tac__bucket *bucket) {
    for (tac__chunk *chunk = bucket->first, *next; chunk; chunk = next) {
        next = chunk->next;
        const tac__entry *end = end_of(bucket, chunk);
        for (const tac__entry *entry = chunk->entries; entry != end; entry++) {
            if (next)
                __builtin_prefetch(&next->entries[entry - chunk->entries]);
            *tac__radix_place(queue, entry->key) = *entry;
        }
        recycle(queue, chunk);
    }
}

/* Refilling the run. */

/* Moves the last of `count` entries to its place among the others, which are in order. */
static void sink_last(tac__entry *entries, size_t count) {
    tac__entry sinking = entries[--count];
    for (; count && entries[count - 1].key > sinking.key; count--)
        entries[count] = entries[count - 1];
    entries[count] = sinking;
}

/* Sorts by counting, for each entry, those ahead of it. That has no branch to mispredict, and
 * compares four at a time. Only the leading bits are counted, so wider keys are then settled. */
static void sort_into_run(tac__radix *queue, const tac__entry *entries, size_t count,
                          unsigned bits) {
    typedef int32_t lanes __attribute__((vector_size(16)));
    enum { LANES = 4, STRIDE = 2 * LANES };
    unsigned dropped = bits > RANK_BITS ? bits - RANK_BITS : 0;
    union {
        int32_t each[TAC__CHUNK_ENTRIES];
        lanes groups[TAC__CHUNK_ENTRIES / LANES];
    } keys = {{0}}, ranks;
    for (size_t i = 0; i < count; i++)
        keys.each[i] = (int32_t)(((entries[i].key >> dropped) << INDEX_BITS | i) & INT32_MAX);
    for (size_t group = 0; group * LANES < count; group += STRIDE / LANES) {
        lanes low = {0};
        lanes high = {0};
        for (size_t i = 0; i < count; i++) {
            low -= keys.groups[group] > keys.each[i];
            high -= keys.groups[group + 1] > keys.each[i];
        }
        ranks.groups[group] = low;
        ranks.groups[group + 1] = high;
    }
    for (size_t i = 0; i < count; i++)
        queue->run[ranks.each[i]] = entries[i];
    for (size_t i = 1; dropped && i < count; i++)
        if (queue->run[i - 1].key > queue->run[i].key)
            sink_last(queue->run, i + 1);
}

static bool is_one_key(const tac__bucket *bucket) {
    uint64_t key = bucket->first->entries->key;
    for (tac__chunk *chunk = bucket->first; chunk; chunk = chunk->next) {
        const tac__entry *end = end_of(bucket, chunk);
        for (const tac__entry *entry = chunk->entries; entry != end; entry++)
            if (entry->key != key)
                return false;
    }
    return true;
}

/* A bucket of the lowest level holds one key, so its chunks are read where they are. */
static void serve_in_place(tac__radix *queue, unsigned digit) {
    tac__bucket *bucket = &queue->buckets[digit];
    tac__chunk *chunk = queue->served = bucket->first;
    queue->head = chunk->entries;
    queue->tail = end_of(bucket, chunk);
    bucket->first = chunk->next;
    if (!bucket->first)
        detach(queue, 0, digit);
}

static void serve_sorted(tac__radix *queue, unsigned level, unsigned digit) {
    tac__bucket bucket = detach(queue, level, digit);
    size_t count = (size_t)(bucket.top - bucket.first->entries);
    if (count == 1)
        queue->run[0] = bucket.first->entries[0];
    else
        sort_into_run(queue, bucket.first->entries, count, level * TAC__DIGIT_BITS);
    recycle(queue, bucket.first);
    queue->head = queue->run;
    queue->tail = queue->run + count;
}

static void move_down(tac__radix *queue, unsigned level, unsigned digit) {
    tac__bucket bucket = detach(queue, level, digit);
    queue->base = bucket.first->entries->key;
    if (is_one_key(&bucket)) {
        queue->buckets[queue->base % TAC__DIGITS] = bucket;
        queue->used_digits[0] = UINT64_C(1) << queue->base % TAC__DIGITS;
        queue->used_levels |= 1;
        return;
    }
    queue->base &= UINT64_MAX << (level * TAC__DIGIT_BITS);
    spread(queue, &bucket);
}

/* While the heap is in use the run is its first node, which stays until the next operation. */
static void show_heap(tac__radix *queue) {
    bool any = queue->heap.nodes.count > 0;
    queue->head = any ? &queue->heap.nodes.items->entry : queue->run;
    queue->tail = queue->head + any;
}

static void forget_popped(tac__radix *queue) {
    if (queue->head != queue->tail)
        return;
    if (queue->served)
        recycle(queue, queue->served);
    queue->served = NULL;
    queue->head = queue->tail = queue->run;
    if (queue->heap.nodes.count) {
        tac__heap_pop(&queue->heap);
        show_heap(queue);
    }
}

tac__entry *tac__radix_refill(tac__radix *queue) {
    forget_popped(queue);
    while (queue->head == queue->tail) {
        if (!queue->used_levels)
            return NULL;
        unsigned level = (unsigned)__builtin_ctz(queue->used_levels);
        unsigned digit = (unsigned)__builtin_ctzll(queue->used_digits[level]);
        if (level > 0 && queue->buckets[level * TAC__DIGITS + digit].first->next) {
            move_down(queue, level, digit);
            continue;
        }
        if (level == 0)
            serve_in_place(queue, digit);
        else
            serve_sorted(queue, level, digit);
        queue->base = queue->tail[-1].key;
    }
    return queue->head;
}

/* Pushing before `base`. */

static void join_run(tac__radix *queue, const tac__entry *entry) {
    size_t count = (size_t)(queue->tail - queue->head);
    if (queue->served || queue->tail == queue->run + TAC__RUN_ENTRIES) {
        queue->head = memmove(queue->run, queue->head, count * sizeof *entry);
        queue->tail = queue->head + count;
    }
    if (queue->served)
        recycle(queue, queue->served);
    queue->served = NULL;
    *queue->tail++ = *entry;
    sink_last(queue->head, count + 1);
}

static bool join_heap(tac__radix *queue, const tac__entry *entry) {
    tac__heap *heap = &queue->heap;
    size_t moving = heap->nodes.count ? 0 : (size_t)(queue->tail - queue->head);
    if (!tac__vector_reserve(queue->arena.budget, &heap->nodes, moving + 1))
        return false;
    for (size_t i = 0; i < moving; i++)
        tac__heap_push(heap, &queue->head[i]);
    tac__heap_push(heap, entry);
    show_heap(queue);
    return true;
}

/* Lowers `base` to the heap's earliest key, and files everything in buckets again. Otherwise
 * one peek at a far-future timer would leave all nearer events to the heap. */
static void rebase(tac__radix *queue) {
    tac__bucket old[BUCKETS];
    size_t old_count = 0;
    while (queue->used_levels) {
        unsigned level = (unsigned)__builtin_ctz(queue->used_levels);
        old[old_count++] =
            detach(queue, level, (unsigned)__builtin_ctzll(queue->used_digits[level]));
    }
    for (queue->base = queue->head->key; queue->heap.nodes.count; tac__heap_pop(&queue->heap)) {
        const tac__entry *earliest = &queue->heap.nodes.items->entry;
        *tac__radix_place(queue, earliest->key) = *earliest;
    }
    for (size_t i = 0; i < old_count; i++)
        spread(queue, &old[i]);
    show_heap(queue);
    queue->early_pushes = 0;
}

bool tac__radix_push_slowly(tac__radix *queue, const tac__entry *entry) {
    bool keyed = !queue->heap.order.compare;
    if (keyed && queue->count >= queue->capacity && !make_room(queue))
        return false;
    forget_popped(queue);
    if (entry->key >= queue->base)
        *tac__radix_place(queue, entry->key) = *entry;
    else if (keyed && !queue->heap.nodes.count && queue->tail - queue->head < TAC__RUN_ENTRIES)
        join_run(queue, entry);
    else if (!join_heap(queue, entry))
        return false;
    else if (keyed && ++queue->early_pushes > queue->count / 2)
        rebase(queue);
    queue->count++;
    return true;
}

/* Filtering. */

typedef struct {
    bool (*keep)(tac__entry *entry, void *context);
    void *context;
} sieve;

static bool passes(tac__radix *queue, const sieve *filter, tac__entry *entry) {
    bool kept = filter->keep(entry, filter->context);
    queue->count -= !kept;
    return kept;
}

static void filter_run(tac__radix *queue, const sieve *filter) {
    tac__entry *kept = queue->head;
    for (tac__entry *entry = queue->head; entry != queue->tail; entry++)
        if (passes(queue, filter, entry))
            *kept++ = *entry;
    queue->tail = kept;
}

static void filter_heap(tac__radix *queue, const sieve *filter) {
    tac__heap_sort(&queue->heap);
    tac__heap_node *nodes = queue->heap.nodes.items;
    size_t kept = 0;
    for (size_t i = 0; i < queue->heap.nodes.count; i++)
        if (passes(queue, filter, &nodes[i].entry))
            nodes[kept++] = nodes[i];
    queue->heap.nodes.count = kept;
    show_heap(queue);
}

static void filter_bucket(tac__radix *queue, const sieve *filter, unsigned level, unsigned digit) {
    tac__bucket bucket = detach(queue, level, digit);
    for (tac__chunk *chunk = bucket.first, *next; chunk; chunk = next) {
        next = chunk->next;
        const tac__entry *end = end_of(&bucket, chunk);
        for (tac__entry *entry = chunk->entries; entry != end; entry++)
            if (passes(queue, filter, entry))
                *tac__radix_place(queue, entry->key) = *entry;
        recycle(queue, chunk);
    }
}

void tac__radix_filter(tac__radix *queue, bool (*keep)(tac__entry *entry, void *context),
                       void *context) {
    const sieve filter = {keep, context};
    forget_popped(queue);
    if (queue->heap.nodes.count)
        filter_heap(queue, &filter);
    else
        filter_run(queue, &filter);
    for (unsigned level = 0; level < TAC__LEVELS; level++)
        for (uint64_t digits = queue->used_digits[level]; digits; digits &= digits - 1)
            filter_bucket(queue, &filter, level, (unsigned)__builtin_ctzll(digits));
}
