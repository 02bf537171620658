/* Restoring described values: one alone, and the named ones that hooks and checkpoint hooks ask
 * for. */
#include "base/error.h"
#include "checkpoint/restore.h"
#include "codec/decode.h"
#include "type/walk.h"

#include <stdlib.h>

bool tac__cbor_get_record(tac__cbor_reader *reader, size_t items) {
    size_t count;
    if (!tac__cbor_get_array(reader, &count))
        return false;
    if (count != items)
        return tac__cbor_fail(reader, TAC_ERR_FORMAT, "expected %zu items, found %zu", items,
                              count);
    return true;
}

bool tac__cbor_take_null(tac__cbor_reader *reader) {
    enum { NULL_BYTE = 0xF6 };
    bool is_null = !reader->failed && reader->at != reader->end && *reader->at == NULL_BYTE;
    if (is_null)
        reader->at++;
    return is_null;
}

tac__model *tac__model_named(const tac__bench *bench, tac__span path) {
    return memchr(path.data, 0, path.size) ? NULL : tac__paths_find(bench, path.data, path.size);
}

tac__name tac__path_text(tac__span path) {
    tac__name shown = {""};
    for (size_t i = 0; i < TAC__MIN(path.size, TAC_PATH_MAX); i++)
        shown.text[i] = (char)((unsigned char)path.data[i] < ' ' ? '?' : path.data[i]);
    return shown;
}

static void renumber_keys(const tac__restorer *restorer, const tac_type *type, char *value) {
    if (type == TAC_TYPE(tac_key)) {
        tac_key *key = (tac_key *)value;
        if (key->serial && key->model < restorer->sim->bench.models.count)
            key->model = restorer->indexes[key->model];
    } else {
        for (tac__part part = tac__parts_of(type, value); tac__next_part(&part);)
            renumber_keys(restorer, part.type, part.value);
    }
}

bool tac__read_value(const tac__restorer *restorer, tac__cbor_reader *reader, const tac_type *type,
                     void *value) {
    if (!tac__cbor_get_value(reader, type, value))
        return false;
    if (restorer->is_reordered)
        renumber_keys(restorer, type, value);
    return true;
}

bool tac__replace_value(tac__restorer *restorer, tac__cbor_reader *reader, const tac_type *type,
                        void *place) {
    if (!tac__undo_value(&restorer->undo, type, place))
        return tac__cbor_no_memory(reader);
    return tac__read_value(restorer, reader, type, place);
}

/* Named values. */

/* Memory grows as values are read, so a corrupt count cannot claim much. */
static bool read_elements(const tac__restorer *restorer, tac__cbor_reader *reader,
                          const tac_type *type, char **items, size_t *count) {
    size_t length;
    size_t capacity = 0;
    if (!tac__cbor_get_array(reader, &length))
        return false;
    for (; *count < length; ++*count) {
        if (*count == capacity &&
            !tac__grow(NULL, (void *)items, &capacity, *count + 1, type->size))
            return tac__cbor_no_memory(reader);
        char *element = *items + *count * type->size;
        memset(element, 0, type->size);
        if (!tac__read_value(restorer, reader, type, element))
            return false;
    }
    return true;
}

static bool read_list(tac__restorer *restorer, tac__cbor_reader *reader, const tac__item *list) {
    char *items = NULL;
    size_t count = 0;
    if (!read_elements(restorer, reader, list->type, &items, &count)) {
        for (size_t i = 0; i < count; i++)
            tac__value_release(list->type, items + i * list->type->size);
        free(items);
        return false;
    }
    memcpy(list->place, (const void *)&items, sizeof items);
    *list->count = count;
    return true;
}

static bool read_item(tac__restorer *restorer, tac__cbor_reader *reader, const tac__item *item) {
    if (item->count)
        return read_list(restorer, reader, item);
    return item->is_lasting ? tac__replace_value(restorer, reader, item->type, item->place)
                            : tac__read_value(restorer, reader, item->type, item->place);
}

static tac__restorer *restorer_of(tac_archive *archive) {
    return TAC__CONTAINER(archive, tac__restorer, archive);
}

static bool restore_item(tac_archive *archive, const tac__item *item) {
    tac__restorer *restorer = restorer_of(archive);
    tac__cbor_reader value;
    if (restorer->error->status)
        return false;
    bool is_saved = tac__directory_open(&restorer->values, item->name, restorer->error, &value);
    if (is_saved && read_item(restorer, &value, item))
        return true;
    if (is_saved)
        tac__error_within(restorer->error, "the value \"%s\"", item->name);
    else if (restorer->is_in_hook)
        tac__error_set(restorer->error, TAC_ERR_NAME,
                       "TAC_LOAD asks for \"%s\", which was not saved", item->name);
    return false;
}

static void refuse(tac_archive *archive, tac_status status, const char *cause) {
    tac_error *error = restorer_of(archive)->error;
    if (!error->status)
        tac__error_set(error, status, "%s", cause);
}

static tac_archive *archive_for(tac__restorer *restorer, bool is_in_hook) {
    restorer->archive = (tac_archive){restore_item, refuse, .is_restoring = true};
    restorer->is_in_hook = is_in_hook;
    return &restorer->archive;
}

/* Hooks and nested readers share the error, so their failure must stop `reader` too. */
static bool has_not_failed(const tac__restorer *restorer, tac__cbor_reader *reader) {
    if (restorer->error->status)
        reader->failed = true;
    return !reader->failed;
}

/* The load hook runs even after a failure, since the drop hook expects what it sets up. */
bool tac__run_load_hook(tac__restorer *restorer, tac__cbor_reader *reader, tac__model *model,
                        const void *built) {
    tac__directory_read(&restorer->values, reader);
    if (model->class_->spec.load)
        model->class_->spec.load(tac__self_of(model), built, archive_for(restorer, true));
    if (!has_not_failed(restorer, reader))
        return false;
    const tac__span *unused = tac__directory_unused(&restorer->values);
    if (unused)
        return tac__cbor_fail(reader, TAC_ERR_NAME, "\"%s\" was saved, and no TAC_LOAD asks for it",
                              tac__span_text(*unused).text);
    return true;
}

static void run_checkpoint_hook(tac__restorer *restorer, tac__checkpoint_hook *hook,
                                tac__model *model) {
    tac__cbor_reader values;
    if (!tac__directory_open(&restorer->bench_features, hook->name, restorer->error, &values)) {
        if (hook->if_missing)
            tac__error_set(restorer->error, TAC_ERR_STATE, "%s", hook->if_missing);
        return;
    }
    restorer->values.count = 0;
    bool has_values = !model || tac__directory_open(&restorer->model_features, hook->name,
                                                    restorer->error, &values);
    if (!has_values || tac__directory_read(&restorer->values, &values))
        tac__checkpoint_hook_call(hook, archive_for(restorer, false), model);
}

bool tac__run_checkpoint_hooks(tac__restorer *restorer, tac__cbor_reader *reader,
                               tac__model *model) {
    tac__directory_read(model ? &restorer->model_features : &restorer->bench_features, reader);
    for (tac__checkpoint_hook *hook = restorer->sim->bench.checkpoint_hooks;
         has_not_failed(restorer, reader) && hook; hook = hook->next)
        run_checkpoint_hook(restorer, hook, model);
    return !reader->failed;
}
