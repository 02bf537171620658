/* The stable priority queue under both the executor and <tactus/queue.h>.
 *
 * Entries wait in radix buckets, filed by the highest digit in which their key differs from
 * `base`. The earliest bucket is dealt to lower ones until it is small enough to sort into
 * the run, from which entries leave. An entry pushed before `base` joins the run, or a heap when
 * the run is full, so no order of pushes costs more than O(log n) each, amortised.
 *
 * Opening a bucket costs more than sorting a few entries. So a level that is dealt only a few
 * hundred entries ignores the low bits of its digit, until one of its buckets overflows. And
 * with just a handful of entries, `base` is set past them all, which leaves only the run.
 */
#ifndef TACTUS_QUEUE_RADIX_H
#define TACTUS_QUEUE_RADIX_H

#include "base/arena.h"
#include "queue/heap.h"

enum {
    TAC__DIGIT_BITS = 6,
    TAC__DIGITS = 1 << TAC__DIGIT_BITS,
    TAC__LEVELS = (64 + TAC__DIGIT_BITS - 1) / TAC__DIGIT_BITS,
    TAC__CHUNK_ENTRIES = 32,
    TAC__RUN_ENTRIES = 2 * TAC__CHUNK_ENTRIES,
    TAC__HANDFUL = 6, /* so few are kept in the run alone, until there are twice as many */
};

/* An odd number of cache lines, so that the heads of many chunks share no cache set. */
typedef struct tac__chunk {
    alignas(TAC__CACHE_LINE) tac__entry entries[TAC__CHUNK_ENTRIES];
    struct tac__chunk *next;
} tac__chunk;

/* A list of chunks, all full but the last. */
typedef struct tac__bucket {
    tac__entry *top, *end;
    tac__chunk *first;
    size_t chunk_count;
} tac__bucket;

/* Numbers each entry, lower for earlier among ties. Returns the union of all the bits. */
typedef uint64_t tac__tiebreak(const tac__entry *entries, size_t count, int32_t *orders);

typedef struct tac__radix {
    tac__entry *head, *tail; /* the earliest entries, in order */
    uint64_t base;           /* no bucket holds a lower key, and nothing else a higher one */
    size_t count;
    uint32_t used_levels;
    uint8_t digit_masks[TAC__LEVELS]; /* the bits of its digit that each level uses */
    bool is_tiebroken; /* the entries that tie in the run are in the order of `tiebreak` */
    uint64_t used_digits[TAC__LEVELS];
    tac__chunk *spare; /* free chunks */
    size_t chunk_count;
    size_t capacity;    /* how many entries are sure to find a chunk, wherever they move */
    tac__chunk *served; /* holds `head`, when that is in neither the run nor the heap */
    size_t early_pushes;
    tac__tiebreak *tiebreak; /* if set, ties are put in its order wherever that comes cheaply */
    tac__heap heap;
    tac__arena arena;
    alignas(TAC__CACHE_LINE) tac__entry run[TAC__RUN_ENTRIES];
    tac__bucket buckets[TAC__LEVELS * TAC__DIGITS];
} tac__radix;

/* With an `order`, keys must be zero and the comparison alone decides. */
void tac__radix_init(tac__radix *queue, tac__budget *budget, const tac__order *order);
void tac__radix_free(tac__radix *queue);

/* Calls `keep` on every entry, and removes those that it refuses. Entries that tie are met in
 * their order in the queue. It may change an entry, but for the key. */
typedef bool tac__keeper(tac__entry *entry, void *context);
void tac__radix_filter(tac__radix *queue, tac__keeper *keep, void *context);

/* Some entries, up to `*end`, that are likely to follow the run; or NULL. */
const tac__entry *tac__radix_upcoming(tac__radix *queue, const tac__entry **end);

bool tac__radix_push_slowly(tac__radix *queue, const tac__entry *entry);
tac__entry *tac__radix_refill(tac__radix *queue);

/* The level of the highest of those bits, or the lowest level if there is none. */
TAC__INLINE unsigned tac__radix_level(uint64_t differing_bits) {
    enum { A_SIXTH = 43 }; /* x * 43 / 256 is x / 6 up to 63, in fewer instructions */
    return (63 ^ (unsigned)__builtin_clzll(differing_bits | 1)) * A_SIXTH >> 8;
}

/* Where a key of at least `base` belongs. */
TAC__INLINE tac__bucket *tac__radix_bucket(tac__radix *queue, uint64_t key) {
    size_t level = tac__radix_level(key ^ queue->base);
    size_t digit = key >> level * TAC__DIGIT_BITS & queue->digit_masks[level];
    return &queue->buckets[level * TAC__DIGITS + digit];
}

TAC__INLINE void tac__radix_mark_used(tac__radix *queue, const tac__bucket *bucket) {
    size_t index = (size_t)(bucket - queue->buckets);
    queue->used_digits[index / TAC__DIGITS] |= UINT64_C(1) << index % TAC__DIGITS;
    queue->used_levels |= 1U << index / TAC__DIGITS;
}

/* Gives a bucket another chunk. This is inline so that a push calls nothing, and saves no
 * registers. */
