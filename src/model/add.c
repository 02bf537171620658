#include "model/hooks.h"
#include "model/members.h"
#include "model/port_array.h"
#include "model/stray.h"
#include "model/wire.h"
#include "type/list.h"

enum { MOST_MODELS = INT32_MAX };

/* What a model is made from: see tac__add(). */
typedef struct {
    tac__declaration *declare;
    const void *initial;
    const char *text;
    const void *context; /* of its class */
} recipe;

/* A model that is in no list yet, and so inert. */
static tac__model *model_new(tac__model *parent, const recipe *wanted) {
    tac__bench *bench = tac__bench_of(parent);
    const tac__class *class_ = tac__class_for(bench, wanted->declare, wanted->context);
    if (!class_)
        return NULL;
    tac__model *model =
        tac__arena_zeroed(bench->model_arena, tac__model_size(class_), alignof(tac__model));
    if (!model)
        return NULL;
    *model = (tac__model){.init = {&tac__init_info, model},
                          .outbox = &bench->host.front,
                          .class_ = class_,
                          .path = parent->path,
                          .index = TAC__UNLISTED};
    if (wanted->initial) {
        memcpy(tac__self_of(model), wanted->initial, class_->spec.size);
    }
    if (class_->defaults && wanted->text)
        tac__defaults_fill(model, wanted->text);
    tac__bind_ports(model);
    return model;
}

/* Counts up to the first character that a name cannot have. In a valid name that is its end. */
static size_t name_length(const char *name) {
    size_t length = 0;
    while ((unsigned char)name[length] >= ' ' && name[length] != '.' && name[length] != '\x7F')
        length++;
    return length;
}

static const char *fault_in_name(const char *name, size_t length, size_t prefix) {
    if (!*name)
        return "is empty";
    if (prefix + length > TAC_PATH_MAX)
        return "makes a path of over " TAC__TEXT(TAC_PATH_MAX) " bytes";
    if (name[length] == '.')
        return "has a dot, which separates the names in a path";
    return name[length] ? "has a control character" : NULL;
}

static tac_status enlist(tac__model *model, size_t path_length) {
    tac__bench *bench = tac__bench_of(model);
    if (bench->models.count == MOST_MODELS)
        return tac__report(model, TAC_ERR_LIMIT, "a bench has at most %d models", MOST_MODELS);
    tac_status status = tac__paths_add(bench, model, path_length);
    if (status == TAC_ERR_NAME)
        return tac__report(model, status, "duplicate name: another model has this path");
    if (status)
        return tac__report_memory(model);
    model->outbox = &bench->first_outbox->front;
    return TAC_OK;
}

static tac_status name_and_enlist(tac__model *model, const tac__model *parent, const char *name) {
    size_t prefix = *parent->path ? strlen(parent->path) + 1 : 0;
    size_t length = name_length(name);
    const char *fault = fault_in_name(name, length, prefix);
    if (fault)
        return tac__report(parent, TAC_ERR_NAME, "the name '%.64s' of a new %s %s", name,
                           model->class_->spec.name, fault);
    char *path = tac__arena_take(&tac__bench_of(model)->names, prefix + length + 1, 1);
    if (!path)
        return tac__report_memory(parent);
    if (prefix) {
        memcpy(path, parent->path, prefix - 1);
        path[prefix - 1] = '.';
    }
    memcpy(path + prefix, name, length + 1);
    model->path = path;
    return enlist(model, prefix + length);
}

/* A refused model is built all the same, since its user goes on to wire what the hook makes. */
static bool keep_refused(tac__model *model) {
    return tac__vector_push(NULL, &tac__bench_of(model)->building.refused, model);
}

/* A hook that adds submodels for ever soon makes too long a path, but refused models are built too.
 * So past the depth that any path allows, nothing more is built until the outermost hook returns.
 */
static void run_build_hook(tac__model *model) {
    tac__bench *bench = tac__bench_of(model);
    bench->building.depth++;
    if (bench->building.depth >= TAC_PATH_MAX && model->index == TAC__UNLISTED)
        bench->building.has_runaway_hook = true;
    model->class_->spec.build(tac__self_of(model));
    bench->building.depth--;
    if (bench->building.depth == 0)
        bench->building.has_runaway_hook = false;
    tac__check_intact(model);
    tac__check_port_arrays(model);
}

