/* Resetting the statistics of a simulation, and summing them up. */
#include "statistics/results.h"

#include "base/error.h"
#include "base/memory.h"
#include "model/hooks.h"
#include "model/report.h"
#include "ranks/ranks.h"
#include "statistics/periods.h"
#include "statistics/sampling.h"
#include "statistics/sheet.h"
#include "statistics/survey.h"

#include <math.h>
#include <stdlib.h>

/* Resetting. */

typedef struct {
    tac__survey survey;
    const tac_sim *sim;
    tac_error cause;
} resetter;

static void reset(tac__survey *survey, tac_statistic_kind kind, void *statistic) {
    if (kind == TAC_STATISTIC_LEVEL) {
        tac_level *level = statistic;
        *level = (tac_level){.value = level->value,
                             .since = tac_now(TAC__CONTAINER(survey, resetter, survey)->sim)};
    } else if (kind == TAC_STATISTIC_HISTOGRAM) {
        tac_histogram *histogram = statistic;
        *histogram = (tac_histogram){.low = histogram->low, .high = histogram->high};
    } else {
        memset(statistic, 0, tac__statistic_type(kind)->size);
    }
}

/* A hook that saves a copy of a statistic has had only that copy reset. */
static void check_reset(tac__survey *survey, tac_statistic_kind kind, void *statistic) {
    resetter *self = TAC__CONTAINER(survey, resetter, survey);
    if (!self->cause.status && tac__summary_of(tac_now(self->sim), kind, statistic).count)
        tac__error_set(&self->cause, TAC_ERR_MODEL,
                       "cannot reset %.*s: TAC_SAVE must save the statistic itself, not a copy",
                       (int)survey->path.size, survey->path.data);
}

static tac_status reset_all(const tac_sim *sim) {
    const tac__bench *bench = tac__bench_of(tac__model_of(sim));
    resetter self = {.survey.visit = reset, .sim = sim};
    tac__survey_all(&self.survey, sim);
    self.survey.visit = check_reset;
    for (size_t i = 0; i < bench->models.count; i++)
        tac__survey_saved(&self.survey, bench->models.items[i]);
    tac__buffer_free(&self.survey.path);
    if (self.cause.status)
        tac__report(tac__model_of(sim), self.cause.status, "%s", self.cause.message);
    return self.cause.status;
}

tac_status tac_reset_statistics(tac_sim *sim) {
    const tac__model *root = tac__model_of(sim);
    tac_status status = tac__require_host(root, "reset the statistics");
    if (status)
        return status;
    if (!tac__sampling_read(sim))
        return tac_sim_status(sim);
    tac__observe_host_call(root, &(tac__host_call){.kind = TAC__STATISTICS_RESET});
    status = reset_all(sim);
    tac__sampling_note_reset(sim);
    return status;
}

tac_status(tac_warm_up)(tac_sim *sim, tac_time until) {
    tac_status status = tac_run_until(sim, until);
    if (status != TAC_DEADLINE)
        return status;
    tac_status reset_status = tac_reset_statistics(sim);
    return reset_status ? reset_status : status;
}

/* Summing up. */

typedef struct {
    tac__survey survey;
    const tac_sim *sim;
    const tac__sampling *sampling;
    tac__buffer block, text;
} summariser;

/* Returns where it starts. */
static uint64_t add_text(summariser *self, const char *text) {
    size_t start = self->text.size;
    tac__buffer_add(&self->text, text, strlen(text) + 1);
    return start;
}

static void add_row(tac__survey *survey, tac_statistic_kind kind, void *statistic) {
    summariser *self = TAC__CONTAINER(survey, summariser, survey);
    const char *path = tac__buffer_text(&survey->path);
    if (!path)
        return;
    tac__result row = {tac__summary_of(tac_now(self->sim), kind, statistic),
                       .path = add_text(self, path)};
    row.summary.model = survey->model->index;
    const tac__periods *slices = &self->sampling->slices;
    const tac__track *track = tac__periods_find(slices, path);
    if (track)
        row.summary.margin =
            tac__batch_margin(track, tac__periods_count(slices, tac_now(self->sim)));
    tac__buffer_add(&self->block, &row, sizeof row);
}

static void add_series(summariser *self, const tac_results *head) {
    const tac__periods *series = &self->sampling->series;
    for (size_t period = 0; period < head->periods; period++) {
        bool is_closed = period < series->ends.count;
        tac_time end = is_closed ? series->ends.items[period] : tac_now(self->sim);
        tac__buffer_add(&self->block, &end, sizeof end);
    }
    for (size_t period = 0; period < head->periods; period++)
        for (size_t i = 0; i < head->columns; i++) {
            tac__sample sample = tac__track_at(series->tracks.items[i], period);
            double value = sample.weight > 0 ? sample.figure : NAN;
            tac__buffer_add(&self->block, &value, sizeof value);
        }
    for (size_t i = 0; i < head->columns; i++) {
        uint64_t start = add_text(self, series->tracks.items[i]->path);
        tac__buffer_add(&self->block, &start, sizeof start);
    }
}

static size_t chain_for(const tac_results *results, const char *path) {
    uint64_t hash = 0;
    for (const char *at = path; *at; at++)
        hash = (hash ^ (unsigned char)*at) * UINT64_C(0x100000001B3);
    return (size_t)((hash * TAC__GOLDEN_RATIO >> 32) % results->count);
}

static void index_paths(tac_results *results) {
    for (size_t i = results->count; i-- > 0;) {
        tac__result *head = &results->rows[chain_for(results, tac_results_path(results, i))];
        results->rows[i].next = head->chain;
        head->chain = i + 1;
    }
}

