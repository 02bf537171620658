/* A study as a table of estimates, or as CSV with a row for each run. */
#include "study/study.h"

#include "statistics/sheet.h"

static void add_sweep_names(tac__sheet *sheet, const tac_study *study) {
    for (size_t i = 0; i < study->sweep_count; i++)
        tac__sheet_add_text(sheet, study->sweeps[i].name);
}

static void add_point(tac__sheet *sheet, const tac_study *study, size_t point) {
    for (size_t i = 0; i < study->sweep_count; i++)
        tac__sheet_add_text(sheet, tac__sweep_value(study, i, point));
}

static void add_estimate(tac__sheet *sheet, const tac_study *study, const tac__column *column,
                         size_t point) {
    tac_estimate estimate = tac__column_estimate(study, column, point);
    add_point(sheet, study, point);
    tac__sheet_add_text(sheet, column->name);
    tac__sheet_add_count(sheet, estimate.runs);
    tac__sheet_add_number(sheet, estimate.mean);
    tac__sheet_add_number(sheet, estimate.margin);
    tac__sheet_add_number(sheet, estimate.mean - estimate.margin);
    tac__sheet_add_number(sheet, estimate.mean + estimate.margin);
}

tac_status tac_study_print(const tac_study *study, FILE *file) {
    static const char *const heads[] = {"statistic", "runs", "mean", "+/- (95%)", "low", "high"};
    tac__sheet sheet = {.columns = study->sweep_count + TAC__LENGTH(heads),
                        .text_columns = study->sweep_count + 1};
    add_sweep_names(&sheet, study);
    for (size_t i = 0; i < TAC__LENGTH(heads); i++)
        tac__sheet_add_text(&sheet, heads[i]);
    for (size_t point = 0; point < study->points; point++)
        for (size_t i = 0; i < study->columns.count; i++)
            add_estimate(&sheet, study, study->columns.items[i], point);
    return tac__sheet_finish(&sheet, file);
}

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
    for (size_t i = 0; i < study->columns.count; i++)
        tac__sheet_add_number(sheet, study->columns.items[i]->values[index]);
    tac__sheet_add_text(sheet, outcome.error);
}

tac_status tac_study_write_csv(const tac_study *study, FILE *file) {
    tac__sheet sheet = {.is_csv = true, .columns = study->sweep_count + study->columns.count + 3};
    add_sweep_names(&sheet, study);
    tac__sheet_add_text(&sheet, "replication");
    tac__sheet_add_text(&sheet, "status");
    for (size_t i = 0; i < study->columns.count; i++)
        tac__sheet_add_text(&sheet, study->columns.items[i]->name);
    tac__sheet_add_text(&sheet, "error");
    for (size_t i = 0; i < tac_study_size(study); i++)
        add_run(&sheet, study, i);
    return tac__sheet_finish(&sheet, file);
}
