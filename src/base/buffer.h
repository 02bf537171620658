/* A growable run of output bytes. A failure is kept, so a writer checks once, at the end. */
#ifndef TACTUS_BASE_BUFFER_H
#define TACTUS_BASE_BUFFER_H

#include <string.h>
#include <tactus/status.h>

/* All zeros is an empty buffer. Set `size` to 0 to reuse one. */
typedef struct tac__buffer {
    char *data;
    size_t size, capacity;
    tac_status status;                /* unless this is `TAC_OK`, part of the output is missing */
    struct tac__allocator *allocator; /* NULL for the heap; its blocks must be contiguous */
} tac__buffer;

char *tac__buffer_grow(tac__buffer *buffer, size_t room);

/* Where to write up to `room` bytes before adding them to `size`, or NULL. */
static inline char *tac__buffer_room(tac__buffer *buffer, size_t room) {
    return TAC__LIKELY(buffer->capacity - buffer->size > room) ? buffer->data + buffer->size
                                                               : tac__buffer_grow(buffer, room);
}

/* Most pieces are short, and two copies of a fixed size that overlap beat a call of memcpy. */
static inline void tac__copy_ends(char *to, const char *from, size_t size, size_t piece) {
    memcpy(to, from, piece);
    memcpy(to + size - piece, from + size - piece, piece);
}

TAC__INLINE void tac__copy_short(char *to, const char *from, size_t size) {
    if (size > 32)
        memcpy(to, from, size);
    else if (size > 16)
        tac__copy_ends(to, from, size, 16);
    else if (size >= 8)
        tac__copy_ends(to, from, size, 8);
    else if (size >= 4)
        tac__copy_ends(to, from, size, 4);
    else if (size >= 2)
        tac__copy_ends(to, from, size, 2);
    else if (size)
        *to = *from;
}

TAC__INLINE void tac__buffer_add(tac__buffer *buffer, const void *bytes, size_t size) {
    char *end = tac__buffer_room(buffer, size);
    if (end) {
        tac__copy_short(end, bytes, size);
        buffer->size += size;
    }
}

static inline void tac__buffer_add_char(tac__buffer *buffer, char c) {
    tac__buffer_add(buffer, &c, 1);
}

static inline void tac__buffer_add_text(tac__buffer *buffer, const char *text) {
    tac__buffer_add(buffer, text, strlen(text));
}

/* The contents with a zero after them, valid until the next change. NULL after a failure. */
const char *tac__buffer_text(tac__buffer *buffer);

/* Leaves the buffer empty and usable. */
void tac__buffer_free(tac__buffer *buffer);

#endif
