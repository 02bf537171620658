/* A Python value as a described one. Each function replaces the valid value at `place`. */
#include "base/error.h"
#include "codec/parse.h"
#include "codec/shape.h"
#include "codec/value.h"
#include "core.h"
#include "inspect/lookup.h"
#include "library/value.h"
#include "type/list.h"
#include "type/walk.h"

#include <math.h>
#include <tactus/distribution.h>

static tac_status store(PyObject *object, const tac_type *type, void *place, tac_error *error);

/* For when Python has raised. That exception is what the caller sees. */
static tac_status raised(tac_error *error) {
    return tac__error_set(error, TAC_ERR_ARGUMENT, "Python raised an exception");
}

static tac_status refuse(PyObject *object, const char *expected, tac_error *error) {
    if (PyErr_Occurred() && !PyErr_ExceptionMatches(PyExc_TypeError))
        return raised(error);
    PyErr_Clear();
    PyObject *shown = PyObject_Repr(object);
    const char *text = shown ? PyUnicode_AsUTF8AndSize(shown, NULL) : NULL;
    tac_status status = text
                            ? tac__error_set(error, TAC_ERR_TYPE, "%.80s is not %s", text, expected)
                            : raised(error);
    Py_XDECREF(shown);
    return status;
}

/* Takes over a new reference to `object`, which is NULL if Python has raised. */
static tac_status store_owned(PyObject *object, const tac_type *type, void *place,
                              tac_error *error) {
    tac_status status = object ? store(object, type, place, error) : raised(error);
    Py_XDECREF(object);
    return status;
}

/* Leaves. */

static tac_status store_text(PyObject *object, const tac_type *type, void *place,
                             tac_error *error) {
    const char *text;
    return PyArg_Parse(object, "s", &text) ? tac__value_parse(type, text, place, error)
                                           : raised(error);
}

static tac_status store_integer(PyObject *object, const tac_type *type, void *place,
                                tac_error *error) {
    PyObject *whole = PyNumber_Index(object);
    if (!whole)
        return refuse(object, type->kind == TAC_KIND_ENUM ? "a name or an integer" : "an integer",
                      error);
    int overflow;
    long long small = PyLong_AsLongLongAndOverflow(whole, &overflow);
    bool is_negative = !overflow && small < 0;
    uint64_t magnitude = overflow ? PyLong_AsUnsignedLongLong(whole) : (uint64_t)small;
    Py_DECREF(whole);
    bool fits =
        !PyErr_Occurred() &&
        tac__integer_store_checked(type, place, is_negative, is_negative ? -magnitude : magnitude);
    PyErr_Clear();
    return fits ? TAC_OK : tac__integer_refuse(type, error);
}

/* Whatever equals true or false will do, such as NumPy's. */
static tac_status store_bool(PyObject *object, const tac_type *type, void *place,
                             tac_error *error) {
    int is_true = PyObject_RichCompareBool(object, Py_True, Py_EQ);
    if (is_true < 0 || (!is_true && PyObject_RichCompareBool(object, Py_False, Py_EQ) != 1))
        return refuse(object, "True or False", error);
    tac__integer_store(type, place, is_true);
    return TAC_OK;
}

static tac_status store_float(PyObject *object, const tac_type *type, void *place,
                              tac_error *error) {
    double number = PyFloat_AsDouble(object);
    if (PyErr_Occurred())
        return refuse(object, "a number", error);
    float single = (float)number;
    bool is_single = type->size == sizeof single;
    if (is_single && isinf(single) && !isinf(number))
        return tac__error_set(error, TAC_ERR_RANGE, "%g does not fit in a float", number);
    memcpy(place, is_single ? (void *)&single : (void *)&number, type->size);
    return TAC_OK;
}

static tac_status store_time(PyObject *object, const tac_type *type, void *place,
                             tac_error *error) {
    PyObject *ticks = PyObject_CallFunctionObjArgs(hooks.to_ticks, object, NULL);
    tac_status status = ticks ? store_integer(ticks, type, place, error)
                              : refuse(object, "a time, such as \"1.5s\"", error);
    Py_XDECREF(ticks);
    return status;
}

static tac_status store_bytes(PyObject *object, tac_bytes *place, tac_error *error) {
    PyObject *bytes =
        PyUnicode_Check(object) ? PyUnicode_AsUTF8String(object) : PyBytes_FromObject(object);
    if (!bytes)
        return refuse(object, "bytes", error);
    tac_bytes_release(place);
    tac_status status = tac_bytes_new(place, PyBytes_AsString(bytes), (size_t)PyBytes_Size(bytes));
    Py_DECREF(bytes);
    return status ? tac__error_no_memory(error) : TAC_OK;
}

