/* A study as a table of estimates, or as CSV with a row for each run or for each period. */
#include "study/study.h"

#include "statistics/sheet.h"

#include <math.h>
#include <stdlib.h>

static void add_sweep_names(tac__sheet *sheet, const tac_study *study) {
    for (size_t i = 0; i < study->sweep_count; i++)
        tac__sheet_add_text(sheet, study->sweeps[i].name);
}

static void add_point(tac__sheet *sheet, const tac_study *study, size_t point) {
    for (size_t i = 0; i < study->sweep_count; i++)
        tac__sheet_add_text(sheet, tac__sweep_value(study, i, point));
}

static void add_bounds(tac__sheet *sheet, tac_estimate estimate) {
    tac__sheet_add_number(sheet, estimate.mean - estimate.margin);
    tac__sheet_add_number(sheet, estimate.mean + estimate.margin);
}

/* The table. */

static void add_difference(tac__sheet *sheet, const tac_study *study, size_t point,
                           const char *path) {
    size_t baseline = tac_study_baseline(study, point);
    tac_estimate difference = {0, NAN, NAN};
    if (baseline != point)
        difference = tac_study_difference(study, point, baseline, path);
    tac__sheet_add_number(sheet, difference.mean);
    tac__sheet_add_number(sheet, difference.margin);
}

static void add_estimate(tac__sheet *sheet, const tac_study *study, size_t point,
                         const char *path) {
    tac_estimate estimate = tac_study_estimate(study, point, path);
    char runs[48];
    snprintf(runs, sizeof runs, "%zu/%zu", estimate.runs, study->runs);
    add_point(sheet, study, point);
    tac__sheet_add_text(sheet, path);
    if (estimate.runs == study->runs)
        tac__sheet_add_count(sheet, estimate.runs);
    else
        tac__sheet_add_text(sheet, runs);
    tac__sheet_add_number(sheet, estimate.mean);
    tac__sheet_add_number(sheet, estimate.margin);
    add_bounds(sheet, estimate);
    if (study->baseline)
        add_difference(sheet, study, point, path);
}

tac_status tac_study_print(const tac_study *study, FILE *file) {
    static const char *const heads[] = {"statistic", "runs", "mean",       "+/- (95%)",
                                        "low",       "high", "difference", "+/- (95%)"};
    size_t head_count = TAC__LENGTH(heads) - (study->baseline ? 0 : 2);
    tac__sheet sheet = {.columns = study->sweep_count + head_count,
                        .text_columns = study->sweep_count + 1};
    add_sweep_names(&sheet, study);
    for (size_t i = 0; i < head_count; i++)
        tac__sheet_add_text(&sheet, heads[i]);
    for (size_t point = 0; point < study->points; point++)
        for (size_t i = 0; tac_study_figure(study, i); i++)
            add_estimate(&sheet, study, point, tac_study_figure(study, i));
    tac_status status = tac__sheet_finish(&sheet, file);
    if (status || !tac_study_failures(study))
        return status;
    fputs("Where runs failed, the mean is of the survivors alone: it may be biased, and has no "
          "interval.\n",
          file);
    return fflush(file) ? TAC_ERR_IO : TAC_OK;
}

/* A row for each run. */

static const char *verdict_of(tac_status status) {
    if (status < 0)
        return "failed";
    return status == TAC_HALTED ? "halted" : "ok";
}

static void add_run(tac__sheet *sheet, const tac_study *study, size_t index) {
    tac_trial trial = tac_study_trial(study, index);
    tac_outcome outcome = tac_study_outcome(study, index);
    add_point(sheet, study, trial.point);
    tac__sheet_add_count(sheet, trial.config.replication);
    tac__sheet_add_text(sheet, verdict_of(outcome.status));
    for (size_t i = 0; i < study->columns.list.count; i++)
        tac__sheet_add_number(sheet, study->columns.list.items[i]->values[index]);
    tac__sheet_add_text(sheet, outcome.error);
}

tac_status tac_study_write_csv(const tac_study *study, FILE *file) {
    size_t figures = study->columns.list.count;
    tac__sheet sheet = {.is_csv = true, .columns = study->sweep_count + figures + 3};
    add_sweep_names(&sheet, study);
    tac__sheet_add_text(&sheet, "replication");
    tac__sheet_add_text(&sheet, "status");
    for (size_t i = 0; i < figures; i++)
        tac__sheet_add_text(&sheet, tac_study_figure(study, i));
    tac__sheet_add_text(&sheet, "error");
    for (size_t i = 0; i < tac_study_size(study); i++)
        add_run(&sheet, study, i);
    return tac__sheet_finish(&sheet, file);
}

