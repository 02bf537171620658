/* Ports that stand for other ports: a parent's, and the host's own variables. */
#include "model/wire.h"

/* Reached only if the port was connected or scheduled on while it still stood for itself. */
static void receive_too_early(tac__model *model, const tac__envelope *envelope) {
    tac__report(model, TAC_ERR_PORT, "%s was used before it was exposed",
                tac__path_of(envelope->to).text);
    tac__discard_box(model, envelope);
}

tac_status tac__make_alias(tac__port *handle, const tac__port_info *like, tac__port *port) {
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
    return tac__make_alias(outer, outer->info, inner);
}
