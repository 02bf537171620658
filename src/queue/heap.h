/* A stable binary heap: where the queue keeps what its buckets cannot order. */
#ifndef TACTUS_QUEUE_HEAP_H
#define TACTUS_QUEUE_HEAP_H

#include "base/memory.h"

/* What the queue holds. Only the key means anything to it. */
typedef struct tac__entry {
    uint64_t key;
    union {
        void *pointer;
        uint64_t number;
    } tag;
    uint64_t words[2];
} tac__entry;

/* An order that keys cannot express: `compare` is negative when `a` is the earlier. */
typedef struct tac__order {
    int (*compare)(const tac__entry *a, const tac__entry *b, void *context);
    void *context;
} tac__order;

typedef struct tac__heap_node {
    tac__entry entry;
    uint64_t arrival;
} tac__heap_node;

typedef struct tac__heap {
    TAC__VECTOR(tac__heap_node) nodes; /* the first is the earliest */
    uint64_t arrivals;
    tac__order order;
} tac__heap;

/* The caller has reserved room in `nodes`. */
void tac__heap_push(tac__heap *heap, const tac__entry *entry);

/* Removes the earliest node, without looking at its entry. */
void tac__heap_pop(tac__heap *heap);

/* Puts the nodes in order, earliest first, which is still a heap. */
void tac__heap_sort(tac__heap *heap);

#endif
