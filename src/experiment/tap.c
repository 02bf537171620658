#include "experiment/tap.h"

#include "base/stream.h"
#include "model/keeper.h"
#include "model/streams.h"

#include <search.h>
#include <stdio.h>

struct tac__tap {
    alignas(TAC__CACHE_LINE) tac__interceptor interceptor;
    tac__fault *faults;
    const tac__cargo *cargo;
    bool has_stream, holds_values, has_held;
    tac__stream stream;
    void *held; /* the last value to get through, for a freeze */

    const tac__bench *bench;
    const char *name; /* of its ports, so that no other change to the bench alters its stream */
    size_t twins;     /* later taps between the same ports */
    struct {
        bool has_stream, has_held;
        tac__stream stream;
    } saved; /* what a checkpoint has, until it is accepted */
    tac__tap *next;
};

typedef struct {
    tac__attachment attachment;
    tac__keeper keeper;
    tac__tap *first;
    void *by_name;
} taps;

enum { NAME_SIZE = 2 * sizeof(tac__port_path) + 32 };

/* Acting on messages. */

static tac__stream *stream_of(tac__tap *tap) {
    if (!tap->has_stream)
        tac__streams_start(tap->bench, &tap->stream, tap->name);
    tap->has_stream = true;
    return &tap->stream;
}

static bool strikes(tac__tap *tap, const tac__fault_rule *rule, tac_time now) {
    return now >= rule->first && now <= rule->last &&
           (rule->probability == 1 || tac__stream_unit(stream_of(tap)) < rule->probability);
}

static tac_time lengthen(tac__tap *tap, const tac__fault_rule *rule, tac_time delay) {
    tac_time more = rule->delay;
    if (rule->jitter)
        more += (tac_time)tac__stream_up_to(stream_of(tap), (uint64_t)rule->jitter);
    return delay + TAC__MIN(more, TAC_TIME_MAX - delay);
}

static void apply_patches(const tac__patch *patch, char *value) {
    for (; patch; patch = patch->next)
        if (tac__leaf_find(patch->leaf, value))
            memcpy(value + patch->leaf->offset, patch->value, patch->leaf->type->size);
}

static void hold(tac__tap *tap, const void *value) {
    tac__cargo_retain(tap->cargo, value);
    tac__cargo_release(tap->cargo, tap->held);
    memcpy(tap->held, value, tap->cargo->size);
    tap->has_held = true;
}

static tac__fate judge(tac__interceptor *interceptor, tac_time now, void *value) {
    tac__tap *tap = TAC__CONTAINER(interceptor, tac__tap, interceptor);
    tac__fate fate = {.copies = 1};
    for (const tac__fault *fault = tap->faults; fault && fate.copies; fault = fault->next) {
        if (!strikes(tap, &fault->rule, now))
            continue;
        switch (fault->rule.kind) {
        case TAC__DROP:
            fate.copies = 0;
            break;
        case TAC__DUPLICATE:
            fate.copies++;
            break;
        case TAC__DELAY:
            fate.delay = lengthen(tap, &fault->rule, fate.delay);
            break;
        case TAC__FREEZE:
            if (tap->has_held)
                memcpy(value, tap->held, tap->cargo->size);
            break;
        case TAC__OVERRIDE:
            apply_patches(fault->patches, value);
            break;
        }
    }
    if (tap->holds_values && fate.copies)
        hold(tap, value);
    return fate;
}

/* Checkpoints. */

static void keep_tap(tac_archive *archive, tac__tap *tap) {
    char name[NAME_SIZE + sizeof " stream"];
    snprintf(name, sizeof name, "%s stream", tap->name);
    tap->saved.stream = tap->stream;
    if (archive->is_restoring || tap->has_stream)
        tap->saved.has_stream = tac__stream_keep(archive, name, &tap->saved.stream);
    snprintf(name, sizeof name, "%s held", tap->name);
    if (archive->is_restoring ? tap->holds_values : tap->has_held)
        tap->saved.has_held = tac__keep(archive, name, tap->cargo->type, tap->held);
}

static tac__tap *tap_in(const tac__link *link) {
    return link && link->interceptor ? TAC__CONTAINER(link->interceptor, tac__tap, interceptor)
                                     : NULL;
}

