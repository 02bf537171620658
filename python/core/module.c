#include "base/resolution.h"
#include "core.h"
#include "os/replace.h"
#include "os/shared_object.h"

#include <uv.h>

Hooks hooks;

static PyObject *setup(PyObject *module, PyObject *args) {
    (void)module;
    Hooks given;
    if (!PyArg_ParseTuple(args, "OOOO", &given.error, &given.to_ticks, &given.to_time, &given.log))
        return NULL;
    Py_INCREF(args); /* for good, with all that it holds */
    hooks = given;
    Py_RETURN_NONE;
}

static PyObject *parse_time(PyObject *module, PyObject *args) {
    (void)module;
    const char *text;
    if (!PyArg_ParseTuple(args, "s", &text))
        return NULL;
    tac_time time;
    tac_error error;
    return tac_time_parse(text, &time, &error) ? raise_status(error.status, error.message)
                                               : PyLong_FromLongLong(time);
}

static PyObject *time_text(PyObject *module, PyObject *args) {
    (void)module;
    long long time;
    return PyArg_ParseTuple(args, "L", &time) ? text_to_python(tac_time_text(time).text) : NULL;
}

/* A failure leaves the old contents. False for a device or a pipe, which cannot be replaced. */
static PyObject *replace_file(PyObject *module, PyObject *args) {
    (void)module;
    const char *path;
    const char *data;
    Py_ssize_t size;
    if (!PyArg_ParseTuple(args, "yy#", &path, &data, &size))
        return NULL;
    int code = tac__file_replace(path, data, (size_t)size);
    if (!code || code == UV_EFTYPE)
        return PyBool_FromLong(!code);
    char message[TAC_MESSAGE_SIZE];
    snprintf(message, sizeof message, "cannot write %.800s: %s", path, uv_strerror(code));
    return raise_status(TAC_ERR_IO, message);
}

static PyMethodDef functions[] = {
    {"replace_file", replace_file, METH_VARARGS, NULL},
    {"setup", setup, METH_VARARGS, NULL},
    {"parse_time", parse_time, METH_VARARGS, NULL},
    {"time_text", time_text, METH_VARARGS, NULL},
    {"note_fork", note_fork, METH_NOARGS, NULL},
    {"set_main_thread", set_main_thread, METH_VARARGS, NULL},
    {0},
};

#define DEFINE(name)                                               \
    static PyObject *call_##name(PyObject *self, PyObject *args) { \
        return engine_##name((Engine *)self, args);                \
    }
METHODS(DEFINE)

#define LIST(name) {#name, call_##name, METH_VARARGS, NULL},
static PyMethodDef methods[] = {METHODS(LIST){0}};

static void dealloc(PyObject *self) {
    engine_dealloc((Engine *)self);
}

/* Python's table holds functions as pointers to data. */
static PyType_Slot slots[] = {
    {Py_tp_new, __extension__(void *) engine_new},
    {Py_tp_dealloc, __extension__(void *) dealloc},
    {Py_tp_methods, methods},
    {0},
};

static PyType_Spec engine_spec = {"tactus._core.Engine", sizeof(Engine), 0,
                                  Py_TPFLAGS_DEFAULT | Py_TPFLAGS_IMMUTABLETYPE, slots};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "tactus._core", .m_size = -1,
                                 .m_methods = functions};

static bool add_new(PyObject *module, const char *name, PyObject *value) {
    bool is_added = PyModule_AddObjectRef(module, name, value) == 0;
    Py_XDECREF(value);
    return is_added;
}

/* A process has one resolution, and every Time depends on it, so it is settled on import. */
static bool choose_resolution(void) {
    const char *given = getenv("TACTUS_RESOLUTION");
    const char *wanted = given && *given ? given : "ns";
    for (int digits = 0; digits <= TAC__MOST_DIGITS; digits += 3) {
        const tac__time_unit *unit = tac__time_unit_of(digits);
        if (!PyOS_stricmp(wanted, unit->symbol) || !PyOS_stricmp(wanted, unit->name) ||
            !PyOS_stricmp(wanted, unit->macro)) {
            tac__resolution_declare(digits, "Python, by TACTUS_RESOLUTION,");
            return true;
        }
    }
    PyErr_Format(PyExc_ImportError, "TACTUS_RESOLUTION is s, ms, us, ns, ps or fs, not '%s'",
                 given);
    return false;
}

PyMODINIT_FUNC PyInit__core(void) {
    if (!choose_resolution())
        return NULL;
    if (!tac__shared_object_publish(&hooks)) {
        PyErr_SetString(PyExc_ImportError, "cannot offer the engine to libraries of models");
        return NULL;
    }
    PyObject *module = PyModule_Create(&definition);
    if (module && add_new(module, "Engine", PyType_FromSpec(&engine_spec)) &&
        add_new(module, "TICKS_PER_SECOND", PyLong_FromLongLong(TAC_SECONDS(1))) &&
        add_new(module, "LAST_TICK", PyLong_FromLongLong(TAC_TIME_MAX)) &&
        add_new(module, "VERSION", text_to_python(TAC_VERSION)))
        return module;
    Py_XDECREF(module);
    return NULL;
}
