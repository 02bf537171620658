/* The host's calls on ports, by path. Each checks what the compiler would, and makes the call. */
#include "library/paths.h"

#include "base/error.h"
#include "inspect/lookup.h"
#include "library/endpoint.h"
#include "library/registry.h"
#include "library/value.h"
#include "model/report.h"
#include "model/wire.h"
#include "type/type.h"

static tac__port *served_as(const tac_sim *sim, const char *name, unsigned kinds) {
    tac__endpoints all = tac__endpoints_of(tac__bench_of(tac__model_of(sim)));
    tac__port *found = NULL;
    for (size_t i = 0; i < all.count && !(found && (found->info->kind & kinds)); i++)
        if (strcmp(all.items[i].name, name) == 0)
            found = tac__resolve(all.items[i].port);
    return found;
}

tac_status tac__port_named(const tac_sim *sim, const char *path, unsigned kinds, tac__port **port,
                           tac_error *error) {
    tac_port_view view;
    *port = tac_find_port(sim, path, &view) ? tac__resolve(view.port) : served_as(sim, path, kinds);
    return *port ? TAC_OK : tac__port_lookup(sim, path, port, error);
}

const char *tac__port_kind_name(unsigned kind) {
    static const char *const names[] = {"input",    "timer",   "output",  "observable", "request",
                                        "request",  "replier", "stopper", "sink",       "sink",
                                        "mailbox",  "task",    "tasks",   "store",      "container",
                                        "resource", "line"};
    return names[__builtin_ctz(kind)];
}

/* `rule` is what the compiler says of a port of any other kind. */
static tac_status find(const tac_sim *sim, const char *path, unsigned kinds, const char *rule,
                       tac__port **port, tac_error *error) {
    if (tac__port_named(sim, path, kinds, port, error))
        return error->status;
    unsigned kind = (*port)->info->kind;
    if (kind & kinds)
        return TAC_OK;
    const char *name = tac__port_kind_name(kind);
    return tac__error_set(error, TAC_ERR_PORT, "%.300s is %s %s: %s", path,
                          strchr("aeiou", *name) ? "an" : "a", name, rule);
}

static tac_status refuse(tac_sim *sim, const char *action, const char *path, tac_error *error) {
    tac__error_within(error, "cannot %s %.300s", action, path);
    return tac__report_error(sim, error);
}

/* Wiring. */

static const tac_type *type_sent_by(const tac__port *port) {
    const tac__port_info *info = port->info;
    return info->kind == TAC_PORT_REPLIER ? info->reply.type : info->value.type;
}

static unsigned receivers_for(unsigned kind) {
    if (kind & TAC__OUTPUTS)
        return TAC__INPUTS | TAC__SINKS;
    return kind & TAC__REQUESTS ? TAC_PORT_REPLIER : TAC__SINKS;
}

static tac_status find_pair(const tac_sim *sim, const char *from, const char *to,
                            tac__port *pair[2], tac_error *error) {
    static const char rule[] =
        "connect an output to an input or a sink, or a request port to a replier";
    if (find(sim, from, TAC__SOURCES, rule, &pair[0], error) ||
        find(sim, to, receivers_for(pair[0]->info->kind), rule, &pair[1], error) ||
        tac__require_same_type(type_sent_by(pair[0]), pair[1]->info->value.type,
                               "the ports carry different types", error))
        return error->status;
    if (!(pair[0]->info->kind & TAC__REQUESTS))
        return TAC_OK;
    return tac__require_same_type(pair[0]->info->reply.type, pair[1]->info->reply.type,
                                  "the ports have different types of reply", error);
}

tac_connection tac_connect_paths(tac_sim *sim, const char *from, const char *to) {
    tac__port *pair[2] = {0};
    tac_error error;
    if (find_pair(sim, from, to, pair, &error) == TAC_OK)
        return tac__connect(pair[0], NULL, pair[1], NULL);
    tac__error_within(&error, "cannot connect %.300s to %.300s", from, to);
    tac__report_error(sim, &error);
    return (tac_connection){0};
}

