/* Connections, as an output keeps them. */
#ifndef TACTUS_MODEL_WIRE_H
#define TACTUS_MODEL_WIRE_H

#include "model/envelope.h"

#include <tactus/connect.h>

/* Every kind of port that starts with a `tac__output`. */
#define TAC__SOURCES (TAC__OUTPUTS | TAC__REQUESTS | TAC_PORT_REPLIER)

/* What a connection has when it does more than deliver. A message with latency is addressed to
 * it, which gives that message its lane. */
typedef struct tac__link {
    tac__hop hop;
    tac__port *to;
    const tac__value_info *value_info; /* of `to`, which may be in another core's cache */
    tac_time latency;
    tac__interceptor *interceptor;
    const tac__converter *converter, *reply_map;
    uint64_t tag;
} tac__link;

typedef struct tac__wire {
    tac__port *to;   /* the receiver, or else the link that leads to it */
    uint32_t number; /* counts the bench's connections in the order of making */
    bool is_link;
} tac__wire;

typedef struct tac__fanout {
    uint32_t count, capacity;
    bool is_plain;         /* no wire is a link */
    tac_time sole_latency; /* if there is one wire, which does nothing but take this long; or 0 */
    tac__wire wires[];
} tac__fanout;

extern const tac__port_info tac__link_info;

static inline size_t tac__wire_count(const tac__output *output) {
    if (output->direct)
        return 1;
    return output->fanout ? output->fanout->count : 0;
}

static inline tac__wire tac__wire_at(const tac__output *output, size_t position) {
    return output->direct ? (tac__wire){output->direct, output->direct_number, false}
                          : output->fanout->wires[position];
}

/* NULL for a plain wire. */
static inline tac__link *tac__link_in(tac__wire wire) {
    return wire.is_link ? (tac__link *)wire.to : NULL;
}

static inline tac__port *tac__receiver_of(tac__wire wire) {
    return wire.is_link ? tac__link_in(wire)->to : wire.to;
}

/* Whether it makes one island of its two ends: it has no latency, and does not lead to a sink. */
static inline bool tac__wire_joins(tac__wire wire) {
    return !(wire.is_link && tac__link_in(wire)->latency) && wire.to->model->index != TAC__UNLISTED;
}

static inline tac__port *tac__receiver_along(tac_connection connection) {
    return tac__receiver_of(tac__wire_at(connection.source, connection.position));
}

/* Walks the wires from some kinds of port of some models:
 * `for (tac__wire_cursor at = tac__wires_of(models, kinds); tac__next_wire(&at);)`. */
typedef struct tac__wire_cursor {
    tac__output *from;
    tac__wire wire;
    size_t position, count;
    tac__cursor port;
    tac__models upcoming;
} tac__wire_cursor;

static inline tac__wire_cursor tac__wires_of(tac__models models, unsigned kinds) {
    return (tac__wire_cursor){.port.kinds = kinds, .upcoming = models};
}

/* The same, for one model. */
static inline tac__wire_cursor tac__wires_from(tac__model *model, unsigned kinds) {
    return (tac__wire_cursor){.port = tac__ports_of(model, kinds)};
}

static inline bool tac__next_wire(tac__wire_cursor *at) {
    for (at->position++; at->position >= at->count; at->position = 0) {
        while (!tac__next(&at->port)) {
            if (at->upcoming.count == 0)
                return false;
            at->upcoming.count--;
            at->port = tac__ports_of(*at->upcoming.items++, at->port.kinds);
        }
        at->from = (tac__output *)at->port.port;
        at->count = tac__wire_count(at->from);
    }
    at->wire = tac__wire_at(at->from, at->position);
    return true;
}

/* Where a TAC_OBSERVABLE keeps its value. */
static inline void *tac__observed_value(tac__port *observable) {
    return (char *)observable +
           tac__round_up(sizeof(tac__output), observable->info->value.alignment);
}

/* The connection's link, which is made if need be. NULL on no memory, which is reported. */
tac__link *tac__link_for(tac_connection connection);

/* Makes `handle` stand for `port`, and otherwise be `like` a member. Reports no memory. */
tac_status tac__make_alias(tac__port *handle, const tac__port_info *like, tac__port *port);

/* Checks that two ports may be joined now, and finds those that they stand for. */
tac_status tac__admit_pair(tac__port **first, tac__port **second, const char *action);

/* Sends on an output or an observable for the acting model, with no checks. */
void tac__output_send(tac__outbox *outbox, const tac__output *output, const void *value);

/* The same, wire by wire. It serves a replier too, which sends another type than it takes. */
void tac__send_on_each(tac__outbox *outbox, const tac__output *output, const void *value);

/* Converts or copies into a new box. NULL if it passes nothing, or on no memory, which is
 * reported. The box holds no references, and the caller gives it back. */
TAC__INLINE void *tac__convert(tac__outbox *outbox, const tac__link *link, const void *value) {
    size_t size = link->value_info->size;
    void *box = tac__pool_take(&outbox->pool, size);
    if (!box) {
        tac__report_memory(outbox->front.acting);
        return NULL;
    }
    if (!link->converter)
        return memcpy(box, value, size);
    if (link->converter->convert(tac__self_of(outbox->front.acting), link->tag, value, box))
        return box;
    tac__pool_give(&outbox->pool, box, size);
    return NULL;
}

/* The `receive` of an output: a later send. */
tac__receiver tac__send_when_due;

#endif
