/* Traces, fingerprints and checkpoints. */
#include "core.h"

#include "checkpoint/format.h"
#include "fault/faulty_link.h"
#include "model/report.h"

#include <tactus/checkpoint.h>
#include <tactus/trace.h>

static bool read_patterns(PyObject *patterns, const char *texts[TAC_TRACE_PATHS_MAX]) {
    if (PyTuple_Size(patterns) > TAC_TRACE_PATHS_MAX)
        return raise_status(TAC_ERR_LIMIT,
                            "a trace has at most " TAC__TEXT(TAC_TRACE_PATHS_MAX) " patterns");
    for (Py_ssize_t i = 0; i < PyTuple_Size(patterns); i++)
        if (!PyArg_Parse(PyTuple_GetItem(patterns, i), "s", &texts[i]))
            return false;
    return true;
}

METHOD(trace) {
    const char *file;
    PyObject *paths;
    PyObject *state;
    long long from;
    long long before;
    tac_trace_filter filter = {0};
    if (!PyArg_ParseTuple(args, "yO!O!LL", &file, &PyTuple_Type, &paths, &PyTuple_Type, &state,
                          &from, &before) ||
        !read_patterns(paths, filter.paths) || !read_patterns(state, filter.state) || !enter(self))
        return NULL;
    filter.from = from;
    filter.before = before;
    return leave_with_none(self, tac_trace_start(self->sim, file, &filter));
}

METHOD(finish_traces) {
    (void)args;
    return enter(self) ? leave_with_none(self, tac_trace_finish(self->sim)) : NULL;
}

METHOD(start_fingerprint) {
    (void)args;
    return enter(self) ? leave_with_none(self, tac_fingerprint_start(self->sim)) : NULL;
}

METHOD(fingerprint) {
    (void)args;
    if (!enter(self))
        return NULL;
    uint64_t fingerprint = 0;
    tac_status status = tac_fingerprint(self->sim, &fingerprint);
    return leave_with(self, status, PyLong_FromUnsignedLongLong(fingerprint));
}

/* With no path, it returns the bytes. */
METHOD(save) {
    const char *path = NULL;
    if (!PyArg_ParseTuple(args, "|y", &path) || !enter(self))
        return NULL;
    tac_bytes saved = {0};
    PyThreadState *thread = release_gil(self);
    tac_status status = path ? tac_save(self->sim, path) : tac_save_bytes(self->sim, &saved);
    take_gil(self, thread);
    PyObject *result = path ? Py_NewRef(Py_None) : to_python(TAC_TYPE(tac_bytes), &saved);
    tac_bytes_release(&saved);
    return leave_with(self, status, result);
}

/* How many of the faults, from the first on, the checkpoint has too. A bad one is left for the
 * restore to name, and so counts as having all. */
static size_t count_saved(tac__fault_list faults, const char *data, size_t size) {
    tac__head head;
    tac_error ignored = {0};
    size_t count = 0;
    if (!tac__head_read(&head, data, size, &ignored) || !tac__cbor_get_array(&head.faults, &count))
        return faults.count;
    size_t shared = 0;
    tac__span text;
    while (shared < TAC__MIN(count, faults.count) && tac__cbor_get_span(&head.faults, &text) &&
           tac__span_is(text, faults.items[shared]))
        shared++;
    return shared;
}

/* A restore takes no fault away, so those of a loop that tries one after another would pile up. */
static tac_status check_faults(tac_sim *sim, const char *data, size_t size, bool is_path,
                               const tac_restore_options *options) {
    const tac__bench *bench = tac__bench_of(tac__model_of(sim));
    tac__fault_list faults = tac__faults_of(bench);
    if (bench->stage == TAC__BUILDING || !faults.count || options->allows_changes)
        return TAC_OK;
    size_t wanted = faults.count;
    tac__buffer file = {0};
    if (options->omits_faults)
        wanted = 0;
    else if (!is_path)
        wanted = count_saved(faults, data, size);
    else if (!tac__checkpoint_read(data, &file))
        wanted = count_saved(faults, file.data, file.size);
    tac__buffer_free(&file);
    if (wanted == faults.count)
        return TAC_OK;
    return tac__report(tac__model_of(sim), TAC_ERR_STATE,
                       "cannot restore: the fault \"%.200s\" would stay. Restore into a new "
                       "simulation, or allow changes to keep it",
                       faults.items[wanted]);
}

/* It returns the changes that it has allowed, a line for each. */
METHOD(restore) {
    const char *data;
    Py_ssize_t size;
    int is_path;
    int allows_changes;
    int omits_faults;
    if (!PyArg_ParseTuple(args, "y#ppp", &data, &size, &is_path, &allows_changes, &omits_faults))
        return NULL;
    if (is_path && !PyArg_Parse(PyTuple_GetItem(args, 0), "y", &data)) /* which refuses a zero */
        return NULL;
    if (!enter(self))
        return NULL;
    Capture changes;
    tac_restore_options options = {allows_changes, capture_open(&changes), omits_faults};
    PyThreadState *thread = release_gil(self);
    tac_status status = check_faults(self->sim, data, (size_t)size, is_path, &options);
    if (!status)
        status = is_path ? tac_restore_with(self->sim, data, &options)
                         : tac_restore_bytes_with(self->sim, data, (size_t)size, &options);
    take_gil(self, thread);
    return leave_with(self, status, capture_close(&changes));
}
