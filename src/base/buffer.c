#include "base/buffer.h"

#include "base/memory.h"

#include <stdlib.h>

char *tac__buffer_grow(tac__buffer *buffer, size_t room) {
    if (room < PTRDIFF_MAX &&
        tac__grow(NULL, &buffer->data, &buffer->capacity, buffer->size + room + 1, 1))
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
    free(buffer->data);
    *buffer = (tac__buffer){0};
}
