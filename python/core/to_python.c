/* A described value as a Python one. */
#include "codec/shape.h"
#include "codec/value.h"
#include "core.h"
#include "type/walk.h"

static PyObject *decode(const char *text, size_t size) {
    return PyUnicode_DecodeUTF8(text, (Py_ssize_t)size, "replace");
}

PyObject *text_to_python(const char *text) {
    return decode(text, strlen(text));
}

bool append_new(PyObject *list, PyObject *item) {
    bool is_added = item && PyList_Append(list, item) == 0;
    Py_XDECREF(item);
    return is_added;
}

static PyObject *integer_to_python(const tac_type *type, const void *value) {
    int64_t integer = tac__integer_load(type, value);
    const char *name = type->kind == TAC_KIND_ENUM ? tac__enum_name(type, integer) : NULL;
    if (name)
        return text_to_python(name);
    return type->is_signed ? PyLong_FromLongLong(integer)
                           : PyLong_FromUnsignedLongLong((uint64_t)integer);
}

static PyObject *float_to_python(const tac_type *type, const void *value) {
    union {
        float single;
        double full;
    } as;
    memcpy(&as, value, type->size);
    return PyFloat_FromDouble(type->size == sizeof(float) ? as.single : as.full);
}

static PyObject *parts_to_list(const tac_type *type, const void *value) {
    PyObject *list = PyList_New(0);
    for (tac__part part = tac__parts_of(type, value); list && tac__next_part(&part);)
        if (!append_new(list, to_python(part.type, part.value)))
            Py_CLEAR(list);
    return list;
}

static PyObject *tuple_to_python(const tac_type *type, const void *value) {
    if (tac__type_is_wrapper(type))
        return to_python(type->fields->type, tac__field_of(type->fields, value));
    PyObject *list = parts_to_list(type, value);
    PyObject *tuple = list ? PyList_AsTuple(list) : NULL;
    Py_XDECREF(list);
    return tuple;
}

static PyObject *struct_to_python(const tac_type *type, const void *value) {
    PyObject *dict = PyDict_New();
    for (tac__part part = tac__parts_of(type, value); dict && tac__next_part(&part);) {
        PyObject *member = to_python(part.type, part.value);
        if (!member || PyDict_SetItemString(dict, part.field->name, member) != 0)
            Py_CLEAR(dict);
        Py_XDECREF(member);
    }
    return dict;
}

static PyObject *choice_to_python(const tac_type *type, const void *value) {
    const tac_field *live = tac__live_field(type, value);
    bool is_optional = type->kind == TAC_KIND_OPTIONAL;
    if (!live)
        return is_optional ? Py_NewRef(Py_None)
                           : to_python(type->fields->type, tac__field_of(type->fields, value));
    PyObject *data = to_python(live->type, tac__field_of(live, value));
    return is_optional ? data : Py_BuildValue("{sN}", tac__variant_name(type, live), data);
}

PyObject *to_python(const tac_type *type, const void *value) {
    tac_bytes bytes;
    switch (type->kind) {
    case TAC_KIND_NOTHING:
        Py_RETURN_NONE;
    case TAC_KIND_BOOL:
        return PyBool_FromLong(tac__integer_load(type, value) != 0);
    case TAC_KIND_INTEGER:
    case TAC_KIND_ENUM:
        return integer_to_python(type, value);
    case TAC_KIND_FLOAT:
        return float_to_python(type, value);
    case TAC_KIND_TIME:
    case TAC_KIND_DURATION:
        return PyObject_CallFunction(hooks.to_time, "L", (long long)tac__integer_load(type, value));
    case TAC_KIND_STRING:
        return decode(value, strnlen(value, type->size));
    case TAC_KIND_BYTES:
        memcpy(&bytes, value, sizeof bytes);
        if (tac__type_is_text_bytes(type))
            return decode(tac_bytes_text(bytes), bytes.size);
        return PyBytes_FromStringAndSize(tac_bytes_text(bytes), (Py_ssize_t)bytes.size);
    case TAC_KIND_ARRAY:
    case TAC_KIND_LIST:
        return parts_to_list(type, value);
    case TAC_KIND_STRUCT:
        return type->is_tuple ? tuple_to_python(type, value) : struct_to_python(type, value);
    case TAC_KIND_OPTIONAL:
    case TAC_KIND_UNION:
        return choice_to_python(type, value);
    default:
        return raise_status(TAC_ERR_TYPE, "a type that is only TAC_PLAIN has no value in Python");
    }
}
