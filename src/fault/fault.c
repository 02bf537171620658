/* Finding the connections that a fault names, and placing it on each. */
#include <tactus/fault.h>

#include "base/error.h"
#include "codec/parse.h"
#include "fault/faulty_link.h"
#include "inspect/lookup.h"
#include "inspect/senders.h"
#include "model/hooks.h"

#include <stdarg.h>
#include <stdio.h>

typedef struct {
    tac__faulty_link *faulty;
    tac__fault *fault;
} placement;

/* No fault takes effect until all are placed, so that a refusal changes nothing. */
typedef struct {
    tac_sim *sim;
    tac__arena *arena;
    tac__fault_text text;
    const tac__port *port, *receiver;
    const tac_type *listed; /* the type that `leaves` are of */
    tac__leaves leaves;
    TAC__VECTOR(placement) placements;
    tac_error error;
} injection;

/* Members of the message. */

/* The tag of a union cannot be set, or the bytes of one variant would be read as another's. */
static bool is_tag(const tac__leaves *leaves, const tac__leaf *leaf) {
    for (size_t i = 0; i < leaves->count; i++)
        for (const tac__guard *guard = leaves->items[i].guard; guard; guard = guard->outer)
            if (guard->type->kind == TAC_KIND_UNION && guard->outer == leaf->guard &&
                guard->offset + guard->type->fields[0].offset == leaf->offset)
                return true;
    return false;
}

/* `name` is "value" or "if", in any case, and then the path of a member. */
static const tac__leaf *find_leaf(injection *self, const char *name, bool is_set) {
    const size_t stem = strcspn(name, ".[");
    const tac__leaves *leaves = &self->leaves;
    const tac__leaf *example = NULL;
    for (const tac__leaf *leaf = leaves->items; leaf != leaves->items + leaves->count; leaf++) {
        bool is_named = strcmp(leaf->name + strlen("value"), name + stem) == 0;
        if ((!is_named && example) || (is_set && is_tag(leaves, leaf)))
            continue;
        if (is_named)
            return leaf;
        example = leaf;
    }
    tac__error_set(&self->error, TAC_ERR_NAME, "%.80s cannot be %s%s%s", name,
                   is_set ? "set" : "tested",
                   !example ? ""
                   : is_set ? "; try value"
                            : "; try if",
                   example ? example->name + strlen("value") : "");
    return NULL;
}

static tac_status add_patch(injection *self, tac__patch **list, tac__assignment given,
                            bool is_set) {
    const tac__leaf *leaf = find_leaf(self, given.name, is_set);
    if (!leaf)
        return self->error.status;
    tac__patch *patch = tac__arena_new(self->arena, tac__patch);
    void *value = tac__arena_zeroed(self->arena, leaf->type->size, leaf->type->alignment);
    if (!patch || !value)
        return tac__error_no_memory(&self->error);
    *patch = (tac__patch){leaf, value, *list};
    *list = patch;
    return tac__value_parse(leaf->type, given.value, value, &self->error);
}

static tac_status find_members(injection *self, tac__fault *fault, const tac_type *type) {
    if (!tac__type_is_described(type))
        return tac__error_set(&self->error, TAC_ERR_TYPE, "the connection's type is not described");
    if (type != self->listed && tac__leaves_list(self->arena, type, "value", &self->leaves))
        return tac__error_no_memory(&self->error);
    self->listed = type;
    tac_status status = TAC_OK;
    const tac__fault_text *text = &self->text;
    for (size_t i = text->overrides.count; !status && i-- > 0;)
        status = add_patch(self, &fault->patches, text->overrides.items[i], true);
    for (size_t i = text->conditions.count; !status && i-- > 0;)
        status = add_patch(self, &fault->conditions, text->conditions.items[i], false);
    if (!status && text->rule.kind == TAC__FLIP)
        status = tac__flip_target_find(&self->leaves, text->member, &fault->flipped, &self->error);
    return status;
}

/* Connections. */

/* A connection holds only one earlier value. */
static bool has_rival_freeze(const injection *self, tac_connection connection) {
    const tac__fault *other = tac__faults_on(tac__wire_at(connection.source, connection.position));
    for (; other && self->text.rule.kind == TAC__FREEZE; other = other->next)
        if (other->rule.kind == TAC__FREEZE && (other->conditions || self->text.conditions.count))
            return true;
    return false;
}

static const char *objection_to(const injection *self, tac_connection connection,
                                const tac__port *to) {
    const tac__fault_kind kind = self->text.rule.kind;
    if (has_rival_freeze(self, connection))
        return "a freeze that selects with if must be the only freeze of its connection";
    if (to->info->kind == TAC_PORT_REPLIER &&
        (kind == TAC__DROP || kind == TAC__DUPLICATE || kind == TAC__DELAY))
        return "a query must be answered exactly once and with no delay, so only freeze, "
               "override and flip apply, to its replies";
    if ((to->info->kind & TAC__SINKS) && kind == TAC__DELAY)
        return "a sink cannot be delayed, as it records values when they are sent; to delay "
               "another receiver, write \"from -> to\"";
    return NULL;
}