static void build(tac__model *model) {
    tac__value_retain_lists(model->class_->state, tac__self_of(model));
    for (tac__cursor at = tac__ports_of(model, TAC_PORT_OBSERVABLE); tac__next(&at);)
        tac__payload_retain(&at.info->value, tac__observed_value(at.port));
    if (model->class_->spec.build)
        run_build_hook(model);
}

static void swap_arenas(tac__bench *bench) {
    tac__arena arena = bench->arena;
    bench->arena = bench->building.reserve;
    bench->building.reserve = arena;
}

/* One inert model stands in for all of its type, so the reserve lasts for a bench of any size. */
static void *stand_in(tac__bench *bench, const recipe *wanted) {
    bench->model_arena = &bench->arena;
    swap_arenas(bench);
    tac__class *class_ = tac__class_for(bench, wanted->declare, wanted->context);
    if (class_ && !class_->stand_in)
        class_->stand_in = model_new(tac__root_of(bench), wanted);
    swap_arenas(bench);
    return class_ && class_->stand_in ? tac__self_of(class_->stand_in) : NULL;
}

/* Handlers on several threads may be making this mistake at once, hence the lock. */
static void *add_inert(tac__model *parent, const recipe *wanted) {
    tac__bench *bench = tac__bench_of(parent);
    uv_mutex_lock(&bench->shared_pool.lock);
    tac__model *model = model_new(parent, wanted);
    void *self = model ? tac__self_of(model) : stand_in(bench, wanted);
    uv_mutex_unlock(&bench->shared_pool.lock);
    return self;
}

/* The refusal comes last, so that it is the latest error rather than one by the hook. */
static void *add_too_late(tac__model *parent, const recipe *wanted) {
    bool is_host = tac__bench_of(parent)->stage != TAC__RUNNING;
    tac__model *model = is_host ? model_new(parent, wanted) : NULL;
    if (model && keep_refused(model))
        build(model);
    tac__require_building(parent, "add a model");
    return model ? tac__self_of(model) : add_inert(parent, wanted);
}

static void *add(tac__model *parent, const char *name, const recipe *wanted) {
    tac__bench *bench = tac__bench_of(parent);
    if (bench->building.has_runaway_hook)
        return add_inert(parent, wanted);
    if (bench->stage != TAC__BUILDING)
        return add_too_late(parent, wanted);
    tac__model *model = model_new(parent, wanted);
    if (!model) {
        tac__report_memory(parent);
        return stand_in(bench, wanted);
    }
    tac_status status = name_and_enlist(model, parent, name ? name : "");
    const char *text = wanted->text;
    const tac__class *class_ = model->class_;
    if (!status && (class_->defaults || class_->has_times) && text && text != class_->checked_text)
        tac__check_initialiser(model, text);
    for (tac__build_observer *each = bench->build_observers; !status && each; each = each->next)
        if (each->added)
            each->added(each, model);
    if (!status || (status == TAC_ERR_NAME && keep_refused(model)))
        build(model);
    return tac__self_of(model);
}

void *tac__add(tac__model *parent, tac__declaration *declare, const char *name, const void *initial,
               const char *text) {
    return add(parent, name, &(recipe){declare, initial, text, NULL});
}

void *tac__add_of_class(tac__model *parent, const tac__class *class_, const char *name,
                        const void *initial) {
    return add(parent, name, &(recipe){class_->declare, initial, NULL, class_->context});
}

/* Not snprintf, which would be a third of the cost of adding a model. */
tac__name tac__indexed(const char *base, size_t index) {
    char digits[20];
    size_t digit_count = 0;
    do {
        digits[digit_count++] = (char)('0' + index % 10);
        index /= 10;
    } while (index > 0);

    tac__name name;
    size_t length = strnlen(base, TAC_PATH_MAX);
    char *end = (char *)memcpy(name.text, base, length) + length;
    *end++ = '[';
    while (digit_count > 0)
        *end++ = digits[--digit_count];
    memcpy(end, "]", sizeof "]");
    return name;
}
