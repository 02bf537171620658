/** @file
 * Wiring ports together. All of it is for build hooks and the host, while building. A mistake is
 * kept, and returned by the first step.
 */
#ifndef TACTUS_CONNECT_H
#define TACTUS_CONNECT_H

#include <tactus/model.h>

TAC__BEGIN_API

/** One connection, for tac_set_latency() and tac_set_tag(). After a mistake it names none. */
typedef struct tac_connection {
    tac__output *source; /**< Private. */
    size_t position;     /**< Private. */
} tac_connection;

/** Connects an output to an input or a sink, or a request port to a replier, of the same types.
 * A replier may be connected to a sink too, which gets its replies to the host.
 * Returns a ::tac_connection.
 */
#define tac_connect(from, to)                                   \
    TAC__IF_VALID(from, to)                                     \
    (__extension__({                                            \
        TAC__NAME_PORT(tac__From, from);                        \
        TAC__NAME_PORT(tac__To, to);                            \
        TAC__CHECK_KINDS();                                     \
        TAC__CHECK_VALUES(tac__Sent, tac__Received);            \
        TAC__CONNECT(TAC__FROM(from), NULL, TAC__TO(to), NULL); \
    }))

/** Connects through a TAC_MAP(), TAC_FILTER() or TAC_FILTER_MAP(), which is applied to each value
 * or request as it is sent. Returns a ::tac_connection.
 */