static tac_status place(injection *self, tac_connection connection, const tac__port *to) {
    const char *cause = objection_to(self, connection, to);
    if (cause)
        return tac__error_set(&self->error, TAC_ERR_PORT, "%s", cause);
    placement made = {tac__faulty_link_for(connection), tac__arena_new(self->arena, tac__fault)};
    if (!made.faulty || !made.fault || !tac__vector_push(NULL, &self->placements, made))
        return tac__error_no_memory(&self->error);
    made.fault->rule = self->text.rule;
    made.fault->number = tac__faults_of(tac__bench_of(to->model)).count;
    if (!self->text.overrides.count && !self->text.conditions.count &&
        self->text.rule.kind != TAC__FLIP)
        return TAC_OK;
    return find_members(self, made.fault, tac__faulted_value_info(connection)->type);
}

/* A port may have several connections, of several types, so the error says which it is of. */
static void blame(injection *self, const tac__port *from, const tac__port *to) {
    tac_error cause = self->error;
    tac__error_set(&self->error, cause.status, "on %s -> %s, %s", tac__path_of(from).text,
                   tac__path_of(to).text, cause.message);
}

static bool find_from_receiver(const injection *self, tac__connections *found) {
    if (!tac__senders_find(self->receiver, found))
        return false;
    size_t kept = 0;
    for (size_t i = 0; i < found->count; i++)
        if (&found->items[i].source->port == self->port)
            found->items[kept++] = found->items[i];
    found->count = kept;
    return true;
}

/* Scanning a wide output for each of its receivers would take quadratic time. */
static bool find_sent(const injection *self, tac__connections *found) {
    enum { WIDE = 64 };
    tac__output *output = (tac__output *)self->port;
    size_t count = self->port->info->kind & TAC__SOURCES ? tac__wire_count(output) : 0;
    if (self->receiver && count > WIDE)
        return find_from_receiver(self, found);
    for (size_t i = 0; i < count; i++)
        if ((!self->receiver || tac__receiver_of(tac__wire_at(output, i)) == self->receiver) &&
            !tac__vector_push(NULL, found, (tac_connection){output, i}))
            return false;
    return true;
}

/* Naming an output selects what it sends, and not what is forwarded to it. */
static bool find_received(const injection *self, tac__connections *found) {
    bool receives = self->port->info->kind & (TAC__INPUTS | TAC_PORT_REPLIER);
    return self->receiver || !receives || tac__senders_find(self->port, found);
}

static tac_status place_everywhere(injection *self) {
    tac__connections named = {0};
    if (!find_received(self, &named) || !find_sent(self, &named))
        tac__error_no_memory(&self->error);
    for (size_t i = 0; !self->error.status && i < named.count; i++) {
        tac_connection connection = named.items[i];
        const tac__port *to = tac__receiver_along(connection);
        if (place(self, connection, to))
            blame(self, &connection.source->port, to);
    }
    tac__vector_free(NULL, &named);
    return self->error.status;
}

static tac_status find_port(injection *self, const char *path, const tac__port **port) {
    tac__port *found = NULL;
    tac_status status = tac__port_lookup(self->sim, path, &found, &self->error);
    *port = found;
    const char *space = status ? strrchr(path, ' ') : NULL;
    if (!space)
        return status;
    char before[TAC_FAULT_MAX + 1];
    snprintf(before, sizeof before, "%.*s", (int)(space - path), path);
    if (tac__port_lookup(self->sim, before, &found, &(tac_error){0}) == TAC_OK)
        tac__error_set(&self->error, status,
                       "there is no port \"%.300s\": a setting is written NAME=VALUE, as in p=0.1",
                       path);
    return status;
}

static tac_status prepare(injection *self, char *text) {
    if (tac__fault_parse(text, &self->text, &self->error) ||
        find_port(self, self->text.port, &self->port) ||
        (self->text.receiver && find_port(self, self->text.receiver, &self->receiver)) ||
        place_everywhere(self))
        return self->error.status;
    if (self->placements.count == 0)
        return tac__error_set(&self->error, TAC_ERR_PORT, "there is no such connection: %s",
                              self->receiver ? "the first port does not send to the second"
                                             : "the port is not connected to another");
    return TAC_OK;
}

static tac_status inject(tac_sim *sim, const char *text, tac_error *error) {
    const tac__model *root = tac__model_of(sim);
    injection self = {.sim = sim, .arena = &tac__bench_of(root)->arena};
    char pieces[TAC_FAULT_MAX + 1];
    tac_status status = prepare(&self, memcpy(pieces, text, strlen(text) + 1));
    if (!status && !tac__faults_list(tac__bench_of(root), text))
        status = tac__error_no_memory(&self.error);
    for (size_t i = 0; i < self.placements.count; i++) {
        if (status)
            tac__fault_release(self.placements.items[i].fault);
        else
            tac__faulty_link_add(self.placements.items[i].faulty, self.placements.items[i].fault);
    }
    tac__vector_free(NULL, &self.placements);
    if (status)
        tac__error_set(error, status, "the fault \"%.200s\": %s", text, self.error.message);
    else
        tac__observe_host_call(root, &(tac__host_call){TAC__FAULT_ADDED, .value = text});
    return status;
}

tac_status tac__add_fault(tac_sim *sim, const char *text, size_t length, tac_error *error) {
    char ended[TAC_FAULT_MAX + 1];
    if (length > TAC_FAULT_MAX)
        return tac__error_set(error, TAC_ERR_LIMIT, "a fault has at most %d bytes", TAC_FAULT_MAX);
    ended[length] = '\0';
    return inject(sim, memcpy(ended, text, length), error);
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
    tac_error error;
    status = tac__add_fault(sim, text, (size_t)length, &error);
    return status ? tac__report(root, status, "%s", error.message) : TAC_OK;
}
