/* Distributions as values. */
#include <tactus/random.h>

#include "model/report.h"
#include "random/duration.h"
#include "random/uniform.h"

#include <math.h>

static int64_t whole(const void *self, double parameter) {
    if (fabs(parameter) < 0x1p63 && parameter == trunc(parameter))
        return (int64_t)parameter;
    tac__refuse_draw(self, "a distribution: %g must be a whole number", parameter);
    return 1;
}

static double draw_discrete(const void *self, const double *pairs) {
    double weights[TAC_PAIRS_MAX];
    for (size_t i = 0; i < TAC_PAIRS_MAX; i++)
        weights[i] = pairs[2 * i + 1];
    return pairs[2 * tac_choose(self, weights)];
}

static bool rise_to_one(const double *pairs) {
    for (size_t i = 0; i < TAC_PAIRS_MAX; i++) {
        const double *pair = &pairs[2 * i];
        if (!isfinite(pair[0]) || !(i ? pair[0] >= pair[-2] && pair[1] >= pair[-1] : pair[1] >= 0))
            return false;
        if (pair[1] == 1)
            return true;
    }
    return false;
}

static double draw_empirical(const void *self, const double *pairs) {
    if (!rise_to_one(pairs))
        return tac__refuse_draw(self, "empirical(): its values and their shares must both rise, "
                                      "the shares to 1");
    double share = tac_uniform(self, 0, 1);
    const double *pair = pairs;
    while (pair[1] <= share)
        pair += 2;
    if (pair == pairs)
        return pair[0];
    return pair[-2] + (pair[0] - pair[-2]) * (share - pair[-1]) / (pair[1] - pair[-1]);
}

static double draw_unbounded(const void *self, const tac_distribution *distribution) {
    const double *p = distribution->parameters;
    switch (distribution->family) {
    case TAC_FAMILY_CONSTANT:
        return isfinite(p[0]) ? p[0]
                              : tac__refuse_draw(self, "constant(%g): it must be finite", p[0]);
    case TAC_FAMILY_UNIFORM:
        return tac_uniform(self, p[0], p[1]);
    case TAC_FAMILY_UNIFORM_INT:
        return (double)tac_uniform_int(self, whole(self, p[0]), whole(self, p[1]));
    case TAC_FAMILY_BERNOULLI:
        return tac_bernoulli(self, p[0]);
    case TAC_FAMILY_EXPONENTIAL:
        return tac_exponential(self, p[0]);
    case TAC_FAMILY_NORMAL:
        return tac_normal(self, p[0], p[1]);
    case TAC_FAMILY_LOGNORMAL:
        return tac_lognormal(self, p[0], p[1]);
    case TAC_FAMILY_GAMMA:
        return tac_gamma(self, p[0], p[1]);
    case TAC_FAMILY_ERLANG:
        return tac_erlang(self, whole(self, p[0]), p[1]);
    case TAC_FAMILY_BETA:
        return tac_beta(self, p[0], p[1]);
    case TAC_FAMILY_WEIBULL:
        return tac_weibull(self, p[0], p[1]);
    case TAC_FAMILY_TRIANGULAR:
        return tac_triangular(self, p[0], p[1], p[2]);
    case TAC_FAMILY_PARETO:
        return tac_pareto(self, p[0], p[1]);
    case TAC_FAMILY_POISSON:
        return (double)tac_poisson(self, p[0]);
    case TAC_FAMILY_BINOMIAL:
        return (double)tac_binomial(self, whole(self, p[0]), p[1]);
    case TAC_FAMILY_GEOMETRIC:
        return (double)tac_geometric(self, p[0]);
    case TAC_FAMILY_PERT:
        return tac_pert(self, p[0], p[1], p[2]);
    case TAC_FAMILY_DISCRETE:
        return draw_discrete(self, distribution->pairs);
    case TAC_FAMILY_EMPIRICAL:
        return draw_empirical(self, distribution->pairs);
    }
    return tac__refuse_draw(self, "a distribution: there is no family %d", distribution->family);
}

double tac__draw(const void *self, const tac_distribution *distribution) {
    enum { TRIES = 200000 };
    double min = distribution->min;
    double max = distribution->max;
    if (!tac__is_truncated(distribution))
        return draw_unbounded(self, distribution);
    for (int i = 0; i < TRIES && min <= max; i++) {
        double drawn = draw_unbounded(self, distribution);
        if (isnan(drawn) || (min <= drawn && drawn <= max))
            return drawn;
    }
    return tac__refuse_draw(self, "a truncated distribution: hardly any of it is from %g to %g",
                            min, max);
}

tac_duration tac__rare_duration(const void *self, double seconds) {
    if (TAC_SECONDS(seconds) >= 0)
        return TAC_SECONDS(seconds);
    if (!isnan(seconds)) /* which has been reported */
        tac__report(tac__model_of(self), TAC_ERR_RANGE,
                    "drew %g s, but a duration cannot be negative: truncate the distribution, with "
                    "TAC_TRUNCATED or min=0",
                    seconds);
    return 0;
}

tac_duration tac__draw_duration(const void *self, const tac_distribution *seconds) {
    return TAC__LIKELY(tac__is_acting(tac__model_of(self)))
               ? tac__draw_own_duration(self, seconds)
               : tac__duration_of_draw(self, tac__draw(self, seconds));
}

/* The share by which rounding changes the mean of a sample, which is the same every time. Rounding
 * moves a draw by half a unit at most, so a mean of many units needs only a few draws. */
static double rounding_bias(const void *self, const tac_distribution *seconds, int digits) {
    enum { FEWEST_DRAWS = 8, MOST_DRAWS = 50000, AMPLE_UNITS = 100 };
    tac__model *model = tac__model_of(self);
    tac__stream *own = model->stream;
    tac__stream trial = {{0}};
    tac__stream_stir(&trial, 0, 0, "");
    model->stream = &trial;
    double sum = 0;
    double error = 0;
    for (int i = 0; i < MOST_DRAWS && sum < AMPLE_UNITS * TAC__MAX(i, FEWEST_DRAWS); i++) {
        double units =
            fabs(tac__draw(self, seconds)) * (double)tac__time_unit_of(digits)->per_second;
        sum += units;
        error += round(units) - units;
    }
    model->stream = own;
    return sum > 0 && isfinite(sum) ? fabs(error) / sum : 0;
}

static tac_status check_bias(const void *self, const tac_distribution *seconds, tac_error *error) {
    int digits = tac__time_digits();
    if (seconds->family == TAC_FAMILY_CONSTANT)
        return tac__check_rounding(seconds->parameters[0], digits, error);
    int enough = digits;
    while (enough <= TAC__MOST_DIGITS && rounding_bias(self, seconds, enough) > 0.01)
        enough += 3;
    return enough == digits ? TAC_OK : tac__refuse_rounding(digits, enough, error);
}

void tac__check_durations(const void *self, const char *name, const tac_distribution *seconds) {
    tac_error cause;
    if (check_bias(self, seconds, &cause))
        tac__report(tac__model_of(self), cause.status, "the mean of its %s %s", name,
                    cause.message);
}
