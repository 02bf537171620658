#include "random/uniform.h"

#include <inttypes.h>
#include <math.h>
#include <tactus/detail/stream.h>
#include <tactus/random.h>

/* Up to here a double holds every whole number, with room to spare. */
#define MOST_COUNT 1e15

/* Fewer events than this are simulated one by one. */
enum { FEW = 16 };

double(tac_uniform)(const void *self, double low, double high) {
    if (low > high || !isfinite(high - low))
        return tac__refuse_draw(self, "uniform(%g, %g): they must be finite and in rising order",
                                low, high);
    double x = low + (high - low) * tac__stream_unit(tac__stream_of(self));
    return x < high ? x : low; /* rounding may reach the top */
}

int64_t(tac_uniform_int)(const void *self, int64_t low, int64_t high) {
    if (low > high) {
        tac__refuse_draw(self, "uniform_int(%" PRId64 ", %" PRId64 "): low must be at most high",
                         low, high);
        return low;
    }
    uint64_t span = (uint64_t)high - (uint64_t)low;
    return (int64_t)((uint64_t)low + tac__stream_up_to(tac__stream_of(self), span));
}

double(tac_lognormal)(const void *self, double mu, double sigma) {
    if (sigma < 0 || !isfinite(mu + sigma))
        return tac__refuse_draw(self, "lognormal(%g, %g): both must be finite, and sigma 0 or more",
                                mu, sigma);
    return exp(mu + sigma * tac__stream_normal(tac__stream_of(self)));
}

/* Marsaglia and Tsang's method, for a shape of 1 or more. */
static double gamma_from_one(tac__stream *stream, double shape) {
    double centre = shape - 1.0 / 3;
    double spread = 1 / (3 * sqrt(centre));
    for (;;) {
        double z = tac__stream_normal(stream);
        double t = spread * z;
        if (t <= -1)
            continue;
        double growth = t * (3 + t * (3 + t)); /* (1 + t)^3 - 1, with no digits lost */
        double u = tac__stream_unit(stream);
        if (u < 1 - 0.0331 * z * z * z * z ||
            log(u) < z * z / 2 + centre * (log1p(growth) - growth))
            return centre * (1 + growth);
    }
}

/* For any shape. With a small one, the number itself would often underflow. */
static double log_of_gamma(tac__stream *stream, double shape) {
    double boosted = log(gamma_from_one(stream, shape + 1));
    return boosted - tac__stream_exponential(stream) / shape;
}

static double draw_beta(tac__stream *stream, double alpha, double beta) {
    if (alpha < 1 || beta < 1) {
        double log_a = log_of_gamma(stream, alpha);
        double x = 1 / (1 + exp(log_of_gamma(stream, beta) - log_a));
        /* If even the logarithms overflow, all the weight is at the two ends. */
        return isnan(x) ? tac__stream_unit(stream) < alpha / (alpha + beta) : x;
    }
    double a = gamma_from_one(stream, alpha);
    return 1 / (1 + gamma_from_one(stream, beta) / a);
}

static bool require_positive(const void *self, const char *name, double a, double b) {
    if (tac__is_positive(a) && tac__is_positive(b))
        return true;
    tac__refuse_draw(self, "%s(%g, %g): both must be finite and above 0", name, a, b);
    return false;
}

double(tac_gamma)(const void *self, double shape, double scale) {
    if (!require_positive(self, "gamma", shape, scale))
        return NAN;
    tac__stream *stream = tac__stream_of(self);
    return scale * (shape < 1 ? exp(log_of_gamma(stream, shape)) : gamma_from_one(stream, shape));
}

double(tac_erlang)(const void *self, int64_t stages, double mean) {
    if (!require_positive(self, "erlang", (double)stages, mean))
        return NAN;
    return mean / (double)stages * gamma_from_one(tac__stream_of(self), (double)stages);
}

double(tac_beta)(const void *self, double alpha, double beta) {
    if (!require_positive(self, "beta", alpha, beta))
        return NAN;
    return draw_beta(tac__stream_of(self), alpha, beta);
}

double(tac_weibull)(const void *self, double shape, double scale) {
    if (!require_positive(self, "weibull", shape, scale))
        return NAN;
    return scale * pow(tac__stream_exponential(tac__stream_of(self)), 1 / shape);
}

double(tac_pareto)(const void *self, double shape, double least) {
    if (!require_positive(self, "pareto", shape, least))
        return NAN;
    return least * exp(tac__stream_exponential(tac__stream_of(self)) / shape);
}

