/* The figures of a study's runs, and what they say together. */
#include "base/buffer.h"
#include "base/error.h"
#include "codec/parse.h"
#include "codec/suggest.h"
#include "codec/text.h"
#include "codec/time_parse.h"
#include "statistics/summary.h"
#include "study/study.h"

#include <math.h>

typedef struct {
    tac_study *study;
    size_t run;
    tac__buffer name;
} collator;

static bool add_figure(collator *self, const char *path, const char *suffix, double figure) {
    self->name.size = 0;
    tac__buffer_add_text(&self->name, path);
    tac__buffer_add_text(&self->name, suffix);
    const char *name = tac__buffer_text(&self->name);
    tac__column *column = name ? tac__columns_get(&self->study->columns, name) : NULL;
    if (column)
        column->values[self->run] = figure;
    return column != NULL;
}

static bool add_summary(collator *self, const char *path, const tac_summary *summary) {
    bool is_counter = summary->kind == TAC_STATISTIC_COUNTER;
    if (!add_figure(self, path, "", is_counter ? (double)summary->count : summary->mean))
        return false;
    return summary->kind != TAC_STATISTIC_HISTOGRAM ||
           (add_figure(self, path, ".p50", summary->p50) &&
            add_figure(self, path, ".p90", summary->p90) &&
            add_figure(self, path, ".p99", summary->p99));
}

tac_status tac__study_close(tac_study *study) {
    tac__columns_free(&study->columns);
    study->columns.length = tac_study_size(study);
    collator self = {.study = study};
    bool fits = true;
    for (; self.run < tac_study_size(study); self.run++) {
        const tac_results *results = study->endings[self.run].results;
        for (size_t i = 0; fits && results && i < tac_results_count(results); i++)
            fits = add_summary(&self, tac_results_path(results, i), tac_results_at(results, i));
    }
    tac__buffer_free(&self.name);
    return fits ? TAC_OK : TAC_ERR_MEMORY;
}

const char *tac_study_figure(const tac_study *study, size_t index) {
    return index < study->columns.list.count ? study->columns.list.items[index]->name : NULL;
}

double tac_study_value(const tac_study *study, size_t index, const char *path) {
    const tac__column *column = tac__columns_find(&study->columns, path);
    return column && index < tac_study_size(study) ? column->values[index] : NAN;
}

size_t tac__failures_at(const tac_study *study, size_t point) {
    size_t failures = 0;
    for (size_t run = point * study->runs; run < (point + 1) * study->runs; run++)
        failures += study->endings[run].status < 0;
    return failures;
}

tac_estimate tac__estimate_from(const tac_tally *values, bool is_fair) {
    return (tac_estimate){values->count, values->count ? values->mean : NAN,
                          is_fair ? tac__margin_of(values) : NAN};
}

/* Of a point's values, less those of `other` unless that is NULL. */
static tac_estimate estimate(const tac_study *study, const char *path, size_t point,
                             const size_t *other) {
    const tac__column *column = tac__columns_find(&study->columns, path);
    tac_tally values = {0};
    if (!column || point >= study->points || (other && *other >= study->points))
        return tac__estimate_from(&values, true);
    for (size_t run = 0; run < study->runs; run++) {
        double value = column->values[point * study->runs + run] -
                       (other ? column->values[*other * study->runs + run] : 0);
        if (!isnan(value))
            tac_tally_add(&values, value);
    }
    return tac__estimate_from(&values, !tac__failures_at(study, point) &&
                                           !(other && tac__failures_at(study, *other)));
}

tac_estimate tac_study_estimate(const tac_study *study, size_t point, const char *path) {
    return estimate(study, path, point, NULL);
}

tac_estimate tac_study_difference(const tac_study *study, size_t point, size_t other,
                                  const char *path) {
    return estimate(study, path, point, &other);
}

/* How many runs a study needs. That follows from whole batches, so no timing can change it. */

enum {
    FIRST_BATCH = 20,
    MOST_GROWTH = 4, /* since the variance of a few runs is a poor guide */
    /* After so many runs that all agree, fewer than one in a hundred would differ. */
    ENOUGH_TO_JUDGE = 300,
};

/* Or 0. A mean can be known more finely than the resolution. */
static double seconds_in(const char *text) {
    int64_t count;
    for (int digits = TAC__MOST_DIGITS; digits >= 0; digits -= 3)
        if (tac__time_parse_in(text, digits, &count, NULL) == TAC_OK)
            return (double)count / (double)tac__time_unit_of(digits)->per_second;
    return 0;
}

