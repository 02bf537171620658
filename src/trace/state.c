#include "trace/state.h"

#include "type/type.h"

bool tac__state_has_changed(tac__state_copy *copy, const void *value, tac__buffer *scratch) {
    tac__buffer *bytes = &copy->bytes;
    const void *form = value;
    size_t size = copy->plan.dense_size;
    if (!size) {
        scratch->size = 0;
        tac__canonical_add(scratch, &copy->plan, value);
        form = scratch->data;
        size = scratch->size;
        if (scratch->status)
            bytes->status = scratch->status;
    }
    if (!bytes->status && size == bytes->size && (!size || memcmp(form, bytes->data, size) == 0))
        return false;
    bytes->size = 0;
    tac__buffer_add(bytes, form, size);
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

void tac__state_watch_refresh(tac__state_watch *watch, const tac__bench *bench) {
    for (size_t i = 0; watch->models && i < bench->models.count; i++) {
        const tac__model *model = bench->models.items[i];
        for (size_t k = 0; watch->models[i] && k < tac__state_count(model); k++)
            if (watch->models[i][k].is_watched)
                watch_member(watch, model, k);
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
