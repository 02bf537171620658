/* Restoring described values: one alone, a model's members, and those that hooks ask for. */
#include "base/error.h"
#include "checkpoint/restore.h"
#include "codec/decode.h"
#include "type/walk.h"

#include <stdlib.h>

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
        if (key->serial && key->model < restorer->saved_count)
            key->model = restorer->indexes[key->model];
        if (key->model == TAC__UNLISTED)
            *key = (tac_key){0};
    } else {
        for (tac__part part = tac__parts_of(type, value); tac__next_part(&part);)
            renumber_keys(restorer, part.type, part.value);
    }
}

/* Reads a value that is just as its description is now. Otherwise it changes nothing. */
static bool read_unchanged(tac__cbor_reader *reader, const tac_type *type, void *value) {
    tac_error ignored;
    ignored.status = TAC_OK;
    tac__cbor_reader attempt = *reader;
    attempt.error = &ignored;
    if (tac__cbor_get_value(&attempt, type, value))
        reader->at = attempt.at;
    else if (ignored.status == TAC_ERR_MEMORY)
        tac__cbor_no_memory(reader);
    return !attempt.failed;
}

static bool read_adapted(tac__restorer *restorer, tac__cbor_reader *reader, tac__target target) {
    tac__buffer adapted = {0};
    if (tac__adapt_value(&restorer->changes, target.name, target.type, target.built, reader,
                         &adapted)) {
        tac__cbor_reader value = tac__cbor_open(adapted.data, adapted.size, reader->error);
        reader->failed = !tac__cbor_get_value(&value, target.type, target.place);
    }
    tac__buffer_free(&adapted);
    return !reader->failed;
}

bool tac__read_value(tac__restorer *restorer, tac__cbor_reader *reader, tac__target target) {
    if (!read_unchanged(reader, target.type, target.place) &&
        !read_adapted(restorer, reader, target))
        return false;
    if (restorer->is_reordered)
        renumber_keys(restorer, target.type, target.place);
    return !restorer->is_converted ||
           tac__convert_value(reader, restorer->head.digits, target.type, target.place);
}

bool tac__replace_value(tac__restorer *restorer, tac__cbor_reader *reader, const char *name,
                        const tac_type *type, void *place) {
    if (!tac__undo_value(&restorer->undo, type, place))
        return tac__cbor_no_memory(reader);
    return tac__read_value(restorer, reader, (tac__target){name, type, place, place});
}

/* Named values. */

/* Memory grows as values are read, so a corrupt count cannot claim much. */
static bool read_elements(tac__restorer *restorer, tac__cbor_reader *reader, const tac__item *list,
                          char **items, size_t *count) {
    const tac_type *type = list->type;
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
        if (!tac__read_value(restorer, reader, (tac__target){list->name, type, element, NULL}))
            return false;
    }
    return true;
}

