#include "remote/items.h"

#include "codec/cbor_writer.h"

/* A field is a tag, a length and the bytes. The length is a varint: seven bits a byte, the lowest
 * first, with the top bit set in all but the last. */
enum {
    ITEM_TAG = 1 << 3 | 2,
    EMPTY_TAG = 10 << 3 | 2,
    SHORT_HEAD = 2, /* a tag, and a length of one byte */
    VARINT_BITS = 7,
    VARINT_MORE = 1 << VARINT_BITS,
};

/* Most items are short, so each begins with one byte for its length, and a long one is moved. */
static size_t begin_item(tac__buffer *items) {
    size_t start = items->size;
    tac__buffer_add(items, (char[SHORT_HEAD]){ITEM_TAG}, SHORT_HEAD);
    return start;
}

static void write_long_length(tac__buffer *items, size_t start, size_t length) {
    size_t extra = 0;
    for (size_t rest = length; rest >= VARINT_MORE; rest >>= VARINT_BITS)
        extra++;
    if (!tac__buffer_room(items, extra))
        return;
    char *varint = items->data + start + 1;
    memmove(varint + 1 + extra, varint + 1, length);
    items->size += extra;
    for (; length >= VARINT_MORE; length >>= VARINT_BITS)
        *varint++ = (char)(length % VARINT_MORE | VARINT_MORE);
    *varint = (char)length;
}

static inline void end_item(tac__buffer *items, size_t start) {
    if (items->status)
        return;
    size_t length = items->size - start - SHORT_HEAD;
    if (length < VARINT_MORE)
        items->data[start + 1] = (char)length;
    else
        write_long_length(items, start, length);
}

void tac__item_add(tac__buffer *items, const tac_type *type, const void *value,
                   const tac_date *epoch) {
    size_t start = begin_item(items);
    tac__cbor_add_value(items, type, value, epoch);
    end_item(items, start);
}

void tac__item_add_bytes(tac__buffer *items, const void *bytes, size_t size) {
    size_t start = begin_item(items);
    tac__cbor_add_bytes(items, bytes, size);
    end_item(items, start);
}

ProtobufCBinaryData tac__item_cbor(const char *item) {
    uint8_t *varint = (uint8_t *)item + 1;
    size_t length = 0;
    for (size_t i = 0;; i++) {
        length |= (size_t)(varint[i] % VARINT_MORE) << VARINT_BITS * i;
        if (varint[i] < VARINT_MORE)
            return (ProtobufCBinaryData){length, varint + i + 1};
    }
}

size_t tac__item_size(const char *item) {
    ProtobufCBinaryData cbor = tac__item_cbor(item);
    return (size_t)((const char *)cbor.data + cbor.len - item);
}

static ProtobufCBinaryData bytes_of(const tac__buffer *items) {
    return (ProtobufCBinaryData){items->size, (uint8_t *)items->data};
}

void tac__reply_item(tac__call *call, const tac__buffer *item) {
    tac__call_reply_packed(call, bytes_of(item), (ProtobufCBinaryData){0});
}

void tac__reply_items(tac__call *call, const tac__buffer *items) {
    uint8_t empty[] = {EMPTY_TAG, 0};
    tac__call_reply_packed(call, bytes_of(items), (ProtobufCBinaryData){sizeof empty, empty});
}