static void keep_model(tac__keeper *keeper, tac_archive *archive, tac__model *model) {
    (void)keeper;
    for (tac__cursor at = tac__ports_of(model, TAC__SOURCES); tac__next(&at);) {
        const tac__output *output = (const tac__output *)at.port;
        for (size_t i = 0; i < tac__wire_count(output); i++) {
            tac__tap *tap = tap_in(tac__link_in(tac__wire_at(output, i)));
            if (tap)
                keep_tap(archive, tap);
        }
    }
}

static void accept_saved(tac__keeper *keeper, bool was_saved) {
    for (tac__tap *tap = TAC__CONTAINER(keeper, taps, keeper)->first; tap; tap = tap->next) {
        tap->has_held = was_saved && tap->saved.has_held;
        tap->has_stream = was_saved && tap->saved.has_stream;
        tap->stream = tap->saved.stream;
        tac__streams_resume(tap->bench, &tap->stream, tap->name);
    }
}

/* Making and freeing. */

void tac__fault_release(const tac__fault *fault) {
    for (const tac__patch *patch = fault->patches; patch; patch = patch->next)
        tac__value_release(patch->leaf->type, patch->value);
}

static void free_taps(tac__attachment *attachment) {
    taps *all = TAC__CONTAINER(attachment, taps, attachment);
    tdestroy(all->by_name, tac__arena_leave);
    for (const tac__tap *tap = all->first; tap; tap = tap->next) {
        tac__cargo_release(tap->cargo, tap->held);
        for (const tac__fault *fault = tap->faults; fault; fault = fault->next)
            tac__fault_release(fault);
    }
}

static taps *taps_of(tac__bench *bench) {
    tac__attachment *found = tac__bench_attachment(bench, free_taps);
    if (found)
        return TAC__CONTAINER(found, taps, attachment);
    taps *all = tac__arena_new(&bench->arena, taps);
    if (!all)
        return NULL;
    all->attachment.free = free_taps;
    all->keeper =
        (tac__keeper){.name = "faults", .keep_model = keep_model, .restored = accept_saved};
    tac__bench_attach(bench, &all->attachment);
    tac__bench_keep(bench, &all->keeper);
    return all;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const tac__tap *)a)->name, ((const tac__tap *)b)->name);
}

static bool name_tap(taps *all, tac__tap *tap, const tac__port *from, const tac__port *to) {
    char name[NAME_SIZE];
    int length =
        snprintf(name, sizeof name, "%s->%s", tac__path_of(from).text, tac__path_of(to).text);
    tac__tap **twin = tfind(&(tac__tap){.name = name}, &all->by_name, compare_names);
    if (twin)
        snprintf(name + length, sizeof name - (size_t)length, "#%zu", ++(*twin)->twins);
    char *kept = tac__arena_take(&tac__bench_of(from->model)->names, strlen(name) + 1, 1);
    if (!kept)
        return false;
    tap->name = memcpy(kept, name, strlen(name) + 1);
    return tsearch(tap, &all->by_name, compare_names) != NULL;
}

const tac__cargo *tac__tapped_cargo(tac_connection connection) {
    const tac__port_info *from = connection.source->port.info;
    const tac__port *to = tac__receiver_of(tac__wire_at(connection.source, connection.position));
    return from->kind & TAC__REQUESTS ? &from->reply : &to->info->value;
}

tac__tap *tac__tap_for(tac_connection connection) {
    tac__link *link = tac__link_for(connection);
    if (!link || link->interceptor)
        return tap_in(link);
    tac__bench *bench = tac__bench_of(connection.source->port.model);
    const tac__cargo *cargo = tac__tapped_cargo(connection);
    taps *all = taps_of(bench);
    tac__tap *tap = tac__arena_new(&bench->arena, tac__tap);
    void *held = tac__arena_zeroed(&bench->arena, cargo->size, TAC__CACHE_LINE);
    if (!all || !tap || !held)
        return NULL;
    *tap = (tac__tap){{judge}, .cargo = cargo, .held = held, .bench = bench, .next = all->first};
    if (!name_tap(all, tap, &connection.source->port, link->to))
        return NULL;
    link->interceptor = &tap->interceptor;
    return all->first = tap;
}

const tac__fault *tac__faults_on(tac__wire wire) {
    const tac__tap *tap = tap_in(tac__link_in(wire));
    return tap ? tap->faults : NULL;
}

void tac__tap_add(tac__tap *tap, tac__fault *fault) {
    tac__fault **last = &tap->faults;
    while (*last)
        last = &(*last)->next;
    *last = fault;
    tap->holds_values |= fault->rule.kind == TAC__FREEZE;
}
