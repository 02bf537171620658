/* Statistics, and their series. */
#include "core.h"

#include "statistics/results.h"

static PyObject *summary_to_python(const char *path, const tac_summary *of) {
    return Py_BuildValue("NsKdddddddd", text_to_python(path), tac__statistic_kind_name(of->kind),
                         (unsigned long long)of->count, of->mean, of->deviation, of->min, of->max,
                         of->p50, of->p90, of->p99, of->margin);
}

static PyObject *from_results(Engine *self, PyObject *(*convert)(const tac_results *results)) {
    if (!enter(self))
        return NULL;
    tac_results *results = tac_results_new(self->sim);
    if (!results)
        return leave_with_none(self, TAC__MIN(tac_sim_status(self->sim), TAC_ERR_MEMORY));
    PyObject *converted = convert(results);
    tac_results_free(results);
    return leave_with(self, TAC_OK, converted);
}

static PyObject *summaries_of(const tac_results *results) {
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list && i < tac_results_count(results); i++)
        if (!append_new(
                list, summary_to_python(tac_results_path(results, i), tac_results_at(results, i))))
            Py_CLEAR(list);
    PyObject *names = PyList_New(0);
    for (size_t i = 0; names && i < TAC__SUMMARY_COLUMNS; i++)
        if (!append_new(names, text_to_python(tac__summary_column(i))))
            Py_CLEAR(names);
    return Py_BuildValue("NN", names, list);
}

METHOD(statistics) {
    (void)args;
    return from_results(self, summaries_of);
}

METHOD(reset_statistics) {
    (void)args;
    return enter(self) ? leave_with_none(self, tac_reset_statistics(self->sim)) : NULL;
}

METHOD(start_batch_means) {
    long long length;
    if (!PyArg_ParseTuple(args, "L", &length) || !enter(self))
        return NULL;
    return leave_with_none(self, tac_batch_means_start(self->sim, length));
}

METHOD(start_series) {
    long long every;
    if (!PyArg_ParseTuple(args, "L", &every) || !enter(self))
        return NULL;
    return leave_with_none(self, tac_series_start(self->sim, every));
}

METHOD(add_to_series) {
    const char *path;
    if (!PyArg_ParseTuple(args, "s", &path) || !enter(self))
        return NULL;
    return leave_with_none(self, tac_series_add(self->sim, path));
}

static PyObject *copy_of(const void *items, size_t size) {
    return PyByteArray_FromStringAndSize(items, (Py_ssize_t)size);
}

static PyObject *series_of(const tac_results *results) {
    tac_series series = tac_results_series(results);
    PyObject *names = PyList_New(0);
    for (size_t i = 0; names && i < series.columns; i++)
        if (!append_new(names, text_to_python(tac_results_column(results, i))))
            Py_CLEAR(names);
    return Py_BuildValue(
        "NNN", names, copy_of(series.ends, series.periods * sizeof *series.ends),
        copy_of(series.values, series.periods * series.columns * sizeof *series.values));
}

METHOD(series) {
    (void)args;
    return from_results(self, series_of);
}
