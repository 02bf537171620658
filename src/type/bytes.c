#include <tactus/bytes.h>

#include "type/type.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    atomic_size_t references;
    alignas(max_align_t) uint8_t data[];
} buffer;

static buffer *buffer_of(tac_bytes bytes) {
    return (buffer *)(bytes.data - offsetof(buffer, data));
}

tac_status tac_bytes_new(tac_bytes *bytes, const void *data, size_t size) {
    *bytes = (tac_bytes){0};
    if (size == 0)
        return TAC_OK;
    if (!data || size > PTRDIFF_MAX - sizeof(buffer) - 1)
        return TAC_ERR_ARGUMENT;
    buffer *made = malloc(sizeof *made + size + 1);
    if (!made)
        return TAC_ERR_MEMORY;
    atomic_init(&made->references, 1);
    memcpy(made->data, data, size);
    made->data[size] = 0;
    *bytes = (tac_bytes){made->data, size};
    return TAC_OK;
}

size_t tac__bytes_references(tac_bytes bytes) {
    return atomic_load_explicit(&buffer_of(bytes)->references, memory_order_relaxed);
}

tac_bytes tac_bytes_retain(tac_bytes bytes) {
    if (bytes.data)
        atomic_fetch_add_explicit(&buffer_of(bytes)->references, 1, memory_order_relaxed);
    return bytes;
}

void tac_bytes_release(tac_bytes *bytes) {
    if (bytes->data && atomic_fetch_sub(&buffer_of(*bytes)->references, 1) == 1)
        free(buffer_of(*bytes));
    *bytes = (tac_bytes){0};
}
