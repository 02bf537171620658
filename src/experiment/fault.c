/* Finding the connections that a fault names, and fitting it to each. */
#include <tactus/fault.h>

#include "base/error.h"
#include "codec/parse.h"
#include "experiment/faulty_link.h"
#include "model/host_observer.h"

#include <stdarg.h>
#include <stdio.h>
#include <tactus/inspect.h>

typedef struct {
    tac__faulty_link *faulty;
    tac__fault *fault;
} fitting;

/* No fault takes effect until all are fitted, so that a refusal changes nothing. */
typedef struct {
    tac_sim *sim;
    tac__arena *arena;
    tac__fault_text text;
    const tac__port *port, *receiver;
    const tac_type *listed; /* the type that `leaves` are of */
    tac__leaves leaves;
    TAC__VECTOR(fitting) fittings;
    tac_error error;
} injection;

static tac_status out_of_memory(injection *self) {
    return tac__error_set(&self->error, TAC_ERR_MEMORY, "out of memory");
}

/* Overrides. */

/* Changing one would have the bytes of one variant read as another's. */
static bool is_tag(const tac__leaves *leaves, const tac__leaf *leaf) {
    for (size_t i = 0; i < leaves->count; i++)
        for (const tac__guard *guard = leaves->items[i].guard; guard; guard = guard->outer)
            if (guard->type->kind == TAC_KIND_UNION && guard->outer == leaf->guard &&
                guard->offset + guard->type->fields[0].offset == leaf->offset)
                return true;
    return false;
}

static const tac__leaf *find_leaf(injection *self, const char *name) {
    const size_t stem = strlen("value"); /* which may be in any case */
    const tac__leaves *leaves = &self->leaves;
    const tac__leaf *example = NULL;
    for (const tac__leaf *leaf = leaves->items; leaf != leaves->items + leaves->count; leaf++) {
        bool is_named = strcmp(leaf->name + stem, name + stem) == 0;
        if ((is_named || !example) && !is_tag(leaves, leaf)) {
            if (is_named)
                return leaf;
            example = leaf;
        }
    }
    tac__error_set(&self->error, TAC_ERR_NAME, "%.80s cannot be set%s%s", name,
                   example ? "; try " : "", example ? example->name : "");
    return NULL;
}

static tac_status add_patch(injection *self, tac__fault *fault, tac__assignment given) {
    const tac__leaf *leaf = find_leaf(self, given.name);
    if (!leaf)
        return self->error.status;
    tac__patch *patch = tac__arena_new(self->arena, tac__patch);
    void *value = tac__arena_zeroed(self->arena, leaf->type->size, leaf->type->alignment);
    if (!patch || !value)
        return out_of_memory(self);
    *patch = (tac__patch){leaf, value, fault->patches};
    fault->patches = patch;
    return tac__value_parse(leaf->type, given.value, value, &self->error);
}

static tac_status add_patches(injection *self, tac__fault *fault, const tac_type *type) {
    if (!tac__type_is_described(type))
        return tac__error_set(&self->error, TAC_ERR_TYPE, "the connection's type is not described");
    if (type != self->listed && tac__leaves_list(self->arena, type, "value", &self->leaves))
        return out_of_memory(self);
    self->listed = type;
    tac_status status = TAC_OK;
    for (size_t i = self->text.override_count; !status && i-- > 0;)
        status = add_patch(self, fault, self->text.overrides[i]);
    return status;
}

/* Connections. */

static const char *misfit(tac__fault_kind kind, const tac__port *to) {
    if (to->info->kind == TAC_PORT_REPLIER && kind != TAC__FREEZE && kind != TAC__OVERRIDE)
        return "a query is answered once and at once: only freeze or override its replies";
    if ((to->info->kind & TAC__SINKS) && kind == TAC__DELAY)
        return "a connection to a sink cannot be delayed: name the others as \"from -> to\"";
    return NULL;
}

static tac_status fit(injection *self, tac_connection connection, const tac__port *to) {
    const char *cause = misfit(self->text.rule.kind, to);
    if (cause)
        return tac__error_set(&self->error, TAC_ERR_PORT, "%s", cause);
    fitting made = {tac__faulty_link_for(connection), tac__arena_new(self->arena, tac__fault)};
    if (!made.faulty || !made.fault || !tac__vector_push(NULL, &self->fittings, made))
        return out_of_memory(self);
    made.fault->rule = self->text.rule;
    if (self->text.rule.kind != TAC__OVERRIDE)
        return TAC_OK;
    return add_patches(self, made.fault, tac__faulted_value_info(connection)->type);
}

