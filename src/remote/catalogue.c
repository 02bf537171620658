#include "remote/catalogue.h"

#include "codec/schema.h"
#include "model/report.h"
#include "model/sink.h"
#include "type/type.h"

#include <stdlib.h>

static const struct {
    const char *noun;
    tac__code duplicate, not_found;
} roles[] = {
    {"event source", TAC__CODE(DUPLICATE_EVENT_SOURCE), TAC__CODE(EVENT_SOURCE_NOT_FOUND)},
    {"query source", TAC__CODE(DUPLICATE_QUERY_SOURCE), TAC__CODE(QUERY_SOURCE_NOT_FOUND)},
    {"event sink", TAC__CODE(DUPLICATE_EVENT_SINK), TAC__CODE(SINK_NOT_FOUND)},
};

/* Opening */

static bool split_name(tac__bench *bench, tac__endpoint *endpoint) {
    size_t count = 1;
    for (const char *at = endpoint->name; *at; at++)
        if (*at == '.')
            count++;
    size_t size = strlen(endpoint->name) + 1;
    char *rest = tac__arena_take(&bench->names, size, 1);
    endpoint->segments = tac__arena_take(&bench->arena, count * sizeof(char *), alignof(char *));
    if (!rest || !endpoint->segments)
        return false;
    memcpy(rest, endpoint->name, size);
    while (rest)
        endpoint->segments[endpoint->segment_count++] = strsep(&rest, ".");
    return true;
}

static bool open_sink(tac__endpoint *endpoint) {
    tac__port handle = *endpoint->port;
    unsigned kind = endpoint->flags & TAC_SERVE_LATEST ? TAC_PORT_SLOT : TAC_PORT_FIFO;
    if (!(handle.info->kind & TAC__SINKS) && !tac__sink_watch(endpoint->port, &handle, kind).source)
        return false;
    endpoint->port = &tac__sink_of(&handle)->port;
    if (endpoint->flags & TAC_SERVE_DISABLED)
        tac__sink_enable(endpoint->port, false);
    return true;
}

static bool prepare(tac__bench *bench, tac__endpoint *endpoint, tac__refusal *why) {
    endpoint->port = tac__resolve(endpoint->port);
    const tac_type *type = tac__type_of(endpoint);
    const tac_type *reply = endpoint->port->info->reply.type;
    bool replies = endpoint->role == TAC__QUERY_SOURCE;
    if (!tac__type_is_described(type) || (replies && !tac__type_is_described(reply)))
        return tac__refuse(why, TAC__CODE(BENCH_ERROR),
                           "cannot serve %s as \"%s\": its type is not described",
                           tac__path_of(endpoint->port).text, endpoint->name);
    if (!split_name(bench, endpoint) || (endpoint->role == TAC__EVENT_SINK && !open_sink(endpoint)))
        return tac__refuse_for_memory(why);
    return true;
}

/* Each source file has its own copy of a description, so they are compared by their schemas. */
static bool is_same_type(const tac_type *a, const tac_type *b) {
    tac__buffer first = {0};
    tac__buffer second = {0};
    tac__schema_add(&first, a);
    tac__schema_add(&second, b);
    bool is_same = a->size == b->size && tac__buffer_text(&first) && tac__buffer_text(&second) &&
                   strcmp(first.data, second.data) == 0;
    tac__buffer_free(&first);
    tac__buffer_free(&second);
    return is_same;
}

static bool are_alike(const tac__endpoint *a, const tac__endpoint *b) {
    return is_same_type(tac__type_of(a), tac__type_of(b)) &&
           is_same_type(a->port->info->reply.type, b->port->info->reply.type);
}

/* For two endpoints that are neighbours in the sorted list. */
static bool check_duplicate(const tac__endpoint *before, const tac__endpoint *after,
                            tac__refusal *why) {
    if (before->role != after->role || strcmp(before->name, after->name) != 0)
        return true;
    bool share = before->flags & after->flags & TAC_SERVE_SHARED;
    if (share && are_alike(before, after))
        return true;
    return tac__refuse(why, roles[after->role].duplicate, "the %s \"%s\" is served twice%s",
                       roles[after->role].noun, after->name, share ? ", with other types" : "");
}

static int compare_endpoints(const void *left, const void *right) {
    const tac__endpoint *a = left;
    const tac__endpoint *b = right;
    if (a->role != b->role)
        return a->role < b->role ? -1 : 1;
    int by_name = strcmp(a->name, b->name);
    return by_name ? by_name : (a->order > b->order) - (a->order < b->order);
}

bool tac__catalogue_open(tac__catalogue *catalogue, tac__bench *bench, tac__refusal *why) {
    tac__endpoints all = tac__endpoints_of(bench);
    if (all.count)
        qsort(all.items, all.count, sizeof *all.items, compare_endpoints);
    for (size_t i = 0; i < all.count; i++) {
        tac__endpoint *endpoint = &all.items[i];
        if (!prepare(bench, endpoint, why) || (i && !check_duplicate(endpoint - 1, endpoint, why)))
            return false;
        tac__endpoints *of_role = &catalogue->by_role[endpoint->role];
        if (!of_role->count)
            of_role->items = endpoint;
        of_role->count++;
    }
    return true;
}

/* Finding */

/* With room for one byte too many, so that a path which is cut short matches nothing. */
typedef struct {
    char text[TAC_PATH_MAX + 2];
} joined_path;

static joined_path join(const Simulation__V1__Path *path) {
    joined_path name = {""};
    size_t size = 0;
    for (size_t i = 0; i < path->n_segments && size <= TAC_PATH_MAX; i++) {
        if (i > 0)
            name.text[size++] = '.';
        size_t length = strnlen(path->segments[i], TAC_PATH_MAX + 1 - size);
        memcpy(name.text + size, path->segments[i], length);
        size += length;
    }
    return name;
}

static int compare_name(const void *name, const void *endpoint) {
    return strcmp(name, ((const tac__endpoint *)endpoint)->name);
}

const tac__endpoint *tac__catalogue_find(const tac__catalogue *catalogue, tac__role role,
                                         const Simulation__V1__Path *path, tac__refusal *why) {
    if (!path) {
        tac__refuse(why, TAC__CODE(MISSING_ARGUMENT), "the request names no %s", roles[role].noun);
        return NULL;
    }
    joined_path name = join(path);
    tac__endpoints all = catalogue->by_role[role];
    const tac__endpoint *found =
        all.count ? bsearch(name.text, all.items, all.count, sizeof *found, compare_name) : NULL;
    if (!found) {
        tac__refuse(why, roles[role].not_found, "there is no %s \"%s\"", roles[role].noun,
                    name.text);
        return NULL;
    }
    while (found != all.items && compare_name(name.text, found - 1) == 0)
        found--;
    return found;
}

size_t tac__catalogue_count_sharing(const tac__catalogue *catalogue, const tac__endpoint *first) {
    tac__endpoints all = catalogue->by_role[first->role];
    const tac__endpoint *after = first + 1;
    while (after != all.items + all.count && compare_name(first->name, after) == 0)
        after++;
    return (size_t)(after - first);
}
