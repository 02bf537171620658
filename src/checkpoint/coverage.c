#include "checkpoint/coverage.h"

#include "archive/unsaved.h"
#include "base/error.h"
#include "type/walk.h"

/* For a message, so the search costs nothing while all is well. */
static const char *first_path(const tac__class *class_) {
    const tac__bench *bench = class_->bench;
    for (size_t i = 0; i < bench->models.count; i++)
        if (bench->models.items[i]->class_ == class_)
            return bench->models.items[i]->path;
    return class_->spec.name;
}

/* The first byte that the probe has not cleared as padding, and that is in no field; or SIZE_MAX.
 * A probe that has not cleared the canary's padding has shown nothing. */
static size_t find_unlisted(const tac_type *type, char *probed, size_t canary) {
    if (probed[canary + 1] != 0)
        return SIZE_MAX;
    for (size_t i = 0; i < type->count; i++)
        memset(probed + type->fields[i].offset, 0, type->fields[i].type->size);
    for (size_t offset = 0; offset < type->size; offset++)
        if (probed[offset])
            return offset;
    return SIZE_MAX;
}

/* A value's padding holds whatever was on the stack, so unlike a model's, it cannot be watched for
 * changes. Only the compiler can tell it from a member. */
static tac_status check_fields(const tac_type *type, tac_error *error) {
    size_t canary = tac__round_up(type->size, alignof(tac__canary));
    size_t room = canary + TAC__MAX(type->size, sizeof(tac__canary)); /* at any alignment */
    char *probed = tac__block_new(NULL, room);
    if (!probed)
        return tac__error_no_memory(error);
    const char *neighbour = type->probe(memset(probed, UINT8_MAX, canary + sizeof(tac__canary)));
    size_t offset = find_unlisted(type, probed, canary);
    tac__block_free(NULL, probed, room);
    if (neighbour)
        return tac__error_set(error, TAC_ERR_TYPE,
                              "the description of %s leaves out a member, next to %s", type->name,
                              neighbour);
    if (offset != SIZE_MAX)
        return tac__error_set(error, TAC_ERR_TYPE,
                              "the description of %s leaves out a member, at byte %zu", type->name,
                              offset);
    return TAC_OK;
}

tac_status tac__check_type_coverage(const tac_type *type, tac_error *error) {
    if (type->kind == TAC_KIND_PLAIN)
        return tac__error_set(error, TAC_ERR_TYPE, "%s is only TAC_PLAIN", type->name);
    for (tac__part part = tac__possible_parts(type); tac__next_part(&part);)
        if (tac__check_type_coverage(part.type, error))
            return error->status;
    return type->probe ? check_fields(type, error) : TAC_OK;
}

static tac_status check_member(const tac__class *class_, const char *name, const tac_type *type,
                               tac_error *error) {
    tac_status status = tac__check_type_coverage(type, error);
    if (status)
        tac__error_within(error, "%s.%s", first_path(class_), name);
    return status;
}

static tac_status check_ports(const tac__class *class_, unsigned kinds, tac_error *error) {
    for (const tac__port_info *info = class_->ports; info; info = info->next) {
        if (!(info->kind & kinds))
            continue;
        if (!tac__type_is_described(info->value.type))
            return tac__error_set(error, TAC_ERR_TYPE,
                                  "%s.%s carries a type that is not described: describe it before "
                                  "the TAC_MODEL",
                                  first_path(class_), info->name);
        if (check_member(class_, info->name, info->value.type, error))
            return error->status;
    }
    return TAC_OK;
}

/* A list owns the bytes in it. */
static bool holds_unowned_bytes(const tac_type *type) {
    if (tac__type_is_reference(type))
        return type->kind == TAC_KIND_BYTES;
    for (tac__part part = tac__possible_parts(type); tac__next_part(&part);)
        if (holds_unowned_bytes(part.type))
            return true;
    return false;
}

/* A restore releases the bytes that it replaces, and leaves the model with new ones to release. */
static tac_status check_state(const tac__class *class_, tac_error *error) {
    for (size_t i = 0; class_->state && i < class_->state->count; i++) {
        const tac_field *field = &class_->state->fields[i];
        if (check_member(class_, field->name, field->type, error))
            return error->status;
        if (!class_->spec.drop && holds_unowned_bytes(field->type))
            return tac__error_set(error, TAC_ERR_TYPE,
                                  "%s.%s holds bytes, so the model must retain them and release "
                                  "them in TAC_DROP; or list it in TAC_FIXED",
                                  first_path(class_), field->name);
    }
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

/* The last port or member of the state that starts before `offset`, or NULL. */
static const char *name_before(const tac__class *class_, size_t offset) {
    tac_field last = {0};
    for (const tac__port_info *info = class_->ports; info; info = info->next)
        if (info->offset < offset && info->offset >= last.offset)
            last = (tac_field){.name = info->name, .offset = info->offset};
    for (size_t i = 0; class_->state && i < class_->state->count; i++) {
        const tac_field *field = &class_->state->fields[i];
        if (field->offset < offset && field->offset >= last.offset)
            last = *field;
    }
    return last.name;
}

static tac_status refuse_member(const tac__class *class_, const char *path, size_t offset,
                                tac_error *error) {
    const char *before = name_before(class_, offset);
    return tac__error_set(error, TAC_ERR_TYPE,
                          "%s, a %s, has a member that is not described, at byte %zu%s%s: list it "
                          "in TAC_PORTS, TAC_STATE or TAC_FIXED, or give the model TAC_SAVE and "
                          "TAC_LOAD",
                          path, class_->spec.name, offset, before ? ", after " : "",
                          before ? before : "");
}

static tac_status check_members(const tac__class *class_, tac_error *error) {
    size_t offset = tac__find_wide_gap(class_);
    return offset == SIZE_MAX ? TAC_OK : refuse_member(class_, first_path(class_), offset, error);
}

tac_status tac__check_unsaved(tac__model *model, tac_error *error) {
    const tac__extent *changed = tac__find_changed(model);
    if (!changed)
        return TAC_OK;
    if (!changed->name)
        return refuse_member(model->class_, "this model", changed->offset, error);
    return tac__error_set(error, TAC_ERR_STATE,
                          "%s has changed since the bench was built, and a checkpoint does not "
                          "hold it: list it in TAC_STATE",
                          changed->name);
}

static tac_status check_class(const tac__class *class_, unsigned port_kinds, tac_error *error) {
    if (check_ports(class_, port_kinds, error) || check_state(class_, error))
        return error->status;
    if (class_->why_unsavable)
        return tac__error_set(error, TAC_ERR_TYPE, "%s, a %s, %s", first_path(class_),
                              class_->spec.name, class_->why_unsavable);
    bool has_hooks = class_->spec.save || class_->spec.load;
    return has_hooks ? check_hooks(class_, error) : check_members(class_, error);
}

/* The newest class is first, so the fault that is left is that of the oldest. */
static tac_status check_classes(const tac__bench *bench, unsigned port_kinds, tac_error *error) {
    tac_status status = TAC_OK;
    for (const tac__class *class_ = bench->classes; class_; class_ = class_->next)
        if (check_class(class_, port_kinds, error))
            status = error->status;
    return status;
}

tac_status tac__check_coverage(const tac__bench *bench, tac_error *error) {
    return check_classes(bench, TAC__SCHEDULABLE, error);
}

tac_status tac__check_state_coverage(const tac__bench *bench, tac_error *error) {
    return check_classes(bench, TAC_PORT_OBSERVABLE, error);
}
