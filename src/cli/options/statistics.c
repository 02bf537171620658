/* --warm-up, --csv, and the table of statistics. */
#include "cli/options/statistics.h"

#include "cli/parameters.h"

#include <errno.h>
#include <tactus/results.h>

typedef struct {
    tac_time warm_up;
    const char *csv;
} statistics;

extern const tac__feature tac__statistics_feature;

static tac_status check_warm_up(tac__run *run, void *own) {
    tac_time end = ((const statistics *)own)->warm_up;
    if (!tac__run_has(run, "warm-up"))
        return TAC_OK;
    if (end < tac_now(run->sim))
        return tac__error_set(&run->error, TAC_ERR_PAST, "--warm-up: %s is before the start, at %s",
                              tac_time_text(end).text, tac_time_text(tac_now(run->sim)).text);
    if (run->until != TAC__NO_END && end >= run->until)
        return tac__error_set(&run->error, TAC_ERR_RANGE,
                              "--warm-up: %s leaves nothing of a run that ends at %s",
                              tac__time_as_typed(end).text, tac__time_as_typed(run->until).text);
    return TAC_OK;
}

static tac_status warm_up(tac__run *run, void *own) {
    if (!tac__run_has(run, "warm-up"))
        return TAC_OK;
    tac_status status = tac_warm_up(run->sim, ((const statistics *)own)->warm_up);
    if (status == TAC_STOPPED)
        return tac__error_set(&run->error, TAC_ERR_RANGE,
                              "--warm-up: the run stopped at %s, which leaves nothing to measure",
                              tac_time_text(tac_now(run->sim)).text);
    return status == TAC_DEADLINE ? TAC_OK : status;
}

void tac__tell_of_no_statistics(const tac__run *run) {
    fprintf(stderr, "%s: there are no statistics: list each in its model's TAC_STATE\n",
            run->command->name);
}

tac_status tac__csv_write(tac__run *run, tac__csv_writer *write, const void *contents) {
    const char *path = ((const statistics *)tac__run_own(run, &tac__statistics_feature))->csv;
    if (!path)
        return TAC_OK;
    FILE *file = fopen(path, "w");
    tac_status status = file ? write(contents, file) : TAC_ERR_IO;
    if (file && fclose(file))
        status = TAC_ERR_IO;
    if (status)
        tac__error_set(&run->error, status, "--csv: cannot write %s: %s", path, strerror(errno));
    return status;
}

static tac_status write_results(const void *results, FILE *file) {
    return tac_results_write_csv(results, file);
}

static tac_status report(tac__run *run, void *own) {
    (void)own;
    tac_results *results = tac_results_new(run->sim);
    if (!results)
        return TAC_ERR_MEMORY;
    if (!tac_results_count(results) && (tac__run_has(run, "csv") || tac__run_has(run, "warm-up")))
        tac__tell_of_no_statistics(run);
    tac_status printed = tac_results_count(results) ? tac_results_print(results, stdout) : TAC_OK;
    tac_status written = tac__csv_write(run, write_results, results);
    tac_results_free(results);
    return written ? written : printed;
}

static const tac__option options[] = {
    {"warm-up", "TIME", "Reset the statistics at this time from the start",
     offsetof(statistics, warm_up), .type = TAC_TYPE(tac_duration), .excludes = "serve"},
    {"csv", "FILE", "Write the statistics, or with --runs a row for each run",
     offsetof(statistics, csv), .file = TAC__WRITES_FILE, .excludes = "serve"},
    {0},
};

const tac__feature tac__statistics_feature = {"Experiments",
                                              options,
                                              sizeof(statistics),
                                              .is_always_on = true,
                                              .prepare = check_warm_up,
                                              .lead_in = warm_up,
                                              .report = report};
