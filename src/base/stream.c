#include "base/stream.h"

#include "base/memory.h"

#include <math.h>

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

uint64_t tac__stream_up_to(tac__stream *stream, uint64_t most) {
    int spare_bits = __builtin_clzll(most | 1);
    uint64_t drawn;
    do
        drawn = tac__stream_next(stream) >> spare_bits;
    while (drawn > most);
    return drawn;
}

static double exponential_density(double x) {
    return exp(-x);
}

static double normal_density(double x) {
    return exp(-x * x / 2);
}

/* Whether a point above `x`, at a random height within the layer, is under the curve. */
static bool is_under(tac__stream *stream, double (*density)(double), const double *edge, double x) {
    double bottom = density(edge[0]);
    return bottom + tac__stream_unit(stream) * (density(edge[1]) - bottom) < density(x);
}

double tac__exponential_slowly(tac__stream *stream, size_t layer, double x) {
    if (layer == 0)
        return tac__exponential_edges[1] + tac__stream_exponential(stream);
    if (is_under(stream, exponential_density, &tac__exponential_edges[layer], x))
        return x;
    return tac__stream_exponential(stream);
}

/* Marsaglia's method: an exponential, thinned. */
static double normal_tail(tac__stream *stream, double start) {
    double excess;
    do
        excess = tac__stream_exponential(stream) / start;
    while (excess * excess > 2 * tac__stream_exponential(stream));
    return start + excess;
}

double tac__normal_slowly(tac__stream *stream, size_t layer, double x) {
    if (layer == 0)
        return copysign(normal_tail(stream, tac__normal_edges[1]), x);
    if (is_under(stream, normal_density, &tac__normal_edges[layer], x))
        return x;
    return tac__stream_normal(stream);
}
