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

static bool find_gap(const tac__class *class_, tac__extent *gap) {
    tac__extent others[2 * LONGEST_LIST];
    size_t count = 0;
    for (const tac__port_info *info = class_->ports; info; info = info->next)
        others[count++] = tac__extent_of_ports(info);
    for (size_t i = 0; i < class_->fixed_count; i++)
        others[count++] = class_->fixed[i];
    tac_type stateless = {.size = class_->spec.size, .alignment = 1};
    for (size_t i = 0; i < count; i++)
        stateless.alignment = TAC__MAX(stateless.alignment, others[i].alignment);
    return tac__type_find_gap(class_->state ? class_->state : &stateless, others, count, gap);
}

static tac_status check_members(const tac__class *class_, tac_error *error) {
    tac__extent gap;
    if (!find_gap(class_, &gap))
        return TAC_OK;
    return tac__error_set(error, TAC_ERR_TYPE,
                          "%s, a %s, has a member that is not described, at byte %zu: list it in "
                          "TAC_STATE or TAC_FIXED, or give the model TAC_SAVE and TAC_LOAD",
                          first_path(class_), class_->spec.name, gap.offset);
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