/* Values with parts. Python may run between one part and the next, so each works on a copy. */

static void clear(const tac_type *type, void *place) {
    tac__value_release(type, place);
    memset(place, 0, type->size);
}

static tac_status store_parts(PyObject *items, const tac_type *type, void *place,
                              tac_error *error) {
    size_t count = (size_t)PyTuple_Size(items);
    if (type->kind == TAC_KIND_LIST) {
        clear(type, place);
        if (count && !tac__list_open(place, type->element, 0, count))
            return tac__error_no_memory(error);
    } else if (count != type->count) {
        return tac__error_set(error, TAC_ERR_TYPE, "%s has %zu parts, not %zu",
                              tac__type_name(type).text, type->count, count);
    }
    for (tac__part part = tac__parts_of(type, place); tac__next_part(&part);) {
        if (store(PyTuple_GetItem(items, (Py_ssize_t)part.index), part.type, part.value, error)) {
            tac__error_within(error, "[%zu]", part.index);
            return error->status;
        }
    }
    return TAC_OK;
}

/* An array of bytes is often a buffer that is only partly used, as a CAN frame's data is. */
static bool fits_in_buffer(PyObject *object, const tac_type *type) {
    return type->kind == TAC_KIND_ARRAY && type->element->kind == TAC_KIND_INTEGER &&
           type->element->size == 1 && !type->element->is_signed && PyBytes_Check(object) &&
           (size_t)PyBytes_Size(object) <= type->size;
}

static tac_status store_sequence(PyObject *object, const tac_type *type, void *place,
                                 tac_error *error) {
    if (fits_in_buffer(object, type)) {
        memcpy(memset(place, 0, type->size), PyBytes_AsString(object),
               (size_t)PyBytes_Size(object));
        return TAC_OK;
    }
    PyObject *items = PySequence_Check(object) ? PySequence_Tuple(object) : NULL;
    if (!items)
        return refuse(object, type->fields ? "a dict or a sequence" : "a sequence", error);
    tac_status status = store_parts(items, type, place, error);
    Py_DECREF(items);
    return status;
}

static tac_status store_member(PyObject *key, PyObject *member, const tac_type *type, void *place,
                               tac_error *error) {
    const char *name;
    tac__subvalue part;
    if (!PyArg_Parse(key, "s", &name))
        return refuse(key, "the name of a member", error);
    if (tac__subvalue_lookup(type, name, "member", &part, error))
        return error->status;
    tac_status status = store(member, part.type, (char *)place + part.offset, error);
    if (status)
        tac__error_within(error, "%.80s", name);
    return status;
}

static tac_status store_dict(PyObject *object, const tac_type *type, void *place,
                             tac_error *error) {
    PyObject *copy = PyDict_Copy(object);
    tac_status status = copy ? TAC_OK : raised(error);
    PyObject *key;
    PyObject *member;
    for (Py_ssize_t at = 0; !status && PyDict_Next(copy, &at, &key, &member);)
        status = store_member(key, member, type, place, error);
    Py_XDECREF(copy);
    return status;
}

/* A dataclass or a named tuple goes by the names of its attributes, whatever their order. */
static tac_status store_attributes(PyObject *object, const tac_type *type, char *place,
                                   tac_error *error) {
    for (const tac_field *field = type->fields; field < type->fields + type->count; field++) {
        if (store_owned(PyObject_GetAttrString(object, field->name), field->type,
                        place + field->offset, error)) {
            tac__error_within(error, "%s", field->name);
            return error->status;
        }
    }
    return TAC_OK;
}

/* Those of a mapping, a row of pandas or a record of NumPy; or None. NULL if Python has raised. */
static PyObject *labels_of(PyObject *object) {
    if (PyObject_HasAttrString(object, "keys"))
        return PyObject_CallMethod(object, "keys", NULL);
    if (!PyObject_HasAttrString(object, "dtype"))
        return Py_NewRef(Py_None);
    PyObject *dtype = PyObject_GetAttrString(object, "dtype");
    PyObject *names = dtype ? PyObject_GetAttrString(dtype, "names") : NULL;
    Py_XDECREF(dtype);
    return names;
}

static tac_status store_labelled(PyObject *object, PyObject *labels, const tac_type *type,
                                 void *place, tac_error *error) {
    PyObject *keys = PySequence_Tuple(labels);
    tac_status status = keys ? TAC_OK : raised(error);
    for (Py_ssize_t i = 0; !status && i < PyTuple_Size(keys); i++) {
        PyObject *key = PyTuple_GetItem(keys, i);
        PyObject *member = PyObject_GetItem(object, key);
        status = member ? store_member(key, member, type, place, error) : raised(error);
        Py_XDECREF(member);
    }
    Py_XDECREF(keys);
    return status;
}

