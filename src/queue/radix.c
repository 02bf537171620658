#include "queue/radix.h"

#include <string.h>

enum {
    BUCKETS = TAC__LEVELS * TAC__DIGITS,
    WHOLE_DIGIT = TAC__DIGITS - 1,
    FAIR_SHARE = 16, /* the most that a deal aims to give a bucket, so that few outgrow a chunk */
    INDEX_BITS = 5,
    PLACE_BITS = 31 - INDEX_BITS,
};

static_assert(TAC__CHUNK_ENTRIES == 1 << INDEX_BITS, "a place's low bits index one chunk");

void tac__radix_init(tac__radix *queue, tac__budget *budget, const tac__order *order) {
    memset(queue, 0, offsetof(tac__radix, run));
    memset(queue->digit_masks, WHOLE_DIGIT, sizeof queue->digit_masks);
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

/* Beyond the full chunks, each bucket may have one that is partly full, and two during a rebase,
 * when the old buckets and the new exist together. Two more may be in the course of being read. */
static size_t chunks_for(size_t entries) {
    return entries / TAC__CHUNK_ENTRIES + TAC__MIN(entries, 2 * BUCKETS) + 2;
}

static bool make_room(tac__radix *queue) {
    if (!queue->chunk_count) /* they are most of its size, so an unused queue leaves them alone */
        memset(queue->buckets, 0, sizeof queue->buckets);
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

static tac__entry *end_of(const tac__bucket *bucket, tac__chunk *chunk) {
    return chunk->next ? chunk->entries + TAC__CHUNK_ENTRIES : bucket->top;
}

static size_t length_of(const tac__bucket *bucket) {
    return bucket->chunk_count * TAC__CHUNK_ENTRIES - (size_t)(bucket->end - bucket->top);
}

static tac__bucket *bucket_at(tac__radix *queue, unsigned level, uint64_t digits) {
    return &queue->buckets[level * TAC__DIGITS + (unsigned)__builtin_ctzll(digits)];
}

static unsigned lowest_level(const tac__radix *queue) {
    return (unsigned)__builtin_ctz(queue->used_levels);
}

/* Takes a bucket's chunks away from it. */
static tac__bucket detach(tac__radix *queue, tac__bucket *bucket) {
    size_t index = (size_t)(bucket - queue->buckets);
    size_t level = index / TAC__DIGITS;
    queue->used_digits[level] &= ~(UINT64_C(1) << index % TAC__DIGITS);
    queue->used_levels &= ~((uint32_t)(queue->used_digits[level] == 0) << level);
    tac__bucket detached = *bucket;
    *bucket = (tac__bucket){0};
    return detached;
}

/* Files the entries of a detached bucket in one level, and frees its chunks. */
static void deal(tac__radix *queue, const tac__bucket *bucket, unsigned level) {
    tac__bucket *row = &queue->buckets[level * TAC__DIGITS];
    unsigned shift = level * TAC__DIGIT_BITS;
    uint64_t mask = queue->digit_masks[level];
    for (tac__chunk *chunk = bucket->first, *next; chunk; chunk = next) {
        next = chunk->next;
        const tac__entry *end = end_of(bucket, chunk);
        const tac__entry *ahead = (next ? next : chunk)->entries;
        __builtin_prefetch(ahead + TAC__CHUNK_ENTRIES);
        for (const tac__entry *entry = chunk->entries; entry != end; entry++) {
            __builtin_prefetch(ahead++);
            *tac__radix_claim(queue, &row[entry->key >> shift & mask]) = *entry;
        }
        recycle(queue, chunk);
    }
}

/* Files each entry of a detached bucket where its key belongs. */
static void refile(tac__radix *queue, const tac__bucket *bucket) {
    for (tac__chunk *chunk = bucket->first, *next; chunk; chunk = next) {
        next = chunk->next;
        const tac__entry *end = end_of(bucket, chunk);
        for (tac__entry *entry = chunk->entries; entry != end; entry++)
            *tac__radix_place(queue, entry->key) = *entry;
        recycle(queue, chunk);
    }
}

/* Refilling the run. */

/* A short key has the low bits of a key, and then the entry's index, so that no two are equal. */
static int32_t short_key(uint64_t key, size_t index) {
    return (int32_t)((key << INDEX_BITS | index) & INT32_MAX);
}

/* Makes short keys that have each entry's order among ties too. False if there is no room for that
 * beside the `bits` in which the keys differ. */
static bool break_ties(tac__radix *queue, const tac__entry *entries, size_t count, unsigned bits,
                       int32_t *keys) {
    unsigned order_bits = 64 - (unsigned)__builtin_clzll(queue->tiebreak(entries, count, keys) | 1);
    if (bits + order_bits > PLACE_BITS)
        return false;
    for (size_t i = 0; i < count; i++)
        keys[i] = short_key(entries[i].key << order_bits | (uint64_t)keys[i], i);
    return true;
}

/* Sorts by counting, for each entry, those ahead of it. That has no branch to mispredict, and
 * compares four at a time. It sees only PLACE_BITS of a key, so an insertion sort finishes the job
 * for wider ones. */
static void sort_into_run(tac__radix *queue, const tac__entry *entries, size_t count,
                          unsigned bits) {
    typedef int32_t lanes __attribute__((vector_size(16)));
    enum { LANES = 4, GROUPS = 4, STRIDE = GROUPS * LANES };
    unsigned dropped = bits > PLACE_BITS ? bits - PLACE_BITS : 0;
    int32_t keys[TAC__CHUNK_ENTRIES];
    int32_t places[TAC__CHUNK_ENTRIES];
    memset(&keys[(count - 1) / STRIDE * STRIDE], 0, STRIDE * sizeof *keys);
    queue->is_tiebroken = queue->tiebreak && break_ties(queue, entries, count, bits, keys);
    for (size_t i = 0; !queue->is_tiebroken && i < count; i++)
        keys[i] = short_key(entries[i].key >> dropped, i);
    for (size_t first = 0; first < count; first += STRIDE) {
        lanes own[GROUPS];
        lanes ahead[GROUPS] = {{0}};
        memcpy(own, &keys[first], sizeof own);
        for (size_t i = 0; i < count; i++)
#pragma GCC unroll 4
            for (size_t group = 0; group < GROUPS; group++)
                ahead[group] -= own[group] > keys[i];
        memcpy(&places[first], ahead, sizeof ahead);
    }
    for (size_t i = 0; i < count; i++)
        queue->run[places[i]] = entries[i];
    for (size_t i = 1; dropped && i < count; i++)
        if (queue->run[i - 1].key > queue->run[i].key)
            tac__insert(queue->run, i, tac__read_by_words(&queue->run[i]));
}

/* The bits in which a bucket's keys differ. It stops at the first one in the digit of `level`. */
static uint64_t differing_bits(const tac__bucket *bucket, unsigned level) {
    uint64_t key = bucket->first->entries->key;
    uint64_t bits = 0;
    for (tac__chunk *chunk = bucket->first; chunk; chunk = chunk->next) {
        const tac__entry *end = end_of(bucket, chunk);
        for (const tac__entry *entry = chunk->entries; entry != end; entry++) {
            bits |= entry->key ^ key;
            if (bits >> level * TAC__DIGIT_BITS)
                return bits;
        }
    }
    return bits;
}

/* For a bucket with one key, whose chunks are read where they are. */
static void serve_in_place(tac__radix *queue, tac__bucket *bucket) {
    tac__chunk *chunk = bucket->first;
    queue->served = chunk;
    queue->head = chunk->entries;
    queue->tail = end_of(bucket, chunk);
    bucket->first = chunk->next;
    if (--bucket->chunk_count == 0)
        detach(queue, bucket);
}

/* For a bucket with one chunk, whose keys differ only in their lowest `bits`. */
static void serve_sorted(tac__radix *queue, tac__bucket *bucket, unsigned bits) {
    size_t count = length_of(bucket);
    tac__chunk *chunk = detach(queue, bucket).first;
    sort_into_run(queue, chunk->entries, count, bits);
    recycle(queue, chunk);
    queue->head = queue->run;
    queue->tail = queue->run + count;
}

/* The mask of a level that is dealt so many entries, which are more than a chunk: the fewest
 * leading bits of the digit that leave each bucket a fair share. */
static uint8_t mask_for(size_t entries) {
    size_t buckets = TAC__MIN((entries - 1) / FAIR_SHARE, WHOLE_DIGIT);
    return WHOLE_DIGIT & ~(WHOLE_DIGIT >> (64 - __builtin_clzll(buckets)));
}

/* Every lower level is empty, so the bucket may skip those in which its keys agree. `base` catches
 * up when the refill ends. */
static void move_down(tac__radix *queue, tac__bucket bucket, unsigned level) {
    uint64_t bits = differing_bits(&bucket, level - 1);
    unsigned lower = tac__radix_level(bits);
    queue->digit_masks[lower] = bits ? mask_for(length_of(&bucket)) : WHOLE_DIGIT;
    if (bits) {
        deal(queue, &bucket, lower);
        return;
    }
    tac__bucket *lowest = &queue->buckets[bucket.first->entries->key % TAC__DIGITS];
    *lowest = bucket;
    tac__radix_mark_used(queue, lowest);
}

/* Has a level use the bits of its digit that it ignored, which splits each of its buckets. */
static void use_whole_digit(tac__radix *queue, unsigned level) {
    queue->digit_masks[level] = WHOLE_DIGIT;
    for (uint64_t digits = queue->used_digits[level]; digits; digits &= digits - 1) {
        tac__bucket bucket = detach(queue, bucket_at(queue, level, digits));
        deal(queue, &bucket, level);
    }
}

/* Makes the earliest bucket the run, or brings it a step nearer to that. */
static void open_earliest(tac__radix *queue) {
    unsigned level = lowest_level(queue);
    unsigned ignored = (unsigned)__builtin_ctz(queue->digit_masks[level]);
    unsigned free_bits = level * TAC__DIGIT_BITS + ignored;
    tac__bucket *bucket = bucket_at(queue, level, queue->used_digits[level]);
    if (!free_bits || length_of(bucket) == 1)
        serve_in_place(queue, bucket);
    else if (bucket->chunk_count == 1)
        serve_sorted(queue, bucket, free_bits);
    else if (ignored)
        use_whole_digit(queue, level);
    else
        move_down(queue, detach(queue, bucket), level);
}

static tac__bucket detach_earliest(tac__radix *queue) {
    unsigned level = lowest_level(queue);
    return detach(queue, bucket_at(queue, level, queue->used_digits[level]));
}

/* With `base` past every key, later pushes join the run too. */
static void gather_into_run(tac__radix *queue) {
    while (queue->used_levels) {
        tac__bucket bucket = detach_earliest(queue);
        for (const tac__entry *entry = bucket.first->entries; entry != bucket.top; entry++)
            tac__insert(queue->run, (size_t)(queue->tail++ - queue->run),
                        tac__read_by_words(entry));
        recycle(queue, bucket.first);
    }
    queue->base = UINT64_MAX;
}

/* While the heap is in use the run is its first node, which stays until the next operation. */
static void point_run_at_heap(tac__radix *queue) {
    bool is_empty = queue->heap.nodes.count == 0;
    queue->head = is_empty ? queue->run : &queue->heap.nodes.items->entry;
    queue->tail = is_empty ? queue->head : queue->head + 1;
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
        point_run_at_heap(queue);
    }
}

tac__entry *tac__radix_refill(tac__radix *queue) {
    forget_popped(queue);
    queue->is_tiebroken = false;
    while (queue->head == queue->tail) {
        if (!queue->used_levels)
            return NULL;
        if (queue->count <= TAC__HANDFUL)
            gather_into_run(queue);
        else
            open_earliest(queue);
    }
    queue->base = TAC__MAX(queue->base, queue->tail[-1].key);
    return queue->head;
}

const tac__entry *tac__radix_upcoming(tac__radix *queue, const tac__entry **end) {
    if (!queue->used_levels)
        return *end = NULL;
    unsigned level = lowest_level(queue);
    const tac__bucket *bucket = bucket_at(queue, level, queue->used_digits[level]);
    *end = end_of(bucket, bucket->first);
    return bucket->first->entries;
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
    tac__insert(queue->head, count, tac__read_by_words(entry));
    queue->tail++;
}

static bool join_heap(tac__radix *queue, const tac__entry *entry) {
    tac__heap *heap = &queue->heap;
    size_t moving = heap->nodes.count ? 0 : (size_t)(queue->tail - queue->head);
    if (!tac__vector_reserve(queue->arena.budget, &heap->nodes, moving + 1))
        return false;
    for (size_t i = 0; i < moving; i++)
        tac__heap_push(heap, &queue->head[i]);
    tac__heap_push(heap, entry);
    point_run_at_heap(queue);
    return true;
}

/* Lowers `base` to the earliest key, and files everything in buckets again. Otherwise one peek at
 * a far-future timer would leave all nearer events to the heap. */
static void rebase(tac__radix *queue) {
    tac__bucket old[BUCKETS];
    size_t old_count = 0;
    while (queue->used_levels)
        old[old_count++] = detach_earliest(queue);
    queue->base = queue->head->key;
    while (queue->head != queue->tail) {
        *tac__radix_place(queue, queue->head->key) = *queue->head;
        queue->head++;
        forget_popped(queue);
    }
    for (size_t i = 0; i < old_count; i++)
        refile(queue, &old[i]);
    queue->early_pushes = 0;
}

static bool push_early(tac__radix *queue, const tac__entry *entry) {
    queue->is_tiebroken = false;
    if (!queue->heap.nodes.count && queue->tail - queue->head < TAC__RUN_ENTRIES) {
        join_run(queue, entry);
        if (queue->base == UINT64_MAX && queue->count >= 2 * TAC__HANDFUL && !queue->used_levels)
            rebase(queue);
        return true;
    }
    if (!join_heap(queue, entry))
        return false;
    if (++queue->early_pushes > queue->count / 2)
        rebase(queue);
    return true;
}

bool tac__radix_push_slowly(tac__radix *queue, const tac__entry *entry) {
    bool keyed = !queue->heap.order.compare;
    if (keyed && queue->count >= queue->capacity && !make_room(queue))
        return false;
    forget_popped(queue);
    if (entry->key >= queue->base)
        *tac__radix_place(queue, entry->key) = *entry;
    else if (!(keyed ? push_early(queue, entry) : join_heap(queue, entry)))
        return false;
    queue->count++;
    return true;
}

/* Filtering. Each of these counts off the entries that it removes. */

static void filter_run(tac__radix *queue, tac__keeper *keep, void *context) {
    tac__entry *kept = queue->head;
    for (tac__entry *entry = queue->head; entry != queue->tail; entry++)
        if (keep(entry, context))
            *kept++ = *entry;
    queue->count -= (size_t)(queue->tail - kept);
    queue->tail = kept;
}

static void filter_heap(tac__radix *queue, tac__keeper *keep, void *context) {
    tac__heap_sort(&queue->heap);
    tac__heap_node *nodes = queue->heap.nodes.items;
    size_t kept = 0;
    for (size_t i = 0; i < queue->heap.nodes.count; i++)
        if (keep(&nodes[i].entry, context))
            nodes[kept++] = nodes[i];
    queue->count -= queue->heap.nodes.count - kept;
    queue->heap.nodes.count = kept;
    point_run_at_heap(queue);
}

static void filter_bucket(tac__radix *queue, tac__bucket *bucket, tac__keeper *keep,
                          void *context) {
    tac__bucket old = detach(queue, bucket);
    queue->count -= length_of(&old);
    for (tac__chunk *chunk = old.first, *next; chunk; chunk = next) {
        next = chunk->next;
        for (tac__entry *entry = chunk->entries, *end = end_of(&old, chunk); entry != end; entry++)
            if (keep(entry, context))
                *tac__radix_claim(queue, bucket) = *entry;
        recycle(queue, chunk);
    }
    queue->count += length_of(bucket);
}

void tac__radix_filter(tac__radix *queue, tac__keeper *keep, void *context) {
    forget_popped(queue);
    if (queue->heap.nodes.count)
        filter_heap(queue, keep, context);
    else
        filter_run(queue, keep, context);
    for (unsigned level = 0; level < TAC__LEVELS; level++)
        for (uint64_t digits = queue->used_digits[level]; digits; digits &= digits - 1)
            filter_bucket(queue, bucket_at(queue, level, digits), keep, context);
}
