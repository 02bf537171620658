/* tactus._core: the calls of <tactus/library.h>, for the package's own use. Python's side checks
 * nothing that could crash, so all of this is safe with any arguments, from any thread. */
#ifndef TACTUS_PYTHON_CORE_H
#define TACTUS_PYTHON_CORE_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "base/memory.h"
#include "library/undo.h"

#include <tactus/library.h>

/* What the package has handed to `setup`. */
typedef struct {
    PyObject *error;    /* (status name, message) -> exception */
    PyObject *to_ticks; /* a time in any form -> int */
    PyObject *to_time;  /* int -> Time */
    PyObject *log;      /* (level, ticks, path, text) */
} Hooks;

extern Hooks hooks;

/* One simulation. Only the holder of the GIL touches these members. */
typedef struct {
    PyObject base;
    tac_sim *sim;      /* NULL once it is closed */
    tac_config config; /* as it was given */
    tac_date epoch;    /* which that may point to */
    unsigned forks;    /* of the process, when it was made */
    bool is_in_call;   /* so no other call may start, on this thread or another */
    bool is_running;   /* that call has released the GIL */
    bool is_paced, wants_halt;
    tac__undo_point before;         /* that call */
    PyObject *raised[3];            /* by the logger, during that call */
    TAC__VECTOR(tac__port) watches; /* the handles of sinks */
    struct Study *study;            /* the one that it is running, or NULL */
} Engine;

#define METHOD(name) PyObject *engine_##name(Engine *self, PyObject *args)
// clang-format off
#define METHODS(X)                                                                              \
    X(close) X(set_log_level)                                                                   \
    X(load) X(describe) X(add) X(add_bench) X(bench_settings) X(connect) X(add_fault)           \
    X(add_fmu) X(describe_fmu) X(models) X(ports) X(graph)                                      \
    X(schedule) X(cancel) X(process) X(query) X(read) X(set)                                    \
    X(now) X(next_time) X(step) X(run) X(run_until) X(wait) X(halt) X(pace)                     \
    X(watch) X(held) X(entries) X(columns) X(drop)                                              \
    X(trace) X(finish_traces) X(start_fingerprint) X(fingerprint)                               \
    X(save) X(restore)                                                                          \
    X(statistics) X(reset_statistics) X(start_series) X(add_to_series) X(series)                \
    X(start_batch_means) X(study) X(study_progress)
// clang-format on
#define DECLARE(name) METHOD(name);
METHODS(DECLARE)

/* engine.c */

PyObject *engine_new(PyTypeObject *type, PyObject *args, PyObject *keywords);
void engine_dealloc(Engine *self);
PyObject *note_fork(PyObject *module, PyObject *args);

/* Raises the package's exception for a status, and returns NULL. */
PyObject *raise_status(tac_status status, const char *message);

/* Whether the simulation is open, and of this process. If not, it raises. */
bool require_open(const Engine *self);

/* A call on the simulation stands between these two. `enter` is false if it may not be made, and
 * `leave` if it failed; they have then raised. */
bool enter(Engine *self);
bool leave(Engine *self, tac_status status);

/* `leave`, for a call that gives None. */
PyObject *leave_with_none(Engine *self, tac_status status);

/* `leave`, for a call whose result is NULL if it has raised. */
PyObject *leave_with(Engine *self, tac_status status, PyObject *result);

/* These stand around what may take long or run handlers, since an FMU may need the GIL. */
PyThreadState *release_gil(Engine *self);
void take_gil(Engine *self, PyThreadState *thread);

/* A file in memory. */
typedef struct {
    FILE *file;
    char *text;
    size_t size;
} Capture;

/* It may return NULL, which closing then raises for. */
FILE *capture_open(Capture *capture);
PyObject *capture_close(Capture *capture);

/* Makes a call that writes to a file, and returns the text. */
PyObject *written_by(Engine *self, tac_status (*write)(tac_sim *sim, FILE *file));

/* watch.c */

/* The sink with a number, within a call. NULL if there is none, and it has raised. */
const tac__port *watch_at(const Engine *self, Py_ssize_t index);

/* running.c */

PyObject *set_main_thread(PyObject *module, PyObject *args);

/* study.c */

void halt_study(struct Study *study);

/* to_python.c */

PyObject *to_python(const tac_type *type, const void *value);

/* A str of text that should be UTF-8. */
PyObject *text_to_python(const char *text);

/* Adds `item` to a list, and gives up that reference. False if it is NULL, or on failure. */
bool append_new(PyObject *list, PyObject *item);

/* from_python.c */

/* Storing it fails with a Python exception set, if that was the cause. It borrows `object`. */
tac_value from_python(PyObject *object);

#endif
