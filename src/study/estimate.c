/* Lining up the results of a study's runs by name, and estimating from them. */
#include "study/study.h"

#include "base/buffer.h"
#include "statistics/results.h"
#include "study/student.h"

#include <math.h>
#include <search.h>

static int compare_names(const void *a, const void *b) {
    return strcmp(((const tac__column *)a)->name, ((const tac__column *)b)->name);
}

static tac__column *find_column(const tac_study *study, const char *name) {
    tac__column **found =
        tfind(&(tac__column){.name = name}, &study->columns_by_name, compare_names);
    return found ? *found : NULL;
}

static tac__column *add_column(tac_study *study, const char *name) {
    size_t runs = tac_study_size(study);
    tac__column *column = tac__arena_new(&study->arena, tac__column);
    char *kept = tac__arena_take(&study->arena, strlen(name) + 1, 1);
    double *values = tac__arena_take(&study->arena, runs * sizeof *values, alignof(double));
    if (!column || !kept || !values)
        return NULL;
    *column = (tac__column){memcpy(kept, name, strlen(name) + 1), values};
    for (size_t i = 0; i < runs; i++)
        values[i] = NAN;
    bool is_listed = tac__vector_push(NULL, &study->columns, column) &&
                     tsearch(column, &study->columns_by_name, compare_names);
    return is_listed ? column : NULL;
}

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
    if (!name)
        return false;
    tac__column *column = find_column(self->study, name);
    if (!column)
        column = add_column(self->study, name);
    if (!column)
        return false;
    column->values[self->run] = figure;
    return true;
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
    collator self = {.study = study};
    bool fits = true;
    for (; self.run < tac_study_size(study); self.run++) {
        const tac_results *results = study->endings[self.run].results;
        for (size_t i = 0; fits && results && i < results->count; i++)
            fits = add_summary(&self, tac_results_path(results, i), tac_results_at(results, i));
    }
    tac__buffer_free(&self.name);
    return fits ? TAC_OK : TAC_ERR_MEMORY;
}

void tac__study_free_columns(tac_study *study) {
    tdestroy(study->columns_by_name, tac__arena_leave);
    tac__vector_free(NULL, &study->columns);
}

tac_estimate tac__column_estimate(const tac_study *study, const tac__column *column, size_t point) {
    tac_tally tally = {0};
    for (size_t run = point * study->runs; run < (point + 1) * study->runs; run++)
        if (!isnan(column->values[run]))
            tac_tally_add(&tally, column->values[run]);
    tac_summary summary = tac__tally_summary(&tally);
    double factor = tally.count > 1 ? tac__student_975(tally.count - 1) : NAN;
    return (tac_estimate){tally.count, summary.mean,
                          factor * summary.deviation / sqrt((double)tally.count)};
}

tac_estimate tac_study_estimate(const tac_study *study, size_t point, const char *path) {
    const tac__column *column = point < study->points ? find_column(study, path) : NULL;
    return column ? tac__column_estimate(study, column, point) : (tac_estimate){0, NAN, NAN};
}
