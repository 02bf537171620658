#include "model/members.h"

#include "model/report.h"
#include "type/initialiser.h"
#include "type/type.h"

/* Describing the members. */

static void *take(tac__class *class_, size_t size) {
    void *memory = tac__arena_zeroed(&class_->bench->arena, size, alignof(max_align_t));
    if (!memory)
        class_->is_incomplete = true;
    return memory;
}

/* A struct over the whole model, with room for `count` fields after it. */
static tac_type *list_new(tac__class *class_, size_t count, size_t alignment) {
    tac_type *list = take(class_, sizeof *list + count * sizeof(tac_field));
    if (list)
        *list = (tac_type){.name = class_->spec.name,
                           .kind = TAC_KIND_STRUCT,
                           .size = class_->spec.size,
                           .alignment = alignment,
                           .fields = (tac_field *)(list + 1)};
    return list;
}

static const tac_type *array_new(tac__class *class_, const tac_type *element, size_t size,
                                 bool is_text) {
    tac_type *array = element ? take(class_, sizeof *array) : NULL;
    if (array)
        *array = (tac_type){.kind = is_text ? TAC_KIND_STRING : TAC_KIND_ARRAY,
                            .size = size,
                            .alignment = element->alignment,
                            .count = size / element->size,
                            .element = element};
    return array;
}

static void list_add(tac__class *class_, tac_type *list, const tac__member_spec *spec) {
    const tac_type *type = spec->leaf;
    if (spec->dimensions == 2)
        type = array_new(class_, type, spec->row_size, spec->is_text);
    if (spec->dimensions > 0)
        type = array_new(class_, type, spec->size, spec->is_text && spec->dimensions == 1);
    class_->has_times |= type && tac__type_is_time(type);
    tac_field *fields = (tac_field *)(list + 1);
    fields[list->count++] = (tac_field){.name = spec->name, .type = type, .offset = spec->offset};
}

static const tac_type **list_in(tac__class *class_, tac__member_list list) {
    return list == TAC__STATE_LIST ? &class_->state : &class_->fixed_type;
}

void tac__declare_list(tac__class *class_, tac__member_list list, size_t count, size_t alignment) {
    *list_in(class_, list) = list_new(class_, count, alignment);
}

void tac__declare_member(tac__class *class_, tac__member_list list, const tac__member_spec *spec) {
    if (!class_->is_incomplete && spec->leaf)
        list_add(class_, (tac_type *)*list_in(class_, list), spec);
}

void tac__declare_parameters(tac__class *class_, size_t count, size_t alignment) {
    class_->parameters = list_new(class_, count, alignment);
    class_->defaults = take(class_, sizeof(tac__defaults) + count * sizeof(const char *));
    if (!class_->defaults)
        return;
    class_->defaults->values = take(class_, class_->spec.size);
    class_->defaults->is_named = take(class_, class_->spec.size);
}

void tac__declare_parameter(tac__class *class_, const tac__member_spec *spec, const void *initial,
                            const char *help) {
    if (class_->is_incomplete)
        return;
    class_->defaults->help[class_->parameters->count] = help;
    memcpy(class_->defaults->values + spec->offset, initial, spec->size);
    list_add(class_, (tac_type *)class_->parameters, spec);
}

static bool is_parameter(const tac__class *class_, const tac_field *field) {
    for (size_t i = 0; class_->parameters && i < class_->parameters->count; i++)
        if (class_->parameters->fields[i].offset == field->offset)
            return true;
    return false;
}

void tac__members_merge(tac__class *class_) {
    const tac_type *lists[] = {class_->parameters, class_->fixed_type, class_->state};
    size_t count = 0;
    size_t alignment = 1;
    for (size_t i = 0; i < TAC__LENGTH(lists); i++) {
        count += lists[i] ? lists[i]->count : 0;
        alignment = lists[i] ? lists[i]->alignment : alignment;
    }
    tac_type *all = list_new(class_, count, alignment);
    for (size_t i = 0; all && i < TAC__LENGTH(lists); i++)
        for (size_t k = 0; lists[i] && k < lists[i]->count; k++)
            if (i == 0 || !is_parameter(class_, &lists[i]->fields[k]))
                ((tac_field *)(all + 1))[all->count++] = lists[i]->fields[k];
    class_->members = all;
}

/* Initialisers. */

void tac__defaults_fill(tac__model *model, const char *text) {
    const tac_type *parameters = model->class_->parameters;
    tac__defaults *defaults = model->class_->defaults;
    if (defaults->text != text)
        tac__initialiser_mark(text, parameters, defaults->is_named);
    defaults->text = text;
    char *self = tac__self_of(model);
    for (size_t i = 0; i < parameters->count; i++) {
        const tac_field *field = &parameters->fields[i];
        for (size_t at = field->offset; at < field->offset + field->type->size; at++)
            if (!defaults->is_named[at])
                self[at] = defaults->values[at];
    }
}

void tac__check_initialiser(const tac__model *model, const char *text) {
    tac__class *class_ = (tac__class *)model->class_;
    class_->checked_text = text;
    const tac_field *time = tac__initialiser_floating_time(text, class_->members);
    if (class_->defaults && tac__initialiser_has_bare_value(text))
        tac__report(model, TAC_ERR_MODEL, "%s has defaults, so tac_add takes only .member = value",
                    class_->spec.name);
    else if (time)
        tac__report(model, TAC_ERR_MODEL, "%s is given a floating number: " TAC__NOT_A_TIME,
                    time->name);
}
