#include "checkpoint/restore.h"

#include "checkpoint/format.h"
#include "executor/control.h"
#include "model/bench.h"
#include "model/sink.h"

#include <stdlib.h>

static bool read_time(tac__restorer *restorer, tac__cbor_reader *body) {
    if (!tac__cbor_get_signed(body, &restorer->time))
        return false;
    if (restorer->time < 0)
        return tac__cbor_fail(body, TAC_ERR_FORMAT, "its time is negative");
    restorer->time = TAC__MIN(restorer->time, TAC_TIME_MAX);
    return true;
}

static bool read_epoch(tac__restorer *restorer, tac__cbor_reader *body) {
    restorer->has_epoch = !tac__cbor_take_null(body);
    if (!restorer->has_epoch)
        return true;
    uint64_t nanoseconds;
    if (!tac__cbor_get_record(body, TAC__PAIR_ITEMS) ||
        !tac__cbor_get_signed(body, &restorer->epoch.seconds) ||
        !tac__cbor_get_unsigned(body, &nanoseconds))
        return false;
    restorer->epoch.nanoseconds = (uint32_t)TAC__MIN(nanoseconds, UINT32_MAX);
    if (!tac_date_is_valid(restorer->epoch))
        return tac__cbor_fail(body, TAC_ERR_FORMAT, "its epoch is not a date");
    return true;
}

/* Models mostly come in the same order, which spares a search. */
static const tac__model *model_at(const tac__bench *bench, tac__span path, size_t likely) {
    if (likely < bench->models.count && tac__span_is(path, bench->models.items[likely]->path))
        return bench->models.items[likely];
    return tac__model_named(bench, path);
}

static bool find_part(tac__restorer *restorer, tac__cbor_reader *body, size_t saved_index) {
    tac__span path;
    tac__cbor_item tag;
    if (!tac__cbor_get_span(body, &path) || !tac__cbor_next(body, &tag))
        return false;
    if (tag.kind != TAC__CBOR_TAG || tag.number != TAC__EMBEDDED_CBOR)
        return tac__cbor_mismatch(body, "a model's part", &tag);
    const tac__model *model = model_at(&restorer->sim->bench, path, saved_index);
    if (!model)
        return tac__cbor_fail(body, TAC_ERR_NAME, "it has a model \"%s\", which this bench lacks",
                              tac__path_text(path).text);
    if (restorer->parts[model->index].data)
        return tac__cbor_fail(body, TAC_ERR_FORMAT, "it has the model \"%s\" twice", model->path);
    restorer->indexes[saved_index] = model->index;
    if (model->index != saved_index)
        restorer->is_reordered = true;
    return tac__cbor_get_span(body, &restorer->parts[model->index]);
}

static bool find_parts(tac__restorer *restorer, tac__cbor_reader *body) {
    const tac__bench *bench = &restorer->sim->bench;
    size_t count;
    if (!tac__cbor_get_map(body, &count))
        return false;
    restorer->parts = calloc(bench->models.count + 1, sizeof *restorer->parts);
    restorer->indexes = calloc(bench->models.count + 1, sizeof *restorer->indexes);
    if (!restorer->parts || !restorer->indexes)
        return tac__cbor_no_memory(body);
    for (size_t i = 0; i < count; i++)
        if (!find_part(restorer, body, i))
            return false;
    for (size_t i = 0; i < bench->models.count; i++)
        if (!restorer->parts[i].data)
            return tac__cbor_fail(body, TAC_ERR_NAME, "it lacks this bench's model \"%s\"",
                                  bench->models.items[i]->path);
    return true;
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
bool tac__restorer_open(tac__restorer *restorer, tac__cbor_reader *body) {
    if (!hooks_allow_restore(&restorer->sim->bench, body) ||
        !tac__cbor_get_record(body, TAC__BODY_ITEMS) || !read_time(restorer, body) ||
        !read_epoch(restorer, body))
        return false;
    tac__cbor_reader features = *body;
    if (!tac__cbor_skip(body) || !find_parts(restorer, body) || !tac__cbor_finish(body))
        return false;
    restorer->draft = tac__sim_open_draft(restorer->sim);
    if (!restorer->draft)
        return tac__cbor_no_memory(body);
    return tac__run_checkpoint_hooks(restorer, &features, NULL);
}

static void take_effect(tac__restorer *restorer) {
    tac_sim *sim = restorer->sim;
    tac__sim_accept_draft(sim, restorer->time);
    sim->bench.has_epoch = restorer->has_epoch;
    sim->bench.epoch = restorer->epoch;
    tac__sinks_empty(&sim->bench);
}

static void notify_hooks(tac__restorer *restorer) {
    for (tac__checkpoint_hook *hook = restorer->sim->bench.checkpoint_hooks; hook;
         hook = hook->next)
        if (hook->restored)
            hook->restored(hook, tac__directory_has(&restorer->bench_features, hook->name));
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
}
