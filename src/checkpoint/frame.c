#include "checkpoint/frame.h"

#include "base/memory.h"

#include <inttypes.h>
#include <xxhash.h>

/* The tag that marks a file as CBOR, the head of an array, and the first of its five items. The
 * others are the version, the size, the body and the checksum. */
#define SIGNATURE "\xD9\xD9\xF7\x85\x71tactus checkpoint"

enum {
    VERSION = 1,
    WORD_HEAD = 0x48, /* a word is a CBOR string of eight bytes, big-endian, so its size is fixed */
    WORD_SIZE = 9,
    VERSION_AT = sizeof SIGNATURE - 1,
    SIZE_AT = VERSION_AT + 1,
    BODY_AT = SIZE_AT + WORD_SIZE,
};

static void store_word(uint8_t *at, uint64_t word) {
    at[0] = WORD_HEAD;
    for (size_t i = WORD_SIZE - 1; i > 0; i--, word >>= 8)
        at[i] = (uint8_t)word;
}

static uint64_t load_word(const uint8_t *at) {
    uint64_t word = 0;
    for (size_t i = 1; i < WORD_SIZE; i++)
        word = word << 8 | at[i];
    return word;
}

void tac__frame_begin(tac__buffer *out) {
    char head[BODY_AT] = SIGNATURE;
    head[VERSION_AT] = VERSION;
    tac__buffer_add(out, head, sizeof head);
}

void tac__frame_end(tac__buffer *out) {
    if (out->status || !tac__buffer_room(out, WORD_SIZE))
        return;
    uint8_t *data = (uint8_t *)out->data;
    store_word(data + SIZE_AT, out->size + WORD_SIZE);
    store_word(data + out->size, XXH3_64bits(data, out->size));
    out->size += WORD_SIZE;
}

static bool starts_with_signature(const uint8_t *data, size_t size) {
    return size == 0 || memcmp(data, SIGNATURE, TAC__MIN(size, VERSION_AT)) == 0;
}

bool tac__frame_may_go_on(const void *data, size_t size) {
    const uint8_t *bytes = data;
    return starts_with_signature(bytes, size) &&
           (size < BODY_AT || size <= load_word(bytes + SIZE_AT));
}

static bool check_head(tac__cbor_reader *reader, const uint8_t *data, size_t size) {
    if (size == 0)
        return tac__cbor_fail(reader, TAC_ERR_FORMAT, "it is empty");
    if (!starts_with_signature(data, size))
        return tac__cbor_fail(reader, TAC_ERR_FORMAT, "it is not a Tactus checkpoint");
    if (size > VERSION_AT && data[VERSION_AT] != VERSION)
        return tac__cbor_fail(reader, TAC_ERR_FORMAT,
                              "it has format version %d, and this library reads version %d",
                              data[VERSION_AT], VERSION);
    if (size < BODY_AT + WORD_SIZE)
        return tac__cbor_fail(reader, TAC_ERR_FORMAT, "it is truncated, after %zu bytes", size);
    return true;
}

static bool check_size_and_checksum(tac__cbor_reader *reader, const uint8_t *data, size_t size) {
    uint64_t declared = load_word(data + SIZE_AT);
    if (size < declared)
        return tac__cbor_fail(reader, TAC_ERR_FORMAT,
                              "it is truncated, after %zu of %" PRIu64 " bytes", size, declared);
    if (size > declared)
        return tac__cbor_fail(reader, TAC_ERR_FORMAT,
                              "it is corrupt: it goes on past its %" PRIu64 " bytes", declared);
    uint8_t checksum[WORD_SIZE];
    store_word(checksum, XXH3_64bits(data, size - WORD_SIZE));
    if (memcmp(checksum, data + size - WORD_SIZE, WORD_SIZE) != 0)
        return tac__cbor_fail(reader, TAC_ERR_FORMAT, "it is corrupt: its checksum does not match");
    return true;
}

tac__cbor_reader tac__frame_open(const void *data, size_t size, tac_error *error) {
    tac__cbor_reader whole = tac__cbor_open(data, size, error);
    if (!check_head(&whole, data, size) || !check_size_and_checksum(&whole, data, size))
        return whole;
    return tac__cbor_open(whole.at + BODY_AT, size - BODY_AT - WORD_SIZE, error);
}
