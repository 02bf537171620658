#include "codec/distribution_text.h"

#include "base/error.h"
#include "base/memory.h"
#include "codec/number_text.h"
#include "codec/parse.h"
#include "codec/text.h"
#include "codec/value.h"
#include "type/exported.h"

#include <math.h>
#include <stdlib.h>
#include <tactus/time_text.h>

TAC_ENUM(tac_family, (TAC_FAMILY_CONSTANT, "constant"), (TAC_FAMILY_UNIFORM, "uniform"),
         (TAC_FAMILY_UNIFORM_INT, "uniform_int"), (TAC_FAMILY_BERNOULLI, "bernoulli"),
         (TAC_FAMILY_EXPONENTIAL, "exponential"), (TAC_FAMILY_NORMAL, "normal"),
         (TAC_FAMILY_LOGNORMAL, "lognormal"), (TAC_FAMILY_GAMMA, "gamma"),
         (TAC_FAMILY_ERLANG, "erlang"), (TAC_FAMILY_BETA, "beta"), (TAC_FAMILY_WEIBULL, "weibull"),
         (TAC_FAMILY_TRIANGULAR, "triangular"), (TAC_FAMILY_PARETO, "pareto"),
         (TAC_FAMILY_POISSON, "poisson"), (TAC_FAMILY_BINOMIAL, "binomial"),
         (TAC_FAMILY_GEOMETRIC, "geometric"), (TAC_FAMILY_PERT, "pert"),
         (TAC_FAMILY_DISCRETE, "discrete"), (TAC_FAMILY_EMPIRICAL, "empirical"));
TAC__EXPORT_STRUCT(tac_distribution, (family, tac_family), parameters, min, max, pairs);

/* Each parameter has a letter: `t` if it may be a time, and `n` if it is a pure number. */
static const struct {
    const char *letters, *names;
} forms[] = {
    [TAC_FAMILY_CONSTANT] = {"t", "value"},
    [TAC_FAMILY_UNIFORM] = {"tt", "low, high"},
    [TAC_FAMILY_UNIFORM_INT] = {"tt", "low, high"},
    [TAC_FAMILY_BERNOULLI] = {"n", "probability"},
    [TAC_FAMILY_EXPONENTIAL] = {"t", "mean"},
    [TAC_FAMILY_NORMAL] = {"tt", "mean, deviation"},
    [TAC_FAMILY_LOGNORMAL] = {"nn", "mu, sigma"},
    [TAC_FAMILY_GAMMA] = {"nt", "shape, scale"},
    [TAC_FAMILY_ERLANG] = {"nt", "stages, mean"},
    [TAC_FAMILY_BETA] = {"nn", "alpha, beta"},
    [TAC_FAMILY_WEIBULL] = {"nt", "shape, scale"},
    [TAC_FAMILY_TRIANGULAR] = {"ttt", "low, mode, high"},
    [TAC_FAMILY_PARETO] = {"nt", "shape, least"},
    [TAC_FAMILY_POISSON] = {"n", "mean"},
    [TAC_FAMILY_BINOMIAL] = {"nn", "trials, probability"},
    [TAC_FAMILY_GEOMETRIC] = {"n", "probability"},
    [TAC_FAMILY_PERT] = {"ttt", "low, mode, high"},
    [TAC_FAMILY_DISCRETE] = {"tn", "value, weight, ..."},
    [TAC_FAMILY_EMPIRICAL] = {"tn", "value, share, ..."},
};

static bool has_pairs(tac_family family) {
    return family == TAC_FAMILY_DISCRETE || family == TAC_FAMILY_EMPIRICAL;
}

static const char *name_of(tac_family family) {
    return tac__enum_name(TAC_TYPE(tac_family), family);
}

/* Reading. */

static tac_status read_number(const char *text, bool may_be_time, double *number,
                              tac_error *error) {
    tac_duration time;
    if (!tac__value_parse(TAC_TYPE(double), text, number, NULL) && !isnan(*number))
        return TAC_OK;
    tac_status status = may_be_time ? tac_time_parse(text, &time, error) : TAC_ERR_FORMAT;
    if (status == TAC_ERR_RANGE)
        return status;
    if (status)
        return tac__error_set(error, TAC_ERR_FORMAT, "\"%.80s\" is not %s", text,
                              may_be_time ? "a number or a time" : "a number with no unit");
    *number = tac_to_seconds(time);
    return TAC_OK;
}