/* With no `layout`, the sink is to hold whatever the port sends. */
tac_status tac__watch_path(tac_sim *sim, const char *path, tac__port *handle, unsigned kind,
                           const tac__layout *layout) {
    *handle = (tac__port){0};
    tac__port *port;
    tac_error error;
    if (find(sim, path, TAC__OUTPUTS | TAC_PORT_REPLIER | TAC__SINKS,
             "only an output or a replier can be watched", &port, &error))
        return refuse(sim, "watch", path, &error);
    const tac_type *type = type_sent_by(port);
    if (tac__require_same_type(type, layout ? layout->type : type,
                               "the port and the sink carry different types", &error))
        return refuse(sim, "watch", path, &error);
    if (!(port->info->kind & TAC__SINKS))
        return tac__sink_watch(port, handle, kind).source ? TAC_OK : tac_sim_status(sim);
    *handle = *port;
    return TAC_OK;
}

/* Sending. */

/* A value, and the port that it is for. */
typedef struct {
    tac__port *port;
    const tac_type *type;
    void *value;
} message;

static tac_status address(message *made, const tac_sim *sim, const char *path, unsigned kinds,
                          const char *rule, tac_value value, tac_error *error) {
    *made = (message){0};
    if (find(sim, path, kinds, rule, &made->port, error))
        return error->status;
    made->type = made->port->info->value.type;
    if (!made->type)
        return tac__error_set(error, TAC_ERR_TYPE, "its type is not described");
    made->value = tac__value_new(made->type);
    if (!made->value)
        return tac__error_no_memory(error);
    return value.store(&value, made->type, made->value, error);
}

tac_status tac_schedule_path(tac_sim *sim, const char *path, tac_when when, tac_value value,
                             tac_key *key) {
    message made;
    tac_error error;
    tac_status status =
        address(&made, sim, path, TAC__SCHEDULABLE,
                "only an input, an output or a replier can be scheduled on", value, &error)
            ? refuse(sim, "schedule on", path, &error)
            : tac__schedule_fully(made.port, when, made.value, key);
    tac__value_free(made.type, made.value);
    return status;
}

tac_status tac_process_path(tac_sim *sim, const char *path, tac_value value) {
    message made;
    tac_error error;
    tac_status status = address(&made, sim, path, TAC__SCHEDULABLE,
                                "that needs an input, an output or a replier", value, &error)
                            ? refuse(sim, "process", path, &error)
                            : tac__process(made.port, made.value);
    tac__value_free(made.type, made.value);
    return status;
}

tac_status tac__query_path(tac_sim *sim, const char *path, tac_value request,
                           const tac_type *reply_type, void *reply) {
    message made;
    tac_error error;
    bool is_refused =
        address(&made, sim, path, TAC_PORT_REPLIER, "that needs a replier", request, &error) ||
        tac__require_same_type(reply_type, made.port->info->reply.type,
                               "the variable is not of the type of the reply", &error);
    tac_status status = is_refused ? refuse(sim, "query", path, &error)
                                   : tac__query_now(made.port, made.value, reply);
    tac__value_free(made.type, made.value);
    return status;
}

/* Reading. */

tac_status tac__read_path(tac_sim *sim, const char *path, const tac_type *type, void *variable) {
    const tac__model *root = tac__model_of(sim);
    if (tac__caller(root))
        return tac__report(root, TAC_ERR_STATE, "cannot read %.300s from a handler", path);
    tac__member member;
    tac_error error;
    if (tac__member_lookup(sim, path, &member, &error) ||
        tac__require_same_type(type, member.type, "the variable is not of the type of the member",
                               &error))
        return refuse(sim, "read", path, &error);
    memcpy(variable, member.place, type->size);
    return TAC_OK;
}

tac_status tac__run_until_held(const tac__port *handle, size_t count, tac_time deadline) {
    if (!handle->model)
        return TAC_ERR_PORT; /* the mistake that made it has been reported */
    tac_sim *sim = tac__self_of(handle->model);
    tac_status status = tac_start(sim);
    while (!status && tac__sink_count(handle) < count) {
        tac_time next;
        if (deadline == TAC_TIME_MAX || (tac_next_time(sim, &next) && next <= deadline))
            status = tac_step(sim);
        else
            status = tac_run_until(sim, deadline);
    }
    return status >= 0 && tac__sink_count(handle) >= count ? TAC_OK : status;
}
