#include "library/add.h"

#include "base/error.h"
#include "inspect/assignments.h"
#include "inspect/lookup.h"
#include "library/origin.h"
#include "library/value.h"
#include "model/members.h"
#include "model/report.h"
#include "random/streams.h"
#include "type/type.h"

/* Sets a part of `self`, a struct whose members `type` describes. `type` may be NULL. */
static tac_status set(const tac_type *type, void *self, const tac_parameter *parameter,
                      tac_error *error) {
    tac__subvalue part;
    if (tac__subvalue_lookup(type, parameter->name, "parameter", &part, error))
        return error->status;
    const tac_value *value = &parameter->value;
    tac_status status = value->store(value, part.type, (char *)self + part.offset, error);
    if (status)
        tac__error_within(error, "%.200s", parameter->name);
    return status;
}

/* Models. */

tac__class *tac__class_of_offering(tac__bench *bench, tac__offering entry) {
    return tac__class_for(bench, entry.export->type(), entry.library->context);
}

void *tac__initial_new(const tac__class *class_) {
    void *initial = tac__value_new(class_->members);
    if (initial && class_->spec.blank)
        memcpy(initial, class_->spec.blank, class_->spec.size);
    for (size_t i = 0; initial && class_->parameters && i < class_->parameters->count; i++) {
        const tac_field *field = &class_->parameters->fields[i];
        memcpy((char *)initial + field->offset, class_->defaults->values + field->offset,
               field->type->size);
    }
    return initial;
}

static tac__class *class_named(tac__bench *bench, const char *type, tac_error *error) {
    tac__offering entry;
    if (tac__offering_find(bench, type, false, &entry, error))
        return NULL;
    if (entry.export->has_globals && tac__export_copy(bench, entry, &entry.export, error))
        return NULL;
    tac__class *class_ = tac__class_of_offering(bench, entry);
    if (!class_)
        tac__error_no_memory(error);
    else if (entry.export->has_globals && !class_->spec.save && !class_->spec.load)
        class_->why_unsavable = "keeps globals, so it needs TAC_SAVE and TAC_LOAD";
    return class_;
}

/* A model may keep the bytes that it is made with, as it may those of tac_bytes_of(). */
typedef struct {
    const tac_type *type;
    void *value;
} kept_value;

static void free_kept(void *object) {
    const kept_value *kept = object;
    tac__value_free(kept->type, kept->value);
}

static bool keep(tac__bench *bench, const tac_type *type, void *value) {
    kept_value *kept = tac__arena_new(&bench->arena, kept_value);
    if (!kept) {
        tac__value_free(type, value);
        return false;
    }
    *kept = (kept_value){type, value};
    return tac__release_last(bench, free_kept, kept);
}

/* A second model at a path would be built before it was refused, and could not be taken back. */
static bool is_taken(const void *parent, const char *name) {
    char path[TAC_PATH_MAX + 2];
    const char *above = tac__model_of(parent)->path;
    if (*above)
        snprintf(path, sizeof path, "%s.%s", above, name);
    const char *whole = *above ? path : name;
    return tac__paths_find(tac__bench_of(tac__model_of(parent)), whole, strlen(whole));
}

static const void *add_model(const void *parent, const char *type, const char *name,
                             const tac_parameter *parameters, size_t count, tac_error *error) {
    tac__bench *bench = tac__bench_of(tac__model_of(parent));
    if (is_taken(parent, name)) {
        tac__error_set(error, TAC_ERR_NAME, "duplicate name: another model has this path");
        return NULL;
    }
    const tac__class *class_ = class_named(bench, type, error);
    if (!class_)
        return NULL;
    void *initial = tac__initial_new(class_);
    bool is_kept = tac__type_holds_references(class_->members);
    if (!initial || (is_kept && !keep(bench, class_->members, initial))) {
        tac__error_no_memory(error);
        return NULL;
    }
    size_t done = 0;
    while (done < count && set(class_->members, initial, &parameters[done], error) == TAC_OK)
        done++;
    const void *model =
        done == count ? tac__add_of_class(tac__model_of(parent), class_, name, initial) : NULL;
    if (!is_kept)
        tac__value_free(class_->members, initial);
    return model;
}

const void *tac_add_named_with(const void *parent, const char *type, const char *name,
                               const tac_parameter *parameters, size_t count) {
    if (tac__require_building(tac__model_of(parent), "add a model"))
        return NULL;
    tac_error error;
    error.status = TAC_OK;
    name = name ? name : "";
    const void *model = add_model(parent, type ? type : "", name, parameters, count, &error);
    if (error.status) {
        tac__error_within(&error, "cannot add %.255s", name);
        tac__report_error(parent, &error);
    }
    return model;
}

/* Benches. */

