/* The rare cases of the ziggurat method. The common one is inline, in the header. */
#include <tactus/detail/stream.h>

#include <math.h>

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
