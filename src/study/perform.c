/* Making the runs of a study side by side. */
#include "study/study.h"

#include "base/error.h"
#include "base/thread_pool.h"
#include "output/file.h"
#include "statistics/results.h"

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
    size_t turns = tac__study_turns(self->study);
    for (size_t turn = claim(self); turn < turns; turn = claim(self)) {
        size_t index = tac__study_run_in_turn(self->study, turn);
        tac_trial trial = tac_study_trial(self->study, index);
        self->perform(self->study, &trial);
        if (self->study->endings[index].status == TAC_HALTED)
            atomic_store(&self->next, turns);
        else
            report_progress(self);
    }
}

tac_status tac__study_perform(tac_study *study, tac__performer *perform) {
    study_job self = {.job.work = claim_runs,
                      .study = study,
                      .perform = perform,
                      .next = study->share,
                      .done = study->points * study->earlier_runs};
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
    if (tac_study_size(study) > 1)
        tac__output_files_repeat(tac__bench_of(tac__model_of(sim)), &study->files,
                                 tac__study_serial_of(study, trial->index));
    tac_status status = study->plan.trial(sim, trial, study->plan.context);
    tac_status health = tac_sim_status(sim);
    tac__study_record(study, trial->index, health < 0 ? health : status, tac_sim_error(sim),
                      tac_results_new(sim));
    tac_sim_free(sim);
}

static bool make_all_runs(tac_study *study) {
    while (!tac__study_perform(study, perform_planned) && !tac__study_close(study)) {
        size_t runs = tac__study_runs_needed(study);
        if (runs == study->runs)
            return true;
        if (tac__study_extend(study, runs))
            break;
    }
    return false;
}

tac_study *tac_study_run(const tac_plan *plan, tac_error *error) {
    if (!plan->trial) {
        tac__error_set(error, TAC_ERR_ARGUMENT, "the plan has no trial");
        return NULL;
    }
    tac_study *study = tac__study_new(plan, error);
    if (!study || make_all_runs(study))
        return study;
    tac__error_no_memory(error);
    tac_study_free(study);
    return NULL;
}