double(tac_triangular)(const void *self, double low, double mode, double high) {
    double width = high - low;
    if (!(low <= mode && mode <= high && isfinite(width)))
        return tac__refuse_draw(self,
                                "triangular(%g, %g, %g): they must be finite and in rising order",
                                low, mode, high);
    double along = width * tac__stream_unit(tac__stream_of(self));
    return along < mode - low ? low + sqrt(along) * sqrt(mode - low)
                              : high - sqrt(width - along) * sqrt(high - mode);
}

double(tac_pert)(const void *self, double low, double mode, double high) {
    double width = high - low;
    if (!(low <= mode && mode <= high && isfinite(width)))
        return tac__refuse_draw(self, "pert(%g, %g, %g): they must be finite and in rising order",
                                low, mode, high);
    double lean = width > 0 ? (mode - low) / width : 0;
    return fmin(low + width * draw_beta(tac__stream_of(self), 1 + 4 * lean, 5 - 4 * lean), high);
}

/* Of n uniform numbers, the middle one has a beta distribution. Drawing it settles half of them. */
static int64_t draw_binomial(tac__stream *stream, int64_t trials, double probability) {
    if (probability > 0.5) /* doubles are too coarse near 1 */
        return trials - draw_binomial(stream, trials, 1 - probability);
    int64_t successes = 0;
    while (trials > FEW) {
        int64_t rank = trials / 2 + 1;
        double middle = draw_beta(stream, (double)rank, (double)(trials + 1 - rank));
        if (middle < probability) {
            successes += rank;
            trials -= rank;
            probability = (probability - middle) / (1 - middle);
        } else {
            trials = rank - 1;
            probability /= middle;
        }
    }
    for (; trials > 0; trials--)
        if (tac__stream_unit(stream) < probability)
            successes++;
    return successes;
}

int64_t(tac_binomial)(const void *self, int64_t trials, double probability) {
    if (trials >= 0 && (double)trials <= MOST_COUNT && probability >= 0 && probability <= 1)
        return draw_binomial(tac__stream_of(self), trials, probability);
    tac__refuse_draw(self,
                     "binomial(%" PRId64 ", %g): it needs 0 to 1e15 trials, and a probability "
                     "from 0 to 1",
                     trials, probability);
    return 0;
}

/* Counts arrivals at a rate of 1 within `time`. A gamma draw leaps over most of them at once. */
static int64_t draw_poisson(tac__stream *stream, double time) {
    int64_t arrivals = 0;
    while (time > (double)FEW) {
        int64_t leap = (int64_t)(time * 7 / 8);
        double taken = gamma_from_one(stream, (double)leap);
        if (taken >= time)
            return arrivals + draw_binomial(stream, leap - 1, time / taken);
        arrivals += leap;
        time -= taken;
    }
    time -= tac__stream_exponential(stream);
    while (time > 0) {
        arrivals++;
        time -= tac__stream_exponential(stream);
    }
    return arrivals;
}

int64_t(tac_poisson)(const void *self, double mean) {
    if (mean >= 0 && mean <= MOST_COUNT)
        return draw_poisson(tac__stream_of(self), mean);
    tac__refuse_draw(self, "poisson(%g): the mean must be from 0 to 1e15", mean);
    return 0;
}

int64_t(tac_geometric)(const void *self, double probability) {
    if (probability >= 1 / MOST_COUNT && probability <= 1)
        return 1 + (int64_t)(tac__stream_exponential(tac__stream_of(self)) / -log1p(-probability));
    tac__refuse_draw(self, "geometric(%g): the probability must be from 1e-15 to 1", probability);
    return 1;
}

size_t(tac_choose_among)(const void *self, const double *weights, size_t count) {
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += weights[i] < 0 ? NAN : weights[i];
    if (!tac__is_positive(total)) {
        tac__refuse_draw(self, "the weights: they must be finite, none negative, and one above 0");
        return 0;
    }
    double mark = tac_uniform(self, 0, total);
    size_t chosen = 0;
    double reached = weights[0];
    while (reached <= mark)
        reached += weights[++chosen];
    return chosen;
}

double(tac_resample_among)(const void *self, const double *observations, size_t count) {
    if (!count)
        return tac__refuse_draw(self, "the observations: there are none");
    return observations[tac__stream_up_to(tac__stream_of(self), count - 1)];
}

/* The rare cases of the ziggurat method. The common one is inline, in the header. */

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
