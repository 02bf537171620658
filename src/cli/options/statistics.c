/* --warm-up, --csv, --series, --batch-means, and the table of statistics. */
#include "archive/archive.h"
#include "cli/files.h"
#include "cli/parameters.h"
#include "cli/publish.h"
#include "model/hooks.h"

#include <math.h>
#include <tactus/series.h>

/* When the statistics were reset, if a checkpoint does not say. */
enum { UNKNOWN = -1 };

typedef struct {
    tac_time warm_up;
    const char *csv, *series;
    tac_duration every;
    tac__texts columns;
    bool wants_batch_means;

    bool is_warming_up;
    tac_time reset_at; /* by a warm-up, perhaps in an earlier leg; or 0 */
    tac__checkpoint_hook hook;
} statistics;

/* Before the run. */

static void keep_reset(tac__checkpoint_hook *hook, tac_archive *archive) {
    tac__keep(archive, "time", TAC_TYPE(tac_time),
              &TAC__CONTAINER(hook, statistics, hook)->reset_at);
}

static void note_restore(tac__checkpoint_hook *hook, bool was_saved) {
    if (!was_saved)
        TAC__CONTAINER(hook, statistics, hook)->reset_at = UNKNOWN;
}

static tac_status equip(tac__run *run, void *own) {
    statistics *self = own;
    self->hook = (tac__checkpoint_hook){
        .name = "warm-up", .keep_whole = keep_reset, .restored = note_restore};
    tac__add_checkpoint_hook(tac__bench_of(tac__model_of(run->sim)), &self->hook);
    return TAC_OK;
}

static tac_status check_warm_up(tac__run *run, statistics *self) {
    if (!tac__run_has(run, "warm-up"))
        return TAC_OK;
    if (self->warm_up < 0)
        return tac__error_set(&run->error, TAC_ERR_PAST, "--warm-up: %s is before the start",
                              tac_time_text(self->warm_up).text);
    if (run->until != TAC__NO_END && self->warm_up >= run->until)
        return tac__error_set(
            &run->error, TAC_ERR_RANGE, "--warm-up: %s leaves nothing of a run that ends at %s",
            tac__time_as_typed(self->warm_up).text, tac__time_as_typed(run->until).text);
    self->is_warming_up = self->warm_up >= tac_now(run->sim);
    if (self->is_warming_up || self->reset_at == self->warm_up || self->reset_at == UNKNOWN)
        return TAC_OK;
    return tac__error_set(
        &run->error, TAC_ERR_PAST,
        "--warm-up: the checkpoint is of %s, and its statistics were not reset at "
        "%s: give the warm-up that it had, or a later one",
        tac__time_as_typed(tac_now(run->sim)).text, tac__time_as_typed(self->warm_up).text);
}

static tac_status check_series_size(tac__run *run, const statistics *self) {
    tac_results *results = tac_results_new(run->sim);
    if (!results)
        return TAC_ERR_MEMORY;
    size_t columns = TAC__MAX(tac_results_series(results).columns, 1);
    tac_results_free(results);
    if (run->until == TAC__NO_END ||
        (run->until - tac_now(run->sim)) / self->every + 2 <= (int64_t)(TAC_SERIES_MAX / columns))
        return TAC_OK;
    return tac__error_set(&run->error, TAC_ERR_LIMIT,
                          "--every: periods of %s would give the series over %d values",
                          tac__time_as_typed(self->every).text, TAC_SERIES_MAX);
}

static tac_status start_series(tac__run *run, const statistics *self) {
    if (self->every <= 0)
        return tac__error_set(&run->error, TAC_ERR_RANGE, "--every needs a time above 0");
    tac_status status = tac__spare_earlier_leg(run, "series", tac__series_starts_before);
    if (!status)
        status = tac_series_start(run->sim, self->every);
    for (size_t i = 0; !status && i < self->columns.count; i++)
        status = tac_series_add(run->sim, self->columns.items[i]);
    return status ? status : check_series_size(run, self);
}

static tac_status check_batch_means(tac__run *run, const statistics *self) {
    tac_time start = self->is_warming_up ? self->warm_up : tac_now(run->sim);
    if (run->until == TAC__NO_END || run->until <= start)
        return tac__error_set(&run->error, TAC_ERR_RANGE,
                              "--batch-means needs --until, to know how long a batch is");
    if (tac_now(run->sim) > 0 && !self->is_warming_up)
        return tac__error_set(&run->error, TAC_ERR_STATE,
                              "--batch-means needs all that the statistics have seen: after a "
                              "restore, give a --warm-up of %s or later",
                              tac__time_as_typed(start).text);
    return TAC_OK;
}

