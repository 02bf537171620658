/** @file
 * A distribution as a value, for a parameter of a model or a program. tac_draw() draws from it.
 *
 * As text it is written `normal(10min, 3min, min=0)`: the family, its parameters, and any `min` and
 * `max`. A time stands for its seconds, and a bare number or time is a constant.
 */
#ifndef TACTUS_DISTRIBUTION_H
#define TACTUS_DISTRIBUTION_H

#include <tactus/type.h>

TAC__BEGIN_API

/** Which function a ::tac_distribution stands for. */
typedef enum tac_family {
    TAC_FAMILY_CONSTANT,    /**< Always the first parameter. */
    TAC_FAMILY_UNIFORM,     /**< tac_uniform() */
    TAC_FAMILY_UNIFORM_INT, /**< tac_uniform_int() */
    TAC_FAMILY_BERNOULLI,   /**< tac_bernoulli(), as 0 or 1 */
    TAC_FAMILY_EXPONENTIAL, /**< tac_exponential() */
    TAC_FAMILY_NORMAL,      /**< tac_normal() */
    TAC_FAMILY_LOGNORMAL,   /**< tac_lognormal() */
    TAC_FAMILY_GAMMA,       /**< tac_gamma() */
    TAC_FAMILY_ERLANG,      /**< tac_erlang() */
    TAC_FAMILY_BETA,        /**< tac_beta() */
    TAC_FAMILY_WEIBULL,     /**< tac_weibull() */
    TAC_FAMILY_TRIANGULAR,  /**< tac_triangular() */
    TAC_FAMILY_PARETO,      /**< tac_pareto() */
    TAC_FAMILY_POISSON,     /**< tac_poisson() */
    TAC_FAMILY_BINOMIAL,    /**< tac_binomial() */
    TAC_FAMILY_GEOMETRIC,   /**< tac_geometric() */
    TAC_FAMILY_PERT,        /**< tac_pert() */
    /** Pairs of a value and its weight, as for tac_choose(). */
    TAC_FAMILY_DISCRETE,
    /** Pairs of a value and the share of draws that are at most that. Both rise, the shares to 1,
     * and between two values the draws are uniform. */
    TAC_FAMILY_EMPIRICAL,
} tac_family;

/** The most pairs of a distribution. For a long list of observations, see tac_resample(). */
#define TAC_PAIRS_MAX 16

/** A described value. All zeros is the constant 0. */
typedef struct tac_distribution {
    tac_family family;               /**< Which it is. */
    double parameters[3];            /**< Those of its function, in their order. */
    double min;                      /**< Unless both are 0, the least value that it gives, */
    double max;                      /**< and the greatest. Either may be infinite. */
    double pairs[2 * TAC_PAIRS_MAX]; /**< Of a family that has them, and then zeros. */
} tac_distribution;

/** `TAC_DISTRIBUTION(GAMMA, 2, 0.5)` initialises a ::tac_distribution of ::TAC_FAMILY_GAMMA. It
 * does not compile with too few parameters, or too many.
 */
