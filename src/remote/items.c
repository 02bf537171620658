#include "remote/items.h"

#include "codec/cbor_writer.h"

/* A field is a tag, a length and the bytes. The length has seven bits a byte, the lowest first. */
enum { ITEM_TAG = 1 << 3 | 2, EMPTY_TAG = 10 << 3 | 2, SHORT_HEAD = 2, MORE = 0x80, DIGIT = 7 };

static void widen_length(tac__buffer *items, size_t start, size_t length) {
    size_t extra = 0;
    for (size_t rest = length; rest >= MORE; rest >>= DIGIT)
        extra++;
    if (!tac__buffer_room(items, extra))
        return;
    char *digits = items->data + start + 1;
    memmove(digits + 1 + extra, digits + 1, length);
    items->size += extra;
    for (size_t i = 0; i <= extra; i++, length >>= DIGIT)
        digits[i] = (char)(length % MORE | (i < extra ? MORE : 0));
}

void tac__item_add(tac__buffer *items, const tac_type *type, const void *value,
                   const tac_date *epoch) {
    size_t start = items->size;
    tac__buffer_add(items, (char[SHORT_HEAD]){ITEM_TAG}, SHORT_HEAD);
    tac__cbor_add_value(items, type, value, epoch);
    if (items->status)
        return;
    size_t length = items->size - start - SHORT_HEAD;
    if (length < MORE)
        items->data[start + 1] = (char)length;
    else
        widen_length(items, start, length);
}

size_t tac__item_size(const char *item) {
    const uint8_t *digits = (const uint8_t *)item + 1;
    size_t length = 0;
    for (size_t i = 0;; i++) {
        length |= (size_t)(digits[i] % MORE) << DIGIT * i;
        if (digits[i] < MORE)
            return SHORT_HEAD + i + length;
    }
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
