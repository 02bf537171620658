/* Finding the statistics in the descriptions of models, to reset them or to sum them up. */
#include "statistics/results.h"

#include "base/buffer.h"
#include "model/hooks.h"
#include "model/report.h"
#include "ranks/ranks.h"
#include "type/exported.h"
#include "type/type.h"

#include <math.h>
#include <stdlib.h>

TAC__EXPORT_STRUCT(tac_counter, count);
TAC__EXPORT_STRUCT(tac_tally, count, mean, squares, min, max);
TAC__EXPORT_STRUCT(tac_level, value, (since, tac_time), (span, tac_duration), (past, tac_tally));
TAC__EXPORT_STRUCT(tac_histogram, low, high, (tally, tac_tally), bins);

typedef struct search {
    void (*visit)(struct search *search, const tac_type *type, void *statistic);
    const tac_sim *sim;
    const tac__model *model;
    tac__buffer path, rows, paths;
} search;

bool tac__is_statistic(const tac_type *type) {
    return type == TAC_TYPE(tac_counter) || type == TAC_TYPE(tac_tally) ||
           type == TAC_TYPE(tac_level) || type == TAC_TYPE(tac_histogram);
}

bool tac__holds_statistics(const tac_type *type) {
    if (type->kind == TAC_KIND_ARRAY)
        return tac__holds_statistics(type->element);
    if (tac__is_statistic(type))
        return true;
    for (size_t i = 0; tac__type_has_members(type) && i < type->count; i++)
        if (tac__holds_statistics(type->fields[i].type))
            return true;
    return false;
}

static void search_value(search *at, const tac_type *type, char *value);

/* An element of an array, or a field of anything else. */
static void search_part(search *at, const tac_type *type, char *value, size_t index) {
    if (type->kind == TAC_KIND_ARRAY) {
        tac__buffer_add_text(&at->path, TAC_INDEXED("", index));
        search_value(at, type->element, value + index * type->element->size);
        return;
    }
    const tac_field *field = &type->fields[index];
    if (type->kind == TAC_KIND_STRUCT || field == tac__live_field(type, value)) {
        tac__buffer_add_char(&at->path, '.');
        tac__buffer_add_text(&at->path, field->name);
        search_value(at, field->type, value + field->offset);
    }
}

static void search_value(search *at, const tac_type *type, char *value) {
    if (tac__is_statistic(type)) {
        at->visit(at, type, value);
    } else if (tac__holds_statistics(type)) {
        size_t path_size = at->path.size;
        for (size_t i = 0; i < type->count; i++) {
            search_part(at, type, value, i);
            at->path.size = path_size;
        }
    }
}

static void search_models(search *at) {
    const tac__bench *bench = tac__bench_of(tac__model_of(at->sim));
    for (size_t i = 0; i < bench->models.count; i++) {
        tac__model *model = bench->models.items[i];
        if (!model->class_->state)
            continue;
        at->model = model;
        at->path.size = 0;
        tac__buffer_add_text(&at->path, model->path);
        search_value(at, model->class_->state, tac__self_of(model));
    }
    if (at->path.status)
        at->paths.status = at->path.status;
    tac__buffer_free(&at->path);
}

static void reset(search *at, const tac_type *type, void *statistic) {
    if (type == TAC_TYPE(tac_level)) {
        tac_level *level = statistic;
        *level = (tac_level){.value = level->value, .since = tac_now(at->sim)};
    } else if (type == TAC_TYPE(tac_histogram)) {
        tac_histogram *histogram = statistic;
        *histogram = (tac_histogram){.low = histogram->low, .high = histogram->high};
    } else {
        memset(statistic, 0, type->size);
    }
}

tac_status tac_reset_statistics(tac_sim *sim) {
    tac_status status = tac__require_host(tac__model_of(sim), "reset the statistics");
    if (status)
        return status;
    tac__observe_host_call(tac__model_of(sim), &(tac__host_call){.kind = TAC__STATISTICS_RESET});
    search_models(&(search){.visit = reset, .sim = sim});
    return TAC_OK;
}

