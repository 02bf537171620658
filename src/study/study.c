#include "study/study.h"

#include "base/error.h"
#include "base/thread_pool.h"
#include "codec/parse.h"
#include "codec/text.h"
#include "os/thread.h"
#include "statistics/results.h"

#include <math.h>
#include <stdlib.h>

/* Planning. */

static tac_status read_sweep(tac__arena *arena, const char *text, tac__sweep *sweep,
                             tac_error *error) {
    size_t size = strlen(text) + 1;
    char *rest = tac__arena_take(arena, size, 1);
    sweep->values = tac__arena_take(arena, size * sizeof(char *), alignof(char *));
    if (!rest || !sweep->values)
        return tac__error_no_memory(error);
    memcpy(rest, text, size);
    sweep->name = tac__trim(strsep(&rest, "="));
    bool is_whole = *sweep->name && rest;
    while (is_whole && rest) {
        const char *value = tac__trim(strsep(&rest, ","));
        sweep->values[sweep->count++] = value;
        is_whole = *value != '\0';
    }
    if (is_whole)
        return TAC_OK;
    return tac__error_set(error, TAC_ERR_FORMAT,
                          "the sweep \"%.80s\" is not name=a,b,c with no part empty", text);
}

static const tac__sweep *find_sweep(const tac_study *study, const char *name) {
    for (size_t i = 0; i < study->sweep_count; i++)
        if (strcmp(study->sweeps[i].name, name) == 0)
            return &study->sweeps[i];
    return NULL;
}

static tac_status add_sweep(tac_study *study, const char *text, tac_error *error) {
    tac__sweep *sweep = &study->sweeps[study->sweep_count];
    tac_status status = read_sweep(&study->arena, text, sweep, error);
    if (status)
        return status;
    if (find_sweep(study, sweep->name))
        return tac__error_set(error, TAC_ERR_NAME, "%.80s is swept twice", sweep->name);
    study->sweep_count++;
    study->points = TAC__MIN(study->points * sweep->count, TAC_RUNS_MAX + 1);
    return TAC_OK;
}

/* With fewer runs than threads, each run has several. */
static void deal_threads(tac_study *study) {
    tac_config *config = &study->plan.config;
    unsigned cores = TAC__MIN(tac__cpu_count(), TAC_THREADS_MAX);
    if (!config->threads || (config->threads > cores && !config->always_share))
        config->threads = cores;
    study->workers = (unsigned)TAC__MIN(config->threads, tac_study_size(study));
    config->threads /= study->workers;
}

static tac_status lay_out(tac_study *study, tac_error *error) {
    tac_plan *plan = &study->plan;
    for (size_t i = 0; i < TAC_SWEEPS_MAX; i++) {
        tac_status status = plan->sweeps[i] ? add_sweep(study, plan->sweeps[i], error) : TAC_OK;
        if (status)
            return status;
    }
    if (study->runs > TAC_RUNS_MAX / study->points)
        return tac__error_set(error, TAC_ERR_LIMIT, "a study has at most %d runs", TAC_RUNS_MAX);
    if (plan->config.threads > TAC_THREADS_MAX)
        return tac__error_set(error, TAC_ERR_RANGE, "a study has at most %d threads",
                              TAC_THREADS_MAX);
    if (plan->runs && !plan->config.replication)
        plan->config.replication = 1;
    deal_threads(study);
    study->endings = calloc(tac_study_size(study), sizeof *study->endings);
    if (!study->endings)
        return tac__error_no_memory(error);
    for (size_t i = 0; i < tac_study_size(study); i++)
        study->endings[i].status = TAC_HALTED;
    return TAC_OK;
}

