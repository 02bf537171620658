/* Distributions as values. */
#include <tactus/random.h>

#include "model/report.h"
#include "type/exported.h"

#include <math.h>

TAC_ENUM(tac_family, (TAC_FAMILY_CONSTANT, "constant"), (TAC_FAMILY_UNIFORM, "uniform"),
         (TAC_FAMILY_UNIFORM_INT, "uniform_int"), (TAC_FAMILY_BERNOULLI, "bernoulli"),
         (TAC_FAMILY_EXPONENTIAL, "exponential"), (TAC_FAMILY_NORMAL, "normal"),
         (TAC_FAMILY_LOGNORMAL, "lognormal"), (TAC_FAMILY_GAMMA, "gamma"),
         (TAC_FAMILY_ERLANG, "erlang"), (TAC_FAMILY_BETA, "beta"), (TAC_FAMILY_WEIBULL, "weibull"),
         (TAC_FAMILY_TRIANGULAR, "triangular"), (TAC_FAMILY_PARETO, "pareto"),
         (TAC_FAMILY_POISSON, "poisson"), (TAC_FAMILY_BINOMIAL, "binomial"),
         (TAC_FAMILY_GEOMETRIC, "geometric"));
TAC__EXPORT_STRUCT(tac_distribution, (family, tac_family), parameters);

static int64_t whole(const void *self, double parameter) {
    if (fabs(parameter) < 0x1p63 && parameter == trunc(parameter))
        return (int64_t)parameter;
    tac__refuse_draw(self, "a distribution: %g must be a whole number", parameter);
    return 1;
}

double(tac_draw)(const void *self, tac_distribution distribution) {
    const double *p = distribution.parameters;
    switch (distribution.family) {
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
    }
    return tac__refuse_draw(self, "a distribution: there is no family %d", distribution.family);
}

tac_duration(tac_draw_duration)(const void *self, tac_distribution seconds) {
    double drawn = tac_draw(self, seconds);
    tac_duration duration = TAC_SECONDS(drawn);
    if (duration < 0 && !isnan(drawn))
        tac__report(tac__model_of(self), TAC_ERR_RANGE,
                    "drew %g s, but a duration is from 0 to 292 years", drawn);
    return TAC__MAX(duration, 0);
}
