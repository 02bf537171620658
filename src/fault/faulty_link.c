#include "fault/faulty_link.h"

#include "archive/archive.h"
#include "model/hooks.h"
#include "names/names.h"
#include "random/streams.h"
#include "random/uniform.h"
#include "type/equal.h"

#include <stdio.h>

struct tac__faulty_link {
    alignas(TAC__CACHE_LINE) tac__interceptor interceptor;
    tac__fault *faults;
    const tac__value_info *value_info;
    const tac__fault *freeze; /* any one, since they all select the same messages */
    bool has_stream, has_held;
    tac__stream stream;
    void *held; /* the last value to get through, for a freeze */

    const tac__bench *bench;
    const void *sender;
    const char *name; /* "from->to": it seeds the stream, whatever else is in the bench */
    size_t twins;     /* later faulty links between the same ports */
    struct {
        bool has_stream, has_held;
        tac__stream stream;
    } saved; /* what a checkpoint has, until it is accepted */
    tac__faulty_link *next;
};

typedef struct {
    tac__attachment attachment;
    tac__checkpoint_hook hook;
    tac__faulty_link *first;
    tac__names by_name;
    TAC__VECTOR(const char *) texts;
} registry;

enum { NAME_SIZE = 2 * sizeof(tac__port_path) + 32 };

/* Acting on messages. */

static tac__stream *stream_of(tac__faulty_link *faulty) {
    if (!faulty->has_stream)
        tac__streams_start(faulty->bench, &faulty->stream, faulty->name);
    faulty->has_stream = true;
    return &faulty->stream;
}

static bool selects(const tac__fault *fault, const void *value) {
    for (const tac__patch *wanted = fault->conditions; wanted; wanted = wanted->next) {
        const void *part = tac__leaf_find(wanted->leaf, value);
        if (!part || !tac__value_equal(wanted->leaf->type, part, wanted->value))
            return false;
    }
    return true;
}

static bool strikes(tac__faulty_link *faulty, const tac__fault *fault, tac_time now,
                    const void *value) {
    const tac__fault_rule *rule = &fault->rule;
    return now >= rule->first && now <= rule->last && selects(fault, value) &&
           (rule->probability == 1 || tac__stream_unit(stream_of(faulty)) < rule->probability);
}

static tac_time lengthen(tac__faulty_link *faulty, const tac__fault_rule *rule, tac_time delay) {
    tac_time more = rule->delay;
    if (rule->jitter)
        more += (tac_time)tac__stream_up_to(stream_of(faulty), (uint64_t)rule->jitter);
    return delay + TAC__MIN(more, TAC_TIME_MAX - delay);
}

static void apply_patches(const tac__patch *patch, char *value) {
    for (; patch; patch = patch->next)
        if (tac__leaf_find(patch->leaf, value))
            memcpy(value + patch->leaf->offset, patch->value, patch->leaf->type->size);
}

static void hold(tac__faulty_link *faulty, const void *value) {
    tac__payload_retain(faulty->value_info, value);
    tac__payload_release(faulty->value_info, faulty->held);
    memcpy(faulty->held, value, faulty->value_info->size);
    faulty->has_held = true;
}

static tac__fate judge(tac__interceptor *interceptor, tac_time now, void *value) {
    tac__faulty_link *faulty = TAC__CONTAINER(interceptor, tac__faulty_link, interceptor);
    tac__fate fate = {.copies = 1};
    for (const tac__fault *fault = faulty->faults; fault && fate.copies; fault = fault->next) {
        if (!strikes(faulty, fault, now, value))
            continue;
        switch (fault->rule.kind) {
        case TAC__DROP:
            fate.copies = 0;
            break;
        case TAC__DUPLICATE:
            fate.copies++;
            break;
        case TAC__DELAY:
            fate.delay = lengthen(faulty, &fault->rule, fate.delay);
            break;
        case TAC__FREEZE:
            if (faulty->has_held)
                memcpy(value, faulty->held, faulty->value_info->size);
            break;
        case TAC__OVERRIDE:
            apply_patches(fault->patches, value);
            break;
        case TAC__FLIP:
            tac__flip(&fault->flipped, &fault->rule, stream_of(faulty), faulty->sender, value);
            break;
        }
    }
    if (faulty->freeze && fate.copies && selects(faulty->freeze, value))
        hold(faulty, value);
    return fate;
}

/* Checkpoints. */

static void keep_link(tac_archive *archive, tac__faulty_link *faulty) {
    char name[NAME_SIZE + sizeof " stream"];
    snprintf(name, sizeof name, "%s stream", faulty->name);
    faulty->saved.stream = faulty->stream;
    if (archive->is_restoring || faulty->has_stream)
        faulty->saved.has_stream = tac__stream_keep(archive, name, &faulty->saved.stream);
    snprintf(name, sizeof name, "%s held", faulty->name);
    bool keeps_held = archive->is_restoring ? faulty->freeze != NULL : faulty->has_held;
    if (keeps_held)
        faulty->saved.has_held = tac__keep(archive, name, faulty->value_info->type, faulty->held);
}

static tac__faulty_link *faulty_link_in(const tac__link *link) {
    return link && link->interceptor
               ? TAC__CONTAINER(link->interceptor, tac__faulty_link, interceptor)
               : NULL;
}

static void keep_model(tac__checkpoint_hook *hook, tac_archive *archive, tac__model *model) {
    (void)hook;
    for (tac__wire_cursor at = tac__wires_from(model, TAC__SOURCES); tac__next_wire(&at);) {
        tac__faulty_link *faulty = faulty_link_in(tac__link_in(at.wire));
        if (faulty)
            keep_link(archive, faulty);
    }
}

