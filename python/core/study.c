/* A study of a bench. Its runs are on the study's own threads, where no Python runs. */
#include "core.h"

#include "model/report.h"

#include <math.h>
#include <uv.h>

typedef TAC__VECTOR(const char *) Texts;

typedef struct Study {
    const char *library, *bench;
    Texts settings; /* a name, and then its value */
    Texts faults, members;
    long long until, warm_up, every; /* each is negative if there is none */

    uv_mutex_t lock; /* for the rest */
    tac_sim *running[TAC_THREADS_MAX];
    bool is_halted;
    size_t done, total;
} Study;

/* One run. */

static tac_status add_bench(const Study *study, tac_sim *sim, const tac_trial *trial) {
    size_t given = study->settings.count / 2;
    tac_parameter *parameters = calloc(given + TAC_SWEEPS_MAX, sizeof *parameters);
    if (!parameters)
        return TAC_ERR_MEMORY;
    size_t count = 0;
    for (const char **pair = study->settings.items; count < given; pair += 2)
        parameters[count++] = (tac_parameter){pair[0], TAC_TEXT(pair[1])};
    for (const char *name; (name = tac_study_sweep(trial->study, count - given));)
        parameters[count++] = (tac_parameter){name, TAC_TEXT(tac_trial_text(trial, name))};
    tac_status status = tac_add_bench_with(sim, study->bench, parameters, count);
    free(parameters);
    return status;
}

static tac_status build(const Study *study, tac_sim *sim, const tac_trial *trial) {
    tac_status status = tac_load(sim, study->library);
    if (!status)
        status = add_bench(study, sim, trial);
    for (size_t i = 0; !status && i < study->faults.count; i++)
        status = tac_add_fault(sim, "%s", study->faults.items[i]);
    if (!status && study->every >= 0)
        status = tac_series_start(sim, study->every);
    for (size_t i = 0; !status && i < study->members.count; i++)
        status = tac_series_add(sim, study->members.items[i]);
    return status;
}

static tac_status advance(const Study *study, tac_sim *sim) {
    tac_status status = study->warm_up < 0 ? TAC_DEADLINE : tac_warm_up(sim, study->warm_up);
    if (status == TAC_STOPPED)
        return tac__report(tac__model_of(sim), TAC_ERR_RANGE,
                           "the run stopped within the warm-up, which leaves nothing to measure");
    if (status != TAC_DEADLINE)
        return status;
    return study->until < 0 ? tac_run(sim) : tac_run_until(sim, study->until);
}

/* A study has no more runs at once than it may have threads. */
static void replace_running(Study *study, const tac_sim *old, tac_sim *with) {
    uv_mutex_lock(&study->lock);
    tac_sim **place = study->running;
    while (*place != old)
        place++;
    *place = with;
    if (with && study->is_halted)
        tac_halt(with);
    uv_mutex_unlock(&study->lock);
}

static tac_status make_run(tac_sim *sim, const tac_trial *trial, void *context) {
    Study *study = context;
    replace_running(study, NULL, sim);
    tac_status status = build(study, sim, trial);
    if (!status)
        status = advance(study, sim);
    replace_running(study, sim, NULL);
    return status;
}

static void note_progress(size_t done, size_t total, void *context) {
    Study *study = context;
    uv_mutex_lock(&study->lock);
    study->done = done;
    study->total = total;
    uv_mutex_unlock(&study->lock);
}

/* From other threads, meanwhile. */

void halt_study(Study *study) {
    uv_mutex_lock(&study->lock);
    study->is_halted = true;
    for (size_t i = 0; i < TAC_THREADS_MAX; i++)
        if (study->running[i])
            tac_halt(study->running[i]);
    uv_mutex_unlock(&study->lock);
}

METHOD(study_progress) {
    (void)args;
    if (!require_open(self))
        return NULL;
    Study *study = self->study;
    if (!study)
        return Py_BuildValue("ii", 0, 0);
    uv_mutex_lock(&study->lock);
    Py_ssize_t done = (Py_ssize_t)study->done;
    Py_ssize_t total = (Py_ssize_t)study->total;
    uv_mutex_unlock(&study->lock);
    return Py_BuildValue("nn", done, total);
}

/* The results. */

static PyObject *text_by(const tac_study *study, tac_status (*write)(const tac_study *, FILE *)) {
    Capture capture;
    FILE *file = capture_open(&capture);
    tac_status status = file ? write(study, file) : TAC_OK;
    PyObject *text = capture_close(&capture);
    if (!status || !text)
        return text;
    Py_DECREF(text);
    return raise_status(status, "");
}

