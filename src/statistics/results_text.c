/* One run's results as a table or as CSV. */
#include "statistics/results.h"

#include "base/memory.h"
#include "statistics/sheet.h"

static tac_status write_sheet(const tac_results *results, bool is_csv, FILE *file) {
    static const char *const kinds[] = {"counter", "tally", "level", "histogram"};
    const char *const heads[] = {"statistic",
                                 "kind",
                                 "count",
                                 "mean",
                                 "deviation",
                                 "min",
                                 "max",
                                 "p50",
                                 "p90",
                                 "p99",
                                 is_csv ? "margin" : "+/- (95%)"};
    size_t columns = TAC__LENGTH(heads) - (results->has_margins ? 0 : 1);
    tac__sheet sheet = {.is_csv = is_csv, .columns = columns, .text_columns = 2};
    for (size_t i = 0; i < columns; i++)
        tac__sheet_add_text(&sheet, heads[i]);
    for (size_t i = 0; i < tac_results_count(results); i++) {
        const tac_summary *row = tac_results_at(results, i);
        const double figures[] = {row->mean, row->deviation, row->min, row->max,
                                  row->p50,  row->p90,       row->p99, row->margin};
        tac__sheet_add_text(&sheet, tac_results_path(results, i));
        tac__sheet_add_text(&sheet, kinds[row->kind]);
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
