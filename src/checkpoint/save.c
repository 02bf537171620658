#include "checkpoint/save.h"

#include "base/error.h"
#include "checkpoint/coverage.h"
#include "checkpoint/format.h"
#include "fault/faulty_link.h"
#include "model/keyring.h"
#include "random/streams.h"

static tac__saver *saver_of(tac_archive *archive) {
    return TAC__CONTAINER(archive, tac__saver, archive);
}

static void refuse(tac_archive *archive, tac_status status, const char *cause) {
    tac_error *error = saver_of(archive)->error;
    if (!error->status)
        tac__error_set(error, status, "%s", cause);
}

/* Makes a buffer's failure the saver's. False if the saver has failed, now or before. */
static bool check_buffer(tac__saver *saver, const tac__buffer *buffer) {
    if (buffer->status)
        refuse(&saver->archive, buffer->status, tac_status_meaning(buffer->status));
    return !saver->error->status;
}

/* Named values, from hooks and checkpoint hooks. */

static void add_list(tac__buffer *out, const tac_type *type, const char *items, size_t count) {
    tac__cbor_add_array(out, count);
    for (size_t i = 0; i < count; i++)
        tac__cbor_add_value(out, type, items + i * type->size, NULL);
}

static bool check_description(tac__saver *saver, const tac__item *item) {
    for (size_t i = 0; i < saver->checked_types.count; i++)
        if (saver->checked_types.items[i] == item->type)
            return true;
    if (tac__check_type_coverage(item->type, saver->error))
        tac__error_within(saver->error, "the value \"%s\"", item->name);
    else if (!tac__vector_push(NULL, &saver->checked_types, item->type))
        refuse(&saver->archive, TAC_ERR_MEMORY, tac_status_meaning(TAC_ERR_MEMORY));
    return !saver->error->status;
}

static bool save_item(tac_archive *archive, const tac__item *item) {
    tac__saver *saver = saver_of(archive);
    if (saver->error->status || !check_description(saver, item))
        return false;
    saver->value_count++;
    tac__cbor_add_text(&saver->values, item->name);
    if (item->count)
        add_list(&saver->values, item->type, tac__list_at(item->place), *item->count);
    else
        tac__cbor_add_value(&saver->values, item->type, item->place, NULL);
    return check_buffer(saver, &saver->values);
}

/* Adds a map of the values that were saved since the last call. Listing them finds any two that
 * have one name. */
static void flush_values(tac__saver *saver, tac__buffer *out) {
    tac__buffer *values = &saver->values;
    if (saver->value_count > 1 && !saver->error->status) {
        tac__cbor_reader written = tac__cbor_open(values->data, values->size, saver->error);
        tac__directory_fill(&saver->names, &written, saver->value_count);
    }
    tac__cbor_add_map(out, saver->value_count);
    tac__buffer_add(out, values->data, values->size);
    saver->value_count = 0;
    values->size = 0;
}

/* With no model, every checkpoint hook is listed, which tells a restore that it was there. */
void tac__save_features(tac__saver *saver, tac__model *model, tac__buffer *out) {
    size_t count = 0;
    saver->features.size = 0;
    bool has_any = !saver->outlook_from || saver->outlook == TAC__AFTER_START;
    tac__checkpoint_hook *first = has_any ? saver->sim->bench.checkpoint_hooks : NULL;
    for (tac__checkpoint_hook *hook = first; hook; hook = hook->next) {
        if ((saver->is_for_comparing || saver->outlook_from) && !hook->is_of_models)
            continue;
        tac__checkpoint_hook_call(hook, &saver->archive, model);
        if (model && saver->value_count == 0)
            continue;
        count++;
        tac__cbor_add_text(&saver->features, hook->name);
        flush_values(saver, &saver->features);
    }
    check_buffer(saver, &saver->features);
    tac__cbor_add_map(out, count);
    tac__buffer_add(out, saver->features.data, saver->features.size);
}

/* A model's part. */

void tac__save_own(tac__saver *saver, tac__model *model, tac__buffer *out) {
    saver->archive.is_for_looking = saver->is_for_comparing || saver->outlook_from;
    if (model->class_->spec.save)
        model->class_->spec.save(tac__self_of(model), &saver->archive);
    flush_values(saver, out);
}

static void add_values(tac__saver *saver, tac__model *model, tac__buffer *out) {
    const tac__class *class_ = model->class_;
    if (class_->state)
        tac__cbor_add_value(out, class_->state, tac__self_of(model), NULL);
    else
        tac__cbor_add_map(out, 0);
    tac__save_own(saver, model, out);
}