static PyObject *estimate_to_python(const tac_study *study, size_t point, const char *path) {
    size_t baseline = tac_study_baseline(study, point);
    tac_estimate own = tac_study_estimate(study, point, path);
    tac_estimate difference = baseline == point
                                  ? (tac_estimate){0, NAN, NAN}
                                  : tac_study_difference(study, point, baseline, path);
    return Py_BuildValue("nNndddd", (Py_ssize_t)point, text_to_python(path), (Py_ssize_t)own.runs,
                         own.mean, own.margin, difference.mean, difference.margin);
}

static PyObject *estimates_of(const tac_study *study) {
    PyObject *list = PyList_New(0);
    for (size_t point = 0; point < tac_study_points(study); point++)
        for (size_t i = 0; list && tac_study_figure(study, i); i++)
            if (!append_new(list, estimate_to_python(study, point, tac_study_figure(study, i))))
                Py_CLEAR(list);
    return list;
}

static PyObject *failures_of(const tac_study *study) {
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list && i < tac_study_size(study); i++) {
        tac_outcome outcome = tac_study_outcome(study, i);
        if (outcome.status < 0 &&
            !append_new(list, Py_BuildValue("nsN", (Py_ssize_t)i, tac_status_name(outcome.status),
                                            text_to_python(outcome.error))))
            Py_CLEAR(list);
    }
    return list;
}

static PyObject *study_to_python(const tac_study *study) {
    PyObject *table = text_by(study, tac_study_print);
    PyObject *runs = table ? text_by(study, tac_study_write_csv) : NULL;
    PyObject *series = runs ? text_by(study, tac_study_write_series) : NULL;
    PyObject *estimates = series ? estimates_of(study) : NULL;
    PyObject *failures = estimates ? failures_of(study) : NULL;
    return Py_BuildValue("NNNNNnns", table, runs, series, estimates, failures,
                         (Py_ssize_t)tac_study_size(study), (Py_ssize_t)tac_study_points(study),
                         tac_study_shortfall(study));
}

/* The call. */

/* For PyArg_ParseTuple. The texts are the tuple's, which the arguments keep alive. */
static int to_texts(PyObject *tuple, void *place) {
    Texts *texts = place;
    for (Py_ssize_t i = 0; i < PyTuple_Size(tuple); i++) {
        const char *text;
        if (!PyArg_Parse(PyTuple_GetItem(tuple, i), "s", &text))
            return false;
        if (!tac__vector_push(NULL, texts, text))
            return PyErr_NoMemory() != NULL;
    }
    return !PyErr_Occurred();
}

/* Within a call. The study has the settings of this simulation, which itself does not run. */
static PyObject *carry_out(Engine *self, Study *study, tac_plan *plan, const Texts *sweeps) {
    if (sweeps->count > TAC_SWEEPS_MAX)
        return raise_status(TAC_ERR_LIMIT,
                            "a study has at most " TAC__TEXT(TAC_SWEEPS_MAX) " sweeps");
    for (size_t i = 0; i < sweeps->count; i++)
        plan->sweeps[i] = sweeps->items[i];
    plan->config = self->config;
    if (uv_mutex_init(&study->lock) != 0)
        return PyErr_NoMemory();
    study->is_halted = self->wants_halt;
    self->study = study;
    tac_error error;
    PyThreadState *thread = PyEval_SaveThread();
    tac_study *made = tac_study_run(plan, &error);
    PyEval_RestoreThread(thread);
    self->study = NULL;
    uv_mutex_destroy(&study->lock);
    PyObject *result = made ? study_to_python(made) : raise_status(error.status, error.message);
    tac_study_free(made);
    return result;
}

METHOD(study) {
    Study study = {0};
    Texts sweeps = {0};
    tac_plan plan = {.trial = make_run, .progress = note_progress, .context = &study};
    Py_ssize_t runs;
    PyObject *result = NULL;
    if (PyArg_ParseTuple(args, "yznO&O&O&O&LLLzz", &study.library, &study.bench, &runs, to_texts,
                         &sweeps, to_texts, &study.settings, to_texts, &study.faults, to_texts,
                         &study.members, &study.until, &study.warm_up, &study.every, &plan.baseline,
                         &plan.precision) &&
        enter(self)) {
        plan.runs = (size_t)runs;
        result = leave_with(self, TAC_OK, carry_out(self, &study, &plan, &sweeps));
    }
    tac__vector_free(NULL, &sweeps);
    tac__vector_free(NULL, &study.settings);
    tac__vector_free(NULL, &study.faults);
    tac__vector_free(NULL, &study.members);
    return result;
}
