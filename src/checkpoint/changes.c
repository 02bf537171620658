#include "checkpoint/changes.h"

#include "checkpoint/format.h"
#include "codec/cbor_writer.h"
#include "codec/shape.h"
#include "codec/value.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <tactus/archive.h>

/* The list. */

static void add_line(tac__buffer *list, bool may_repeat, const char *format, va_list arguments) {
    char line[TAC_MESSAGE_SIZE];
    vsnprintf(line, sizeof line, format, arguments);
    if (may_repeat && list->size && tac__buffer_text(list) && strstr(list->data, line))
        return;
    tac__buffer_add_text(list, line);
    tac__buffer_add_char(list, '\n');
}

bool tac__change_of_model(tac__changes *changes, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (changes->are_allowed)
        add_line(&changes->of_models, false, format, arguments);
    va_end(arguments);
    return changes->are_allowed;
}

bool tac__change_of_type(tac__changes *changes, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (changes->are_allowed)
        add_line(&changes->of_types, true, format, arguments);
    va_end(arguments);
    return changes->are_allowed;
}

const tac__span *tac__drop_unused(tac__changes *changes, const tac__directory *saved) {
    for (size_t i = 0; i < saved->count; i++) {
        const tac__listing *each = &saved->items[i];
        if (!each->is_used &&
            !tac__change_of_type(changes, "%s.%s " TAC__IS_GONE, changes->class_->spec.name,
                                 tac__span_text(each->name).text))
            return &each->name;
    }
    return NULL;
}

void tac__changes_free(tac__changes *changes) {
    tac__buffer_free(&changes->of_models);
    tac__buffer_free(&changes->of_types);
}

/* Former names. A name may have had several. */

static const tac__former_name *next_former(const tac__class *class_, const char *name,
                                           const tac__former_name *after) {
    if (!class_ || !class_->former_names)
        return NULL;
    for (const tac__former_name *each = after ? after + 1 : class_->former_names; each->name;
         each++)
        if (strcmp(each->name, name) == 0)
            return each;
    return NULL;
}

bool tac__was_named(const tac__class *class_, const char *name, tac__span saved) {
    for (const tac__former_name *each = NULL; (each = next_former(class_, name, each));)
        if (each->former && tac__span_is(saved, each->former))
            return true;
    return false;
}

bool tac__was_added(const tac__class *class_, const char *name) {
    for (const tac__former_name *each = NULL; (each = next_former(class_, name, each));)
        if (!each->former)
            return true;
    return false;
}

tac__listing *tac__find_saved(const tac__class *class_, const tac__directory *saved,
                              const char *name) {
    tac__listing *found = tac__directory_find(saved, name);
    for (const tac__former_name *each = NULL; !found && (each = next_former(class_, name, each));)
        found = each->former ? tac__directory_find(saved, each->former) : NULL;
    return found;
}

/* Values. */

typedef struct {
    tac__changes *changes;
    const char *name; /* of the whole value */
    tac__buffer *out;
} adapter;

static bool adapt(const adapter *self, const tac_type *type, const char *built,
                  tac__cbor_reader *saved);

static void add_new(const adapter *self, const tac_type *type, const void *built) {
    void *zeros = built ? NULL : calloc(1, type->size);
    if (built || zeros)
        tac__cbor_add_value(self->out, type, built ? built : zeros, NULL);
    else
        self->out->status = TAC_ERR_MEMORY;
    free(zeros);
}

static const char *within(const char *built, size_t offset) {
    return built ? built + offset : NULL;
}

/* The library's own structs only gain members for which zero is right. */
static bool is_of_library(const tac_type *type) {
    return strncmp(type->name, "tac_", strlen("tac_")) == 0;
}

static bool add_field(const adapter *self, const tac_type *type, const tac_field *field,
                      const char *built, const tac__directory *fields, tac_error *error) {
    const tac__class *class_ = self->changes->class_;
    tac__listing *found = tac__find_saved(class_, fields, field->name);
    if (!found && !is_of_library(type) && !tac__was_added(class_, field->name) &&
        !tac__change_of_type(self->changes, "%s.%s " TAC__IS_NEW, type->name, field->name))
        return false;
    tac__cbor_add_text(self->out, field->name);
    if (found) {
        tac__cbor_reader value = tac__listing_open(found, error);
        adapt(self, field->type, within(built, field->offset), &value);
    } else {
        add_new(self, field->type, is_of_library(type) ? NULL : within(built, field->offset));
    }
    return true;
}

/* Returns how many fields it has added. */
static size_t add_fields(const adapter *self, const tac_type *type, const char *built,
                         const tac__directory *fields, tac_error *error) {
    size_t count = 0;
    for (size_t i = 0; i < type->count; i++)
        count += add_field(self, type, &type->fields[i], built, fields, error);
    for (size_t i = 0; i < fields->count; i++) {
        const tac__listing *left = &fields->items[i];
        if (left->is_used || tac__change_of_type(self->changes, "%s.%s " TAC__IS_GONE, type->name,
                                                 tac__span_text(left->name).text))
            continue;
        tac__cbor_add_string(self->out, left->name.data, left->name.size);
        tac__cbor_add_null(self->out);
        count++;
    }
    return count;
}