static tac_status store_struct(PyObject *object, const tac_type *type, void *place,
                               tac_error *error) {
    if (tac__type_is_wrapper(type))
        return store(object, type->fields->type, (char *)place + type->fields->offset, error);
    if (PyDict_Check(object))
        return store_dict(object, type, place, error);
    if (type == TAC_TYPE(tac_distribution) && PyNumber_Check(object))
        return refuse(object, "a distribution, such as \"90s\" or \"exponential(90s)\"", error);
    if (PyTuple_CheckExact(object) || PyList_CheckExact(object))
        return store_sequence(object, type, place, error);
    if (PyObject_HasAttrString(object, "__dataclass_fields__") ||
        PyObject_HasAttrString(object, "_fields"))
        return store_attributes(object, type, place, error);
    PyObject *labels = labels_of(object);
    if (!labels)
        return raised(error);
    tac_status status = labels == Py_None ? store_sequence(object, type, place, error)
                                          : store_labelled(object, labels, type, place, error);
    Py_DECREF(labels);
    return status;
}

static tac_status store_optional(PyObject *object, const tac_type *type, char *place,
                                 tac_error *error) {
    clear(type, place);
    if (object == Py_None)
        return TAC_OK;
    tac__integer_store(type->fields[0].type, place + type->fields[0].offset, true);
    return store(object, type->fields[1].type, place + type->fields[1].offset, error);
}

static tac_status store_variant(PyObject *tag, PyObject *data, const tac_type *type, char *place,
                                tac_error *error) {
    clear(type, place);
    if (store(tag, type->fields->type, place + type->fields->offset, error))
        return error->status;
    const tac_field *live = tac__live_field(type, place);
    if (live && !data)
        return tac__error_set(error, TAC_ERR_TYPE, "that variant has data: give {\"%s\": ...}",
                              tac__variant_name(type, live));
    if (live)
        return store(data, live->type, place + live->offset, error);
    return data ? store(data, TAC_TYPE(tac_nothing), place, error) : TAC_OK;
}

static tac_status store_union(PyObject *object, const tac_type *type, void *place,
                              tac_error *error) {
    if (!PyDict_Check(object))
        return store_variant(object, NULL, type, place, error);
    PyObject *tag;
    PyObject *data;
    if (PyDict_Size(object) != 1 || !PyDict_Next(object, &(Py_ssize_t){0}, &tag, &data))
        return refuse(object, "one variant", error);
    Py_INCREF(tag);
    Py_INCREF(data);
    tac_status status = store_variant(tag, data, type, place, error);
    Py_DECREF(tag);
    Py_DECREF(data);
    return status;
}

static tac_status store(PyObject *object, const tac_type *type, void *place, tac_error *error) {
    bool reads_text = type->kind != TAC_KIND_BYTES && type->kind != TAC_KIND_NOTHING &&
                      !tac__type_is_choice(type) && !tac__type_is_wrapper(type);
    if (reads_text && PyUnicode_Check(object))
        return store_text(object, type, place, error);
    switch (type->kind) {
    case TAC_KIND_NOTHING:
        return object == Py_None ? TAC_OK : refuse(object, "None: it carries no value", error);
    case TAC_KIND_BOOL:
        return store_bool(object, type, place, error);
    case TAC_KIND_INTEGER:
    case TAC_KIND_ENUM:
        return store_integer(object, type, place, error);
    case TAC_KIND_FLOAT:
        return store_float(object, type, place, error);
    case TAC_KIND_TIME:
    case TAC_KIND_DURATION:
        return store_time(object, type, place, error);
    case TAC_KIND_STRING:
        return refuse(object, "a str", error);
    case TAC_KIND_BYTES:
        return store_bytes(object, place, error);
    case TAC_KIND_ARRAY:
    case TAC_KIND_LIST:
        return store_sequence(object, type, place, error);
    case TAC_KIND_STRUCT:
        return store_struct(object, type, place, error);
    case TAC_KIND_OPTIONAL:
        return store_optional(object, type, place, error);
    case TAC_KIND_UNION:
        return store_union(object, type, place, error);
    default:
        return tac__error_set(error, TAC_ERR_TYPE, "%s is only TAC_PLAIN", type->name);
    }
}

static tac_status store_object(const tac_value *value, const tac_type *type, void *place,
                               tac_error *error) {
    return store((PyObject *)value->data, type, place, error);
}

tac_value from_python(PyObject *object) {
    return (tac_value){store_object, object, NULL};
}
