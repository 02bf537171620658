/* Adding an FMU to a bench. */
#include "base/error.h"
#include "base/resolution.h"
#include "codec/value.h"
#include "fmi/class.h"
#include "fmi/seconds.h"
#include "inspect/assignments.h"
#include "inspect/lookup.h"
#include "library/registry.h"
#include "model/report.h"
#include "os/path.h"
#include "output/uses.h"

#include <stdlib.h>

/* Archives. A bench unpacks each once, however many models it makes of it. */

typedef struct known_archive {
    tac__fmi_archive archive;
    tac__file_id file;
    struct known_archive *next;
} known_archive;

typedef struct {
    tac__attachment attachment;
    known_archive *first;
} known_archives;

/* They are closed later still, since a trace may use their types until it is freed. */
static void forget_archives(tac__attachment *attachment) {
    ((known_archives *)attachment)->first = NULL;
}

static void close_archive(void *archive) {
    tac__fmi_archive_close(archive);
}

static known_archives *archives_of(tac__bench *bench) {
    known_archives *all = (known_archives *)tac__bench_attachment(bench, forget_archives);
    if (!all && (all = tac__arena_new(&bench->arena, known_archives))) {
        all->attachment.free = forget_archives;
        tac__bench_attach(bench, &all->attachment);
    }
    return all;
}

static tac__fmi_archive *archive_for(tac__bench *bench, const char *file, tac_error *error) {
    tac__file_id id;
    int code = tac__file_identify(&id, file, false);
    if (code || !id.is_regular) {
        tac__error_set(error, TAC_ERR_IO, "%s", code ? uv_strerror(code) : "it is not a file");
        return NULL;
    }
    known_archives *all = archives_of(bench);
    for (known_archive *each = all ? all->first : NULL; each; each = each->next)
        if (tac__is_same_file(&each->file, &id))
            return &each->archive;
    known_archive *made = all ? tac__arena_new(&bench->arena, known_archive) : NULL;
    if (!made || !tac__release_last(bench, close_archive, &made->archive)) {
        tac__error_no_memory(error);
        return NULL;
    }
    if (tac__fmi_archive_open(&made->archive, file, error) ||
        tac__fmi_archive_check(&made->archive, error) ||
        tac__fmi_archive_unpack(&made->archive, error))
        return NULL;
    made->file = id;
    made->next = all->first;
    all->first = made;
    return &made->archive;
}

/* Parameters. */

typedef TAC__VECTOR(tac_parameter) parameter_list;

/* Those of --set come last, and so win. They are taken now, since they may shape the ports. */
static bool list_parameters(tac__bench *bench, const char *path, const tac_parameter *given,
                            size_t count, parameter_list *all) {
    for (size_t i = 0; i < count; i++)
        if (!tac__vector_push(NULL, all, given[i]))
            return false;
    for (const char *name, *text; tac__assignment_take(bench, path, &name, &text);)
        if (!tac__vector_push(NULL, all, (tac_parameter){name, TAC_TEXT(text)}))
            return false;
    return true;
}

static const tac__fmi_variable *variable_named(const tac__fmu_plan *plan, const char *name) {
    const tac__fmi_description *description = &plan->archive->description;
    for (size_t i = 0; i < description->variables.count; i++)
        if (strcmp(description->variables.items[i].name, name) == 0)
            return &description->variables.items[i];
    return NULL;
}

/* The elements are parted by spaces or commas, and brackets are ignored. */
static tac_status parse_array(const tac_type *type, const char *text, char *value,
                              tac_error *error) {
    static const char separators[] = " \t\r\n,[]{}";
    const tac_type *element = tac__fmi_innermost(type);
    size_t count = type->size / element->size;
    size_t found = 0;
    for (size_t length; *(text += strspn(text, separators)); text += length, found++) {
        length = strcspn(text, separators);
        if (found >= count)
            continue;
        char *word = strndup(text, length);
        tac_status status =
            word ? tac_parse_value(element, word, value + found * element->size, error)
                 : tac__error_no_memory(error);
        free(word);
        if (status)
            return status;
    }
    return found == count ? TAC_OK
                          : tac__error_set(error, TAC_ERR_FORMAT, "it has %zu elements, not %zu",
                                           count, found);
}

static tac_status store(const tac_value *value, const tac_type *type, void *place,
                        tac_error *error) {
    if (value->store != TAC_TEXT("").store)
        return value->store(value, type, place, error);
    return type->kind == TAC_KIND_ARRAY ? parse_array(type, value->data, place, error)
                                        : tac_parse_value(type, value->data, place, error);
}

static tac_status mark_named(tac__fmu_plan *plan, tac__subvalue part, tac_error *error) {
    for (tac__fmu_slot *slot = plan->all.items; slot < plan->all.items + plan->all.count; slot++) {
        if (!slot->value || part.offset - slot->value >= slot->type->size)
            continue;
        if (slot->is_resized && !slot->is_named && part.type->size < slot->type->size)
            return tac__error_set(error, TAC_ERR_ARGUMENT,
                                  "%.200s has been resized, so give it all its elements",
                                  slot->variable->name);
        slot->is_named = true;
    }
    return TAC_OK;
}

