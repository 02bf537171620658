#include "model/port_array.h"

#include "model/report.h"
#include "os/pages.h"

/* The user indexes these arrays as plain C, which cannot be checked. So a wrong index is made to
 * land on zeros, which every call refuses as it does an unlisted port.
 *
 * Each such member of a class has a placeholder: a large mapping of zeros, whose pages cost nothing
 * until they are touched. The member points into it until its array is made. The arrays of the
 * first few models are made in it too, in zones that are far apart. Each zone costs a page, so
 * later arrays are in the arena, with zeros for only one port after the last. */
enum { ZONE_BYTES = 128 << 10 };

typedef struct tac__placeholder {
    const tac__class *class_;
    const tac__port_info *member;
    struct tac__placeholder *next;
    size_t zones_used; /* in bytes */
    tac__array_head head;
    char zeros[TAC_UNMADE_PORTS_BYTES];
    char zones[2 * TAC_UNMADE_PORTS_BYTES]; /* the second half stays empty */
} tac__placeholder;

tac__port *tac__placeholder_new(const tac__class *class_, const tac__port_info *member) {
    tac__placeholder *made = tac__pages_new(sizeof *made);
    if (!made)
        return NULL;
    made->member = member;
    made->class_ = class_;
    made->next = class_->bench->building.placeholders;
    class_->bench->building.placeholders = made;
    return (tac__port *)made->zeros;
}

void tac__placeholders_free(tac__bench *bench) {
    while (bench->building.placeholders) {
        tac__placeholder *freed = bench->building.placeholders;
        bench->building.placeholders = freed->next;
        tac__pages_free(freed, sizeof *freed);
    }
}

static bool has_ports(tac__model *model, const tac__port_info *member) {
    const tac__port *first = tac__made_ports(model, member);
    return first && first != member->placeholder;
}

/* Naming a wrong index. */

typedef struct {
    const tac__class *class_;
    const tac__port_info *member; /* NULL if the address is in no array */
    tac__model *model;            /* NULL if the array is not made */
    size_t offset;                /* from the start of the array */
} place;

static tac__placeholder *placeholder_of(const tac__port_info *member) {
    return TAC__CONTAINER(member->placeholder, tac__placeholder, zeros);
}

static bool is_in_zones(const tac__port_info *member, const void *address) {
    const tac__placeholder *placeholder = placeholder_of(member);
    return (uintptr_t)address - (uintptr_t)placeholder->zones < sizeof placeholder->zones;
}

/* Keeps the array of the model that starts nearest before the address. */
static void search_model(tac__model *model, const void *address, place *nearest) {
    for (const tac__port_info *info = model->class_->ports; info; info = info->next) {
        if (info->count > 0 || !has_ports(model, info))
            continue;
        size_t count;
        const tac__port *first = tac__member_ports(model, info, &count);
        size_t offset = (uintptr_t)address - (uintptr_t)first;
        bool is_past = offset == count * info->stride ||
                       (is_in_zones(info, first) && is_in_zones(info, address));
        if (is_past && (uintptr_t)address >= (uintptr_t)first && offset < nearest->offset)
            *nearest = (place){model->class_, info, model, offset};
    }
}

static place place_of(const tac__bench *bench, const void *address) {
    for (const tac__placeholder *each = bench->building.placeholders; each; each = each->next) {
        size_t offset = (uintptr_t)address - (uintptr_t)each->zeros;
        if (offset < sizeof each->zeros)
            return (place){each->class_, each->member, NULL, offset};
    }
    place found = {.offset = SIZE_MAX};
    const tac__outbox *caller = tac__bench_caller(bench);
    if (caller)
        search_model(caller->front.acting, address, &found);
    size_t count = found.member ? 0 : bench->models.count;
    for (size_t i = 0; i < count; i++)
        search_model(bench->models.items[i], address, &found);
    return found;
}

bool tac__is_in_port_array(const tac__bench *bench, const void *address) {
    return place_of(bench, address).member != NULL;
}

