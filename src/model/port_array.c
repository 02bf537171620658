#include "model/port_array.h"

#include "model/envelope.h"
#include "os/pages.h"

/* Before tac_make_ports. The user's indexing cannot be checked, so a member starts out pointing to
 * a placeholder: an empty array that is followed by zeros, which all calls refuse as they do an
 * unlisted port. Every model of a class has the same one, and its pages cost nothing until read. */

typedef struct tac__placeholder {
    const tac__port_info *member;
    struct tac__placeholder *next;
    tac__model model; /* leads from any of the zeros to the bench, as for an unlisted port */
    tac__array_head head;
    char zeros[TAC_UNMADE_PORTS_BYTES];
} tac__placeholder;

tac__port *tac__placeholder_new(const tac__class *class_, const tac__port_info *member) {
    tac__placeholder *made = tac__pages_new(sizeof *made);
    if (!made)
        return NULL;
    made->member = member;
    made->model = (tac__model){.init = {&tac__init_info, &made->model}, .class_ = class_};
    made->next = class_->bench->placeholders;
    class_->bench->placeholders = made;
    return (tac__port *)made->zeros;
}

void tac__placeholders_free(tac__bench *bench) {
    while (bench->placeholders) {
        tac__placeholder *freed = bench->placeholders;
        bench->placeholders = freed->next;
        tac__pages_free(freed, sizeof *freed);
    }
}

bool tac__report_placeholder(const tac__bench *bench, const tac__port *port) {
    for (const tac__placeholder *each = bench->placeholders; each; each = each->next) {
        uintptr_t offset = (uintptr_t)port - (uintptr_t)each->zeros;
        if (offset >= sizeof each->zeros)
            continue;
        tac__report(tac__root_of(bench), TAC_ERR_PORT,
                    "%s.%s[%zu] is used before tac_make_ports has made it",
                    each->model.class_->spec.name, each->member->name,
                    offset / each->member->stride);
        return true;
    }
    return false;
}

static bool has_ports(tac__model *model, const tac__port_info *member) {
    const tac__port *first = tac__made_ports(model, member);
    return first && first != member->placeholder;
}

/* Making them. An array is followed by a sentinel, which catches an index that is one too high: a
 * port with its member's `info` but no model. Its model comes after it. */

static tac__model **owner_of_sentinel(const tac__port *sentinel) {
    return (tac__model **)((char *)sentinel + sentinel->info->stride);
}

void tac__report_sentinel(const tac__port *sentinel) {
    tac__model *model = *owner_of_sentinel(sentinel);
    size_t count;
    tac__member_ports(model, sentinel->info, &count);
    tac__report(model, TAC_ERR_PORT, "%s.%s[%zu] is past the end of its array", model->path,
                sentinel->info->name, count);
}

static const tac__port_info *unsized_member(tac__model *model, const void *member) {
    for (const tac__port_info *info = model->class_->ports; info; info = info->next)
        if (info->count == 0 && (char *)tac__self_of(model) + info->offset == member)
            return info;
    return NULL;
}

static char *ports_new(tac__model *model, const tac__port_info *info, size_t count) {
    size_t size = sizeof(tac__array_head) + (count + 1) * info->stride + sizeof(tac__model *);
    tac__array_head *head =
        tac__arena_zeroed(tac__bench_of(model)->model_arena, size, alignof(tac__array_head));
    if (!head)
        return NULL;
    head->count = count;
    char *first = (char *)(head + 1);
    for (size_t i = 0; i < count; i++)
        tac__port_init(model, info, (tac__port *)(first + i * info->stride));
    tac__port *sentinel = (tac__port *)(first + count * info->stride);
    sentinel->info = info;
    *owner_of_sentinel(sentinel) = model;
    return first;
}

/* The caller goes on to index the member, which is NULL since no list names it. */
static tac_status refuse_unlisted_member(tac__model *model, void *member) {
    static const tac__port_info unlisted = {.name = "(unlisted)", .stride = sizeof(tac__port)};
    void *first;
    memcpy(&first, member, sizeof first);
    if (!first) {
        tac__placeholder *shared = tac__bench_of(model)->placeholders;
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
    bool is_in_hook = tac__bench_of(model)->build_depth && model->index == TAC__UNLISTED;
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

/* The first port of a true array has its model, or else is the sentinel, which has its `info`. */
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