static tac_status set_parameter(tac__fmu_plan *plan, char *values, const tac_parameter *parameter,
                                tac_error *error) {
    const tac__fmi_variable *variable = variable_named(plan, parameter->name);
    if (variable && !tac__fmi_is_settable(variable))
        return tac__error_set(error, TAC_ERR_NAME, "%.200s has no start value to set",
                              variable->name);
    tac__subvalue part = {TAC_TYPE(tac_duration), 0};
    bool is_step = !variable && strcmp(parameter->name, "step") == 0;
    if (!is_step && tac__subvalue_lookup(plan->settable, parameter->name, "variable", &part, error))
        return error->status;
    if (store(&parameter->value, part.type, is_step ? (char *)&plan->step : values + part.offset,
              error)) {
        tac__error_within(error, "%.200s", parameter->name);
        return error->status;
    }
    return mark_named(plan, part, error);
}

static tac_status settle_step(tac__fmu_plan *plan, tac_error *error) {
    const tac__fmi_description *description = &plan->archive->description;
    if (!plan->step && !(description->step > 0))
        return tac__error_set(error, TAC_ERR_ARGUMENT, "give it a step, since it suggests none");
    tac_error fault;
    if (!plan->step && tac__check_rounding(description->step, tac__time_digits(), &fault))
        return tac__error_set(error, fault.status, "the step that it suggests %s", fault.message);
    if (!plan->step)
        plan->step = tac__fmi_time(description->step);
    if (plan->step <= 0 || plan->step > TAC_TIME_MAX)
        return tac__error_set(error, TAC_ERR_RANGE, "its step of %s is out of range",
                              tac_time_text(plan->step).text);
    plan->step_seconds = tac__fmi_seconds(plan->step);
    plan->runs_ahead = description->has_event_mode || description->may_return_early;
    return TAC_OK;
}

/* The model. */

static void copy_values(const tac__fmu_plan *plan, char *to, const char *from,
                        bool only_structural) {
    for (const tac__fmu_slot *slot = plan->all.items; slot < plan->all.items + plan->all.count;
         slot++) {
        if (!slot->value ||
            (only_structural && slot->variable->causality != TAC__FMI_STRUCTURAL_PARAMETER))
            continue;
        tac__value_retain(slot->type, from + slot->value);
        tac__value_move(slot->type, to + slot->value, from + slot->value);
    }
}

/* All that can fail comes first, since a model cannot be taken back. */
static const void *add_model(tac__model *parent, const char *name, tac__fmu_plan *plan,
                             const char *values, tac_error *error) {
    char *told = tac__fmu_values_new(plan, error);
    tac__fmi_instance *instance = told ? tac__fmi_load(plan->archive, error) : NULL;
    const tac__class *class_ = instance ? tac__fmu_class_new(tac__bench_of(parent), plan) : NULL;
    if (instance && !class_)
        tac__error_no_memory(error);
    tac__fmu *self = class_ ? tac__add_of_class(parent, class_, name, NULL) : NULL;
    if (!self || tac__model_of(self)->index == TAC__UNLISTED) {
        tac__fmi_free(instance);
        tac__fmu_values_free(plan, told);
        return NULL;
    }
    copy_values(plan, (char *)self, values, false);
    copy_values(plan, told, values, true); /* so that a later change shows */
    self->plan = plan;
    self->instance = instance;
    self->told = told;
    return self;
}

static const void *add(tac__model *parent, const char *name, tac__fmu_plan *plan,
                       const parameter_list *parameters, tac_error *error) {
    if (tac__fmu_plan_lay_out(plan, &tac__bench_of(parent)->arena, parameters->items,
                              parameters->count, error))
        return NULL;
    char *values = tac__fmu_values_new(plan, error);
    for (size_t i = 0; !error->status && i < parameters->count; i++)
        set_parameter(plan, values, &parameters->items[i], error);
    const void *model = error->status || settle_step(plan, error)
                            ? NULL
                            : add_model(parent, name, plan, values, error);
    tac__fmu_values_free(plan, values);
    return model;
}

const void *tac_add_fmu_with(const void *parent, const char *file, const char *name, tac_time step,
                             const tac_parameter *parameters, size_t count) {
    tac__model *above = tac__model_of(parent);
    tac__bench *bench = tac__bench_of(above);
    if (tac__require_building(above, "add a model"))
        return NULL;
    file = file ? file : "";
    name = name ? name : "";
    if (tac__input_file_use(above, file))
        return NULL;
    char path[TAC_PATH_MAX + 2];
    snprintf(path, sizeof path, "%s%s%s", above->path, *above->path ? "." : "", name);

    tac_error error = {0};
    parameter_list all = {0};
    const void *model = NULL;
    tac__fmu_plan *plan = tac__arena_new(&bench->arena, tac__fmu_plan);
    const uint64_t *assignments = tac__assignment_count(bench);
    if (!plan || !assignments || !list_parameters(bench, path, parameters, count, &all)) {
        tac__error_no_memory(&error);
    } else if (tac__paths_find(bench, path, strlen(path))) {
        tac__error_set(&error, TAC_ERR_NAME, "duplicate name: another model has this path");
    } else {
        *plan = (tac__fmu_plan){
            .archive = archive_for(bench, file, &error), .step = step, .assignments = assignments};
        model = plan->archive ? add(above, name, plan, &all, &error) : NULL;
    }
    tac__vector_free(NULL, &all);
    if (error.status) {
        tac__error_within(&error, "cannot add %.255s from %.300s", name, file);
        tac__report_error(parent, &error);
    }
    return model;
}