#define tac_connect_via(from, converter, to)                                           \
    TAC__IF_VALID(from, to)                                                            \
    (__extension__({                                                                   \
        TAC__NAME_PORT(tac__From, from);                                               \
        TAC__NAME_PORT(tac__To, to);                                                   \
        TAC__CHECK_KINDS();                                                            \
        TAC__CHECK_CONVERTER(tac__Sent, converter, tac__Received);                     \
        TAC__CONNECT(TAC__FROM(from), &tac__converter_##converter, TAC__TO(to), NULL); \
    }))

/** Connects a request port to a replier through a converter for requests, and a TAC_MAP() for
 * the replies that come back. Returns a ::tac_connection.
 */
#define tac_connect_query_via(from, converter, to, reply_map)                                    \
    TAC__IF_VALID(from, to)                                                                      \
    (__extension__({                                                                             \
        TAC__NAME_PORT(tac__From, from);                                                         \
        TAC__NAME_PORT(tac__To, to);                                                             \
        TAC__REQUIRE(TAC__IS((tac__From)0, TAC__REQUESTS) &&                                     \
                         TAC__IS((tac__To)0, TAC_PORT_REPLIER),                                  \
                     "tac_connect_query_via needs a request port and a replier");                \
        TAC__CHECK_CONVERTER(TAC__VALUE_OF((tac__From)0), converter, TAC__VALUE_OF((tac__To)0)); \
        TAC__CHECK_CONVERTER(TAC__REPLY_OF((tac__To)0), reply_map, TAC__REPLY_OF((tac__From)0)); \
        tac__connect(TAC__FROM(from), &tac__converter_##converter, TAC__TO(to),                  \
                     &tac__converter_##reply_map);                                               \
    }))

/** Makes a connection from an output to an input take `latency`, zero or more, to deliver.
 *
 * Models that are joined only by connections with latency can run on different threads at once.
 */
tac_status tac_set_latency(tac_connection connection, tac_time latency);

/** Sets the `tag` that the connection's converters see, such as an address to filter by. */
tac_status tac_set_tag(tac_connection connection, uint64_t tag);

/** Makes a model's port stand for a port of a submodel, of the same kind and types. Whatever is
 * then connected to it or scheduled on it reaches the submodel, with no extra round. Returns a
 * status. The parent's port comes first.
 */
#define tac_expose(outer, inner)                                                   \
    TAC__IF_VALID(outer, inner)                                                    \
    (__extension__({                                                               \
        TAC__NAME_PORT(tac__From, outer);                                          \
        TAC__NAME_PORT(tac__To, inner);                                            \
        TAC__REQUIRE(TAC__CAN_STAND_FOR((tac__From)0, (tac__To)0),                 \
                     "the ports are of different kinds");                          \
        TAC__REQUIRE(!TAC__IS((tac__From)0, TAC_PORT_OBSERVABLE),                  \
                     "expose an observable through a TAC_OUTPUT");                 \
        TAC__CHECK_VALUES(TAC__VALUE_OF((tac__From)0), TAC__VALUE_OF((tac__To)0)); \
        TAC__CHECK_VALUES(TAC__REPLY_OF((tac__From)0), TAC__REPLY_OF((tac__To)0)); \
        tac__expose(TAC__FROM(outer), TAC__TO(inner));                             \
    }))

/** Has `outer` send on, a round later, whatever `inner` sends. Unlike an exposed output, `outer`
 * may be fed by several, and its own model may still send on it. Returns a ::tac_connection.
 */
#define tac_forward(inner, outer)                                                                 \
    TAC__IF_VALID(inner, outer)                                                                   \
    (__extension__({                                                                              \
        TAC__NAME_PORT(tac__From, inner);                                                         \
        TAC__NAME_PORT(tac__To, outer);                                                           \
        TAC__REQUIRE(TAC__IS((tac__From)0, TAC__OUTPUTS) && TAC__IS((tac__To)0, TAC_PORT_OUTPUT), \
                     "tac_forward needs two outputs");                                            \
        TAC__CHECK_VALUES(TAC__VALUE_OF((tac__From)0), TAC__VALUE_OF((tac__To)0));                \
        tac__connect(TAC__FROM(inner), NULL, TAC__TO(outer), NULL);                               \
    }))

/** Whether an output leads to an input or a sink. A trace does not count, since tracing must not
 * change what a model does. Any thread.
 */
#define tac_is_connected(output) tac__is_connected(TAC__OUTPUT_OF(output))

/** How many inputs an output is connected to, which leaves out sinks. Any thread. */
#define tac_input_count(output) tac__input_count(TAC__OUTPUT_OF(output))

#define TAC__OUTPUT_OF(output)                                                     \
    __extension__({                                                                \
        static_assert(TAC__IS(output, TAC__OUTPUTS), "this call needs an output"); \
        &(output)->tac__core;                                                      \
    })

TAC__INLINE bool tac__is_connected(const tac__output *output) {
    return output->direct || output->fanout;
}

size_t tac__input_count(const tac__output *output);

/** @name Converters
 * Each defines a function of the value alone, which runs in the sender's turn. Its body also sees
 * `uint64_t tag`, and `self`, the sender, for tac_now(), tac_log(), tac_fail() and tac_bytes_of().
 * @{ */

/** `TAC_MAP(name, From, value, To) { return ...; }` turns each value into another. */
#define TAC_MAP(name, From, value, To)                                            \
    TAC__CONVERTER(name, From, To, false, To, (TAC__CONVERTER_HEAD(From, value)), \
                   (*tac__to = name(tac__self, tac__tag, *tac__from), true))

/** `TAC_FILTER(name, T, value) { return ...; }` passes the values for which it is true. */
#define TAC_FILTER(name, T, value)                                          \
    TAC__CONVERTER(name, T, T, true, bool, (TAC__CONVERTER_HEAD(T, value)), \
                   name(tac__self, tac__tag, *tac__to = *tac__from))

/** `TAC_FILTER_MAP(name, From, value, To, result) { ... }` stores in `*result` and returns true,
 * or returns false to pass nothing.
 */
#define TAC_FILTER_MAP(name, From, value, To, result)                                           \
    TAC__CONVERTER(name, From, To, true, bool, (TAC__CONVERTER_HEAD(From, value), To * result), \
                   name(tac__self, tac__tag, *tac__from, tac__to))

/** @} */

/** @cond */
#define tac_set_latency(connection, latency) tac_set_latency(connection, TAC__TIME(latency))
/** @endcond */

typedef struct tac__converter {
    bool (*convert)(const void *self, uint64_t tag, const void *from, void *to);
    bool filters;
    const char *name;
} tac__converter;

#define TAC__CONVERTER_HEAD(From, value) \
    const void *self TAC__UNUSED, uint64_t tag TAC__UNUSED, From value TAC__UNUSED

#define TAC__CONVERTER(name, From, To, filters, Result, parameters, call)                          \
    typedef From tac__From_##name;                                                                 \
    typedef To tac__To_##name;                                                                     \
    static Result name parameters;                                                                 \
    static bool tac__convert_##name(const void *tac__self, uint64_t tac__tag,                      \
                                    const void *tac__source, void *tac__target) {                  \
        const tac__From_##name *tac__from = (const tac__From_##name *)tac__source;                 \
        tac__To_##name *tac__to = (tac__To_##name *)tac__target;                                   \
        return call;                                                                               \
    }                                                                                              \
    static const tac__converter tac__converter_##name TAC__UNUSED = {tac__convert_##name, filters, \
                                                                     #name};                       \
    static Result name parameters

/* These follow a TAC__NAME_PORT of `tac__From` and of `tac__To`. */

#define TAC__FROM(port) TAC__BASE(TAC__ADDRESS(tac__From, port))
#define TAC__TO(port) TAC__BASE(TAC__ADDRESS(tac__To, port))
#define TAC__CONNECT (TAC__IS((tac__To)0, TAC__SINKS) ? tac__connect_sink : tac__connect)

/* Also declares `tac__Sent` and `tac__Received`. */
#define TAC__CHECK_KINDS()                                                                   \
    typedef TAC__SENT_BY((tac__From)0) tac__Sent;                                            \
    typedef TAC__VALUE_OF((tac__To)0) tac__Received;                                         \
    TAC__REQUIRE(TAC__CAN_FEED((tac__From)0, (tac__To)0),                                    \
                 "connect an output to an input or a sink, or a request port to a replier"); \
    TAC__REQUIRE(!TAC__IS((tac__From)0, TAC__REQUESTS) || TAC__IS_ANY(tac__Sent) ||          \
                     TAC__IS_ANY(tac__Received) ||                                           \
                     TAC__SAME(TAC__REPLY_OF((tac__From)0), TAC__REPLY_OF((tac__To)0)),      \
                 "the ports have different types of reply")

#define TAC__SENT_BY(port) \
    TAC__TYPE_IF(TAC__IS(port, TAC_PORT_REPLIER), TAC__REPLY_OF(port), TAC__VALUE_OF(port))

#define TAC__CAN_FEED(from, to)                                                \
    ((TAC__IS(from, TAC__OUTPUTS) && TAC__IS(to, TAC__INPUTS | TAC__SINKS)) || \
     (TAC__IS(from, TAC__REQUESTS) && TAC__IS(to, TAC_PORT_REPLIER)) ||        \
     (TAC__IS(from, TAC_PORT_REPLIER) && TAC__IS(to, TAC__SINKS)))

#define TAC__CHECK_VALUES(A, B)                                        \
    static_assert(TAC__SAME(A, B) || TAC__IS_ANY(A) || TAC__IS_ANY(B), \
                  "the ports carry different types")

#define TAC__CHECK_CONVERTER(From, name, To)                                                \
    static_assert(TAC__SAME(From, tac__From_##name),                                        \
                  #name " takes another type than the port sends");                         \
    static_assert(TAC__SAME(To, tac__To_##name), #name " gives another type than the port " \
                                                       "receives")

#define TAC__CAN_STAND_FOR(outer, inner)                                \
    (TAC__KIND_OF(outer) == TAC__KIND_OF(inner) ||                      \
     (TAC__IS(outer, TAC_PORT_INPUT) && TAC__IS(inner, TAC__INPUTS)) || \
     (TAC__IS(outer, TAC_PORT_OUTPUT) && TAC__IS(inner, TAC__OUTPUTS)))

tac_connection tac__connect(tac__port *from, const tac__converter *converter, tac__port *to,
                            const tac__converter *reply_map);
tac_connection tac__connect_sink(tac__port *from, const tac__converter *converter,
                                 tac__port *handle, const tac__converter *reply_map);
tac_status tac__expose(tac__port *outer, tac__port *inner);

TAC__END_API

#endif
