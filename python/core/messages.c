/* What the host sends to models, and reads from them. */
#include "core.h"
#include "inspect/lookup.h"
#include "library/paths.h"
#include "library/registry.h"
#include "library/value.h"

#include <tactus/member.h>

METHOD(schedule) {
    const char *path;
    PyObject *value;
    long long time;
    int is_absolute;
    int skips_first;
    int repeat;
    long long period;
    double hz;
    int phase;
    int is_keyed;
    if (!PyArg_ParseTuple(args, "sOLppiLdip", &path, &value, &time, &is_absolute, &skips_first,
                          &repeat, &period, &hz, &phase, &is_keyed) ||
        !enter(self))
        return NULL;
    tac_when when = tac_in_phase(phase, is_absolute ? tac_at(time) : tac_after(time));
    if (repeat != TAC_ONCE) {
        when = repeat == TAC_BY_RATE ? tac_repeat_hz(when, hz) : tac_repeat(when, period);
        when.skips_first = skips_first;
    }
    tac_key key = {0};
    tac_status status =
        tac_schedule_path(self->sim, path, when, from_python(value), is_keyed ? &key : NULL);
    if (status || !is_keyed)
        return leave_with_none(self, status);
    return leave_with(
        self, status,
        Py_BuildValue("KK", (unsigned long long)key.model, (unsigned long long)key.serial));
}

METHOD(cancel) {
    unsigned long long model;
    unsigned long long serial;
    if (!PyArg_ParseTuple(args, "KK", &model, &serial) || !enter(self))
        return NULL;
    return leave_with(self, TAC_OK,
                      PyBool_FromLong(tac_cancel(self->sim, (tac_key){model, serial})));
}

/* from_python(), for a call that is made without the GIL. */
static tac_status store_with_gil(const tac_value *value, const tac_type *type, void *place,
                                 tac_error *error) {
    PyGILState_STATE state = PyGILState_Ensure();
    tac_value plain = from_python((PyObject *)value->data);
    tac_status status = plain.store(&plain, type, place, error);
    PyGILState_Release(state);
    return status;
}

METHOD(process) {
    const char *path;
    PyObject *value;
    if (!PyArg_ParseTuple(args, "sO", &path, &value) || !enter(self))
        return NULL;
    PyThreadState *thread = release_gil(self);
    tac_status status = tac_process_path(self->sim, path, (tac_value){store_with_gil, value, NULL});
    take_gil(self, thread);
    return leave_with(self, status, PyLong_FromLong(status));
}

/* Where there is no replier, the query itself says so. */
static const tac_type *reply_type_at(const tac_sim *sim, const char *path) {
    tac__port *port;
    tac_error ignored;
    bool is_found = tac__port_named(sim, path, TAC_PORT_REPLIER, &port, &ignored) == TAC_OK;
    return is_found && port->info->reply.type ? port->info->reply.type : TAC_TYPE(tac_nothing);
}

METHOD(query) {
    const char *path;
    PyObject *request;
    if (!PyArg_ParseTuple(args, "sO", &path, &request) || !enter(self))
        return NULL;
    const tac_type *type = reply_type_at(self->sim, path);
    void *reply = tac__value_new(type);
    if (!reply)
        return leave_with(self, TAC_OK, PyErr_NoMemory());
    PyThreadState *thread = release_gil(self);
    tac_status status =
        tac__query_path(self->sim, path, (tac_value){store_with_gil, request, NULL}, type, reply);
    take_gil(self, thread);
    PyObject *result = status < 0 ? NULL : to_python(type, reply);
    tac__value_free(type, reply);
    return leave_with(self, status, result);
}

METHOD(read) {
    const char *path;
    if (!PyArg_ParseTuple(args, "s", &path) || !enter(self))
        return NULL;
    tac__member member;
    tac_error error;
    if (tac__member_lookup(self->sim, path, &member, &error))
        return leave_with(self, TAC_OK, raise_status(error.status, error.message));
    return leave_with(self, TAC_OK, to_python(member.type, member.place));
}

METHOD(set) {
    const char *path;
    const char *text;
    if (!PyArg_ParseTuple(args, "ss", &path, &text) || !enter(self))
        return NULL;
    return leave_with_none(self, tac_set_member(self->sim, path, text));
}
