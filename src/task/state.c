/* What stores, containers and resources add to the state of their model, by which they are saved,
 * set, traced and summed up as any member is. */
#include "task/container.h"
#include "task/resource.h"
#include "task/saved.h"
#include "task/store.h"

#define FIELD(View, member, Type) \
    { #member, TAC_TYPE(Type), offsetof(View, member), 0 }
#define PART(name, View, fields)                                                               \
    {                                                                                          \
        name, TAC_KIND_STRUCT, .size = sizeof(View), alignof(View), TAC__LENGTH(fields), NULL, \
                               fields                                                          \
    }

static const tac_field store_fields[] = {
    FIELD(tac__store, capacity, size_t),
    FIELD(tac__store, length, tac_level),
    FIELD(tac__store, waiting, tac_level),
    FIELD(tac__store, passed, tac_counter),
};

static const tac_field container_fields[] = {
    FIELD(tac__container, amount, double),
    FIELD(tac__container, capacity, double),
    FIELD(tac__container, level, tac_level),
    FIELD(tac__container, waiting, tac_level),
};

static const tac_field resource_fields[] = {
    FIELD(tac__resource, capacity, uint64_t),       FIELD(tac__resource, is_preemptive, bool),
    FIELD(tac__resource, busy, tac_level),          FIELD(tac__resource, waiting, tac_level),
    FIELD(tac__resource, wait, tac_tally),          FIELD(tac__resource, preemptions, tac_counter),
    FIELD(tac__resource, withdrawals, tac_counter),
};

static const tac_type *description_of(unsigned kind) {
    static const tac_type store = PART("tac_store", tac__store, store_fields);
    static const tac_type container = PART("tac_container", tac__container, container_fields);
    static const tac_type resource = PART("tac_resource", tac__resource, resource_fields);
    if (kind == TAC_PORT_STORE)
        return &store;
    if (kind == TAC_PORT_CONTAINER)
        return &container;
    return kind == TAC_PORT_RESOURCE ? &resource : NULL;
}

bool tac__add_statistics_to_state(tac__class *class_) {
    const tac_type *own = class_->state;
    size_t own_count = own ? own->count : 0;
    size_t added = 0;
    for (const tac__port_info *info = class_->ports; info; info = info->next)
        added += description_of(info->kind) != NULL;
    if (!added)
        return true;

    tac__declare_list(class_, TAC__STATE_LIST, own_count + added,
                      own ? own->alignment : alignof(tac__port));
    for (size_t i = 0; i < own_count; i++) {
        const tac_field *field = &own->fields[i];
        tac__declare_member(class_, TAC__STATE_LIST,
                            &(tac__member_spec){field->name, field->offset, .leaf = field->type});
    }
    for (const tac__port_info *info = class_->ports; info; info = info->next)
        tac__declare_member(
            class_, TAC__STATE_LIST,
            &(tac__member_spec){info->name, info->offset, description_of(info->kind),
                                .dimensions = info->is_array, .size = info->count * info->stride});
    return !class_->is_incomplete;
}
