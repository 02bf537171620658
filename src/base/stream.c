#include "base/stream.h"

#include "base/memory.h"

/* One step of SplitMix64. */
static uint64_t mix(uint64_t x) {
    x += UINT64_C(0x9E3779B97F4A7C15);
    x = (x ^ x >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    x = (x ^ x >> 27) * UINT64_C(0x94D049BB133111EB);
    return x ^ x >> 31;
}

/* Each word is a hash of its own, so two streams are alike only if 256 bits collide. */
void tac__stream_stir(tac__stream *stream, uint64_t seed, uint64_t replication, const char *name) {
    for (size_t i = 0; i < TAC__LENGTH(stream->words); i++) {
        uint64_t word = mix(mix(mix(stream->words[i] + i) ^ seed) ^ replication);
        for (const char *at = name; *at; at++)
            word = mix(word ^ (unsigned char)*at);
        stream->words[i] = word;
    }
}
