#include "checkpoint/restore.h"

#include "executor/control.h"
#include "model/bench.h"
#include "model/sink.h"

#include <inttypes.h>
#include <stdlib.h>

/* Models mostly come in the same order, which spares a search. */
static const tac__model *model_at(const tac__bench *bench, tac__span path, size_t likely) {
    if (likely < bench->models.count && tac__span_is(path, bench->models.items[likely]->path))
        return bench->models.items[likely];
    return tac__model_named(bench, path);
}

/* A part that cannot be read is refused later, with its model's path. */
static bool has_other_type(const tac__model *model, tac__span part) {
    tac_error ignored;
    tac__cbor_reader reader = tac__cbor_open(part.data, part.size, &ignored);
    tac__span type;
    return tac__cbor_get_record(&reader, TAC__MODEL_ITEMS) && tac__cbor_get_span(&reader, &type) &&
           !tac__is_type_of(model, type);
}

static bool find_part(tac__restorer *restorer, tac__cbor_reader *body, size_t saved_index) {
    tac__span path;
    tac__span part;
    if (!tac__get_model_entry(body, &path, &part))
        return false;
    const tac__model *model = model_at(&restorer->sim->bench, path, saved_index);
    if (model && restorer->changes.are_allowed && has_other_type(model, part))
        model = NULL;
    restorer->indexes[saved_index] = model ? model->index : TAC__UNLISTED;
    restorer->is_reordered |= restorer->indexes[saved_index] != saved_index;
    if (!model)
        return tac__change_of_model(&restorer->changes, "the model %s " TAC__IS_GONE,
                                    tac__path_text(path).text) ||
               tac__cbor_fail(body, TAC_ERR_NAME, "it has a model \"%s\", which this bench lacks",
                              tac__path_text(path).text);
    if (restorer->parts[model->index].data)
        return tac__cbor_fail(body, TAC_ERR_FORMAT, "it has the model \"%s\" twice", model->path);
    restorer->parts[model->index] = part;
    return true;
}

static bool find_new_models(tac__restorer *restorer, tac__cbor_reader *body) {
    const tac__bench *bench = &restorer->sim->bench;
    for (size_t i = 0; i < bench->models.count; i++) {
        const char *path = bench->models.items[i]->path;
        if (restorer->parts[i].data)
            continue;
        if (!tac__change_of_model(&restorer->changes, "the model %s " TAC__IS_NEW, path))
            return tac__cbor_fail(body, TAC_ERR_NAME, "it lacks this bench's model \"%s\"", path);
        restorer->has_new_models = true;
    }
    restorer->built = tac__saver_for(restorer->sim, restorer->error);
    return !restorer->has_new_models || tac__saver_open(&restorer->built);
}

static bool find_parts(tac__restorer *restorer, tac__cbor_reader *body) {
    if (!tac__cbor_get_map(body, &restorer->saved_count))
        return false;
    restorer->parts = calloc(restorer->sim->bench.models.count + 1, sizeof *restorer->parts);
    restorer->indexes = calloc(restorer->saved_count + 1, sizeof *restorer->indexes);
    if (!restorer->parts || !restorer->indexes)
        return tac__cbor_no_memory(body);
    for (size_t i = 0; i < restorer->saved_count; i++)
        if (!find_part(restorer, body, i))
            return false;
    return find_new_models(restorer, body);
}

static bool hooks_allow_restore(const tac__bench *bench, tac__cbor_reader *body) {
    for (const tac__checkpoint_hook *hook = bench->checkpoint_hooks; hook; hook = hook->next) {
        const char *objection = hook->objection ? hook->objection(hook) : NULL;
        if (objection)
            return tac__cbor_fail(body, TAC_ERR_STATE, "%s", objection);
    }
    return true;
}

/* The features come before the models, but any keys in them need the models to be known. */
bool tac__restorer_open(tac__restorer *restorer) {
    tac__cbor_reader *body = &restorer->head.models;
    if (restorer->head.resolution != TAC__NANOSECONDS)
        return tac__cbor_fail(body, TAC_ERR_FORMAT,
                              "it counts time in units of 1e%" PRId64 " s, not nanoseconds",
                              restorer->head.resolution);
    if (!hooks_allow_restore(&restorer->sim->bench, body) || !find_parts(restorer, body) ||
        !tac__cbor_finish(body))
        return false;
    restorer->draft = tac__sim_open_draft(restorer->sim);
    if (!restorer->draft)
        return tac__cbor_no_memory(body);
    return tac__run_checkpoint_hooks(restorer, &restorer->head.features, NULL);
}

static void take_effect(tac__restorer *restorer) {
    tac_sim *sim = restorer->sim;
    tac__sim_accept_draft(sim, restorer->head.time);
    sim->bench.has_epoch = restorer->head.has_epoch;
    sim->bench.epoch = restorer->head.epoch;
    tac__sinks_empty(&sim->bench);
}

static void notify_hooks(tac__restorer *restorer) {
    for (tac__checkpoint_hook *hook = restorer->sim->bench.checkpoint_hooks; hook;
         hook = hook->next)
        if (hook->restored)
            hook->restored(hook,
                           tac__directory_find(&restorer->bench_features, hook->name) != NULL);
}

void tac__restorer_close(tac__restorer *restorer, bool is_accepted) {
    tac__bench *bench = &restorer->sim->bench;
    if (is_accepted)
        take_effect(restorer);
    tac__discard_pending(restorer);
    tac__lock lock = tac__lock_out_hooks(bench);
    tac__undo_settle(&restorer->undo, is_accepted);
    tac__unlock(bench, &lock, NULL);
    if (is_accepted)
        notify_hooks(restorer);
    free(restorer->parts);
    free(restorer->indexes);
    tac__vector_free(NULL, &restorer->entries);
    tac__routes_free(&restorer->routes);
    tac__vector_free(NULL, &restorer->bench_features);
    tac__vector_free(NULL, &restorer->model_features);
    tac__vector_free(NULL, &restorer->values);
    tac__vector_free(NULL, &restorer->members);
    tac__saver_close(&restorer->built);
}
