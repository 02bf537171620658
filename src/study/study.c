/* The plan of a study, and the numbering of its runs. */
#include "study/study.h"

#include "base/error.h"
#include "codec/parse.h"
#include "os/thread.h"

#include <math.h>
#include <stdlib.h>

/* Planning. */

static const tac__sweep *find_sweep(const tac_study *study, const char *name) {
    for (size_t i = 0; i < study->sweep_count; i++)
        if (strcmp(study->sweeps[i].name, name) == 0)
            return &study->sweeps[i];
    return NULL;
}

static tac_status add_sweep(tac_study *study, const char *text, tac_error *error) {
    tac__sweep *sweep = &study->sweeps[study->sweep_count];
    tac_status status = tac__sweep_read(&study->arena, text, sweep, error);
    if (status)
        return status;
    if (find_sweep(study, sweep->name))
        return tac__error_set(error, TAC_ERR_NAME, "%.80s is swept twice", sweep->name);
    study->sweep_count++;
    study->points = TAC__MIN(study->points * sweep->count, TAC_RUNS_MAX + 1);
    return TAC_OK;
}

static tac_status set_baseline(tac_study *study, const char *text, tac_error *error) {
    tac__sweep given = {0};
    tac_status status = tac__sweep_read(&study->arena, text, &given, error);
    if (status == TAC_ERR_MEMORY)
        return status;
    if (status || given.count != 1)
        return tac__error_set(error, TAC_ERR_FORMAT, "the baseline \"%.80s\" is not name=value",
                              text);
    study->baseline = find_sweep(study, given.name);
    if (!study->baseline)
        return tac__error_set(error, TAC_ERR_NAME, "the baseline names %.80s, which is not swept",
                              given.name);
    study->baseline_value = tac__sweep_find(study->baseline, given.values[0]);
    if (study->baseline_value == study->baseline->count)
        return tac__error_set(
            error, TAC_ERR_RANGE,
            "the baseline, %.80s, is not among the values that %.80s is swept over",
            given.values[0], given.name);
    return TAC_OK;
}

/* With fewer runs than threads, each run has several. */
static void deal_threads(tac_study *study) {
    tac_config *config = &study->plan.config;
    unsigned cores = TAC__MIN(tac__cpu_count(), TAC_THREADS_MAX);
    unsigned threads = study->threads;
    if (!threads || (threads > cores && !config->always_share))
        threads = cores;
    study->workers = (unsigned)TAC__MIN(threads, tac__study_turns(study));
    config->threads = threads / study->workers;
}

tac_status tac__study_extend(tac_study *study, size_t runs) {
    tac__ending *endings = calloc(study->points * runs, sizeof *endings);
    if (!endings)
        return TAC_ERR_MEMORY;
    for (size_t point = 0; point < study->points; point++)
        for (size_t run = 0; run < runs; run++)
            endings[point * runs + run] = run < study->runs
                                              ? study->endings[point * study->runs + run]
                                              : (tac__ending){.status = TAC_HALTED};
    free(study->endings);
    study->endings = endings;
    study->earlier_runs = study->runs;
    study->runs = runs;
    deal_threads(study);
    return TAC_OK;
}

static tac_status lay_out(tac_study *study, tac_error *error) {
    tac_plan *plan = &study->plan;
    for (size_t i = 0; i < TAC_SWEEPS_MAX; i++) {
        tac_status status = plan->sweeps[i] ? add_sweep(study, plan->sweeps[i], error) : TAC_OK;
        if (status)
            return status;
    }
    tac_status status = plan->baseline ? set_baseline(study, plan->baseline, error) : TAC_OK;
    if (!status && plan->precision)
        status = tac__precision_read(study, error);
    if (status)
        return status;
    if (TAC__MAX(plan->runs, 1) > TAC_RUNS_MAX / study->points)
        return tac__error_set(error, TAC_ERR_LIMIT, "a study has at most %d runs", TAC_RUNS_MAX);
    if (plan->config.threads > TAC_THREADS_MAX)
        return tac__error_set(error, TAC_ERR_RANGE, "a study has at most %d threads",
                              TAC_THREADS_MAX);
    if (plan->runs && !plan->config.replication)
        plan->config.replication = 1;
    return tac__study_extend(study, TAC__MAX(plan->runs, 1)) ? tac__error_no_memory(error) : TAC_OK;
}

