#include "queue/heap.h"

static bool precedes(const tac__heap *heap, const tac__heap_node *a, const tac__heap_node *b) {
    if (a->entry.key != b->entry.key)
        return a->entry.key < b->entry.key;
    const tac__order *order = &heap->order;
    int sign = order->compare ? order->compare(&a->entry, &b->entry, order->context) : 0;
    return sign ? sign < 0 : a->arrival < b->arrival;
}

static void sift_up(tac__heap *heap, size_t hole, tac__heap_node node) {
    tac__heap_node *nodes = heap->nodes.items;
    for (; hole && precedes(heap, &node, &nodes[(hole - 1) / 2]); hole = (hole - 1) / 2)
        nodes[hole] = nodes[(hole - 1) / 2];
    nodes[hole] = node;
}

void tac__heap_push(tac__heap *heap, const tac__entry *entry) {
    assert(heap->nodes.count < heap->nodes.capacity);
    sift_up(heap, heap->nodes.count++, (tac__heap_node){*entry, heap->arrivals++});
}

/* The last node nearly always belongs at the bottom, so the hole sinks there first. */
void tac__heap_pop(tac__heap *heap) {
    tac__heap_node *nodes = heap->nodes.items;
    size_t count = --heap->nodes.count;
    size_t hole = 0;
    for (size_t child = 1; child < count; child = 2 * hole + 1) {
        bool prefers_right = child + 1 < count && precedes(heap, &nodes[child + 1], &nodes[child]);
        child += prefers_right; /* with no branch to mispredict */
        nodes[hole] = nodes[child];
        hole = child;
    }
    sift_up(heap, hole, nodes[count]);
}

void tac__heap_sort(tac__heap *heap) {
    tac__heap_node *nodes = heap->nodes.items;
    size_t count = heap->nodes.count;
    while (heap->nodes.count) {
        tac__heap_node earliest = nodes[0];
        tac__heap_pop(heap);
        nodes[heap->nodes.count] = earliest;
    }
    for (size_t i = 0; i < count / 2; i++) {
        tac__heap_node later = nodes[i];
        nodes[i] = nodes[count - 1 - i];
        nodes[count - 1 - i] = later;
    }
    heap->nodes.count = count;
}
