/* Loading, adding and wiring; and listing what there is. */
#include "core.h"
#include "library/paths.h"
#include "library/value.h"

#include <tactus/fmi.h>

METHOD(load) {
    const char *path;
    if (!PyArg_ParseTuple(args, "y", &path) || !enter(self))
        return NULL;
    return leave_with_none(self, tac_load(self->sim, path));
}

METHOD(describe) {
    (void)args;
    return written_by(self, tac_describe);
}

typedef struct {
    const char *type, *name; /* an FMU's type is its file */
    long long step;
} Addition;

typedef tac_status adder(tac_sim *sim, Addition what, const tac_parameter *parameters,
                         size_t count);

/* Converting a value may run Python, which could change the dict, so its items are copied. */
static PyObject *add_with(Engine *self, adder *add, Addition what, PyObject *dict) {
    PyObject *copy = PyDict_Copy(dict);
    if (!copy)
        return NULL;
    tac_parameter *parameters = PyMem_Calloc((size_t)PyDict_Size(copy) + 1, sizeof *parameters);
    bool is_read = parameters != NULL;
    if (!is_read)
        PyErr_NoMemory();
    size_t count = 0;
    PyObject *key;
    PyObject *value;
    for (Py_ssize_t at = 0; is_read && PyDict_Next(copy, &at, &key, &value); count++) {
        is_read = PyArg_Parse(key, "s", &parameters[count].name);
        parameters[count].value = from_python(value);
    }
    PyObject *result = is_read && enter(self)
                           ? leave_with_none(self, add(self->sim, what, parameters, count))
                           : NULL;
    PyMem_Free(parameters);
    Py_DECREF(copy);
    return result;
}

static tac_status add_model(tac_sim *sim, Addition what, const tac_parameter *parameters,
                            size_t count) {
    tac_add_named_with(sim, what.type, what.name, parameters, count);
    return tac_sim_status(sim);
}

static tac_status add_bench(tac_sim *sim, Addition what, const tac_parameter *parameters,
                            size_t count) {
    return tac_add_bench_with(sim, what.type, parameters, count);
}

METHOD(add) {
    Addition what = {0};
    PyObject *dict;
    if (!PyArg_ParseTuple(args, "ssO!", &what.type, &what.name, &PyDict_Type, &dict))
        return NULL;
    return add_with(self, add_model, what, dict);
}

METHOD(add_bench) {
    Addition what = {0};
    PyObject *dict;
    if (!PyArg_ParseTuple(args, "zO!", &what.type, &PyDict_Type, &dict))
        return NULL;
    return add_with(self, add_bench, what, dict);
}

#ifdef TACTUS_WITH_FMI

static tac_status add_fmu(tac_sim *sim, Addition what, const tac_parameter *parameters,
                          size_t count) {
    tac_add_fmu_with(sim, what.type, what.name, what.step, parameters, count);
    return tac_sim_status(sim);
}

METHOD(add_fmu) {
    Addition what;
    PyObject *dict;
    if (!PyArg_ParseTuple(args, "ysLO!", &what.type, &what.name, &what.step, &PyDict_Type, &dict))
        return NULL;
    return add_with(self, add_fmu, what, dict);
}

METHOD(describe_fmu) {
    (void)self;
    const char *path;
    if (!PyArg_ParseTuple(args, "y", &path))
        return NULL;
    Capture capture;
    tac_error error;
    FILE *file = capture_open(&capture);
    tac_status status = file ? tac_describe_fmu(path, file, &error) : TAC_OK;
    PyObject *text = capture_close(&capture);
    if (!text || !status)
        return text;
    Py_DECREF(text);
    return raise_status(status, error.message);
}

#else

METHOD(add_fmu) {
    (void)self, (void)args;
    return raise_status(TAC_ERR_STATE, "the package was built without FMI: install libzip-dev and "
                                       "libexpat1-dev, and then the package again");
}

METHOD(describe_fmu) {
    return engine_add_fmu(self, args);
}

#endif

METHOD(bench_settings) {
    const char *name;
    if (!PyArg_ParseTuple(args, "z", &name) || !enter(self))
        return NULL;
    const tac_program *program = tac_find_bench(self->sim, name);
    if (!program)
        return leave_with_none(self, tac_sim_status(self->sim));
    return leave_with(self, TAC_OK, PyLong_FromLongLong(program->until));
}

METHOD(connect) {
    const char *from;
    const char *to;
    long long latency;
    if (!PyArg_ParseTuple(args, "ssL", &from, &to, &latency) || !enter(self))
        return NULL;
    tac_connection made = tac_connect_paths(self->sim, from, to);
    if (!made.source)
        return leave_with_none(self, tac_sim_status(self->sim));
    return leave_with_none(self, latency ? tac_set_latency(made, latency) : TAC_OK);
}

METHOD(add_fault) {
    const char *text;
    if (!PyArg_ParseTuple(args, "s", &text) || !enter(self))
        return NULL;
    return leave_with_none(self, tac_add_fault(self->sim, "%s", text));
}

METHOD(models) {
    (void)args;
    if (!enter(self))
        return NULL;
    PyObject *list = PyList_New(0);
    bool is_whole = list != NULL;
    for (size_t i = 0; is_whole && i < tac_model_count(self->sim); i++) {
        const void *model = tac_model_at(self->sim, i);
        is_whole = append_new(
            list, Py_BuildValue("Ns", text_to_python(tac_path(model)), tac_model_type(model)));
    }
    return leave_with(self, TAC_OK, list);
}

static PyObject *port_to_python(const tac_port_view *port) {
    const char *path = tac_path(port->model);
    bool replies = port->kind & (TAC__REQUESTS | TAC_PORT_REPLIER);
    tac_text type = tac__type_name(port->type);
    tac_text reply = tac__type_name(port->reply_type);
    return Py_BuildValue("Nssz",
                         port->is_in_array
                             ? PyUnicode_FromFormat("%s.%s[%zu]", path, port->name, port->index)
                             : PyUnicode_FromFormat("%s.%s", path, port->name),
                         tac__port_kind_name(port->kind), type.text, replies ? reply.text : NULL);
}

METHOD(ports) {
    const char *path;
    if (!PyArg_ParseTuple(args, "s", &path) || !enter(self))
        return NULL;
    const void *model = tac_find_model(self->sim, path);
    PyObject *list = model ? PyList_New(0) : Py_NewRef(Py_None);
    bool is_whole = model && list;
    tac_port_view port;
    for (size_t i = 0; is_whole && tac_port_at(model, i, &port); i++)
        is_whole = append_new(list, port_to_python(&port));
    return leave_with(self, TAC_OK, list);
}

static tac_status write_graph(tac_sim *sim, FILE *file) {
    return tac_graph_write(sim, file);
}

METHOD(graph) {
    (void)args;
    return written_by(self, write_graph);
}