static void add_member(tac__model *model, const tac__port_info *info, tac__buffer *out) {
    size_t count;
    char *port = (char *)tac__member_ports(model, info, &count);
    tac__cbor_add_text(out, info->name);
    tac__cbor_add_array(out, count);
    for (size_t i = 0; i < count; i++, port += info->stride) {
        if (info->kind == TAC_PORT_TIMER)
            tac__cbor_add_unsigned(out, ((tac__timer *)port)->key.serial);
        else
            tac__cbor_add_value(out, info->value.type, tac__observed_value((tac__port *)port),
                                NULL);
    }
}

static void add_ports(tac__model *model, tac__buffer *out) {
    tac__cbor_add_map(out, tac__members_with_state(model->class_));
    for (const tac__port_info *info = model->class_->ports; info; info = info->next)
        if (info->kind & TAC__PORTS_WITH_STATE)
            add_member(model, info, out);
}

/* A save hook may count on its model's init handler having run. */
static bool has_values_in(const tac__saver *saver, const tac__class *class_) {
    if (!saver->outlook_from || saver->outlook == TAC__AFTER_START)
        return true;
    return (saver->outlook == TAC__AFTER_INITS) == (class_->spec.init != NULL);
}

bool tac__save_state(tac__saver *saver, tac__model *model, tac__buffer *out) {
    if (!saver->outlook_from && tac__check_unsaved(model, saver->error))
        return false;
    if (has_values_in(saver, model->class_)) {
        add_values(saver, model, out);
    } else {
        tac__cbor_add_map(out, 0);
        tac__cbor_add_map(out, 0);
    }
    if (saver->outlook == TAC__AFTER_INITS)
        tac__cbor_add_map(out, 0);
    else
        add_ports(model, out);
    return check_buffer(saver, out);
}

bool tac__save_model(tac__saver *saver, tac__model *model, tac__buffer *out) {
    tac__buffer *part = &saver->part;
    part->size = 0;
    tac__cbor_add_array(part, TAC__MODEL_ITEMS);
    tac__cbor_add_text(part, model->class_->spec.name);
    tac__save_state(saver, model, part);
    tac__cbor_add_unsigned(part, model->keys ? model->keys->last_serial : 0);
    tac__save_pending(saver, model, part);
    tac__save_features(saver, model, part);

    tac__cbor_add_text(out, model->path);
    tac__cbor_add_tag(out, TAC__EMBEDDED_CBOR);
    tac__cbor_add_bytes(out, part->data, part->size);
    if (check_buffer(saver, part) && check_buffer(saver, out))
        return true;
    tac__error_within(saver->error, "%s", model->path);
    return false;
}

/* The whole. */

tac__saver tac__saver_for(tac_sim *sim, tac_error *error) {
    return (tac__saver){sim, error, .digits = tac__resolution.digits,
                        .archive = {.keep = save_item, .refuse = refuse}};
}

bool tac__saver_open(tac__saver *saver) {
    if (!tac__streams_attach(&saver->sim->bench) || !tac__list_pending(saver))
        refuse(&saver->archive, TAC_ERR_MEMORY, tac_status_meaning(TAC_ERR_MEMORY));
    return !saver->error->status;
}

static void add_epoch(const tac__bench *bench, tac__buffer *out) {
    if (!bench->has_epoch) {
        tac__cbor_add_null(out);
        return;
    }
    tac__cbor_add_array(out, TAC__PAIR_ITEMS);
    tac__cbor_add_signed(out, bench->epoch.seconds);
    tac__cbor_add_unsigned(out, bench->epoch.nanoseconds);
}

static void add_faults(const tac__bench *bench, tac__buffer *out) {
    tac__fault_list faults = tac__faults_of(bench);
    tac__cbor_add_array(out, faults.count);
    for (size_t i = 0; i < faults.count; i++)
        tac__cbor_add_text(out, faults.items[i]);
}

bool tac__save_head(tac__saver *saver, tac__buffer *out) {
    const tac__bench *bench = &saver->sim->bench;
    tac__cbor_add_array(out, TAC__BODY_ITEMS);
    tac__cbor_add_signed(out, -tac__resolution.digits);
    add_faults(bench, out);
    tac__cbor_add_signed(out, tac_now(saver->sim));
    add_epoch(bench, out);
    tac__save_features(saver, NULL, out);
    tac__cbor_add_map(out, bench->models.count);
    return check_buffer(saver, out);
}

void tac__saver_close(tac__saver *saver) {
    tac__vector_free(NULL, &saver->pending);
    tac__vector_free(NULL, &saver->by_model);
    tac__routes_free(&saver->routes);
    tac__buffer_free(&saver->values);
    tac__buffer_free(&saver->features);
    tac__buffer_free(&saver->part);
    tac__vector_free(NULL, &saver->names);
    tac__vector_free(NULL, &saver->checked_types);
}
