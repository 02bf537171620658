#include "library/endpoint.h"

#include "codec/utf8.h"
#include "model/envelope.h"
#include "model/report.h"

typedef struct {
    tac__attachment attachment;
    TAC__VECTOR(tac__endpoint) list;
} endpoint_registry;

static void free_registry(tac__attachment *attachment) {
    tac__vector_free(NULL, &((endpoint_registry *)attachment)->list);
}

tac__endpoints tac__endpoints_of(const tac__bench *bench) {
    const endpoint_registry *registry =
        (endpoint_registry *)tac__bench_attachment(bench, free_registry);
    return registry ? (tac__endpoints){registry->list.items, registry->list.count}
                    : (tac__endpoints){0};
}

static endpoint_registry *registry_of(tac__bench *bench) {
    endpoint_registry *registry = (endpoint_registry *)tac__bench_attachment(bench, free_registry);
    if (registry)
        return registry;
    registry = tac__arena_new(&bench->arena, endpoint_registry);
    if (!registry)
        return NULL;
    registry->attachment.free = free_registry;
    tac__bench_attach(bench, &registry->attachment);
    return registry;
}

static tac__role role_of(unsigned kind) {
    if (kind & TAC__INPUTS)
        return TAC__EVENT_SOURCE;
    return kind == TAC_PORT_REPLIER ? TAC__QUERY_SOURCE : TAC__EVENT_SINK;
}

static unsigned allowed_flags(unsigned kind) {
    unsigned flags = TAC_SERVE_RAW;
    if (kind & TAC__OUTPUTS)
        flags |= TAC_SERVE_LATEST;
    if (role_of(kind) == TAC__EVENT_SINK)
        flags |= TAC_SERVE_DISABLED;
    if (kind == TAC_PORT_REPLIER)
        flags |= TAC_SERVE_SHARED;
    return flags;
}

static bool is_good_name(const char *name) {
    size_t size = name ? strlen(name) : 0;
    return size && size <= TAC_PATH_MAX && tac__utf8_is_valid(name, size) && name[0] != '.' &&
           name[size - 1] != '.' && !strstr(name, "..");
}

static tac_status add_endpoint(tac__port *port, const char *name, unsigned flags) {
    tac__bench *bench = tac__bench_of(port->model);
    endpoint_registry *registry = registry_of(bench);
    size_t size = strlen(name) + 1;
    char *copy = tac__arena_take(&bench->names, size, 1);
    if (!registry || !copy || !tac__vector_reserve(NULL, &registry->list, 1))
        return tac__report_memory(port->model);
    memcpy(copy, name, size);
    size_t order = registry->list.count++;
    registry->list.items[order] = (tac__endpoint){.role = role_of(port->info->kind),
                                                  .flags = flags,
                                                  .name = copy,
                                                  .order = order,
                                                  .port = port};
    return TAC_OK;
}

tac_status tac__serve(tac__port *port, unsigned kind, const char *name, unsigned flags) {
    if (!port->model && (kind & TAC__SINKS))
        return TAC_ERR_PORT; /* the mistake that made it has been reported */
    if (!tac__require_listed(port))
        return TAC_ERR_PORT;
    port = tac__resolve(port);
    tac_status status = tac__require_building(port->model, "serve a port");
    if (status)
        return status;
    if (!is_good_name(name))
        return tac__report(port->model, TAC_ERR_NAME,
                           "cannot serve %s: a name is up to %d bytes of UTF-8, with no empty "
                           "segment",
                           tac__path_of(port).text, TAC_PATH_MAX);
    if (flags & ~allowed_flags(kind))
        return tac__report(port->model, TAC_ERR_ARGUMENT,
                           "cannot serve %s: one of the flags is for another kind of port",
                           tac__path_of(port).text);
    return add_endpoint(port, name, flags);
}