tac_study *tac__study_new(const tac_plan *plan, tac_error *error) {
    tac_study *study = malloc(sizeof *study);
    if (!study) {
        tac__error_no_memory(error);
        return NULL;
    }
    *study = (tac_study){.plan = *plan, .points = 1, .shares = 1, .runs = TAC__MAX(plan->runs, 1)};
    if (uv_mutex_init(&study->arena_lock) != 0) {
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
    free(study->endings);
    tac__study_free_columns(study);
    tac__arena_free(&study->arena);
    free(study);
}

/* Running. */

typedef struct {
    tac__job job;
    tac_study *study;
    tac__performer *perform;
    atomic_size_t next;
    uv_mutex_t lock;
    size_t done;
} study_job;

static void report_progress(study_job *self) {
    const tac_plan *plan = &self->study->plan;
    uv_mutex_lock(&self->lock);
    if (plan->progress)
        plan->progress(++self->done, tac_study_size(self->study), plan->context);
    uv_mutex_unlock(&self->lock);
}

static size_t claim(study_job *self) {
    return atomic_fetch_add(&self->next, self->study->shares);
}

static void claim_runs(tac__job *job, unsigned worker) {
    (void)worker;
    study_job *self = TAC__CONTAINER(job, study_job, job);
    size_t size = tac_study_size(self->study);
    for (size_t index = claim(self); index < size; index = claim(self)) {
        tac_trial trial = tac_study_trial(self->study, index);
        self->perform(self->study, &trial);
        if (self->study->endings[index].status == TAC_HALTED)
            atomic_store(&self->next, size);
        else
            report_progress(self);
    }
}

tac_status tac__study_perform(tac_study *study, tac__performer *perform) {
    study_job self = {
        .job.work = claim_runs, .study = study, .perform = perform, .next = study->share};
    tac__thread_pool thread_pool;
    if (uv_mutex_init(&self.lock) != 0)
        return TAC_ERR_MEMORY;
    tac__thread_pool_init(&thread_pool, study->workers, study->plan.config.threads == 1);
    tac__thread_pool_run(&thread_pool, &self.job, 0);
    tac__thread_pool_free(&thread_pool);
    uv_mutex_destroy(&self.lock);
    return TAC_OK;
}

/* Left on the heap, small blocks would outlive their simulations and split the space that those
 * free, which can waste kilobytes for each run. */
static void *keep_copy(tac_study *study, const void *data, size_t size) {
    uv_mutex_lock(&study->arena_lock);
    void *copy = tac__arena_take(&study->arena, size, alignof(tac_results));
    uv_mutex_unlock(&study->arena_lock);
    return copy ? memcpy(copy, data, size) : NULL;
}

void tac__study_record(tac_study *study, size_t index, tac_status status, const char *error,
                       tac_results *results) {
    tac__ending *ending = &study->endings[index];
    bool is_complete = status >= 0 && status != TAC_HALTED;
    if (is_complete && results)
        ending->results = keep_copy(study, results, results->size);
    if (status < 0 && *error)
        ending->error = keep_copy(study, error, strlen(error) + 1);
    ending->status = is_complete && !ending->results ? TAC_ERR_MEMORY : status;
    tac_results_free(results);
}

/* A trial that ignores an error of its simulation has failed all the same. */
static void perform_planned(tac_study *study, const tac_trial *trial) {
    tac_sim *sim = tac_sim_new(&trial->config);
    if (!sim) {
        tac__study_record(study, trial->index, TAC_ERR_MEMORY, "", NULL);
        return;
    }
    tac_status status = study->plan.trial(sim, trial, study->plan.context);
    tac_status health = tac_sim_status(sim);
    tac__study_record(study, trial->index, health < 0 ? health : status, tac_sim_error(sim),
                      tac_results_new(sim));
    tac_sim_free(sim);
}

tac_study *tac_study_run(const tac_plan *plan, tac_error *error) {
    if (!plan->trial) {
        tac__error_set(error, TAC_ERR_ARGUMENT, "the plan has no trial");
        return NULL;
    }
    tac_study *study = tac__study_new(plan, error);
    if (!study || (!tac__study_perform(study, perform_planned) && !tac__study_close(study)))
        return study;
    tac__error_no_memory(error);
    tac_study_free(study);
    return NULL;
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

const char *tac__sweep_value(const tac_study *study, size_t sweep, size_t point) {
    for (size_t later = sweep + 1; later < study->sweep_count; later++)
        point /= study->sweeps[later].count;
    return study->sweeps[sweep].values[point % study->sweeps[sweep].count];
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
