/* The bench is built and started on the side, with the old values and with the new.
 *
 * What building or a model's init handler makes different is stale, since neither runs again. What
 * differs by a message or an observable is worked out anew while the run goes on, unless the run
 * has never changed it. */
#include "cli/parameter_effect.h"

#include "base/error.h"
#include "checkpoint/checkpoint.h"
#include "checkpoint/contents.h"
#include "checkpoint/format.h"
#include "model/sink.h"
#include "output/file.h"
#include "realtime/live.h"

typedef struct {
    tac__buffer labelled[TAC__OUTLOOKS];
} start;

static void take_outlooks(tac_sim *sim, tac_time time, start *taken, tac_error *error) {
    tac__buffer saved = {0};
    for (tac__outlook outlook = 0; outlook < TAC__OUTLOOKS && !error->status; outlook++) {
        saved.size = 0;
        tac_status status = tac__save_outlook(sim, outlook, time, &saved);
        if (status)
            tac__error_set(error, status, "%s", tac_sim_error(sim));
        else
            tac__checkpoint_label((tac__span){saved.data, saved.size}, &taken->labelled[outlook],
                                  error);
    }
    tac__buffer_free(&saved);
}

void tac__trial_free(tac__run *trial) {
    if (!trial)
        return;
    tac_sim_free(trial->sim);
    trial->sim = NULL;
    if (trial->command->spec.drop)
        trial->command->spec.drop(trial->self);
    tac__run_free(trial);
}

/* A trial says nothing and waits for nothing, whatever the bench has asked for. */
static void seclude(tac_sim *sim) {
    tac__sinks_disable(&sim->bench);
    tac_set_logger(sim, TAC_LOG_OFF, NULL, NULL);
    tac_stop_when(sim, NULL, NULL);
    tac_set_pacing(sim, NULL);
}

tac__run *tac__trial_new(const tac__run *run, tac_error *error) {
    tac_config config = run->config;
    config.threads = 1;
    tac__run *trial = tac__run_copy(run);
    tac_sim *sim = trial ? tac_sim_new(&config) : NULL;
    tac__live *live;
    if (!sim || tac__live_require(sim, "try the bench", &live)) {
        tac_sim_free(sim);
        tac__run_free(trial);
        tac__error_no_memory(error);
        return NULL;
    }
    live->is_secluded = true;
    trial->sim = sim;
    tac__output_files_discard(&sim->bench);
    tac__build_with(sim, &trial->assignments, run->command->spec.bench, trial->self);
    seclude(sim);
    if (!tac_sim_status(sim) && !tac_check_savable(sim, NULL))
        return trial;
    tac__trial_free(trial);
    return NULL;
}

static bool try_start(const tac__run *run, tac_time time, start *taken, tac_error *error) {
    tac__run *trial = tac__trial_new(run, error);
    if (!trial)
        return false;
    take_outlooks(trial->sim, time, taken, error);
    tac__trial_free(trial);
    return !error->status;
}

/* The names of some differences, each with a zero after it. */
typedef struct {
    tac__comparison comparison;
    tac__buffer names;
    size_t excused; /* how many bytes of them */
} differences;

static bool add_name(tac__comparison *comparison, const char *name, const char *first,
                     const char *second) {
    (void)first, (void)second;
    tac__buffer_add(&((differences *)comparison)->names, name, strlen(name) + 1);
    return true;
}

/* Both comparisons follow the order of the old start, so only the next names can match. A
 * part that the checkpoint lacks stands for all that was in it. */
static bool excuse_name(tac__comparison *comparison, const char *name, const char *first,
                        const char *second) {
    (void)first, (void)second;
    differences *self = (differences *)comparison;
    size_t length = strlen(name);
    while (self->excused < self->names.size) {
        const char *next = self->names.data + self->excused;
        if (strncmp(name, next, length) != 0 || !strchr(".[", next[length]))
            break;
        self->excused += strlen(next) + 1;
    }
    return self->excused < self->names.size;
}

static void excuse_rewritten(differences *found, const tac__buffer *old_start,
                             const tac__buffer *checkpoint, tac_error *error) {
    tac__buffer labelled = {0};
    found->comparison.found = excuse_name;
    if (tac__checkpoint_label((tac__span){checkpoint->data, checkpoint->size}, &labelled, error))
        tac__checkpoints_compare(&found->comparison, old_start, &labelled, error);
    tac__buffer_free(&labelled);
}

static void describe(const char *name, tac_error *where) {
    const char *colon = strrchr(name, ':');
    if (colon)
        tac__error_set(where, TAC_OK, "what is pending for %.*s", (int)(colon - name), name);
    else
        tac__error_set(where, TAC_OK, "%s", name);
}

bool tac__find_stale(const tac__run *saved, const tac__run *changed, const tac__buffer *checkpoint,
                     tac_error *where, tac_error *error) {
    tac__head head;
    start old_start = {0};
    start new_start = {0};
    differences found = {.comparison = {add_name, .is_of_models = true}};
    bool is_well = tac__head_peek(&head, checkpoint->data, checkpoint->size, error) &&
                   tac__convert_time(&head.models, head.digits, &head.time) &&
                   try_start(saved, head.time, &old_start, error) &&
                   try_start(changed, head.time, &new_start, error);
    for (tac__outlook i = 0; i < TAC__OUTLOOKS; i++) {
        if (is_well && !found.names.size) {
            is_well = tac__checkpoints_compare(&found.comparison, &old_start.labelled[i],
                                               &new_start.labelled[i], error);
            if (is_well && found.names.size && i == TAC__AFTER_START)
                excuse_rewritten(&found, &old_start.labelled[i], checkpoint, error);
        }
        tac__buffer_free(&old_start.labelled[i]);
        tac__buffer_free(&new_start.labelled[i]);
    }
    if (found.names.status)
        tac__error_no_memory(error);
    bool is_stale = !error->status && found.excused < found.names.size;
    if (is_stale)
        describe(found.names.data + found.excused, where);
    tac__buffer_free(&found.names);
    return is_stale;
}
