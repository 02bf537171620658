#include "statistics/survey.h"

#include "archive/archive.h"
#include "model/hooks.h"
#include "type/exported.h"
#include "type/walk.h"

TAC__EXPORT_STRUCT(tac_counter, count);
TAC__EXPORT_STRUCT(tac_tally, count, mean, squares, min, max);
TAC__EXPORT_STRUCT(tac_level, value, (since, tac_time), (span, tac_duration), (past, tac_tally));
TAC__EXPORT_STRUCT(tac_histogram, low, high, (tally, tac_tally), bins, values, repeats);

static const tac_type *const types[] = {
    [TAC_STATISTIC_COUNTER] = TAC_TYPE(tac_counter),
    [TAC_STATISTIC_TALLY] = TAC_TYPE(tac_tally),
    [TAC_STATISTIC_LEVEL] = TAC_TYPE(tac_level),
    [TAC_STATISTIC_HISTOGRAM] = TAC_TYPE(tac_histogram),
};

const tac_type *tac__statistic_type(tac_statistic_kind kind) {
    return types[kind];
}

static size_t kind_of(const tac_type *type) {
    size_t kind = 0;
    while (kind < TAC__LENGTH(types) && types[kind] != type)
        kind++;
    return kind;
}

bool tac__is_statistic(const tac_type *type) {
    return kind_of(type) < TAC__LENGTH(types);
}

bool tac__holds_statistics(const tac_type *type) {
    return tac__type_contains(type, tac__is_statistic);
}

typedef struct {
    tac__search search;
    tac_archive archive; /* which stores nothing, and searches what it is given */
    tac__survey *survey;
} surveyor;

static void visit(tac__search *search, const tac_type *type, void *statistic) {
    tac__survey *survey = TAC__CONTAINER(search, surveyor, search)->survey;
    survey->visit(survey, (tac_statistic_kind)kind_of(type), statistic);
}

/* `name` is NULL for the model's state. */
static void search_value(surveyor *self, const char *name, const tac_type *type, void *value) {
    tac__buffer *path = &self->survey->path;
    path->size = 0;
    tac__buffer_add_text(path, self->survey->model->path);
    if (name) {
        tac__buffer_add_char(path, '.');
        tac__buffer_add_text(path, name);
    }
    if (value)
        tac__value_search(&self->search, type, value);
}

static bool search_item(tac_archive *archive, const tac__item *item) {
    surveyor *self = TAC__CONTAINER(archive, surveyor, archive);
    if (item->count)
        search_value(
            self, item->name,
            &(tac_type){.kind = TAC_KIND_ARRAY, .count = *item->count, .element = item->type},
            tac__list_at(item->place));
    else
        search_value(self, item->name, item->type, item->place);
    return true;
}

static void ignore_refusal(tac_archive *archive, tac_status status, const char *cause) {
    (void)archive;
    (void)status;
    (void)cause;
}

static surveyor surveyor_for(tac__survey *survey, tac__model *model) {
    survey->model = model;
    return (surveyor){{tac__is_statistic, visit, &survey->path},
                      {.keep = search_item, .refuse = ignore_refusal, .is_for_looking = true},
                      survey};
}

/* A model of a simulation that has failed may be half built, so its hook is left alone. */
void tac__survey_saved(tac__survey *survey, tac__model *model) {
    tac__bench *bench = tac__bench_of(model);
    if (!model->class_->spec.save || bench->stage == TAC__FAILED)
        return;
    surveyor self = surveyor_for(survey, model);
    tac__lock lock = tac__lock_out_hooks(bench);
    model->class_->spec.save(tac__self_of(model), &self.archive);
    tac__unlock(bench, &lock, NULL);
}

void tac__survey_all(tac__survey *survey, const tac_sim *sim) {
    const tac__bench *bench = tac__bench_of(tac__model_of(sim));
    for (size_t i = 0; i < bench->models.count; i++) {
        tac__model *model = bench->models.items[i];
        if (model->class_->state) {
            surveyor self = surveyor_for(survey, model);
            search_value(&self, NULL, model->class_->state, tac__self_of(model));
        }
        tac__survey_saved(survey, model);
    }
}