tac_status(tac_warm_up)(tac_sim *sim, tac_time until) {
    tac_status status = tac_run_until(sim, until);
    if (status == TAC_DEADLINE)
        tac_reset_statistics(sim);
    return status;
}

static tac_summary blank(tac_statistic_kind kind, uint64_t count) {
    return (tac_summary){kind, 0, count, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
}

static tac_summary moments(tac_statistic_kind kind, const tac_tally *tally, double freedom) {
    tac_summary summary = blank(kind, tally->count);
    if (tally->count) {
        summary.mean = tally->mean;
        summary.deviation = freedom > 0 ? sqrt(tally->squares / freedom) : NAN;
        summary.min = tally->min;
        summary.max = tally->max;
    }
    return summary;
}

tac_summary tac__tally_summary(const tac_tally *tally) {
    return moments(TAC_STATISTIC_TALLY, tally, (double)tally->count - 1);
}

static tac_summary level_summary(const tac_sim *sim, tac_level level) {
    tac_level_set(sim, &level, level.value);
    return moments(TAC_STATISTIC_LEVEL, &level.past, (double)level.span);
}

static tac_summary histogram_summary(const tac_histogram *histogram) {
    tac_summary summary = tac__tally_summary(&histogram->tally);
    summary.kind = TAC_STATISTIC_HISTOGRAM;
    summary.p50 = tac_histogram_quantile(histogram, 0.5);
    summary.p90 = tac_histogram_quantile(histogram, 0.9);
    summary.p99 = tac_histogram_quantile(histogram, 0.99);
    return summary;
}

static tac_summary summary_of(const tac_sim *sim, const tac_type *type, const void *statistic) {
    if (type == TAC_TYPE(tac_counter))
        return blank(TAC_STATISTIC_COUNTER, ((const tac_counter *)statistic)->count);
    if (type == TAC_TYPE(tac_level))
        return level_summary(sim, *(const tac_level *)statistic);
    return type == TAC_TYPE(tac_tally) ? tac__tally_summary(statistic)
                                       : histogram_summary(statistic);
}

static void add_row(search *at, const tac_type *type, void *statistic) {
    tac__result row = {summary_of(at->sim, type, statistic), at->paths.size};
    row.summary.model = at->model->index;
    tac__buffer_add(&at->rows, &row, sizeof row);
    tac__buffer_add(&at->paths, at->path.data, at->path.size);
    tac__buffer_add_char(&at->paths, '\0');
}

tac_results *tac_results_new(const tac_sim *sim) {
    const tac__model *root = tac__model_of(sim);
    if (tac__bench_of(root)->stage == TAC__RUNNING && tac__require_host(root, "read the results"))
        return NULL;
    if (tac__ranks_gather(tac__bench_of(root)))
        return NULL;
    search found = {.visit = add_row, .sim = sim};
    search_models(&found);
    size_t size = sizeof(tac_results) + found.rows.size + found.paths.size;
    tac_results *results = found.rows.status || found.paths.status ? NULL : malloc(size);
    if (results)
        *results = (tac_results){size, found.rows.size / sizeof(tac__result)};
    if (results && results->count)
        memcpy(mempcpy(results->rows, found.rows.data, found.rows.size), found.paths.data,
               found.paths.size);
    tac__buffer_free(&found.rows);
    tac__buffer_free(&found.paths);
    return results;
}

void tac_results_free(tac_results *results) {
    free(results);
}

size_t tac_results_count(const tac_results *results) {
    return results->count;
}

const char *tac_results_path(const tac_results *results, size_t index) {
    const char *paths = (const char *)(results->rows + results->count);
    return index < results->count ? paths + results->rows[index].path : NULL;
}

const tac_summary *tac_results_at(const tac_results *results, size_t index) {
    return index < results->count ? &results->rows[index].summary : NULL;
}

const tac_summary *tac_results_find(const tac_results *results, const char *path) {
    size_t index = 0;
    while (index < results->count && strcmp(tac_results_path(results, index), path) != 0)
        index++;
    return tac_results_at(results, index);
}
