#include "remote/endpoint.h"

#include "codec/utf8.h"
#include "model/envelope.h"
#include "model/report.h"

typedef struct {
    tac__attachment attachment;
    TAC__VECTOR(tac__endpoint) list;
} notes;

static void free_notes(tac__attachment *attachment) {
    tac__vector_free(NULL, &((notes *)attachment)->list);
}

tac__endpoints tac__endpoints_of(const tac__bench *bench) {
    const notes *taken = (notes *)tac__bench_attachment(bench, free_notes);
    return taken ? (tac__endpoints){taken->list.items, taken->list.count} : (tac__endpoints){0};
}

static notes *notes_for(tac__bench *bench) {
    notes *taken = (notes *)tac__bench_attachment(bench, free_notes);
    if (!taken && (taken = tac__arena_new(&bench->arena, notes))) {
        taken->attachment.free = free_notes;
        tac__bench_attach(bench, &taken->attachment);
    }
    return taken;
}

static tac__role role_of(unsigned kind) {
    if (kind & TAC__INPUTS)
        return TAC__EVENT_SOURCE;
    return kind == TAC_PORT_REPLIER ? TAC__QUERY_SOURCE : TAC__EVENT_SINK;
}

static unsigned flags_for(unsigned kind) {
    return TAC_SERVE_RAW | (kind & TAC__OUTPUTS ? TAC_SERVE_LATEST : 0) |
           (role_of(kind) == TAC__EVENT_SINK ? TAC_SERVE_DISABLED : 0) |
           (kind == TAC_PORT_REPLIER ? TAC_SERVE_SHARED : 0);
}

static bool is_good_name(const char *name) {
    size_t size = name ? strlen(name) : 0;
    return size && size <= TAC_PATH_MAX && tac__utf8_is_valid(name, size) && name[0] != '.' &&
           name[size - 1] != '.' && !strstr(name, "..");
}

static tac_status take_note(tac__port *port, const char *name, unsigned flags) {
    tac__bench *bench = tac__bench_of(port->model);
    notes *taken = notes_for(bench);
    size_t size = strlen(name) + 1;
    char *copy = tac__arena_take(&bench->names, size, 1);
    if (!taken || !copy || !tac__vector_reserve(NULL, &taken->list, 1))
        return tac__report_memory(port->model);
    size_t order = taken->list.count++;
    taken->list.items[order] = (tac__endpoint){role_of(port->info->kind), flags,
                                               memcpy(copy, name, size), order, .port = port};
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
    if (flags & ~flags_for(kind))
        return tac__report(port->model, TAC_ERR_ARGUMENT,
                           "cannot serve %s: one of the flags is for another kind of port",
                           tac__path_of(port).text);
    return take_note(port, name, flags);
}