static bool read_list(tac__restorer *restorer, tac__cbor_reader *reader, const tac__item *list) {
    char *items = NULL;
    size_t count = 0;
    if (!read_elements(restorer, reader, list, &items, &count)) {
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
    if (item->is_lasting)
        return tac__replace_value(restorer, reader, item->name, item->type, item->place);
    return tac__read_value(restorer, reader,
                           (tac__target){item->name, item->type, item->place, item->place});
}

static tac__restorer *restorer_of(tac_archive *archive) {
    return TAC__CONTAINER(archive, tac__restorer, archive);
}

/* What was in TAC_STATE may now be for the load hook, and the other way round. */
static tac__listing *find_in_either(const tac__restorer *restorer, const tac__directory *likely,
                                    const tac__directory *other, const char *name) {
    tac__listing *found = tac__find_saved(restorer->changes.class_, likely, name);
    if (found)
        return found;
    found = tac__find_saved(restorer->changes.class_, other, name);
    return found && !found->is_used ? found : NULL;
}

static bool may_be_new(tac__restorer *restorer, const char *name) {
    const tac__class *class_ = restorer->changes.class_;
    return tac__was_added(class_, name) ||
           tac__change_of_type(&restorer->changes, "%s.%s " TAC__IS_NEW, class_->spec.name, name);
}

static bool restore_item(tac_archive *archive, const tac__item *item) {
    tac__restorer *restorer = restorer_of(archive);
    if (restorer->error->status)
        return false;
    tac__listing *found =
        find_in_either(restorer, &restorer->values, &restorer->members, item->name);
    if (!item->type)
        return found != NULL;
    if (found) {
        tac__cbor_reader value = tac__listing_open(found, restorer->error);
        if (read_item(restorer, &value, item))
            return true;
        tac__error_within(restorer->error, "the value \"%s\"", item->name);
    } else if (restorer->is_in_hook && !may_be_new(restorer, item->name)) {
        tac__error_set(restorer->error, TAC_ERR_NAME,
                       "TAC_LOAD asks for \"%s\", which was not saved", item->name);
    }
    return false;
}

static void refuse(tac_archive *archive, tac_status status, const char *cause) {
    tac_error *error = restorer_of(archive)->error;
    if (!error->status)
        tac__error_set(error, status, "%s", cause);
}

static bool allow_change(tac_archive *archive, const char *change) {
    return tac__change_of_model(&restorer_of(archive)->changes, "%s", change);
}

static tac_archive *archive_for(tac__restorer *restorer, bool is_in_hook) {
    restorer->archive = (tac_archive){restore_item, refuse, allow_change, .is_restoring = true};
    restorer->is_in_hook = is_in_hook;
    return &restorer->archive;
}

/* Hooks and nested readers share the error, so their failure must stop `reader` too. */
static bool has_not_failed(const tac__restorer *restorer, tac__cbor_reader *reader) {
    if (restorer->error->status)
        reader->failed = true;
    return !reader->failed;
}

/* A model's members. With a load hook it has been zeroed, and `built` is what it was. */

static bool read_member(tac__restorer *restorer, tac__cbor_reader *part, const tac_field *field,
                        void *self, const char *built) {
    tac__target target = {field->name, field->type, (char *)self + field->offset,
                          built + field->offset};
    tac__listing *found =
        find_in_either(restorer, &restorer->members, &restorer->values, field->name);
    if (found) {
        tac__cbor_reader value = tac__listing_open(found, restorer->error);
        if (!tac__read_value(restorer, &value, target))
            tac__error_within(restorer->error, "the member %s", field->name);
    } else if (!may_be_new(restorer, field->name)) {
        tac__cbor_fail(part, TAC_ERR_TYPE, "the member %s was not saved", field->name);
    } else if (built != self) {
        tac__value_retain(field->type, memcpy(target.place, target.built, field->type->size));
    }
    return has_not_failed(restorer, part);
}

static void read_state(tac__restorer *restorer, tac__cbor_reader *part, const tac_type *state,
                       char *self, const char *built) {
    restorer->members.count = 0;
    bool is_unchanged = state && read_unchanged(part, state, self);
    if (is_unchanged && restorer->is_converted &&
        !tac__convert_value(part, restorer->head.digits, state, self))
        return;
    if (is_unchanged && restorer->is_reordered)
        renumber_keys(restorer, state, self);
    if (!is_unchanged)
        tac__directory_read(&restorer->members, part);
    if (!tac__directory_read(&restorer->values, part) || is_unchanged || !state)
        return;
    for (size_t i = 0; i < state->count; i++)
        if (!read_member(restorer, part, &state->fields[i], self, built))
            return;
}

/* Bytes are left to the hook, which knows whether the model owns them. */
static void keep_parameters(const tac_type *parameters, char *self, const char *built) {
    for (tac__part part = tac__parts_of(parameters, self); tac__next_part(&part);)
        if (!tac__type_holds_references(part.type))
            memcpy(part.value, built + ((char *)part.value - self), part.type->size);
}

static bool check_all_taken(tac__restorer *restorer, tac__cbor_reader *part) {
    const tac__span *left = tac__drop_unused(&restorer->changes, &restorer->members);
    restorer->members.count = 0;
    if (left)
        return tac__cbor_fail(part, TAC_ERR_TYPE, "it has no member %s here",
                              tac__span_text(*left).text);
    left = tac__drop_unused(&restorer->changes, &restorer->values);
    if (left)
        return tac__cbor_fail(part, TAC_ERR_NAME, "\"%s\" was saved, and no TAC_LOAD asks for it",
                              tac__span_text(*left).text);
    return true;
}

/* The load hook runs even after a failure, since the drop hook expects what it sets up. */
bool tac__restore_members(tac__restorer *restorer, tac__cbor_reader *part, tac__model *model) {
    const tac__class *class_ = model->class_;
    void *self = tac__self_of(model);
    const void *built = class_->spec.load ? tac__undo_contents(&restorer->undo, model) : self;
    if (!built ||
        (built == self && class_->state && !tac__undo_value(&restorer->undo, class_->state, self)))
        return tac__cbor_no_memory(part);
    if (class_->spec.load && class_->parameters)
        keep_parameters(class_->parameters, self, built);
    read_state(restorer, part, class_->state, self, built);
    if (class_->spec.load)
        class_->spec.load(self, built, archive_for(restorer, true));
    return has_not_failed(restorer, part) && check_all_taken(restorer, part);
}

/* Features. */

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
