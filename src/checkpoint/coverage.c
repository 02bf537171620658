#include "checkpoint/coverage.h"

#include "base/error.h"
#include "base/type.h"

enum { LONGEST_LIST = 48 };

/* For a message, so the search costs nothing while all is well. */
static const char *first_path(const tac__class *class_) {
    const tac__bench *bench = class_->bench;
    for (size_t i = 0; i < bench->models.count; i++)
        if (bench->models.items[i]->class_ == class_)
            return bench->models.items[i]->path;
    return class_->spec.name;
}

static tac_status check_ports(const tac__class *class_, tac_error *error) {
    for (const tac__port_info *info = class_->ports; info; info = info->next)
        if ((info->kind & TAC__SCHEDULABLE) && !tac__type_is_described(info->value.type))
            return tac__error_set(error, TAC_ERR_TYPE,
                                  "%s.%s carries a type that is not described: describe it, and "
                                  "list the port as (%s, Type)",
                                  first_path(class_), info->name, info->name);
    return TAC_OK;
}

static tac_status check_state(const tac__class *class_, tac_error *error) {
    for (size_t i = 0; class_->state && i < class_->state->count; i++)
        if (!tac__type_is_described(class_->state->fields[i].type))
            return tac__error_set(error, TAC_ERR_TYPE,
                                  "the member %s of %s has a part that is only TAC_PLAIN",
                                  class_->state->fields[i].name, first_path(class_));
    return TAC_OK;
}

static tac_status check_hooks(const tac__class *class_, tac_error *error) {
    const char *fault = NULL;
    if (!class_->spec.load)
        fault = "TAC_SAVE but no TAC_LOAD";
    else if (!class_->spec.save)
        fault = "TAC_LOAD but no TAC_SAVE";
    else if (class_->fixed)
        fault = "both TAC_LOAD and TAC_FIXED: have the hook copy those members from `built`";
    return fault ? tac__error_set(error, TAC_ERR_TYPE, "%s, a %s, has %s", first_path(class_),
                                  class_->spec.name, fault)
                 : TAC_OK;
}

/* The members that are listed in TAC_MODEL. */
typedef struct {
    tac__extent items[3 * LONGEST_LIST];
    size_t count;
} listed;

static void list_members(const tac__class *class_, listed *members) {
    for (const tac__port_info *info = class_->ports; info; info = info->next)
        members->items[members->count++] = tac__extent_of_ports(info);
    for (size_t i = 0; i < class_->fixed_count; i++)
        members->items[members->count++] = class_->fixed[i];
    for (size_t i = 0; class_->state && i < class_->state->count; i++) {
        const tac_field *field = &class_->state->fields[i];
        members->items[members->count++] =
            (tac__extent){field->offset, field->type->size, field->type->alignment};
    }
}

/* These two find the offset of the first other member, or leave it alone if there is none. */

static bool find_exactly(const tac__model_spec *spec, const listed *members, size_t *offset) {
    char *unlisted = tac__block_new(NULL, spec->size);
    if (!unlisted)
        return false;
    spec->clear_padding(memset(unlisted, UINT8_MAX, spec->size));
    for (size_t i = 0; i < members->count; i++)
        memset(unlisted + members->items[i].offset, 0, members->items[i].size);
    for (size_t i = spec->size; i-- > 0;)
        if (unlisted[i])
            *offset = i;
    tac__block_free(NULL, unlisted, spec->size);
    return true;
}

static void find_by_layout(const tac__model_spec *spec, const listed *members, size_t *offset) {
    tac_type whole = {.size = spec->size, .alignment = 1};
    for (size_t i = 0; i < members->count; i++)
        whole.alignment = TAC__MAX(whole.alignment, members->items[i].alignment);
    tac__extent gap;
    if (tac__type_find_gap(&whole, members->items, members->count, &gap))
        *offset = gap.offset;
}

static tac_status check_members(const tac__class *class_, tac_error *error) {
    listed members = {.count = 0};
    list_members(class_, &members);
    size_t offset = SIZE_MAX;
    if (!class_->spec.clear_padding)
        find_by_layout(&class_->spec, &members, &offset);
    else if (!find_exactly(&class_->spec, &members, &offset))
        return tac__error_set(error, TAC_ERR_MEMORY, "out of memory");
    if (offset == SIZE_MAX)
        return TAC_OK;
    return tac__error_set(error, TAC_ERR_TYPE,
                          "%s, a %s, has a member that is not described, at byte %zu: list it in "
                          "TAC_STATE or TAC_FIXED, or give the model TAC_SAVE and TAC_LOAD",
                          first_path(class_), class_->spec.name, offset);
}

static tac_status check_class(const tac__class *class_, tac_error *error) {
    if (check_ports(class_, error) || check_state(class_, error))
        return error->status;
    bool has_hooks = class_->spec.save || class_->spec.load;
    return has_hooks ? check_hooks(class_, error) : check_members(class_, error);
}

/* The newest class is first, so the fault that is left is that of the oldest. */
tac_status tac__check_coverage(const tac__bench *bench, tac_error *error) {
    tac_status status = TAC_OK;
    for (const tac__class *class_ = bench->classes; class_; class_ = class_->next)
        if (check_class(class_, error))
            status = error->status;
    return status;
}
