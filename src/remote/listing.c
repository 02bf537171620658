/* The calls that list endpoints, and give their schemas. On the wire, the replies for the three
 * roles differ only in that a query's schema has a `reply`. So the query sources' messages serve
 * for all. */
#include "codec/schema.h"
#include "remote/calls.h"

#include <stdlib.h>

/* The parts of a reply that are about one endpoint. */
typedef struct {
    const tac__endpoint *endpoint;
    Simulation__V1__Path own_path;
    tac__buffer value_schema, reply_schema;
    Simulation__V1__QuerySourceSchema schema;
} listing_entry;

typedef struct {
    listing_entry *entries;
    size_t count;
} endpoint_listing;

/* A client looks a schema up by the path that it asked with. */
static void add_entry(endpoint_listing *self, const tac__endpoint *endpoint,
                      Simulation__V1__Path *asked) {
    listing_entry *added = &self->entries[self->count++];
    *added = (listing_entry){endpoint, SIMULATION__V1__PATH__INIT,
                             .schema = SIMULATION__V1__QUERY_SOURCE_SCHEMA__INIT};
    added->own_path.segments = endpoint->segments;
    added->own_path.n_segments = endpoint->segment_count;
    added->schema.source = asked ? asked : &added->own_path;
}

/* The client cannot read an empty query schema, so a raw query has the one that allows anything. */
static bool add_schemas(listing_entry *self) {
    bool is_query = self->endpoint->role == TAC__QUERY_SOURCE;
    if (self->endpoint->flags & TAC_SERVE_RAW) {
        self->schema.request = (char *)(is_query ? "{}" : "");
        self->schema.reply = self->schema.request;
        return true;
    }
    tac__schema_add(&self->value_schema, tac__type_of(self->endpoint));
    if (is_query)
        tac__schema_add(&self->reply_schema, self->endpoint->port->info->reply.type);
    self->schema.request = (char *)tac__buffer_text(&self->value_schema);
    self->schema.reply = (char *)tac__buffer_text(&self->reply_schema);
    return self->schema.request && self->schema.reply;
}

static void add_all(endpoint_listing *self, const tac__catalogue *catalogue, tac__role role) {
    tac__endpoints all = catalogue->by_role[role];
    for (size_t i = 0; i < all.count; i += tac__catalogue_count_sharing(catalogue, &all.items[i]))
        add_entry(self, &all.items[i], NULL);
}

static bool add_asked(endpoint_listing *self, const tac__catalogue *catalogue, tac__role role,
                      Simulation__V1__Path **paths, size_t count, tac__refusal *why) {
    for (size_t i = 0; i < count; i++) {
        const tac__endpoint *found = tac__catalogue_find(catalogue, role, paths[i], why);
        if (!found)
            return false;
        add_entry(self, found, paths[i]);
    }
    return true;
}

static bool reply_paths(const endpoint_listing *self, tac__call *call, tac__refusal *why) {
    Simulation__V1__ListQuerySourcesReply reply = SIMULATION__V1__LIST_QUERY_SOURCES_REPLY__INIT;
    reply.sources = calloc(self->count + 1, sizeof(Simulation__V1__Path *));
    if (!reply.sources)
        return tac__refuse_for_memory(why);
    for (size_t i = 0; i < self->count; i++)
        reply.sources[reply.n_sources++] = &self->entries[i].own_path;
    reply.result_case = SIMULATION__V1__LIST_QUERY_SOURCES_REPLY__RESULT_EMPTY;
    reply.empty = tac__empty();
    tac__reply_bounded(call, &reply.base, TAC__CODE(INVALID_MESSAGE));
    free(reply.sources);
    return true;
}

static bool add_all_schemas(const endpoint_listing *self, tac__refusal *why) {
    size_t bytes = 0;
    for (size_t i = 0; i < self->count; i++) {
        listing_entry *next = &self->entries[i];
        if (!add_schemas(next))
            return tac__refuse_for_memory(why);
        bytes += next->value_schema.size + next->reply_schema.size;
        if (bytes > TAC__LARGEST_REPLY)
            return tac__refuse(why, TAC__CODE(INVALID_MESSAGE),
                               "%zu schemas are more than the client takes in one reply",
                               self->count);
    }
    return true;
}

static bool reply_schemas(const endpoint_listing *self, tac__call *call, tac__refusal *why) {
    if (!add_all_schemas(self, why))
        return false;
    Simulation__V1__GetQuerySourceSchemasReply reply =
        SIMULATION__V1__GET_QUERY_SOURCE_SCHEMAS_REPLY__INIT;
    reply.schemas = calloc(self->count + 1, sizeof(Simulation__V1__QuerySourceSchema *));
    if (!reply.schemas)
        return tac__refuse_for_memory(why);
    for (size_t i = 0; i < self->count; i++)
        reply.schemas[reply.n_schemas++] = &self->entries[i].schema;
    reply.result_case = SIMULATION__V1__GET_QUERY_SOURCE_SCHEMAS_REPLY__RESULT_EMPTY;
    reply.empty = tac__empty();
    tac__reply_bounded(call, &reply.base, TAC__CODE(INVALID_MESSAGE));
    free(reply.schemas);
    return true;
}

/* With no paths, it is about every endpoint of the role. */
static bool describe(const tac__remote *remote, tac__call *call, tac__role role,
                     Simulation__V1__Path **paths, size_t count,
                     bool reply(const endpoint_listing *, tac__call *, tac__refusal *),
                     tac__refusal *why) {
    const tac__instance *instance = tac__remote_latest(remote, why);
    if (!instance)
        return false;
    size_t most = count ? count : instance->catalogue.by_role[role].count;
    endpoint_listing self = {.entries = calloc(most + 1, sizeof(listing_entry))};
    if (!self.entries)
        return tac__refuse_for_memory(why);
    if (!count)
        add_all(&self, &instance->catalogue, role);
    bool is_answered =
        add_asked(&self, &instance->catalogue, role, paths, count, why) && reply(&self, call, why);
    for (size_t i = 0; i < self.count; i++) {
        tac__buffer_free(&self.entries[i].value_schema);
        tac__buffer_free(&self.entries[i].reply_schema);
    }
    free(self.entries);
    return is_answered;
}

TAC__RPC(list_event_sources, ListEventSources) {
    return describe(remote, call, TAC__EVENT_SOURCE, NULL, 0, reply_paths, why);
}

TAC__RPC(list_query_sources, ListQuerySources) {
    return describe(remote, call, TAC__QUERY_SOURCE, NULL, 0, reply_paths, why);
}

TAC__RPC(list_event_sinks, ListEventSinks) {
    return describe(remote, call, TAC__EVENT_SINK, NULL, 0, reply_paths, why);
}

TAC__RPC(event_source_schemas, GetEventSourceSchemas) {
    return describe(remote, call, TAC__EVENT_SOURCE, request->sources, request->n_sources,
                    reply_schemas, why);
}

TAC__RPC(query_source_schemas, GetQuerySourceSchemas) {
    return describe(remote, call, TAC__QUERY_SOURCE, request->sources, request->n_sources,
                    reply_schemas, why);
}

TAC__RPC(event_sink_schemas, GetEventSinkSchemas) {
    return describe(remote, call, TAC__EVENT_SINK, request->sinks, request->n_sinks, reply_schemas,
                    why);
}