static void accept_saved(tac__checkpoint_hook *hook, bool was_saved) {
    for (tac__faulty_link *faulty = TAC__CONTAINER(hook, registry, hook)->first; faulty;
         faulty = faulty->next) {
        faulty->has_held = was_saved && faulty->saved.has_held;
        faulty->has_stream = was_saved && faulty->saved.has_stream;
        faulty->stream = faulty->saved.stream;
        tac__streams_resume(faulty->bench, &faulty->stream, faulty->name);
    }
}

/* Making and freeing. */

static void release_patches(const tac__patch *patch) {
    for (; patch; patch = patch->next)
        tac__value_release(patch->leaf->type, patch->value);
}

void tac__fault_release(const tac__fault *fault) {
    release_patches(fault->patches);
    release_patches(fault->conditions);
}

static void free_registry(tac__attachment *attachment) {
    registry *all = TAC__CONTAINER(attachment, registry, attachment);
    tac__vector_free(NULL, &all->texts);
    tac__names_free(&all->by_name);
    for (const tac__faulty_link *faulty = all->first; faulty; faulty = faulty->next) {
        tac__payload_release(faulty->value_info, faulty->held);
        for (const tac__fault *fault = faulty->faults; fault; fault = fault->next)
            tac__fault_release(fault);
    }
}

static registry *find_registry(const tac__bench *bench) {
    tac__attachment *found = tac__bench_attachment(bench, free_registry);
    return found ? TAC__CONTAINER(found, registry, attachment) : NULL;
}

static registry *registry_of(tac__bench *bench) {
    registry *all = find_registry(bench);
    if (all)
        return all;
    all = tac__arena_new(&bench->arena, registry);
    if (!all)
        return NULL;
    all->attachment.free = free_registry;
    all->hook = (tac__checkpoint_hook){
        .name = "faults", .keep_model = keep_model, .restored = accept_saved};
    tac__bench_attach(bench, &all->attachment);
    tac__add_checkpoint_hook(bench, &all->hook);
    return all;
}

static bool name_link(registry *all, tac__faulty_link *faulty, const tac__port *from,
                      const tac__port *to) {
    char name[NAME_SIZE];
    int length =
        snprintf(name, sizeof name, "%s->%s", tac__path_of(from).text, tac__path_of(to).text);
    tac__faulty_link *twin = tac__names_find(&all->by_name, name);
    if (twin)
        snprintf(name + length, sizeof name - (size_t)length, "#%zu", ++twin->twins);
    char *kept = tac__arena_take(&tac__bench_of(from->model)->names, strlen(name) + 1, 1);
    if (!kept)
        return false;
    faulty->name = memcpy(kept, name, strlen(name) + 1);
    return tac__names_add(&all->by_name, kept, faulty);
}

const tac__value_info *tac__faulted_value_info(tac_connection connection) {
    const tac__port_info *from = connection.source->port.info;
    const tac__port *to = tac__receiver_along(connection);
    return from->kind & TAC__REQUESTS ? &from->reply : &to->info->value;
}

tac__faulty_link *tac__faulty_link_for(tac_connection connection) {
    tac__link *link = tac__link_for(connection);
    if (!link || link->interceptor)
        return faulty_link_in(link);
    tac__bench *bench = tac__bench_of(connection.source->port.model);
    const tac__value_info *value_info = tac__faulted_value_info(connection);
    registry *all = registry_of(bench);
    tac__faulty_link *faulty = tac__arena_new(&bench->arena, tac__faulty_link);
    void *held = tac__arena_zeroed(&bench->arena, value_info->size, TAC__CACHE_LINE);
    if (!all || !faulty || !held)
        return NULL;
    *faulty = (tac__faulty_link){{judge},
                                 .value_info = value_info,
                                 .held = held,
                                 .bench = bench,
                                 .sender = tac__self_of(connection.source->port.model),
                                 .next = all->first};
    if (!name_link(all, faulty, &connection.source->port, link->to))
        return NULL;
    link->interceptor = &faulty->interceptor;
    all->first = faulty;
    return faulty;
}

const tac__fault *tac__faults_on(tac__wire wire) {
    const tac__faulty_link *faulty = faulty_link_in(tac__link_in(wire));
    return faulty ? faulty->faults : NULL;
}

void tac__faulty_link_add(tac__faulty_link *faulty, tac__fault *fault) {
    tac__fault **last = &faulty->faults;
    while (*last)
        last = &(*last)->next;
    *last = fault;
    if (fault->rule.kind == TAC__FREEZE)
        faulty->freeze = fault;
}

tac__fault_list tac__faults_of(const tac__bench *bench) {
    const registry *all = find_registry(bench);
    return all ? (tac__fault_list){all->texts.items, all->texts.count} : (tac__fault_list){0};
}

bool tac__faults_list(tac__bench *bench, const char *text) {
    registry *all = registry_of(bench);
    char *kept = tac__arena_take(&bench->names, strlen(text) + 1, 1);
    return all && kept && tac__vector_push(NULL, &all->texts, memcpy(kept, text, strlen(text) + 1));
}

void tac__faults_take_back(tac__bench *bench, size_t count) {
    registry *all = find_registry(bench);
    if (!all || all->texts.count <= count)
        return;
    all->texts.count = count;
    for (tac__faulty_link *faulty = all->first; faulty; faulty = faulty->next) {
        tac__fault **cut = &faulty->faults;
        for (faulty->freeze = NULL; *cut && (*cut)->number < count; cut = &(*cut)->next)
            faulty->freeze = (*cut)->rule.kind == TAC__FREEZE ? *cut : faulty->freeze;
        for (; *cut; *cut = (*cut)->next)
            tac__fault_release(*cut);
    }
}
