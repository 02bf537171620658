#include "base/buffer.h"

#include "base/arena.h"

#include <stdlib.h>

enum { ALLOCATOR_STEP = 2 << 20 };

static bool extend(tac__buffer *buffer, size_t capacity) {
    if (!buffer->allocator)
        return tac__grow(NULL, &buffer->data, &buffer->capacity, capacity, 1);
    size_t added = tac__round_up(capacity - buffer->capacity, ALLOCATOR_STEP);
    char *more = buffer->allocator->allocate(buffer->allocator, added);
    if (!more)
        return false;
    buffer->data = more - buffer->capacity;
    buffer->capacity += added;
    return true;
}

char *tac__buffer_grow(tac__buffer *buffer, size_t room) {
    if (room < PTRDIFF_MAX && extend(buffer, buffer->size + room + 1))
        return buffer->data + buffer->size;
    buffer->status = TAC_ERR_MEMORY;
    return NULL;
}

const char *tac__buffer_text(tac__buffer *buffer) {
    char *end = tac__buffer_room(buffer, 0);
    if (!end || buffer->status != TAC_OK)
        return NULL;
    *end = '\0';
    return buffer->data;
}

void tac__buffer_free(tac__buffer *buffer) {
    if (!buffer->allocator)
        free(buffer->data);
    *buffer = (tac__buffer){0};
}
