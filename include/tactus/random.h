/** @file
 * Random numbers.
 *
 * Each model has a stream, which follows from ::tac_config::seed, ::tac_config::replication and
 * its path, and from nothing else. It is made at the first draw, and saved in checkpoints.
 *
 * `self` is the model, in its own handlers, converters and build hook; or the simulation, for the
 * host. Parameters must be finite and in the stated range. A bad one is reported as
 * ::TAC_ERR_ARGUMENT, and the result is then NaN, or for a whole number the least possible.
 *
 * A random duration is a draw in a unit: `TAC_MS(tac_exponential(self, 20))`.
 *
 * The generator is xoshiro256++, and a stream takes 64 bytes. Exponential and normal draws are by
 * ziggurat; Poisson and binomial ones are exact, in logarithmic time.
 */
#ifndef TACTUS_RANDOM_H
#define TACTUS_RANDOM_H

#include <tactus/detail/model_argument.h>
#include <tactus/detail/stream.h>
#include <tactus/distribution.h>
#include <tactus/time.h>

TAC__BEGIN_API

tac__stream *tac__stream_slowly(tac__model *model);
__attribute__((cold)) double tac__refuse_draw(const void *self, const char *format, ...)
    TAC__PRINTF(2, 3);

TAC__INLINE tac__stream *tac__stream_of(const void *self) {
    tac__model *model = tac__model_of(self);
    if (TAC__LIKELY(tac__is_acting(model) && model->stream))
        return model->stream;
    return tac__stream_slowly(model);
}

TAC__INLINE bool tac__is_positive(double x) {
    return x > 0 && x <= __DBL_MAX__;
}

/** 64 random bits. */
TAC__INLINE uint64_t tac_random_bits(const void *self) {
    return tac__stream_next(tac__stream_of(self));
}

/** True with a `probability` from 0 to 1. */
TAC__INLINE bool tac_bernoulli(const void *self, double probability) {
    if (TAC__LIKELY(probability >= 0 && probability <= 1))
        return tac__stream_unit(tac__stream_of(self)) < probability;
    tac__refuse_draw(self, "bernoulli(%g): a probability is from 0 to 1", probability);
    return false;
}

/** Exponential, with a `mean` above 0: the gap between events that come at a rate of 1 / mean. */
TAC__INLINE double tac_exponential(const void *self, double mean) {
    if (TAC__LIKELY(tac__is_positive(mean)))
        return mean * tac__stream_exponential(tac__stream_of(self));
    return tac__refuse_draw(self, "exponential(%g): the mean must be finite and above 0", mean);
}

/** Normal, with a standard `deviation` of 0 or more. */
TAC__INLINE double tac_normal(const void *self, double mean, double deviation) {
    if (TAC__LIKELY(deviation >= 0 && __builtin_isfinite(mean + deviation)))
        return mean + deviation * tac__stream_normal(tac__stream_of(self));
    return tac__refuse_draw(
        self, "normal(%g, %g): both must be finite, and the deviation 0 or more", mean, deviation);
}

/** Uniform, from `low` up to but not including `high`; or `low` if they are equal. */
double tac_uniform(const void *self, double low, double high);

/** A whole number from `low` to `high`, both included, with no bias. */
int64_t tac_uniform_int(const void *self, int64_t low, int64_t high);

/** A number whose logarithm is normal, with a mean of `mu` and a deviation of `sigma`. */
double tac_lognormal(const void *self, double mu, double sigma);

/** Gamma, with both parameters above 0. Its mean is their product. */
double tac_gamma(const void *self, double shape, double scale);

/** Erlang: the sum of one or more exponential `stages`, which all together have this `mean`. */
double tac_erlang(const void *self, int64_t stages, double mean);

/** Beta, from 0 to 1, with both parameters above 0. Its mean is alpha / (alpha + beta). */
double tac_beta(const void *self, double alpha, double beta);

/** Weibull, with both parameters above 0. */
double tac_weibull(const void *self, double shape, double scale);

/** Triangular, from `low` to `high`, and most likely at `mode`. */
double tac_triangular(const void *self, double low, double mode, double high);

/** PERT: as tac_triangular(), but rounded, with a mean of (low + 4 mode + high) / 6. */
double tac_pert(const void *self, double low, double mode, double high);

/** Pareto, from `least` upward, with both parameters above 0. */
double tac_pareto(const void *self, double shape, double least);

/** Poisson, with a `mean` from 0 to 1e15. */
int64_t tac_poisson(const void *self, double mean);

/** How many of 0 to 1e15 `trials` succeed, each with this `probability`. */
int64_t tac_binomial(const void *self, int64_t trials, double probability);

/** The number of the first trial to succeed, from 1, each with a `probability` from 1e-15 to 1. */
int64_t tac_geometric(const void *self, double probability);