TAC__INLINE void tac__radix_extend(tac__radix *queue, tac__bucket *bucket) {
    tac__chunk *chunk = queue->spare;
    queue->spare = chunk->next;
    chunk->next = NULL;
    if (bucket->first)
        TAC__CONTAINER(bucket->end - TAC__CHUNK_ENTRIES, tac__chunk, entries)->next = chunk;
    else
        bucket->first = chunk;
    bucket->chunk_count++;
    bucket->top = chunk->entries;
    bucket->end = chunk->entries + TAC__CHUNK_ENTRIES;
    tac__radix_mark_used(queue, bucket);
}

/* Claims a bucket's next place, which the caller fills. */
TAC__INLINE tac__entry *tac__radix_claim(tac__radix *queue, tac__bucket *bucket) {
    if (TAC__UNLIKELY(bucket->top == bucket->end))
        tac__radix_extend(queue, bucket);
    return bucket->top++;
}

TAC__INLINE tac__entry *tac__radix_place(tac__radix *queue, uint64_t key) {
    return tac__radix_claim(queue, tac__radix_bucket(queue, key));
}

/* For an entry that may just have been written: a vector load would wait for those stores. */
TAC__INLINE tac__entry tac__read_by_words(const volatile tac__entry *entry) {
    return (tac__entry){
        entry->key, {.number = entry->tag.number}, {entry->words[0], entry->words[1]}};
}

/* Inserts an entry among `count` sorted ones, after those that it ties with. */
TAC__INLINE void tac__insert(tac__entry *entries, size_t count, tac__entry entry) {
    for (; count && entries[count - 1].key > entry.key; count--)
        entries[count] = tac__read_by_words(&entries[count - 1]);
    entries[count] = entry;
}

/* Inserts an entry in the run, which has room. The events that are most frequent are also the
 * nearest, so it is those ahead that move, where a pop has left them a place. */
TAC__INLINE void tac__radix_join_run(tac__radix *queue, tac__entry entry) {
    queue->is_tiebroken = false;
    if (TAC__UNLIKELY(queue->head == queue->run)) {
        tac__insert(queue->head, (size_t)(queue->tail++ - queue->head), entry);
        return;
    }
    tac__entry *hole = --queue->head;
    for (const tac__entry *last = queue->tail - 1; hole != last && hole[1].key <= entry.key; hole++)
        *hole = tac__read_by_words(hole + 1);
    *hole = entry;
}

/* Whether a push of `key` goes straight to a bucket, and so cannot fail. */
TAC__INLINE bool tac__radix_is_ready(const tac__radix *queue, uint64_t key) {
    return key >= queue->base && queue->count < queue->capacity;
}

/* A push that cannot fail: to a bucket, or to the run if the entry is one of a handful. Otherwise
 * false, with nothing changed. */
TAC__INLINE bool tac__radix_push_quickly(tac__radix *queue, tac__entry entry) {
    if (TAC__UNLIKELY(queue->count >= queue->capacity))
        return false;
    if (entry.key >= queue->base)
        *tac__radix_place(queue, entry.key) = entry;
    else if (queue->count < 2 * TAC__HANDFUL - 1 &&
             (uintptr_t)queue->tail - (uintptr_t)queue->run < sizeof queue->run)
        tac__radix_join_run(queue, entry);
    else
        return false;
    queue->count++;
    return true;
}

/* False, with nothing changed, when there is no memory. No other operation allocates. */
TAC__INLINE bool tac__radix_push(tac__radix *queue, tac__entry entry) {
    if (TAC__LIKELY(tac__radix_push_quickly(queue, entry)))
        return true;
    tac__entry spilled = entry; /* so that the usual path keeps the entry in registers */
    return tac__radix_push_slowly(queue, &spilled);
}

/* The earliest entry, or NULL. It stays in place until the next push, peek or filter. */
TAC__INLINE tac__entry *tac__radix_peek(tac__radix *queue) {
    return TAC__LIKELY(queue->head != queue->tail) ? queue->head : tac__radix_refill(queue);
}

/* Removes the entry that a peek has just returned. */
TAC__INLINE void tac__radix_pop(tac__radix *queue) {
    queue->head++;
    queue->count--;
}

/* Removes the entries from `head` up to `end`, which is no further than `tail`. */
TAC__INLINE void tac__radix_pop_to(tac__radix *queue, tac__entry *end) {
    queue->count -= (size_t)(end - queue->head);
    queue->head = end;
}

/* Whether entries with `key`, which is the earliest, may also be waiting in a bucket. */
TAC__INLINE bool tac__radix_may_have_more(const tac__radix *queue, uint64_t key) {
    return (key == queue->base) & queue->used_digits[0] >> (key & queue->digit_masks[0]);
}

/* The next entry if it has `key`, that of the last pop. Unlike a peek this leaves `base` where
 * it is, so that what is pushed just ahead of now still goes to the buckets. */
TAC__INLINE tac__entry *tac__radix_peek_tie(tac__radix *queue, uint64_t key) {
    if (TAC__UNLIKELY(queue->head == queue->tail) &&
        !((tac__radix_may_have_more(queue, key) || queue->heap.nodes.count) &&
          tac__radix_refill(queue)))
        return NULL;
    return queue->head->key == key ? queue->head : NULL;
}

#endif
