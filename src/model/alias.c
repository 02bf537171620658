/* Ports that stand for other ports: a parent's, and the host's own variables. */
#include "model/wire.h"
#include "type/equal.h"

#include <tactus/inspect.h>

/* Reached only if the port was connected or scheduled on while it still stood for itself. */
static void receive_too_early(tac__model *model, const tac__envelope *envelope) {
    tac__report(model, TAC_ERR_PORT, "%s was used before it was exposed",
                tac__path_of(envelope->to).text);
    tac__discard_box(model, envelope);
}

static tac_status make_alias(tac__port *handle, const tac__port_info *like, tac__port *port) {
    tac__port_info *info = tac__arena_new(&tac__bench_of(port->model)->arena, tac__port_info);
    if (!info)
        return tac__report_memory(port->model);
    *info = *like;
    info->receive = receive_too_early;
    info->alias = port;
    handle->info = info;
    return TAC_OK;
}

static bool is_within(const tac__model *model, const tac__model *parent) {
    if (model->index == TAC__UNLISTED || parent->index == TAC__UNLISTED)
        return false;
    size_t length = strlen(parent->path);
    return strncmp(model->path, parent->path, length) == 0 && model->path[length] == '.';
}

static const char *fault_in_exposing(const tac__port *outer, const tac__port *inner) {
    if (outer->info->alias)
        return "it is exposed already";
    if (inner == outer)
        return "it would stand for itself";
    if (is_within(outer->model, inner->model))
        return "the parent's port comes first, and the submodel's second";
    if ((outer->info->kind & TAC__SOURCES) && tac__wire_count((const tac__output *)outer))
        return "it is connected already";
    return NULL;
}

tac_status tac__expose(tac__port *outer, tac__port *inner) {
    tac__port *resolved = outer;
    tac_status status = tac__admit_pair(&resolved, &inner, "expose");
    if (status)
        return status;
    const char *fault = fault_in_exposing(outer, inner);
    if (fault)
        return tac__report(outer->model, TAC_ERR_PORT, "cannot expose %s: %s",
                           tac__path_of(outer).text, fault);
    return make_alias(outer, outer->info, inner);
}

static bool is_whole_number(const tac_type *type) {
    return type->kind == TAC_KIND_INTEGER || type->kind == TAC_KIND_ENUM ||
           type->kind == TAC_KIND_TIME || type->kind == TAC_KIND_DURATION;
}

static bool is_scalar(const tac_type *type) {
    return type && type->kind < TAC_KIND_STRUCT && type->kind != TAC_KIND_ENUM;
}

/* C does not tell a time from an integer, and where one side is undescribed only sizes are known.
 */
static bool is_alike(const tac__value_info *actual, const tac__layout *wanted) {
    const tac_type *a = actual->type;
    const tac_type *b = wanted->type;
    if (actual->size != wanted->size || actual->alignment != wanted->alignment)
        return false;
    if (!tac__type_is_described(a) || !tac__type_is_described(b))
        return !is_scalar(a) && !is_scalar(b);
    if (is_whole_number(a) && is_whole_number(b) && (is_scalar(a) || is_scalar(b)))
        return a->is_signed == b->is_signed;
    return tac__type_same(a, b);
}

static unsigned kinds_like(unsigned kind) {
    if (kind == TAC_PORT_INPUT)
        return TAC__INPUTS;
    return kind == TAC_PORT_OUTPUT ? TAC__OUTPUTS : kind;
}

/* Left in a handle that could not be bound. The root is unlisted, so any use of it is refused. */
static const tac__port_info unbound_info = {.value = {.size = 1, .alignment = 1},
                                            .reply = {.size = 1, .alignment = 1}};

tac_status tac__bind(tac_sim *sim, const char *path, void *handle, unsigned kind,
                     const tac__layout layouts[2]) {
    tac__model *root = tac__model_of(sim);
    *(tac__port *)handle = (tac__port){&unbound_info, root};
    tac_port_view view;
    tac_status status = tac__require_host(root, "bind a port");
    if (status)
        return status;
    if (!tac_find_port(sim, path, &view))
        return tac__report(root, TAC_ERR_NAME, "there is no port '%s'", path);
    const tac__port_info *info = view.port->info;
    if (!(info->kind & kinds_like(kind)) || !is_alike(&info->value, &layouts[0]) ||
        !is_alike(&info->reply, &layouts[1]))
        return tac__report(root, TAC_ERR_TYPE, "%s is a port of another kind or type", path);
    status = make_alias(handle, info, view.port);
    if (!status)
        ((tac__port *)handle)->model = view.port->model;
    return status;
}
