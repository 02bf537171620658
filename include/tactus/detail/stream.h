/* A stream of random bits, and the draws that are common enough to be inline. */
#ifndef TACTUS_DETAIL_STREAM_H
#define TACTUS_DETAIL_STREAM_H

#include <tactus/detail/compiler.h>

TAC__BEGIN_API

/* The state of Blackman and Vigna's xoshiro256++. */
typedef struct tac__stream {
    uint64_t words[4];
} tac__stream;

enum { TAC__LAYERS = 256 };

/* The widths of a ziggurat's layers, from the bottom up. */
extern const double tac__exponential_edges[TAC__LAYERS + 1], tac__normal_edges[TAC__LAYERS + 1];

/* These finish a draw that fell on the ragged end of its layer. */
double tac__exponential_slowly(tac__stream *stream, size_t layer, double x);
double tac__normal_slowly(tac__stream *stream, size_t layer, double x);

TAC__INLINE uint64_t tac__rotate(uint64_t word, unsigned bits) {
    return word << bits | word >> (64 - bits);
}

TAC__INLINE uint64_t tac__stream_next(tac__stream *stream) {
    uint64_t a = stream->words[0];
    uint64_t b = stream->words[1];
    uint64_t c = stream->words[2] ^ a;
    uint64_t d = stream->words[3];
    stream->words[0] = a ^ b ^ d;
    stream->words[1] = b ^ c;
    stream->words[2] = c ^ b << 17;
    stream->words[3] = tac__rotate(b ^ d, 45);
    return tac__rotate(a + d, 23) + a;
}

/* The top 53 bits as a number in [0, 1). */
TAC__INLINE double tac__fraction(uint64_t bits) {
    return (double)(int64_t)(bits >> 11) * 0x1p-53;
}

TAC__INLINE double tac__stream_unit(tac__stream *stream) {
    return tac__fraction(tac__stream_next(stream));
}

/* With a mean of 1. */
TAC__INLINE double tac__stream_exponential(tac__stream *stream) {
    uint64_t bits = tac__stream_next(stream);
    size_t layer = bits % TAC__LAYERS;
    double x = tac__fraction(bits) * tac__exponential_edges[layer];
    if (TAC__LIKELY(x < tac__exponential_edges[layer + 1]))
        return x;
    return tac__exponential_slowly(stream, layer, x);
}

/* With a mean of 0 and a deviation of 1. */
TAC__INLINE double tac__stream_normal(tac__stream *stream) {
    uint64_t bits = tac__stream_next(stream);
    size_t layer = bits % TAC__LAYERS;
    double x = (2 * tac__fraction(bits) - 1) * tac__normal_edges[layer];
    if (TAC__LIKELY(__builtin_fabs(x) < tac__normal_edges[layer + 1]))
        return x;
    return tac__normal_slowly(stream, layer, x);
}

TAC__END_API

#endif
