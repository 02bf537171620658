/* The figures of a study's runs, and what they say together. */
#include "study/study.h"

#include "base/buffer.h"
#include "statistics/summary.h"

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