bool tac__report_bad_index(const tac__bench *bench, const tac__port *port) {
    place at = place_of(bench, port);
    if (!at.member)
        return false;
    size_t index = at.offset / at.member->stride;
    if (at.model)
        tac__report(at.model, TAC_ERR_PORT, "%s.%s[%zu] is past the end of its array",
                    at.model->path, at.member->name, index);
    else
        tac__report(tac__root_of(bench), TAC_ERR_PORT,
                    "%s.%s[%zu] is used before tac_make_ports has made it", at.class_->spec.name,
                    at.member->name, index);
    return true;
}

/* Making them. */

static const tac__port_info *unsized_member(tac__model *model, const void *member) {
    for (const tac__port_info *info = model->class_->ports; info; info = info->next)
        if (info->count == 0 && (char *)tac__self_of(model) + info->offset == member)
            return info;
    return NULL;
}

/* Zones are a whole number of ports apart, and of cache lines, but not of pages: that would have
 * them all share one set of the cache. */
static tac__array_head *take_zone(const tac__port_info *info, size_t size) {
    tac__placeholder *placeholder = placeholder_of(info);
    size_t unit = info->stride;
    while (unit % alignof(tac__array_head))
        unit += info->stride;
    size_t taken = ((size + ZONE_BYTES) / unit + 1) * unit;
    if (placeholder->zones_used + size > sizeof placeholder->zones / 2)
        return NULL;
    placeholder->zones_used += taken;
    return (tac__array_head *)(placeholder->zones + placeholder->zones_used - taken);
}

static char *ports_new(tac__model *model, const tac__port_info *info, size_t count) {
    size_t size = sizeof(tac__array_head) + (count + 1) * info->stride;
    tac__array_head *head = take_zone(info, size);
    if (!head)
        head = tac__arena_zeroed(tac__bench_of(model)->model_arena, size, alignof(tac__array_head));
    if (!head)
        return NULL;
    head->count = count;
    char *first = (char *)(head + 1);
    for (size_t i = 0; i < count; i++)
        tac__port_init(model, info, (tac__port *)(first + i * info->stride));
    ((tac__port *)(first + count * info->stride))->info = info; /* see tac__check_port_arrays() */
    return first;
}

/* The caller goes on to index the member, which is NULL since no list names it. */
static tac_status refuse_unlisted_member(tac__model *model, void *member) {
    static const tac__port_info unlisted = {.name = "(unlisted)", .stride = sizeof(tac__port)};
    void *first;
    memcpy(&first, member, sizeof first);
    if (!first) {
        tac__placeholder *shared = tac__bench_of(model)->building.placeholders;
        while (shared && shared->member != &unlisted)
            shared = shared->next;
        first =
            shared ? (tac__port *)shared->zeros : tac__placeholder_new(model->class_, &unlisted);
        memcpy(member, &first, sizeof first);
    }
    return tac__report(model, TAC_ERR_PORT,
                       "cannot make ports for a member that is not listed in "
                       "TAC_MODEL(%s, TAC_PORTS(...))",
                       model->class_->spec.name);
}

tac_status tac__make_ports(tac__model *model, void *member, size_t count) {
    bool is_in_hook = tac__bench_of(model)->building.depth && model->index == TAC__UNLISTED;
    tac_status status = is_in_hook ? TAC_OK : tac__require_building(model, "make ports");
    if (status)
        return status;
    const tac__port_info *info = unsized_member(model, member);
    if (!info)
        return refuse_unlisted_member(model, member);
    if (has_ports(model, info))
        return tac__report(model, TAC_ERR_PORT, "%s has its ports already", info->name);
    if (count > INT32_MAX)
        return tac__report(model, TAC_ERR_LIMIT, "%s cannot have %zu ports: the most is %d",
                           info->name, count, INT32_MAX);
    char *first = ports_new(model, info, count);
    if (!first)
        return tac__report_memory(model);
    memcpy(member, &first, sizeof first);
    return TAC_OK;
}

/* The first port of a true array has its model, or if it is empty, its `info`. */
void tac__check_port_arrays(tac__model *model) {
    for (const tac__port_info *info = model->class_->ports; info; info = info->next) {
        if (info->count > 0 || !has_ports(model, info))
            continue;
        const tac__port *first = tac__made_ports(model, info);
        if (first->model != model && first->info != info)
            tac__report(model, TAC_ERR_PORT, "%s must get its ports from tac_make_ports",
                        info->name);
    }
}
