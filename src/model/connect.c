/* Connecting ports, and making one port stand for another. */
#include "model/stray.h"
#include "model/wire.h"

/* Gives the output a list of wires with room for `needed`. An outgrown list stays in the arena. */
static bool make_fanout(tac__output *output, size_t needed) {
    const tac__fanout *old = output->direct ? NULL : output->fanout;
    if (old && old->capacity >= needed)
        return true;
    size_t count = tac__wire_count(output);
    size_t capacity = TAC__MAX(needed, 2 * (needed - 1));
    tac__fanout *made =
        tac__arena_take(tac__bench_of(output->port.model)->model_arena,
                        sizeof *made + capacity * sizeof *made->wires, alignof(tac__fanout));
    if (!made)
        return false;
    *made = (tac__fanout){.count = (uint32_t)count,
                          .capacity = (uint32_t)capacity,
                          .is_plain = !old || old->is_plain};
    for (size_t i = 0; i < count; i++)
        made->wires[i] = tac__wire_at(output, i);
    output->direct = NULL;
    output->fanout = made;
    return true;
}

/* Has every send on the output take the general path. False on no memory. */
static bool make_general(tac__output *output) {
    size_t count = tac__wire_count(output);
    if (count == 0)
        return true;
    if (!make_fanout(output, count))
        return false;
    output->fanout->is_plain = false;
    output->fanout->sole_latency = 0;
    return true;
}

tac__link *tac__link_for(tac_connection connection) {
    tac__output *output = connection.source;
    tac__wire wire = tac__wire_at(output, connection.position);
    bool is_general = make_general(output); /* since the caller may change the link */
    if (wire.is_link)
        return tac__link_in(wire);
    tac__arena *arena = tac__bench_of(output->port.model)->model_arena;
    tac__link *link = is_general ? tac__arena_new(arena, tac__link) : NULL;
    if (!link) {
        tac__report_memory(output->port.model);
        return NULL;
    }
    link->hop.port = (tac__port){&tac__link_info, wire.to->model};
    link->hop.lane = wire.number + 1;
    link->hop.shard = (uint16_t)tac__outbox_of(wire.to->model)->shard;
    link->to = wire.to;
    link->value_info = &wire.to->info->value;
    output->fanout->wires[connection.position] = (tac__wire){&link->hop.port, wire.number, true};
    return link;
}

static bool add_wire(tac__output *output, tac__port *to, uint32_t number) {
    size_t count = tac__wire_count(output);
    if (count == 0) {
        output->direct = to;
        output->direct_number = number;
        return true;
    }
    if (!make_fanout(output, count + 1))
        return false;
    output->fanout->wires[output->fanout->count++] = (tac__wire){to, number, false};
    output->fanout->sole_latency = 0;
    return true;
}

/* A port that is all zeros may be in no model at all, so the other is named where it can be. */
static tac_status refuse_unlisted(const tac__port *port, const tac__port *other,
                                  const char *action) {
    if (!other->model)
        tac__report_unlisted(port);
    else if (!tac__report_lost_port(tac__bench_of(other->model), port))
        tac__report(other->model, TAC_ERR_PORT,
                    "cannot %s %s: the other port is not listed in its model's TAC_PORTS", action,
                    tac__path_of(other).text);
    return TAC_ERR_PORT;
}

static void report_different_simulations(const tac__model *about, const tac__port *first,
                                         const tac__port *second, const char *action) {
    tac__report(about, TAC_ERR_PORT, "cannot %s %s and %s: they are in different simulations",
                action, tac__path_of(first).text, tac__path_of(second).text);
}

tac_status tac__admit_pair(tac__port **first, tac__port **second, const char *action) {
    if (!(*first)->model)
        return refuse_unlisted(*first, *second, action);
    if (!(*second)->model)
        return refuse_unlisted(*second, *first, action);
    if (!tac__require_listed(*first) || !tac__require_listed(*second))
        return TAC_ERR_PORT;
    *first = tac__resolve(*first);
    *second = tac__resolve(*second);
    if (tac__bench_of((*first)->model) == tac__bench_of((*second)->model))
        return tac__require_building((*first)->model, action);
    report_different_simulations((*first)->model, *first, *second, action);
    report_different_simulations((*second)->model, *first, *second, action);
    return TAC_ERR_PORT;
}