/** An index below `count`, with a chance in proportion to its weight. No weight is negative, and
 * one at least is above 0. It takes time in proportion to `count`.
 */
size_t tac_choose_among(const void *self, const double *weights, size_t count);

/** tac_choose_among() all of an array of `double`. */
#define tac_choose(self, weights)                                                                 \
    __extension__({                                                                               \
        static_assert(TAC__IS_ARRAY(weights), "tac_choose needs an array: see tac_choose_among"); \
        tac_choose_among(self, weights, sizeof(weights) / sizeof((weights)[0]));                  \
    })

/** One of `count` observations, each as likely as any other. */
double tac_resample_among(const void *self, const double *observations, size_t count);

/** tac_resample_among() all of an array of `double`. */
#define tac_resample(self, observations)                                                          \
    __extension__({                                                                               \
        static_assert(TAC__IS_ARRAY(observations),                                                \
                      "tac_resample needs an array: see tac_resample_among");                     \
        tac_resample_among(self, observations, sizeof(observations) / sizeof((observations)[0])); \
    })

double tac__draw(const void *self, const tac_distribution *distribution);
tac_duration tac__draw_duration(const void *self, const tac_distribution *seconds);

/** Draws from a distribution. A truncated one is drawn from until a value is within its bounds;
 * it is reported if fewer than about one in 10,000 are.
 */
TAC__INLINE double tac_draw(const void *self, tac_distribution distribution) {
    return tac__draw(self, &distribution);
}

/** Draws a number of seconds. One past the end of time gives ::TAC_TIME_NEVER. One that is negative
 * is reported, and gives 0: see TAC_TRUNCATED().
 */
TAC__INLINE tac_duration tac_draw_duration(const void *self, tac_distribution seconds) {
    return tac__draw_duration(self, &seconds);
}

void tac__check_durations(const void *self, const char *name, const tac_distribution *seconds);

/** For a build hook: fails the model if rounding to the resolution would change the mean of such
 * durations by over 1%, and names the resolution that would do. No stream is drawn from.
 */
TAC__INLINE void tac_check_durations(const void *self, const char *name, tac_distribution seconds) {
    tac__check_durations(self, name, &seconds);
}

/** @cond */
#define tac_check_durations(self, ...) tac_check_durations(TAC__AS_MODEL(self), __VA_ARGS__)
#define tac_random_bits(self) tac_random_bits(TAC__AS_MODEL(self))
#define tac_bernoulli(self, ...) tac_bernoulli(TAC__AS_MODEL(self), __VA_ARGS__)
#define tac_exponential(self, ...) tac_exponential(TAC__AS_MODEL(self), __VA_ARGS__)
#define tac_normal(self, ...) tac_normal(TAC__AS_MODEL(self), __VA_ARGS__)
#define tac_uniform(self, ...) tac_uniform(TAC__AS_MODEL(self), __VA_ARGS__)
#define tac_uniform_int(self, ...) tac_uniform_int(TAC__AS_MODEL(self), __VA_ARGS__)
#define tac_lognormal(self, ...) tac_lognormal(TAC__AS_MODEL(self), __VA_ARGS__)
#define tac_gamma(self, ...) tac_gamma(TAC__AS_MODEL(self), __VA_ARGS__)
#define tac_erlang(self, ...) tac_erlang(TAC__AS_MODEL(self), __VA_ARGS__)
#define tac_beta(self, ...) tac_beta(TAC__AS_MODEL(self), __VA_ARGS__)
#define tac_weibull(self, ...) tac_weibull(TAC__AS_MODEL(self), __VA_ARGS__)
#define tac_triangular(self, ...) tac_triangular(TAC__AS_MODEL(self), __VA_ARGS__)
#define tac_pareto(self, ...) tac_pareto(TAC__AS_MODEL(self), __VA_ARGS__)
#define tac_poisson(self, ...) tac_poisson(TAC__AS_MODEL(self), __VA_ARGS__)
#define tac_binomial(self, ...) tac_binomial(TAC__AS_MODEL(self), __VA_ARGS__)
#define tac_geometric(self, ...) tac_geometric(TAC__AS_MODEL(self), __VA_ARGS__)
#define tac_choose_among(self, ...) tac_choose_among(TAC__AS_MODEL(self), __VA_ARGS__)
#define tac_pert(self, ...) tac_pert(TAC__AS_MODEL(self), __VA_ARGS__)
#define tac_resample_among(self, ...) tac_resample_among(TAC__AS_MODEL(self), __VA_ARGS__)
#define tac_draw(self, ...) tac_draw(TAC__AS_MODEL(self), __VA_ARGS__)
#define tac_draw_duration(self, ...) tac_draw_duration(TAC__AS_MODEL(self), __VA_ARGS__)
/** @endcond */

TAC__END_API

#endif