/* An output stands for what it sends, and not for what is forwarded to it. */
static bool receives(const tac__port *port) {
    return (port->info->kind & (TAC__INPUTS | TAC_PORT_REPLIER)) != 0;
}

static bool is_named(const injection *self, const tac__port *from, const tac__port *to) {
    return self->receiver ? from == self->port && to == self->receiver
                          : from == self->port || (to == self->port && receives(to));
}

/* A port may have several connections, of several types, so the error says which it is of. */
static tac_status blame(injection *self, const tac__port *from, const tac__port *to) {
    tac_error cause = self->error;
    return tac__error_set(&self->error, cause.status, "on %s -> %s, %s", tac__path_of(from).text,
                          tac__path_of(to).text, cause.message);
}

static tac_status fit_in_model(injection *self, tac__model *model) {
    for (tac__cursor at = tac__ports_of(model, TAC__SOURCES); tac__next(&at);) {
        tac__output *output = (tac__output *)at.port;
        for (size_t i = 0; i < tac__wire_count(output); i++) {
            const tac__port *to = tac__receiver_of(tac__wire_at(output, i));
            if (is_named(self, at.port, to) && fit(self, (tac_connection){output, i}, to))
                return blame(self, at.port, to);
        }
    }
    return TAC_OK;
}

static tac_status fit_everywhere(injection *self) {
    if (!receives(self->port))
        return fit_in_model(self, self->port->model);
    const tac__bench *bench = tac__bench_of(self->port->model);
    tac_status status = TAC_OK;
    for (size_t i = 0; !status && i < bench->models.count; i++)
        status = fit_in_model(self, bench->models.items[i]);
    return status;
}

static tac_status find_port(injection *self, const char *path, const tac__port **port) {
    tac_port_view view;
    if (!tac_find_port(self->sim, path, &view))
        return tac__error_set(&self->error, TAC_ERR_NAME, "there is no port \"%.300s\"%s", path,
                              tac_find_model(self->sim, path) ? ": that is a model" : "");
    *port = tac__resolve(view.port);
    return TAC_OK;
}

static tac_status prepare(injection *self, char *text) {
    if (tac__fault_parse(text, &self->text, &self->error) ||
        find_port(self, self->text.port, &self->port) ||
        (self->text.receiver && find_port(self, self->text.receiver, &self->receiver)) ||
        fit_everywhere(self))
        return self->error.status;
    if (self->fittings.count == 0)
        return tac__error_set(&self->error, TAC_ERR_PORT, "there is no such connection");
    return TAC_OK;
}

static tac_status inject(tac_sim *sim, const char *text) {
    const tac__model *root = tac__model_of(sim);
    injection self = {.sim = sim, .arena = &tac__bench_of(root)->arena};
    char pieces[TAC_FAULT_MAX + 1];
    tac_status status = prepare(&self, memcpy(pieces, text, strlen(text) + 1));
    for (size_t i = 0; i < self.fittings.count; i++) {
        if (status)
            tac__fault_release(self.fittings.items[i].fault);
        else
            tac__faulty_link_add(self.fittings.items[i].faulty, self.fittings.items[i].fault);
    }
    tac__vector_free(NULL, &self.fittings);
    if (status)
        tac__report(root, status, "the fault \"%.200s\": %s", text, self.error.message);
    else
        tac__observe_host_call(root, &(tac__host_call){TAC__FAULT_ADDED, .value = text});
    return status;
}

tac_status tac_add_fault(tac_sim *sim, const char *format, ...) {
    const tac__model *root = tac__model_of(sim);
    tac_status status = tac__require_host(root, "add a fault");
    if (status)
        return status;
    char text[TAC_FAULT_MAX + 1];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (length < 0 || length > TAC_FAULT_MAX)
        return tac__report(root, TAC_ERR_LIMIT, "a fault has at most %d bytes", TAC_FAULT_MAX);
    return inject(sim, text);
}