static tac_status join(tac__port *from, tac__port *to, const tac__converter *reply_map) {
    tac__bench *bench = tac__bench_of(from->model);
    if (reply_map && reply_map->filters)
        return tac__report(from->model, TAC_ERR_PORT,
                           "replies to %s may be mapped, but not filtered",
                           tac__path_of(from).text);
    if (bench->connection_count == INT32_MAX)
        return tac__report(from->model, TAC_ERR_LIMIT, "a bench has at most %d connections",
                           INT32_MAX);
    if (!add_wire((tac__output *)from, to, bench->connection_count++))
        return tac__report_memory(from->model);
    return TAC_OK;
}

/* Models are mostly connected in the order of their creation, which is their order in memory. A
 * large bench would otherwise wait for each of them in turn. */
static void prefetch_later_model(const tac__port *port) {
    enum { MODELS_AHEAD = 8 };
    size_t ahead = MODELS_AHEAD * tac__model_size(port->model->class_);
    __builtin_prefetch((const char *)port + ahead);
    __builtin_prefetch((const char *)port->model + ahead);
}

tac_connection tac__connect(tac__port *from, const tac__converter *converter, tac__port *to,
                            const tac__converter *reply_map) {
    if (tac__admit_pair(&from, &to, "connect") || join(from, to, reply_map))
        return (tac_connection){0};
    prefetch_later_model(from);
    prefetch_later_model(to);
    tac__output *output = (tac__output *)from;
    tac_connection connection = {output, tac__wire_count(output) - 1};
    const tac__bench *bench = tac__bench_of(from->model);
    for (tac__build_observer *each = bench->build_observers; each; each = each->next)
        if (each->connected)
            each->connected(each, connection);
    if (!converter && !(to->info->kind & TAC__SINKS))
        return connection;
    tac__link *link = tac__link_for(connection);
    if (!link)
        return (tac_connection){0};
    link->converter = converter;
    link->reply_map = reply_map;
    return connection;
}

/* A handle that was never opened is uninitialised, so its pointer is checked before it is used. */
tac_connection tac__connect_sink(tac__port *from, const tac__converter *converter,
                                 tac__port *handle, const tac__converter *reply_map) {
    if (!tac__require_listed(from))
        return (tac_connection){0};
    if (handle->model == tac__root_of(tac__bench_of(from->model)))
        return tac__connect(from, converter, handle, reply_map);
    tac__report(from->model, TAC_ERR_PORT,
                "cannot connect %s: the sink needs a tac_watch or tac_sink_open in this simulation",
                tac__path_of(from).text);
    return (tac_connection){0};
}

static tac_status admit_change(tac_connection connection, tac__link **link) {
    if (!connection.source)
        return TAC_ERR_PORT; /* the mistake that made it has been reported */
    tac_status status = tac__require_building(connection.source->port.model, "change a connection");
    if (status)
        return status;
    *link = tac__link_for(connection);
    return *link ? TAC_OK : TAC_ERR_MEMORY;
}

tac_status(tac_set_latency)(tac_connection connection, tac_time latency) {
    tac__link *link;
    tac_status status = admit_change(connection, &link);
    if (status)
        return status;
    const tac__port *from = &connection.source->port;
    if (latency < 0)
        return tac__report(from->model, TAC_ERR_RANGE,
                           "the latency from %s is negative, NaN or out of range",
                           tac__path_of(from).text);
    if (latency > 0 && !(link->to->info->kind & TAC__INPUTS))
        return tac__report(
            from->model, TAC_ERR_PORT,
            "the connection from %s cannot have latency: it does not lead to an input",
            tac__path_of(from).text);
    link->latency = latency;
    if (tac__wire_count(connection.source) == 1 && !link->converter && !link->interceptor)
        connection.source->fanout->sole_latency = latency;
    return TAC_OK;
}

tac_status tac_set_tag(tac_connection connection, uint64_t tag) {
    tac__link *link;
    tac_status status = admit_change(connection, &link);
    if (!status)
        link->tag = tag;
    return status;
}

size_t tac__input_count(const tac__output *output) {
    size_t count = 0;
    for (size_t i = 0; i < tac__wire_count(output); i++)
        count += !(tac__receiver_of(tac__wire_at(output, i))->info->kind & TAC__SINKS);
    return count;
}

/* Aliases are ports that stand for others: a parent's, and the host's own variables. */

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