static tac_results *summarise(summariser *self) {
    tac__survey_all(&self->survey, self->sim);
    tac_results head = {.count = self->block.size / sizeof(tac__result),
                        .periods = tac__periods_count(&self->sampling->series, tac_now(self->sim)),
                        .columns = self->sampling->series.tracks.count,
                        .has_margins = self->sampling->slices.length > 0};
    add_series(self, &head);
    if (self->text.size)
        tac__buffer_add(&self->block, self->text.data, self->text.size);
    head.size = sizeof head + self->block.size;
    bool is_whole = !self->survey.path.status && !self->block.status && !self->text.status;
    tac_results *results = is_whole ? malloc(head.size) : NULL;
    if (results)
        *results = head;
    if (results && self->block.size) {
        memcpy(results->rows, self->block.data, self->block.size);
        index_paths(results);
    }
    return results;
}

tac_results *tac_results_new(const tac_sim *sim) {
    const tac__model *root = tac__model_of(sim);
    if (tac__bench_of(root)->stage == TAC__RUNNING && tac__require_host(root, "read the results"))
        return NULL;
    if (tac__ranks_gather(tac__bench_of(root)))
        return NULL;
    summariser self = {.survey.visit = add_row, .sim = sim, .sampling = tac__sampling_read(sim)};
    tac_results *results = self.sampling ? summarise(&self) : NULL;
    tac__buffer_free(&self.survey.path);
    tac__buffer_free(&self.block);
    tac__buffer_free(&self.text);
    return results;
}

void tac_results_free(tac_results *results) {
    free(results);
}

/* Reading. */

tac_series tac_results_series(const tac_results *results) {
    const tac_time *ends = (const void *)(results->rows + results->count);
    return (tac_series){results->periods, results->columns, ends,
                        (const void *)(ends + results->periods)};
}

static const uint64_t *column_starts(const tac_results *results) {
    return (const void *)(tac_results_series(results).values + results->periods * results->columns);
}

static const char *text_of(const tac_results *results) {
    return (const char *)(column_starts(results) + results->columns);
}

const char *tac_results_column(const tac_results *results, size_t index) {
    return index < results->columns ? text_of(results) + column_starts(results)[index] : NULL;
}

size_t tac_results_count(const tac_results *results) {
    return results->count;
}

const char *tac_results_path(const tac_results *results, size_t index) {
    return index < results->count ? text_of(results) + results->rows[index].path : NULL;
}

const tac_summary *tac_results_at(const tac_results *results, size_t index) {
    return index < results->count ? &results->rows[index].summary : NULL;
}

const tac_summary *tac_results_find(const tac_results *results, const char *path) {
    size_t row = results->count ? results->rows[chain_for(results, path)].chain : 0;
    while (row && strcmp(tac_results_path(results, row - 1), path) != 0)
        row = results->rows[row - 1].next;
    return row ? tac_results_at(results, row - 1) : NULL;
}

/* One run's results as a table or as CSV. */

const char *tac__summary_column(size_t index) {
    static const char *const names[TAC__SUMMARY_COLUMNS] = {"statistic", "kind", "count", "mean",
                                                            "deviation", "min",  "max",   "p50",
                                                            "p90",       "p99",  "margin"};
    return names[index];
}

const char *tac__statistic_kind_name(tac_statistic_kind kind) {
    static const char *const names[] = {"counter", "tally", "level", "histogram"};
    return names[kind];
}

static tac_status write_sheet(const tac_results *results, bool is_csv, FILE *file) {
    size_t margin = TAC__SUMMARY_COLUMNS - 1;
    size_t columns = results->has_margins ? TAC__SUMMARY_COLUMNS : margin;
    tac__sheet sheet = {.is_csv = is_csv, .columns = columns, .text_columns = 2};
    for (size_t i = 0; i < columns; i++)
        tac__sheet_add_text(&sheet, i == margin && !is_csv ? "+/- (95%)" : tac__summary_column(i));
    for (size_t i = 0; i < tac_results_count(results); i++) {
        const tac_summary *row = tac_results_at(results, i);
        const double figures[] = {row->mean, row->deviation, row->min, row->max,
                                  row->p50,  row->p90,       row->p99, row->margin};
        tac__sheet_add_text(&sheet, tac_results_path(results, i));
        tac__sheet_add_text(&sheet, tac__statistic_kind_name(row->kind));
        tac__sheet_add_count(&sheet, row->count);
        for (size_t k = 0; k < columns - 3; k++)
            tac__sheet_add_number(&sheet, figures[k]);
    }
    return tac__sheet_finish(&sheet, file);
}

tac_status tac_results_print(const tac_results *results, FILE *file) {
    return write_sheet(results, false, file);
}

tac_status tac_results_write_csv(const tac_results *results, FILE *file) {
    return write_sheet(results, true, file);
}

tac_status tac_results_write_series(const tac_results *results, FILE *file) {
    tac_series series = tac_results_series(results);
    tac__sheet sheet = {.is_csv = true, .columns = 1 + series.columns};
    tac__sheet_add_text(&sheet, "time");
    for (size_t i = 0; i < series.columns; i++)
        tac__sheet_add_text(&sheet, tac_results_column(results, i));
    for (size_t period = 0; period < series.periods; period++) {
        tac__sheet_add_number(&sheet, tac_to_seconds(series.ends[period]));
        for (size_t i = 0; i < series.columns; i++)
            tac__sheet_add_number(&sheet, series.values[period * series.columns + i]);
    }
    return tac__sheet_finish(&sheet, file);
}
