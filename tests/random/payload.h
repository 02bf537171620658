/* The types that a word travels in. A damaged value reads as another word. */
#ifndef TESTS_RANDOM_PAYLOAD_H
#define TESTS_RANDOM_PAYLOAD_H

#include <tactus/tactus.h>

/* Too large for an envelope, and with padding. */
typedef struct {
    uint8_t low;
    uint64_t copies[4];
} Large;

TAC_STRUCT(Large, low, copies);

typedef struct {
    uint64_t word;
    tac_bytes bytes; /* the word's first `word % 4` bytes */
} Parcel;

TAC_STRUCT(Parcel, word, bytes);

static inline Large large_of(uint64_t word) {
    return (Large){(uint8_t)word, {word, ~word, word, ~word}};
}

static inline uint64_t word_in_large(Large large) {
    uint64_t word = large.copies[0];
    Large whole = large_of(word);
    bool is_whole =
        large.low == whole.low && memcmp(large.copies, whole.copies, sizeof whole.copies) == 0;
    return is_whole ? word : ~word;
}

static inline Parcel parcel_of(const void *self, uint64_t word) {
    return (Parcel){word, tac_bytes_of(self, &word, word % 4)};
}

static inline uint64_t word_in_parcel(Parcel parcel) {
    size_t size = parcel.bytes.size;
    bool is_whole =
        size == parcel.word % 4 && (!size || memcmp(parcel.bytes.data, &parcel.word, size) == 0);
    return is_whole ? parcel.word : ~parcel.word;
}

#endif
