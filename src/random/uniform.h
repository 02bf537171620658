/* Whole numbers from a random stream. */
#ifndef TACTUS_RANDOM_UNIFORM_H
#define TACTUS_RANDOM_UNIFORM_H

#include <tactus/detail/stream.h>

/* From 0 to `most`, both included, with no bias. */
static inline uint64_t tac__stream_up_to(tac__stream *stream, uint64_t most) {
    int spare_bits = __builtin_clzll(most | 1);
    uint64_t drawn;
    do
        drawn = tac__stream_next(stream) >> spare_bits;
    while (drawn > most);
    return drawn;
}

/* Mixes a seed, a replication and a name into the state of a stream, which may be all zeros. */
void tac__stream_stir(tac__stream *stream, uint64_t seed, uint64_t replication, const char *name);

#endif
