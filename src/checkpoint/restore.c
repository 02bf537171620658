#include "checkpoint/restore.h"

#include "base/error.h"
#include "checkpoint/coverage.h"
#include "executor/control.h"
#include "model/bench.h"
#include "model/sink.h"
#include "random/streams.h"

#include <stdlib.h>

/* Opening: which part belongs to which model. */

static bool is_type_of(const tac__model *model, tac__span name) {
    const tac__class *class_ = model->class_;
    return tac__span_is(name, class_->spec.name) || tac__was_named(class_, class_->spec.name, name);
}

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
           !is_type_of(model, type);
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
    restorer->is_converted = restorer->head.digits != tac__resolution.digits;
    if (restorer->is_converted &&
        !tac__convert_time(body, restorer->head.digits, &restorer->head.time))
        return false;
    if (!tac__streams_attach(&restorer->sim->bench))
        return tac__cbor_no_memory(body);
    if (!hooks_allow_restore(&restorer->sim->bench, body) || !find_parts(restorer, body) ||
        !tac__cbor_finish(body))
        return false;
    restorer->draft = tac__sim_open_draft(restorer->sim);
    if (!restorer->draft)
        return tac__cbor_no_memory(body);
    return tac__run_checkpoint_hooks(restorer, &restorer->head.features, NULL);
}

/* One model's part. */

static bool check_type(tac__cbor_reader *part, const tac__model *model) {
    tac__span name;
    if (!tac__cbor_get_span(part, &name))
        return false;
    if (!is_type_of(model, name))
        return tac__cbor_fail(part, TAC_ERR_TYPE, "it was saved as a %s, and is a %s here",
                              tac__span_text(name).text, model->class_->spec.name);
    return true;
}

static bool restore_timer(tac__restorer *restorer, tac__cbor_reader *part, tac__timer *timer) {
    uint64_t serial;
    if (!tac__cbor_get_unsigned(part, &serial))
        return false;
    if (!tac__undo_value(&restorer->undo, TAC_TYPE(tac_key), &timer->key))
        return tac__cbor_no_memory(part);
    timer->key = (tac_key){serial ? timer->port.model->index : 0, serial};
    return true;
}

static bool restore_member(tac__restorer *restorer, tac__cbor_reader *saved, tac__model *model,
                           const tac__port_info *info) {
    size_t count;
    size_t saved_count;
    char *port = (char *)tac__member_ports(model, info, &count);
    if (!tac__cbor_get_array(saved, &saved_count))
        return false;
    if (saved_count != count &&
        !tac__change_of_model(&restorer->changes, "%s.%s had %zu ports, and has %zu", model->path,
                              info->name, saved_count, count))
        return tac__cbor_fail(saved, TAC_ERR_TYPE, "it was saved with %zu ports, and has %zu here",
                              saved_count, count);
    for (size_t i = 0; i < TAC__MIN(count, saved_count) && !saved->failed;
         i++, port += info->stride) {
        if (info->kind == TAC_PORT_TIMER)
            restore_timer(restorer, saved, (tac__timer *)port);
        else
            tac__replace_value(restorer, saved, info->name, info->value.type,
                               tac__observed_value((tac__port *)port));
    }
    return !saved->failed;
}

static bool restore_port(tac__restorer *restorer, tac__cbor_reader *part, tac__model *model,
                         const tac__port_info *info) {
    const tac__class *class_ = model->class_;
    tac__listing *found = tac__find_saved(class_, &restorer->values, info->name);
    if (!found)
        return tac__was_added(class_, info->name) ||
               tac__change_of_type(&restorer->changes, "%s.%s " TAC__IS_NEW, class_->spec.name,
                                   info->name) ||
               tac__cbor_fail(part, TAC_ERR_NAME, "the port %s was not saved", info->name);
    tac__cbor_reader saved = tac__listing_open(found, restorer->error);
    if (restore_member(restorer, &saved, model, info))
        return true;
    tac__error_within(restorer->error, "the port %s", info->name);
    return false;
}

static bool restore_ports(tac__restorer *restorer, tac__cbor_reader *part, tac__model *model) {
    if (!tac__directory_read(&restorer->values, part))
        return false;
    for (const tac__port_info *info = model->class_->ports; info; info = info->next)
        if ((info->kind & TAC__PORTS_WITH_STATE) && !restore_port(restorer, part, model, info))
            return false;
    const tac__span *left = tac__drop_unused(&restorer->changes, &restorer->values);
    if (left)
        return tac__cbor_fail(part, TAC_ERR_NAME, "it has no timer or observable %s here",
                              tac__span_text(*left).text);
    return true;
}

bool tac__restore_state(tac__restorer *restorer, tac__cbor_reader *part, tac__model *model) {
    if (!restorer->is_unstarted && tac__check_unsaved(model, restorer->error))
        return false;
    restorer->changes.class_ = model->class_;
    return tac__restore_members(restorer, part, model) && restore_ports(restorer, part, model);
}

bool tac__restore_model(tac__restorer *restorer, tac__model *model) {
    tac__span saved = restorer->parts[model->index];
    if (!saved.data)
        return tac__start_new_model(restorer, model);
    tac__cbor_reader part = tac__cbor_open(saved.data, saved.size, restorer->error);
    if (tac__cbor_get_record(&part, TAC__MODEL_ITEMS) && check_type(&part, model) &&
        tac__restore_state(restorer, &part, model) &&
        tac__restore_pending(restorer, &part, model) &&
        tac__run_checkpoint_hooks(restorer, &part, model) && tac__cbor_finish(&part))
        return true;
    tac__error_within(restorer->error, "%s", model->path);
    return false;
}

/* Closing. */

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
