#include "trace/state.h"

#include "type/type.h"

/* The value as a copy has it. If memory runs out, the copy's buffer says so. */
static const void *form_of(tac__state_copy *copy, const void *value, tac__buffer *scratch,
                           size_t *size) {
    *size = copy->plan.dense_size;
    if (*size)
        return value;
    scratch->size = 0;
    tac__canonical_add(scratch, &copy->plan, value);
    if (scratch->status)
        copy->bytes.status = scratch->status;
    *size = scratch->size;
    return scratch->data;
}

static bool holds(const tac__buffer *bytes, const void *form, size_t size) {
    return !bytes->status && size == bytes->size && (!size || memcmp(form, bytes->data, size) == 0);
}

bool tac__state_has_changed(tac__state_copy *copy, const void *value, tac__buffer *scratch) {
    size_t size;
    const void *form = form_of(copy, value, scratch, &size);
    if (holds(&copy->bytes, form, size))
        return false;
    copy->bytes.size = 0;
    tac__buffer_add(&copy->bytes, form, size);
    return true;
}

static bool watch_member(tac__state_watch *watch, const tac__model *model, size_t index) {
    tac__state_copy **copies = &watch->models[model->index];
    if (!*copies)
        *copies = tac__arena_zeroed(&watch->arena, tac__state_count(model) * sizeof **copies,
                                    TAC__CACHE_LINE);
    if (!*copies)
        return false;
    const tac_field *field = &model->class_->state->fields[index];
    tac__state_copy *copy = &(*copies)[index];
    if (!copy->is_watched && tac__canonical_prepare(&copy->plan, field->type))
        return false;
    copy->is_watched = true;
    copy->holds_references = tac__type_holds_references(field->type);
    copy->bytes.size = 0;
    tac__canonical_add(&copy->bytes, &copy->plan, tac__state_member(model, field));
    return !copy->bytes.status;
}

static bool watch_model(tac__state_watch *watch, const tac__model *model,
                        const tac__signals *signals) {
    for (size_t i = 0; i < tac__state_count(model); i++) {
        const tac__state_copy *copies = watch->models[model->index];
        bool is_watched = copies && copies[i].is_watched;
        if (!is_watched && tac__signal_of_state(signals, model, i) &&
            !watch_member(watch, model, i))
            return false;
    }
    return true;
}

bool tac__state_watch_add(tac__state_watch *watch, const tac__bench *bench,
                          const tac__signals *signals) {
    if (!watch->models)
        watch->models = tac__arena_zeroed(
            &watch->arena, (bench->models.count + 1) * sizeof(tac__state_copy *), TAC__CACHE_LINE);
    bool fits = watch->models != NULL;
    for (size_t i = 0; fits && i < bench->models.count; i++)
        fits = watch_model(watch, bench->models.items[i], signals);
    return fits;
}

/* Checkpoints. */

static tac__state_copy *copy_of(const tac__state_watch *watch, tac__state_place place) {
    tac__state_copy *copies = watch->models ? watch->models[place.model->index] : NULL;
    return copies && copies[place.index].is_watched ? &copies[place.index] : NULL;
}

static const tac_field *field_at(tac__state_place place) {
    return &place.model->class_->state->fields[place.index];
}

/* False if the checkpoint does not have the member as unlisted. */
static bool keep_unlisted(tac_archive *archive, tac__state_place place, tac__buffer *name) {
    name->size = 0;
    tac__buffer_add_text(name, "unlisted.");
    tac__buffer_add_text(name, field_at(place)->name);
    if (tac__buffer_text(name))
        return tac__keep_local(archive, name->data, TAC_TYPE(bool), &(bool){true});
    archive->refuse(archive, TAC_ERR_MEMORY, "out of memory");
    return false;
}

void tac__state_save_unlisted(const tac__state_watch *watch, tac_archive *archive,
                              const tac__model *model) {
    tac__buffer scratch = {0};
    for (tac__state_place place = {model, 0}; place.index < tac__state_count(model);
         place.index++) {
        tac__state_copy *copy = copy_of(watch, place);
        if (!copy)
            continue;
        size_t size;
        const void *form =
            form_of(copy, tac__state_member(model, field_at(place)), &scratch, &size);
        if (!holds(&copy->bytes, form, size))
            keep_unlisted(archive, place, &scratch);
    }
    tac__buffer_free(&scratch);
}

void tac__state_load_unlisted(tac__state_places *unlisted, tac_archive *archive,
                              const tac__model *model) {
    tac__buffer name = {0};
    for (tac__state_place place = {model, 0}; place.index < tac__state_count(model); place.index++)
        if (keep_unlisted(archive, place, &name) && !tac__vector_push(NULL, unlisted, place))
            archive->refuse(archive, TAC_ERR_MEMORY, "out of memory");
    tac__buffer_free(&name);
}

void tac__state_watch_refresh(tac__state_watch *watch, const tac__bench *bench,
                              const tac__state_places *unlisted) {
    for (size_t i = 0; watch->models && i < bench->models.count; i++) {
        const tac__model *model = bench->models.items[i];
        for (size_t k = 0; watch->models[i] && k < tac__state_count(model); k++)
            if (watch->models[i][k].is_watched)
                watch_member(watch, model, k);
    }
    for (size_t i = 0; i < unlisted->count; i++) {
        tac__state_copy *copy = copy_of(watch, unlisted->items[i]);
        if (copy)
            copy->bytes.size = 0; /* which no value matches */
    }
}

void tac__state_watch_free(tac__state_watch *watch, const tac__bench *bench) {
    for (size_t i = 0; watch->models && i < bench->models.count; i++) {
        tac__state_copy *copies = watch->models[i];
        for (size_t k = 0; copies && k < tac__state_count(bench->models.items[i]); k++) {
            tac__canonical_free(&copies[k].plan);
            tac__buffer_free(&copies[k].bytes);
        }
    }
    tac__arena_free(&watch->arena);
    *watch = (tac__state_watch){0};
}
