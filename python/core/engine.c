/* A simulation's life, and the guard around every call on it. */
#include "core.h"

#include <stdlib.h>

static unsigned forks;

PyObject *note_fork(PyObject *module, PyObject *args) {
    (void)module;
    (void)args;
    forks++;
    Py_RETURN_NONE;
}

PyObject *raise_status(tac_status status, const char *message) {
    const char *words = *message ? message : tac_status_meaning(status);
    PyObject *error =
        PyObject_CallFunction(hooks.error, "sN", tac_status_name(status), text_to_python(words));
    if (error)
        PyErr_SetObject((PyObject *)Py_TYPE(error), error);
    Py_XDECREF(error);
    return NULL;
}

/* The guard. */

bool require_open(const Engine *self) {
    if (!self->sim)
        return raise_status(TAC_ERR_CLOSED, "the simulation is closed");
    if (self->forks != forks) /* its threads are not here */
        return raise_status(TAC_ERR_STATE, "the simulation was made before a fork: make another");
    return true;
}

bool enter(Engine *self) {
    if (!require_open(self))
        return false;
    if (self->is_in_call)
        return raise_status(TAC_ERR_STATE, "the simulation is busy with another call: only halt() "
                                           "and the time can be used meanwhile");
    self->is_in_call = true;
    self->before = tac__undo_point_of(self->sim);
    return true;
}

/* In C a mistake while building spoils the simulation. At a prompt, it should not. */
bool leave(Engine *self, tac_status status) {
    tac_error error;
    error.status = status;
    if (status < 0) {
        snprintf(error.message, sizeof error.message, "%s", tac_sim_error(self->sim));
        tac__undo_refusal(self->sim, self->before);
    }
    self->is_in_call = false;
    PyObject **raised = self->raised;
    if (raised[0]) {
        PyObject *moved[] = {raised[0], raised[1], raised[2]};
        memset((void *)raised, 0, sizeof self->raised);
        PyErr_Restore(moved[0], moved[1], moved[2]);
    }
    if (status < 0 && !PyErr_Occurred())
        raise_status(status, error.message);
    return !PyErr_Occurred();
}

PyObject *leave_with(Engine *self, tac_status status, PyObject *result) {
    if (leave(self, status))
        return result;
    Py_XDECREF(result);
    return NULL;
}

PyObject *leave_with_none(Engine *self, tac_status status) {
    return leave_with(self, status, Py_NewRef(Py_None));
}

PyThreadState *release_gil(Engine *self) {
    self->is_running = true;
    return PyEval_SaveThread();
}

void take_gil(Engine *self, PyThreadState *thread) {
    PyEval_RestoreThread(thread);
    self->is_running = false;
}

/* Text that the engine writes to files. */

FILE *capture_open(Capture *capture) {
    *capture = (Capture){0};
    capture->file = open_memstream(&capture->text, &capture->size);
    return capture->file;
}

PyObject *capture_close(Capture *capture) {
    bool is_whole = capture->file && fclose(capture->file) == 0;
    PyObject *text = is_whole ? text_to_python(capture->text) : PyErr_NoMemory();
    free(capture->text);
    return text;
}

PyObject *written_by(Engine *self, tac_status (*write)(tac_sim *sim, FILE *file)) {
    if (!enter(self))
        return NULL;
    Capture capture;
    FILE *file = capture_open(&capture);
    tac_status status = file ? write(self->sim, file) : TAC_OK;
    return leave_with(self, status, capture_close(&capture));
}

/* The log. */

static void forward_line(const tac_log_line *line, void *context) {
    Engine *self = context;
    PyGILState_STATE state = PyGILState_Ensure();
    if (!self->raised[0]) {
        PyObject *result =
            PyObject_CallFunction(hooks.log, "iLNN", (int)line->level, (long long)line->time,
                                  text_to_python(line->path), text_to_python(line->text));
        Py_XDECREF(result);
        if (!result)
            PyErr_Fetch(&self->raised[0], &self->raised[1], &self->raised[2]);
        if (!result && self->is_running)
            tac_halt(self->sim);
    }
    PyGILState_Release(state);
}

METHOD(set_log_level) {
    int level;
    if (!PyArg_ParseTuple(args, "i", &level) || !enter(self))
        return NULL;
    tac_set_logger(self->sim, (tac_log_level)level, forward_line, self);
    return leave_with_none(self, TAC_OK);
}

/* Making and freeing. */

static int to_count(PyObject *object, void *count) {
    PyObject *whole = PyNumber_Index(object);
    *(uint64_t *)count = whole ? PyLong_AsUnsignedLongLong(whole) : 0;
    Py_XDECREF(whole);
    return !PyErr_Occurred();
}

static tac_sim *sim_new(Engine *self, PyObject *args) {
    tac_config config = {0};
    uint64_t threads;
    uint64_t pending;
    const char *epoch;
    int shares;
    if (!PyArg_ParseTuple(args, "O&O&O&zO&O&p", to_count, &threads, to_count, &config.seed,
                          to_count, &config.replication, &epoch, to_count, &config.max_rounds,
                          to_count, &pending, &shares))
        return NULL;
    config.threads = (unsigned)TAC__MIN(threads, UINT_MAX);
    config.max_pending_bytes = (size_t)TAC__MIN(pending, SIZE_MAX);
    config.always_share = shares;
    tac_error error;
    if (epoch && tac_date_parse(epoch, &self->epoch, &error))
        return (tac_sim *)raise_status(error.status, error.message);
    config.epoch = epoch ? &self->epoch : NULL;
    self->config = config;
    tac_sim *sim = tac_sim_new(&config);
    if (sim && !tac_sim_status(sim))
        return sim;
    raise_status(sim ? tac_sim_status(sim) : TAC_ERR_MEMORY, sim ? tac_sim_error(sim) : "");
    tac_sim_free(sim);
    return NULL;
}

PyObject *engine_new(PyTypeObject *type, PyObject *args, PyObject *keywords) {
    (void)keywords;
    Engine *self = (Engine *)PyType_GenericAlloc(type, 0);
    if (!self)
        return NULL;
    self->forks = forks;
    self->sim = sim_new(self, args);
    if (self->sim)
        return &self->base;
    Py_DECREF(self);
    return NULL;
}

/* Drop hooks may log, and so run Python, which must find the simulation closed. After a fork it
 * is left as it is: freeing it would wait for threads, and write files, of the parent's. */
static void free_sim(Engine *self) {
    tac_sim *sim = self->sim;
    self->sim = NULL;
    if (self->forks == forks)
        tac_sim_free(sim);
}

METHOD(close) {
    (void)args;
    if (!self->sim || self->forks != forks)
        Py_RETURN_NONE;
    if (!enter(self))
        return NULL;
    free_sim(self);
    return leave_with_none(self, TAC_OK);
}

void engine_dealloc(Engine *self) {
    PyObject *pending[3];
    PyErr_Fetch(&pending[0], &pending[1], &pending[2]);
    free_sim(self);
    for (size_t i = 0; i < TAC__LENGTH(self->raised); i++)
        Py_XDECREF(self->raised[i]);
    PyErr_Restore(pending[0], pending[1], pending[2]);
    tac__vector_free(NULL, &self->watches);
    PyTypeObject *type = Py_TYPE(&self->base);
    PyObject_Free(self);
    Py_DECREF(type);
}