/* A row for each period. */

static tac_series series_of(const tac_study *study, size_t run) {
    const tac_results *results = study->endings[run].results;
    return results ? tac_results_series(results) : (tac_series){0};
}

static bool list_columns(const tac_study *study, tac__columns *columns) {
    for (size_t run = 0; run < tac_study_size(study); run++)
        for (size_t i = 0; i < series_of(study, run).columns; i++)
            if (!tac__columns_get(columns, tac_results_column(study->endings[run].results, i)))
                return false;
    return true;
}

/* The series that goes furthest. Its periods are those of the point. */
static tac_series longest_at(const tac_study *study, size_t point) {
    tac_series longest = {0};
    for (size_t run = point * study->runs; run < (point + 1) * study->runs; run++) {
        tac_series series = series_of(study, run);
        if (series.periods && (!longest.periods ||
                               series.ends[series.periods - 1] > longest.ends[longest.periods - 1]))
            longest = series;
    }
    return longest;
}

/* Each period has a tally for each column, and then one that counts the runs that completed it. */
static void tally_run(const tac_results *results, const tac__columns *columns, tac_series longest,
                      tac_tally *tallies) {
    tac_series series = tac_results_series(results);
    size_t width = columns->list.count + 1;
    for (size_t i = 0; i <= series.columns; i++) {
        const char *name = tac_results_column(results, i);
        size_t number = name ? tac__columns_find(columns, name)->number : width - 1;
        for (size_t period = 0; period < TAC__MIN(series.periods, longest.periods); period++) {
            double value = name ? series.values[period * series.columns + i] : 0;
            if (series.ends[period] == longest.ends[period] && !isnan(value))
                tac_tally_add(&tallies[period * width + number], value);
        }
    }
}

static bool add_periods(tac__sheet *sheet, const tac_study *study, size_t point,
                        const tac__columns *columns) {
    tac_series longest = longest_at(study, point);
    size_t width = columns->list.count + 1;
    tac_tally *tallies = calloc(longest.periods * width + 1, sizeof *tallies);
    if (!tallies)
        return false;
    for (size_t run = point * study->runs; run < (point + 1) * study->runs; run++)
        if (study->endings[run].results)
            tally_run(study->endings[run].results, columns, longest, tallies);
    bool is_fair = !tac__failures_at(study, point);
    for (size_t period = 0; period < longest.periods; period++) {
        const tac_tally *row = &tallies[period * width];
        add_point(sheet, study, point);
        tac__sheet_add_number(sheet, tac_to_seconds(longest.ends[period]));
        tac__sheet_add_count(sheet, row[width - 1].count);
        for (size_t i = 0; i < width - 1; i++) {
            tac_estimate estimate = tac__estimate_from(&row[i], is_fair);
            tac__sheet_add_number(sheet, estimate.mean);
            add_bounds(sheet, estimate);
        }
    }
    free(tallies);
    return true;
}

static bool add_series_heads(tac__sheet *sheet, const tac__columns *columns) {
    static const char *const suffixes[] = {"", ".low", ".high"};
    tac__buffer name = {0};
    tac__sheet_add_text(sheet, "time");
    tac__sheet_add_text(sheet, "runs");
    for (size_t i = 0; i < columns->list.count; i++)
        for (size_t k = 0; k < TAC__LENGTH(suffixes); k++) {
            name.size = 0;
            tac__buffer_add_text(&name, columns->list.items[i]->name);
            tac__buffer_add_text(&name, suffixes[k]);
            if (tac__buffer_text(&name))
                tac__sheet_add_text(sheet, name.data);
        }
    bool fits = !name.status;
    tac__buffer_free(&name);
    return fits;
}

tac_status tac_study_write_series(const tac_study *study, FILE *file) {
    tac__columns columns = {.length = 1};
    bool fits = list_columns(study, &columns);
    tac__sheet sheet = {.is_csv = true, .columns = study->sweep_count + 2 + 3 * columns.list.count};
    add_sweep_names(&sheet, study);
    fits = fits && add_series_heads(&sheet, &columns);
    for (size_t point = 0; fits && point < study->points; point++)
        fits = add_periods(&sheet, study, point, &columns);
    tac__columns_free(&columns);
    if (!fits)
        sheet.cells.status = TAC_ERR_MEMORY;
    return tac__sheet_finish(&sheet, file);
}
