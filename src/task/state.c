/* What mailboxes, stores, containers and resources add to the state of their model, by which they
 * are saved, set, traced and summed up as any member is. */
#include "task/container.h"
#include "task/resource.h"
#include "task/saved.h"
#include "task/store.h"

/* Each description is of the end of a member, from `first` on, since a restore overwrites it all.
 */
#define FIELD(View, first, member, Type) \
    { #member, TAC_TYPE(Type), offsetof(View, member) - offsetof(View, first), 0 }
#define TAIL(type_name, View, first, list)                                        \
    {                                                                             \
        .name = (type_name), .kind = TAC_KIND_STRUCT,                             \
        .size = sizeof(View) - offsetof(View, first), .alignment = alignof(View), \
        .count = TAC__LENGTH(list), .fields = (list)                              \
    }

static const tac_field store_fields[] = {
    FIELD(tac__store, count, count, size_t),       FIELD(tac__store, count, capacity, size_t),
    FIELD(tac__store, count, length, tac_level),   FIELD(tac__store, count, waiting, tac_level),
    FIELD(tac__store, count, passed, tac_counter),
};

static const tac_field container_fields[] = {
    FIELD(tac__container, amount, amount, double),
    FIELD(tac__container, amount, capacity, double),
    FIELD(tac__container, amount, level, tac_level),
    FIELD(tac__container, amount, waiting, tac_level),
};

static const tac_field resource_fields[] = {
    FIELD(tac__resource, in_use, in_use, uint64_t),
    FIELD(tac__resource, in_use, capacity, uint64_t),
    FIELD(tac__resource, in_use, is_preemptive, bool),
    FIELD(tac__resource, in_use, busy, tac_level),
    FIELD(tac__resource, in_use, waiting, tac_level),
    FIELD(tac__resource, in_use, wait, tac_tally),
    FIELD(tac__resource, in_use, preemptions, tac_counter),
    FIELD(tac__resource, in_use, withdrawals, tac_counter),
};

static const tac_type *description_of(unsigned kind) {
    static const tac_type store = TAIL("tac_store", tac__store, count, store_fields);
    static const tac_type container =
        TAIL("tac_container", tac__container, amount, container_fields);
    static const tac_type resource = TAIL("tac_resource", tac__resource, in_use, resource_fields);
    static const tac_type mailbox = {
        "tac_mailbox", TAC_KIND_STRUCT,       .size = sizeof(size_t), .alignment = alignof(size_t),
        .count = 1,    .fields = store_fields};
    if (kind == TAC_PORT_MAILBOX)
        return &mailbox;
    if (kind == TAC_PORT_STORE)
        return &store;
    if (kind == TAC_PORT_CONTAINER)
        return &container;
    return kind == TAC_PORT_RESOURCE ? &resource : NULL;
}

static void add_field(tac__class *class_, const char *name, size_t offset, const tac_type *type) {
    tac__declare_member(class_, TAC__STATE_LIST, &(tac__member_spec){name, offset, .leaf = type});
}

/* The tails of an array are no array, so each is a field of its own, such as "berths[2]". */
static bool add_fields(tac__class *class_, const tac__port_info *info, const tac_type *type) {
    for (size_t i = 0; i < info->count; i++) {
        const tac__name indexed = tac__indexed(info->name, i);
        const char *text = info->is_array ? indexed.text : info->name;
        char *name = tac__arena_take(&class_->bench->arena, strlen(text) + 1, 1);
        if (!name)
            return false;
        memcpy(name, text, strlen(text) + 1);
        add_field(class_, name, info->offset + (i + 1) * info->stride - type->size, type);
    }
    return true;
}

bool tac__add_statistics_to_state(tac__class *class_) {
    const tac_type *own = class_->state;
    size_t own_count = own ? own->count : 0;
    size_t added = 0;
    for (const tac__port_info *info = class_->ports; info; info = info->next)
        added += description_of(info->kind) ? info->count : 0;
    if (!added)
        return true;

    tac__declare_list(class_, TAC__STATE_LIST, own_count + added,
                      own ? own->alignment : alignof(tac__port));
    for (size_t i = 0; i < own_count; i++)
        add_field(class_, own->fields[i].name, own->fields[i].offset, own->fields[i].type);
    for (const tac__port_info *info = class_->ports; info; info = info->next)
        if (description_of(info->kind) && !add_fields(class_, info, description_of(info->kind)))
            return false;
    return !class_->is_incomplete;
}
