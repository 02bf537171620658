/* Sinks, which Python knows by number. */
#include "core.h"
#include "model/sink.h"

METHOD(watch) {
    const char *path;
    if (!PyArg_ParseTuple(args, "s", &path) || !enter(self))
        return NULL;
    if (!tac__vector_reserve(NULL, &self->watches, 1))
        return leave_with(self, TAC_OK, PyErr_NoMemory());
    tac__port *handle = &self->watches.items[self->watches.count];
    tac_status status = tac__watch_path(self->sim, path, handle, TAC_PORT_FIFO, NULL);
    if (status)
        return leave_with_none(self, status);
    return leave_with(self, status,
                      Py_BuildValue("nN", (Py_ssize_t)self->watches.count++,
                                    PyBool_FromLong(handle->info->kind == TAC_PORT_SLOT)));
}

const tac__port *watch_at(const Engine *self, Py_ssize_t index) {
    if (index >= 0 && (size_t)index < self->watches.count)
        return &self->watches.items[index];
    PyErr_SetString(PyExc_IndexError, "there is no such watch");
    return NULL;
}

/* Some of the values that a sink holds. Each is followed by its time. */
typedef struct {
    tac__sink *sink;
    const tac_type *type;
    tac__sink_values values;
} Span;

/* The arguments are a watch, and the first and the end of a slice of it. */
static PyObject *on_span(Engine *self, PyObject *args, PyObject *(*use)(const Span *span)) {
    Py_ssize_t watch;
    Py_ssize_t first = 0;
    Py_ssize_t end = PY_SSIZE_T_MAX;
    if (!PyArg_ParseTuple(args, "n|nn", &watch, &first, &end) || !enter(self))
        return NULL;
    const tac__port *handle = watch_at(self, watch);
    if (!handle)
        return leave_with(self, TAC_OK, NULL);
    tac__sink *sink = tac__sink_of(handle);
    Span span = {sink, handle->info->value.type, tac__sink_peek(sink)};
    Py_ssize_t count = PySlice_AdjustIndices((Py_ssize_t)span.values.count, &first, &end, 1);
    span.values.count = (size_t)count;
    if (count)
        span.values.first += (size_t)first * span.values.stride;
    return leave_with(self, TAC_OK, use(&span));
}

static PyObject *count_of(const Span *span) {
    return PyLong_FromSize_t(span->values.count);
}

METHOD(held) {
    return on_span(self, args, count_of);
}

static PyObject *drop_oldest(const Span *span) {
    tac__sink_drop(span->sink, span->values.count);
    Py_RETURN_NONE;
}

METHOD(drop) {
    return on_span(self, args, drop_oldest);
}

static PyObject *entries_of(const Span *span) {
    PyObject *list = PyList_New(0);
    bool is_whole = list != NULL;
    for (size_t i = 0; is_whole && i < span->values.count; i++) {
        const unsigned char *value = span->values.first + i * span->values.stride;
        tac_time time;
        memcpy(&time, value + span->type->size, sizeof time);
        is_whole =
            append_new(list, Py_BuildValue("LN", (long long)time, to_python(span->type, value)));
    }
    return list;
}

METHOD(entries) {
    return on_span(self, args, entries_of);
}

/* How values lie in memory: (code, size, details). See _arrays.py. */

static PyObject *layout_of(const tac_type *type);

static PyObject *fields_of(const tac_type *type) {
    PyObject *list = PyList_New(0);
    bool is_whole = list != NULL;
    for (size_t i = 0; is_whole && i < type->count; i++) {
        const tac_field *field = &type->fields[i];
        is_whole = append_new(
            list, field->type ? Py_BuildValue("snN", field->name, (Py_ssize_t)field->offset,
                                              layout_of(field->type))
                              : Py_BuildValue("sL", field->name, (long long)field->value));
    }
    if (!is_whole)
        Py_CLEAR(list);
    return list;
}

static PyObject *layout_of(const tac_type *type) {
    Py_ssize_t size = (Py_ssize_t)type->size;
    const char *integer = type->is_signed ? "i" : "u";
    switch (type->kind) {
    case TAC_KIND_BOOL:
        return Py_BuildValue("snO", "b", size, Py_None);
    case TAC_KIND_INTEGER:
        return Py_BuildValue("snO", integer, size, Py_None);
    case TAC_KIND_ENUM:
        return Py_BuildValue("snN", integer, size, fields_of(type));
    case TAC_KIND_FLOAT:
        return Py_BuildValue("snO", "f", size, Py_None);
    case TAC_KIND_TIME:
    case TAC_KIND_DURATION:
        return Py_BuildValue("snO", "time", size, Py_None);
    case TAC_KIND_ARRAY:
        return Py_BuildValue("snN", "array", size, layout_of(type->element));
    case TAC_KIND_STRUCT:
        return Py_BuildValue("snN", "struct", size, fields_of(type));
    default:
        return Py_BuildValue("snO", "object", size, Py_None);
    }
}

/* With a constant size, the copy is a load and a store. */
TAC__INLINE void gather(char *to, const unsigned char *from, tac__sink_values values, size_t size) {
    for (size_t i = 0; i < values.count; i++)
        memcpy(to + i * size, from + i * values.stride, size);
}

static PyObject *column_of(tac__sink_values values, size_t offset, size_t size) {
    PyObject *column = PyByteArray_FromStringAndSize(NULL, (Py_ssize_t)(values.count * size));
    if (!column || !values.count)
        return column;
    if (size == sizeof(uint64_t))
        gather(PyByteArray_AsString(column), values.first + offset, values, sizeof(uint64_t));
    else
        gather(PyByteArray_AsString(column), values.first + offset, values, size);
    return column;
}

static PyObject *columns_of(const Span *span) {
    PyObject *times = column_of(span->values, span->type->size, sizeof(tac_time));
    PyObject *values = times ? column_of(span->values, 0, span->type->size) : NULL;
    return Py_BuildValue("NNN", times, values, values ? layout_of(span->type) : NULL);
}

METHOD(columns) {
    return on_span(self, args, columns_of);
}