void tac__settings_reset(const tac__settings *settings, void *self) {
    for (size_t i = 0; settings->type && i < settings->type->count; i++) {
        const tac_field *field = &settings->type->fields[i];
        memcpy((char *)self + field->offset, settings->items[i].initial, field->type->size);
    }
}

void tac__program_reset(const tac__program_spec *spec, void *self) {
    if (spec->blank)
        memcpy(self, spec->blank, spec->size);
    tac__settings_reset(&spec->parameters, self);
    tac__settings_reset(&spec->options, self);
}

/* A program's struct, which lasts as long as the simulation that it built. */
typedef struct {
    tac__program_spec spec;
    bool has_run;
    alignas(TAC__CACHE_LINE) char self[];
} program_state;

static void drop_program(void *object) {
    program_state *program = object;
    if (program->has_run && program->spec.drop)
        program->spec.drop(program->self);
    tac__value_release(program->spec.parameters.type, program->self);
    tac__value_release(program->spec.options.type, program->self);
}

static program_state *program_new(tac__bench *bench, tac__program_spec spec) {
    program_state *program =
        tac__arena_zeroed(&bench->arena, sizeof *program + spec.size, alignof(program_state));
    if (!program)
        return NULL;
    program->spec = spec;
    tac__program_reset(&spec, program->self);
    return tac__release_last(bench, drop_program, program) ? program : NULL;
}

static bool has_part(const tac__settings *settings, const char *name) {
    tac__subvalue part;
    tac_error ignored;
    return tac__subvalue_lookup(settings->type, name, "", &part, &ignored) == TAC_OK;
}

/* A model's member has no type until the model is added, so its value is kept as text. */
static tac_status note_member(tac__buffer *members, const tac_parameter *parameter,
                              tac_error *error) {
    tac_bytes text = {0};
    const tac_value *value = &parameter->value;
    tac_status status = value->store(value, TAC_TYPE(tac_bytes), &text, error);
    if (status)
        tac__error_set(error, status, "%.200s: the value of a model's member must be text",
                       parameter->name);
    else
        tac__assignments_add(members, parameter->name, strlen(parameter->name),
                             tac_bytes_text(text));
    tac_bytes_release(&text);
    return status;
}

/* As with --set; and by name, a program's own options are parameters too. */
static tac_status set_in_program(program_state *program, tac__buffer *members,
                                 const tac_parameter *parameter, tac_error *error) {
    const tac__program_spec *spec = &program->spec;
    if (has_part(&spec->options, parameter->name))
        return set(spec->options.type, program->self, parameter, error);
    if (strchr(parameter->name, '.') && !has_part(&spec->parameters, parameter->name))
        return note_member(members, parameter, error);
    return set(spec->parameters.type, program->self, parameter, error);
}

static tac_status adopt_settings(tac__bench *bench, const tac_program *program, tac_error *error) {
    if (program->epoch && !bench->has_epoch) {
        if (tac_date_parse(program->epoch, &bench->epoch, error))
            return error->status;
        bench->has_epoch = true;
    }
    tac__streams_suggest(bench, program->config.seed, 0);
    return TAC_OK;
}

static tac_status add_bench(tac_sim *sim, const tac__export *export,
                            const tac_parameter *parameters, size_t count, tac_error *error) {
    tac__bench *bench = tac__bench_of(tac__model_of(sim));
    program_state *program = program_new(bench, export->bench());
    if (!program)
        return tac__error_no_memory(error);
    tac__buffer members = {0};
    tac_status status = TAC_OK;
    for (size_t i = 0; !status && i < count; i++)
        status = set_in_program(program, &members, &parameters[i], error);
    if (!status)
        status = adopt_settings(bench, &export->program, error);
    program->has_run = !status;
    if (!status)
        tac__build_and_keep_origin(sim, &program->spec, program->self, &members);
    tac__buffer_free(&members);
    return status;
}

static const tac__export *bench_named(tac_sim *sim, const char *name) {
    tac__offering entry;
    tac_error error;
    if (tac__offering_find(tac__bench_of(tac__model_of(sim)), name, true, &entry, &error) == TAC_OK)
        return entry.export;
    tac__report_error(sim, &error);
    return NULL;
}

const tac_program *tac_find_bench(tac_sim *sim, const char *name) {
    const tac__export *export = bench_named(sim, name);
    return export ? &export->program : NULL;
}

tac_status tac_add_bench_with(tac_sim *sim, const char *name, const tac_parameter *parameters,
                              size_t count) {
    tac_status status = tac__require_building(tac__model_of(sim), "add a bench");
    if (status)
        return status;
    const tac__export *export = bench_named(sim, name);
    tac_error error;
    if (export && add_bench(sim, export, parameters, count, &error)) {
        tac__error_within(&error, "cannot add %s", export->name);
        return tac__report_error(sim, &error);
    }
    return tac_sim_status(sim);
}