static tac_status read_bound(const char *name, const char *value, tac_distribution *read,
                             tac_error *error) {
    if (tac__is_word(name, "min"))
        return read_number(value, true, &read->min, error);
    if (tac__is_word(name, "max"))
        return read_number(value, true, &read->max, error);
    return tac__error_set(error, TAC_ERR_NAME, "only min and max are given by name, not %.80s",
                          name);
}

static tac_status read_arguments(char *rest, tac_distribution *read, tac_error *error) {
    const char *letters = forms[read->family].letters;
    size_t group = strlen(letters);
    size_t most = has_pairs(read->family) ? TAC__LENGTH(read->pairs) : group;
    double *numbers = has_pairs(read->family) ? read->pairs : read->parameters;
    size_t count = 0;
    tac_status status = TAC_OK;
    while (rest && !status) {
        char *value = tac__trim(strsep(&rest, ","));
        const char *name = strchr(value, '=') ? strsep(&value, "=") : NULL;
        if (name)
            status = read_bound(name, value, read, error);
        else if (count++ < most)
            status =
                read_number(value, letters[(count - 1) % group] == 't', &numbers[count - 1], error);
    }
    if (!status && has_pairs(read->family) && count > most)
        return tac__error_set(error, TAC_ERR_LIMIT, "it has at most %d pairs", TAC_PAIRS_MAX);
    if (!status && (!count || count > most || count % group))
        return tac__error_set(error, TAC_ERR_FORMAT, "it cannot have %zu parameter%s", count,
                              count == 1 ? "" : "s");
    if (!status && read->min >= read->max)
        return tac__error_set(error, TAC_ERR_RANGE, "min must be below max");
    return status;
}

static tac_status read_call(char *text, tac_distribution *read, tac_error *error) {
    char *arguments = text;
    const char *name = strsep(&arguments, "(");
    if (!arguments && !read_number(name, true, &read->parameters[0], NULL))
        return TAC_OK;
    char *end = arguments ? strrchr(arguments, ')') : NULL;
    if (!end || *tac__skip_spaces(end + 1))
        return tac__error_set(
            error, TAC_ERR_FORMAT,
            "a distribution is a number, a time, or such as normal(10min, 3min, min=0)");
    *end = '\0';
    tac_status status = tac__value_parse(TAC_TYPE(tac_family), name, &read->family, error);
    if (status)
        return status;
    status = read_arguments(arguments, read, error);
    if (status && error)
        tac__error_within(error, "%s(%s)", name_of(read->family), forms[read->family].names);
    return status;
}

tac_status tac__distribution_parse(const char *text, tac_distribution *distribution,
                                   tac_error *error) {
    char *copy = strdup(text);
    if (!copy)
        return tac__error_no_memory(error);
    tac_distribution read = {.min = -INFINITY, .max = INFINITY};
    tac_status status = read_call(copy, &read, error);
    free(copy);
    if (read.min == -INFINITY && read.max == INFINITY)
        read.min = read.max = 0;
    if (!status)
        *distribution = read;
    return status;
}

/* Writing. */

static void add_number(tac__buffer *out, const char *lead, double number) {
    tac__buffer_add_text(out, lead);
    tac__text_add_double(out, number);
}

void tac__text_add_distribution(tac__buffer *out, const tac_distribution *distribution) {
    tac_family family = distribution->family;
    if (!name_of(family)) {
        tac__text_add_signed(out, family);
        tac__buffer_add_text(out, "()");
        return;
    }
    const double *numbers = has_pairs(family) ? distribution->pairs : distribution->parameters;
    size_t count =
        has_pairs(family) ? TAC__LENGTH(distribution->pairs) : strlen(forms[family].letters);
    while (has_pairs(family) && count > 2 && numbers[count - 1] == 0 && numbers[count - 2] == 0)
        count -= 2;
    tac__buffer_add_text(out, name_of(family));
    for (size_t i = 0; i < count; i++)
        add_number(out, i ? ", " : "(", numbers[i]);
    bool is_truncated = distribution->min != 0 || distribution->max != 0;
    if (is_truncated && distribution->min != -INFINITY)
        add_number(out, ", min=", distribution->min);
    if (is_truncated && distribution->max != INFINITY)
        add_number(out, ", max=", distribution->max);
    tac__buffer_add_char(out, ')');
}