#define TAC_DISTRIBUTION(FAMILY, ...) \
    { TAC_FAMILY_##FAMILY, TAC__OF_##FAMILY(0, 0, __VA_ARGS__) }

/** `TAC_TRUNCATED(0, INFINITY, NORMAL, 30, 10)` is the same, with only values from `min` to `max`.
 */
#define TAC_TRUNCATED(min, max, FAMILY, ...) \
    { TAC_FAMILY_##FAMILY, TAC__OF_##FAMILY(min, max, __VA_ARGS__) }

TAC__END_API

/* The members after the family. With a wrong count, the compiler shows what a family takes. */
// clang-format off
#define TAC__OF_CONSTANT(min, max, ...) {TAC__CONSTANT_TAKES(__VA_ARGS__)}, min, max, {0}
#define TAC__CONSTANT_TAKES(value) value
#define TAC__OF_UNIFORM(min, max, ...) {TAC__UNIFORM_TAKES(__VA_ARGS__)}, min, max, {0}
#define TAC__UNIFORM_TAKES(low, high) low, high
#define TAC__OF_UNIFORM_INT(min, max, ...) {TAC__UNIFORM_INT_TAKES(__VA_ARGS__)}, min, max, {0}
#define TAC__UNIFORM_INT_TAKES(low, high) low, high
#define TAC__OF_BERNOULLI(min, max, ...) {TAC__BERNOULLI_TAKES(__VA_ARGS__)}, min, max, {0}
#define TAC__BERNOULLI_TAKES(probability) probability
#define TAC__OF_EXPONENTIAL(min, max, ...) {TAC__EXPONENTIAL_TAKES(__VA_ARGS__)}, min, max, {0}
#define TAC__EXPONENTIAL_TAKES(mean) mean
#define TAC__OF_NORMAL(min, max, ...) {TAC__NORMAL_TAKES(__VA_ARGS__)}, min, max, {0}
#define TAC__NORMAL_TAKES(mean, deviation) mean, deviation
#define TAC__OF_LOGNORMAL(min, max, ...) {TAC__LOGNORMAL_TAKES(__VA_ARGS__)}, min, max, {0}
#define TAC__LOGNORMAL_TAKES(mu, sigma) mu, sigma
#define TAC__OF_GAMMA(min, max, ...) {TAC__GAMMA_TAKES(__VA_ARGS__)}, min, max, {0}
#define TAC__GAMMA_TAKES(shape, scale) shape, scale
#define TAC__OF_ERLANG(min, max, ...) {TAC__ERLANG_TAKES(__VA_ARGS__)}, min, max, {0}
#define TAC__ERLANG_TAKES(stages, mean) stages, mean
#define TAC__OF_BETA(min, max, ...) {TAC__BETA_TAKES(__VA_ARGS__)}, min, max, {0}
#define TAC__BETA_TAKES(alpha, beta) alpha, beta
#define TAC__OF_WEIBULL(min, max, ...) {TAC__WEIBULL_TAKES(__VA_ARGS__)}, min, max, {0}
#define TAC__WEIBULL_TAKES(shape, scale) shape, scale
#define TAC__OF_TRIANGULAR(min, max, ...) {TAC__TRIANGULAR_TAKES(__VA_ARGS__)}, min, max, {0}
#define TAC__TRIANGULAR_TAKES(low, mode, high) low, mode, high
#define TAC__OF_PARETO(min, max, ...) {TAC__PARETO_TAKES(__VA_ARGS__)}, min, max, {0}
#define TAC__PARETO_TAKES(shape, least) shape, least
#define TAC__OF_POISSON(min, max, ...) {TAC__POISSON_TAKES(__VA_ARGS__)}, min, max, {0}
#define TAC__POISSON_TAKES(mean) mean
#define TAC__OF_BINOMIAL(min, max, ...) {TAC__BINOMIAL_TAKES(__VA_ARGS__)}, min, max, {0}
#define TAC__BINOMIAL_TAKES(trials, probability) trials, probability
#define TAC__OF_GEOMETRIC(min, max, ...) {TAC__GEOMETRIC_TAKES(__VA_ARGS__)}, min, max, {0}
#define TAC__GEOMETRIC_TAKES(probability) probability
#define TAC__OF_PERT(min, max, ...) {TAC__PERT_TAKES(__VA_ARGS__)}, min, max, {0}
#define TAC__PERT_TAKES(low, mode, high) low, mode, high
#define TAC__OF_DISCRETE TAC__OF_PAIRS
#define TAC__OF_EMPIRICAL TAC__OF_PAIRS
#define TAC__OF_PAIRS(min, max, ...) \
    {0 * sizeof(char[TAC__ARE_PAIRS(TAC__COUNT(__VA_ARGS__))])}, min, max, {__VA_ARGS__}
#define TAC__ARE_PAIRS(n) ((n) % 2 == 0 && (n) <= 2 * TAC_PAIRS_MAX ? 1 : -1 /* 1 to 16 pairs */)
// clang-format on

#endif