static tac_status prepare(tac__run *run, void *own) {
    statistics *self = own;
    tac_status status = check_warm_up(run, self);
    if (!status && self->series)
        status = start_series(run, self);
    return status || !self->wants_batch_means ? status : check_batch_means(run, self);
}

static tac_status warm_up(tac__run *run, statistics *self) {
    tac_status status = tac_warm_up(run->sim, self->warm_up);
    if (status == TAC_STOPPED)
        return tac__error_set(&run->error, TAC_ERR_RANGE,
                              "--warm-up: the run stopped at %s, which leaves nothing to measure",
                              tac_time_text(tac_now(run->sim)).text);
    if (status != TAC_DEADLINE)
        return status;
    self->is_warming_up = false;
    self->reset_at = self->warm_up;
    return TAC_OK;
}

static tac_status lead_in(tac__run *run, void *own) {
    statistics *self = own;
    tac_status status = self->is_warming_up ? warm_up(run, self) : TAC_OK;
    if (status || !self->wants_batch_means)
        return status;
    return tac_batch_means_start(run->sim, run->until - tac_now(run->sim));
}

/* After it. */

static tac_status print_table(const void *results, FILE *file) {
    return tac_results_print(results, file);
}

static tac_status write_csv(const void *results, FILE *file) {
    return tac_results_write_csv(results, file);
}

static tac_status write_series(const void *results, FILE *file) {
    return tac_results_write_series(results, file);
}

static void tell_of_missing_margins(const tac__run *run, const tac_results *results) {
    for (size_t i = 0; i < tac_results_count(results); i++) {
        const tac_summary *row = tac_results_at(results, i);
        if (row->count && isnan(row->margin)) {
            fprintf(stderr,
                    "%s: a statistic with no interval changes too slowly or rarely for so short a "
                    "run\n",
                    run->command->name);
            return;
        }
    }
}

static tac_status report(tac__run *run, void *own) {
    const statistics *self = own;
    if (self->is_warming_up) {
        fprintf(stderr, "%s: there are no results, since the warm-up lasts until %s\n",
                run->command->name, tac__time_as_typed(self->warm_up).text);
        return TAC_OK;
    }
    tac_results *results = tac_results_new(run->sim);
    if (!results)
        return tac_sim_status(run->sim) ? tac_sim_status(run->sim) : TAC_ERR_MEMORY;
    bool has_any = tac_results_count(results) > 0;
    if (!has_any && (self->csv || self->wants_batch_means || tac__run_has(run, "warm-up") ||
                     (self->series && !self->columns.count)))
        tac__tell_of_no_statistics(run);
    tac_status status = tac__results_publish(
        run, &(tac__results_forms){results, has_any ? print_table : NULL, write_csv, write_series});
    if (self->wants_batch_means)
        tell_of_missing_margins(run, results);
    tac_results_free(results);
    return status;
}

static const tac__option options[] = {
    {"warm-up", "TIME", "Reset the statistics at this time from the start",
     offsetof(statistics, warm_up), .type = TAC_TYPE(tac_duration), .excludes = "serve"},
    {"csv", "FILE", "Write the statistics, or with --runs a row for each run",
     offsetof(statistics, csv), .file = TAC__WRITES_FILE, .may_be_stdout = true,
     .excludes = "serve"},
    {"series", "FILE", "Write the statistics by period, as CSV", offsetof(statistics, series),
     .file = TAC__WRITES_FILE, .may_be_stdout = true, .needs = "every",
     .excludes = "check list serve"},
    {"every", "TIME", "The length of those periods", offsetof(statistics, every),
     .type = TAC_TYPE(tac_duration), .needs = "series"},
    {"column", "PATH", "Add a member of a model to that series", offsetof(statistics, columns),
     .repeats = true, .needs = "series"},
    {"batch-means", .help = "Give one long run confidence intervals",
     offsetof(statistics, wants_batch_means), .excludes = "runs serve sweep"},
    {0},
};

const tac__feature tac__statistics_feature = {"Experiments",      options,
                                              sizeof(statistics), .is_always_on = true,
                                              .equip = equip,     .prepare = prepare,
                                              .lead_in = lead_in, .report = report};