tac_study *tac__study_new(const tac_plan *plan, tac_error *error) {
    tac_study *study = malloc(sizeof *study);
    if (!study) {
        tac__error_no_memory(error);
        return NULL;
    }
    *study = (tac_study){.plan = *plan, .points = 1, .shares = 1, .threads = plan->config.threads};
    bool has_lock = uv_mutex_init(&study->arena_lock) == 0;
    if (!has_lock || !tac__file_claims_init(&study->files)) {
        if (has_lock)
            uv_mutex_destroy(&study->arena_lock);
        free(study);
        tac__error_no_memory(error);
        return NULL;
    }
    if (lay_out(study, error) == TAC_OK)
        return study;
    tac_study_free(study);
    return NULL;
}

void tac_study_free(tac_study *study) {
    if (!study)
        return;
    uv_mutex_destroy(&study->arena_lock);
    tac__file_claims_free(&study->files);
    free(study->endings);
    tac__columns_free(&study->columns);
    tac__arena_free(&study->arena);
    free(study);
}

/* Reading. */

size_t tac_study_size(const tac_study *study) {
    return study->points * study->runs;
}

size_t tac_study_failures(const tac_study *study) {
    size_t failures = 0;
    for (size_t i = 0; i < tac_study_size(study); i++)
        if (study->endings[i].status < 0)
            failures++;
    return failures;
}

const char *tac_study_shortfall(const tac_study *study) {
    return study->shortfall.message;
}

size_t tac_study_points(const tac_study *study) {
    return study->points;
}

const char *tac_study_sweep(const tac_study *study, size_t index) {
    return index < study->sweep_count ? study->sweeps[index].name : NULL;
}

tac_trial tac_study_trial(const tac_study *study, size_t index) {
    tac_trial trial = {study, index, index / study->runs, study->plan.config};
    trial.config.replication += index % study->runs;
    return trial;
}

tac_outcome tac_study_outcome(const tac_study *study, size_t index) {
    const tac__ending *ending = &study->endings[index];
    const char *meaning = ending->status < 0 ? tac_status_meaning(ending->status) : "";
    return (tac_outcome){ending->status, ending->error ? ending->error : meaning, ending->results};
}

/* How far apart the points are that differ only by one step of a sweep. */
static size_t stride_of(const tac_study *study, const tac__sweep *sweep) {
    size_t stride = 1;
    while (++sweep != study->sweeps + study->sweep_count)
        stride *= sweep->count;
    return stride;
}

const char *tac__sweep_value(const tac_study *study, size_t index, size_t point) {
    const tac__sweep *sweep = &study->sweeps[index];
    return sweep->values[point / stride_of(study, sweep) % sweep->count];
}

size_t tac_study_baseline(const tac_study *study, size_t point) {
    if (!study->baseline)
        return point;
    size_t stride = stride_of(study, study->baseline);
    return point - point / stride % study->baseline->count * stride +
           study->baseline_value * stride;
}

const char *tac_trial_text(const tac_trial *trial, const char *name) {
    const tac_study *study = trial->study;
    const tac__sweep *sweep = find_sweep(study, name);
    return sweep ? tac__sweep_value(study, (size_t)(sweep - study->sweeps), trial->point) : NULL;
}

double tac_trial_number(const tac_trial *trial, const char *name) {
    const char *text = tac_trial_text(trial, name);
    double number = NAN;
    if (text)
        tac__value_parse(TAC_TYPE(double), text, &number, NULL);
    return number;
}
