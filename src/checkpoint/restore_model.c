/* Restoring one model's part. */
#include "base/error.h"
#include "checkpoint/coverage.h"
#include "checkpoint/restore.h"

bool tac__is_type_of(const tac__model *model, tac__span name) {
    const tac__class *class_ = model->class_;
    return tac__span_is(name, class_->spec.name) || tac__was_named(class_, class_->spec.name, name);
}

static bool check_type(tac__cbor_reader *part, const tac__model *model) {
    tac__span name;
    if (!tac__cbor_get_span(part, &name))
        return false;
    if (!tac__is_type_of(model, name))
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