static bool read_margin(tac_study *study, const char *text) {
    char number[64];
    size_t length = strlen(text);
    study->precision.is_relative = text[length - 1] == '%';
    snprintf(number, sizeof number, "%.*s", (int)length - study->precision.is_relative, text);
    double margin = 0;
    if (tac__value_parse(TAC_TYPE(double), number, &margin, NULL))
        margin = seconds_in(text);
    study->precision.margin = study->precision.is_relative ? margin / 100 : margin;
    return length < sizeof number && margin > 0 && isfinite(margin);
}

tac_status tac__precision_read(tac_study *study, tac_error *error) {
    tac_plan *plan = &study->plan;
    tac__sweep given = {0};
    tac_status status = tac__sweep_read(&study->arena, plan->precision, &given, error);
    if (status == TAC_ERR_MEMORY)
        return status;
    if (status || given.count != 1 || !read_margin(study, given.values[0]))
        return tac__error_set(error, TAC_ERR_FORMAT,
                              "the precision \"%.80s\" is not statistic=margin, with a margin "
                              "above 0 such as 2%% or 0.5",
                              plan->precision);
    study->precision.path = given.name;
    plan->runs = plan->runs ? TAC__MAX(plan->runs, 2) : FIRST_BATCH;
    return TAC_OK;
}

static bool has_all_runs(const tac_study *study) {
    for (size_t i = 0; i < tac_study_size(study); i++)
        if (!study->endings[i].results)
            return false;
    return true;
}

static void note_unknown_figure(tac_study *study) {
    const char *path = study->precision.path;
    tac__suggestion nearest = tac__suggestion_for(path, strlen(path));
    for (size_t i = 0; tac_study_figure(study, i); i++)
        tac__suggestion_offer(&nearest, tac_study_figure(study, i));
    tac__error_set(&study->shortfall, TAC_ERR_NAME, "there is no statistic \"%.200s\"%s%s%s", path,
                   nearest.name ? "; did you mean " : "", nearest.name ? nearest.name : "",
                   nearest.name ? "?" : "");
}

/* Infinite if no number will do. A margin shrinks with the square root of the runs. */
static double runs_for(const tac_study *study, size_t point) {
    tac_estimate estimate = tac_study_estimate(study, point, study->precision.path);
    double wanted = study->precision.margin;
    if (study->precision.is_relative)
        wanted *= fabs(estimate.mean);
    if (isnan(estimate.margin) || wanted == 0)
        return INFINITY;
    if (estimate.margin == 0) /* what varies may be rare */
        return ENOUGH_TO_JUDGE;
    double excess = estimate.margin / wanted;
    return ceil((double)study->runs * excess * excess);
}

static void note_out_of_reach(tac_study *study, double needed) {
    const char *path = study->precision.path;
    if (isinf(needed))
        tac__error_set(&study->shortfall, TAC_ERR_RANGE,
                       "at some point of the study, %.200s is 0 or has no value in all %zu runs",
                       path, study->runs);
    else
        tac__error_set(&study->shortfall, TAC_ERR_LIMIT,
                       "%.200s would need about %.2g runs, and a study has at most %d", path,
                       needed * (double)study->points, TAC_RUNS_MAX);
}

size_t tac__study_runs_needed(tac_study *study) {
    size_t runs = study->runs;
    if (!study->precision.path)
        return runs;
    if (!has_all_runs(study)) {
        tac__error_set(&study->shortfall, TAC_ERR_STATE, "a run failed or was halted");
        return runs;
    }
    if (!tac__columns_find(&study->columns, study->precision.path)) {
        note_unknown_figure(study);
        return runs;
    }
    size_t most = TAC_RUNS_MAX / study->points;
    double needed = 0;
    for (size_t point = 0; point < study->points; point++)
        needed = fmax(needed, runs_for(study, point));
    if (needed <= (double)runs)
        return runs;
    if (needed > (double)most && runs >= TAC__MIN(most, ENOUGH_TO_JUDGE)) {
        note_out_of_reach(study, needed);
        return runs;
    }
    size_t next = (size_t)fmin(needed, (double)(runs * MOST_GROWTH));
    return TAC__MIN(TAC__MAX(next, runs + runs / 10), most); /* so that there are few batches */
}
