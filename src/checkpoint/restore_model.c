/* Restoring one model's part. */
#include "base/error.h"
#include "checkpoint/coverage.h"
#include "checkpoint/format.h"
#include "checkpoint/restore.h"

static bool check_type(tac__cbor_reader *part, const tac__class *class_) {
    tac__span name;
    if (!tac__cbor_get_span(part, &name))
        return false;
    if (!tac__span_is(name, class_->spec.name))
        return tac__cbor_fail(part, TAC_ERR_TYPE, "it was saved as a %s, and is a %s here",
                              tac__span_text(name).text, class_->spec.name);
    return true;
}

static void expect_no_state(tac__cbor_reader *part) {
    size_t fields;
    if (tac__cbor_get_map(part, &fields) && fields)
        tac__cbor_fail(part, TAC_ERR_TYPE, "it was saved with a TAC_STATE, and has none here");
}

/* A model with a load hook is zeroed and kept whole in the undo log, so its state is read as is. */
static bool restore_values(tac__restorer *restorer, tac__cbor_reader *part, tac__model *model) {
    const tac__class *class_ = model->class_;
    const void *built = class_->spec.load ? tac__undo_contents(&restorer->undo, model) : NULL;
    if (class_->spec.load && !built)
        return tac__cbor_no_memory(part);
    if (!class_->state)
        expect_no_state(part);
    else if (built)
        tac__read_value(restorer, part, class_->state, tac__self_of(model));
    else
        tac__replace_value(restorer, part, class_->state, tac__self_of(model));
    return tac__run_load_hook(restorer, part, model, built);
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
    if (saved_count != count)
        return tac__cbor_fail(saved, TAC_ERR_TYPE, "it was saved with %zu ports, and has %zu here",
                              saved_count, count);
    for (size_t i = 0; i < count && !saved->failed; i++, port += info->stride) {
        if (info->kind == TAC_PORT_TIMER)
            restore_timer(restorer, saved, (tac__timer *)port);
        else
            tac__replace_value(restorer, saved, info->value.type,
                               tac__observed_value((tac__port *)port));
    }
    return !saved->failed;
}

static bool restore_ports(tac__restorer *restorer, tac__cbor_reader *part, tac__model *model) {
    if (!tac__directory_read(&restorer->values, part))
        return false;
    for (const tac__port_info *info = model->class_->ports; info; info = info->next) {
        tac__cbor_reader saved;
        if (!(info->kind & TAC__PORTS_WITH_STATE))
            continue;
        if (!tac__directory_open(&restorer->values, info->name, restorer->error, &saved))
            return tac__cbor_fail(part, TAC_ERR_NAME, "the port %s was not saved", info->name);
        if (!restore_member(restorer, &saved, model, info)) {
            tac__error_within(restorer->error, "the port %s", info->name);
            return false;
        }
    }
    const tac__span *unused = tac__directory_unused(&restorer->values);
    if (unused)
        return tac__cbor_fail(part, TAC_ERR_NAME, "it has no timer or observable %s here",
                              tac__span_text(*unused).text);
    return true;
}

bool tac__restore_state(tac__restorer *restorer, tac__cbor_reader *part, tac__model *model) {
    if (tac__check_padding(model, restorer->error))
        return false;
    return restore_values(restorer, part, model) && restore_ports(restorer, part, model);
}

bool tac__restore_model(tac__restorer *restorer, tac__model *model) {
    tac__span saved = restorer->parts[model->index];
    tac__cbor_reader part = tac__cbor_open(saved.data, saved.size, restorer->error);
    if (tac__cbor_get_record(&part, TAC__MODEL_ITEMS) && check_type(&part, model->class_) &&
        tac__restore_state(restorer, &part, model) &&
        tac__restore_pending(restorer, &part, model) &&
        tac__run_checkpoint_hooks(restorer, &part, model) && tac__cbor_finish(&part))
        return true;
    tac__error_within(restorer->error, "%s", model->path);
    return false;
}