static bool adapt_struct(const adapter *self, const tac_type *type, const char *built,
                         tac__cbor_reader *saved) {
    tac__directory fields = {0};
    tac__buffer body = {0};
    if (tac__directory_read(&fields, saved)) {
        adapter inner = {self->changes, self->name, &body};
        tac__cbor_add_map(self->out, add_fields(&inner, type, built, &fields, saved->error));
        tac__buffer_add(self->out, body.data, body.size);
    }
    if (body.status)
        self->out->status = body.status;
    tac__buffer_free(&body);
    tac__vector_free(NULL, &fields);
    return !saved->failed;
}

static bool adapt_tuple(const adapter *self, const tac_type *type, const char *built,
                        tac__cbor_reader *saved) {
    if (!tac__type_is_wrapper(type)) {
        tac__cbor_get_record(saved, type->count);
        tac__cbor_add_array(self->out, type->count);
    }
    for (size_t i = 0; i < type->count; i++)
        adapt(self, type->fields[i].type, within(built, type->fields[i].offset), saved);
    return !saved->failed;
}

static bool adapt_sequence(const adapter *self, const tac_type *type, const char *built,
                           tac__cbor_reader *saved) {
    size_t had = 0;
    tac__cbor_get_array(saved, &had);
    bool is_array = type->kind == TAC_KIND_ARRAY;
    bool is_resized =
        is_array && had != type->count &&
        tac__change_of_type(self->changes, "an array in %s had %zu elements, and has %zu",
                            self->name, had, type->count);
    size_t count = is_resized ? type->count : had;
    tac__cbor_add_array(self->out, count);
    for (size_t i = 0; i < TAC__MAX(had, count) && !saved->failed; i++) {
        const char *element =
            is_array && i < type->count ? within(built, i * type->element->size) : NULL;
        if (i >= count)
            tac__cbor_skip(saved);
        else if (i >= had)
            add_new(self, type->element, element);
        else
            adapt(self, type->element, element, saved);
    }
    return !saved->failed;
}

static bool adapt_optional(const adapter *self, const tac_type *type, tac__cbor_reader *saved) {
    const tac_type *inner = type->fields[1].type;
    if (tac__type_is_nullable(inner) && tac__cbor_get_record(saved, 1))
        tac__cbor_add_array(self->out, 1);
    return adapt(self, inner, NULL, saved);
}

/* Adds an enumerator's present name, and returns it; or else adds the saved one. */
static const tac_field *adapt_name(const adapter *self, const tac_type *type,
                                   tac__cbor_reader *saved) {
    tac__span name;
    const tac_field *found = NULL;
    if (!tac__cbor_get_span(saved, &name))
        return NULL;
    for (const tac_field *each = type->fields; each < type->fields + type->count; each++)
        if (tac__span_is(name, each->name) ||
            (!found && tac__was_named(self->changes->class_, each->name, name)))
            found = each;
    if (found)
        name = (tac__span){found->name, strlen(found->name)};
    tac__cbor_add_string(self->out, name.data, name.size);
    return found;
}

static bool adapt_variant(const adapter *self, const tac_type *type, tac__cbor_reader *saved) {
    size_t one;
    tac__cbor_get_map(saved, &one);
    tac__cbor_add_map(self->out, 1);
    const tac_field *tag = adapt_name(self, type->fields->type, saved);
    const tac_field *variant = tag ? tac__union_variant(type, tag->value) : NULL;
    return variant ? adapt(self, variant->type, NULL, saved) : tac__cbor_copy(saved, self->out);
}

static bool adapt(const adapter *self, const tac_type *type, const char *built,
                  tac__cbor_reader *saved) {
    tac__cbor_reader ahead = *saved;
    tac__cbor_item first;
    if (!tac__cbor_next(&ahead, &first))
        return tac__cbor_copy(saved, self->out);
    bool is_array = first.kind == TAC__CBOR_ARRAY;
    bool is_map = first.kind == TAC__CBOR_MAP;
    if (tac__type_is_wrapper(type) || (type->is_tuple && is_array && first.number == type->count))
        return adapt_tuple(self, type, built, saved);
    if (type->kind == TAC_KIND_STRUCT && !type->is_tuple && is_map)
        return adapt_struct(self, type, built, saved);
    if ((type->kind == TAC_KIND_ARRAY || type->kind == TAC_KIND_LIST) && is_array)
        return adapt_sequence(self, type, built, saved);
    if (type->kind == TAC_KIND_OPTIONAL && first.kind != TAC__CBOR_NULL)
        return adapt_optional(self, type, saved);
    if (type->kind == TAC_KIND_UNION && is_map && first.number == 1)
        return adapt_variant(self, type, saved);
    if ((type->kind != TAC_KIND_ENUM && type->kind != TAC_KIND_UNION) || !tac__cbor_is_span(&first))
        return tac__cbor_copy(saved, self->out);
    adapt_name(self, type->kind == TAC_KIND_UNION ? type->fields->type : type, saved);
    return !saved->failed;
}

bool tac__adapt_value(tac__changes *changes, const char *name, const tac_type *type,
                      const void *built, tac__cbor_reader *saved, tac__buffer *out) {
    adapt(&(adapter){changes, name, out}, type, built, saved);
    if (saved->error->status)
        saved->failed = true;
    else if (out->status)
        tac__cbor_no_memory(saved);
    return !saved->failed;
}
