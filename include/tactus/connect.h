/** @file
 * Wiring ports together. All of it is for build hooks and the host, while building. A mistake is
 * kept, and returned by the first step.
 */
#ifndef TACTUS_CONNECT_H
#define TACTUS_CONNECT_H

#include <tactus/detail/declare.h>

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
#define tac_connect(from, to)                                                \
    __extension__({                                                          \
        TAC__CHECK_KINDS(from, to);                                          \
        static_assert(TAC__SAME(TAC__SENT_BY(from), TAC__VALUE_OF(to)),      \
                      "the ports carry different types");                    \
        static_assert(!TAC__IS(from, TAC__REQUESTS) ||                       \
                          TAC__SAME(TAC__REPLY_OF(from), TAC__REPLY_OF(to)), \
                      "the ports have different types of reply");            \
        tac__connect(TAC__BASE(from), NULL, TAC__BASE(to), NULL);            \
    })

/** Connects through a TAC_MAP(), TAC_FILTER() or TAC_FILTER_MAP(), which is applied to each value
 * or request as it is sent. Returns a ::tac_connection.
 */
#define tac_connect_via(from, converter, to)                                             \
    __extension__({                                                                      \
        TAC__CHECK_KINDS(from, to);                                                      \
        TAC__CHECK_CONVERTER(TAC__SENT_BY(from), converter, TAC__VALUE_OF(to));          \
        static_assert(!TAC__IS(from, TAC__REQUESTS) ||                                   \
                          TAC__SAME(TAC__REPLY_OF(from), TAC__REPLY_OF(to)),             \
                      "the ports have different types of reply");                        \
        tac__connect(TAC__BASE(from), &tac__converter_##converter, TAC__BASE(to), NULL); \
    })

/** Connects a request port to a replier through a converter for requests, and a TAC_MAP() for
 * the replies that come back. Returns a ::tac_connection.
 */
#define tac_connect_query_via(from, converter, to, reply_map)                        \
    __extension__({                                                                  \
        static_assert(TAC__IS(from, TAC__REQUESTS) && TAC__IS(to, TAC_PORT_REPLIER), \
                      "tac_connect_query_via needs a request port and a replier");   \
        TAC__CHECK_CONVERTER(TAC__VALUE_OF(from), converter, TAC__VALUE_OF(to));     \
        TAC__CHECK_CONVERTER(TAC__REPLY_OF(to), reply_map, TAC__REPLY_OF(from));     \
        tac__connect(TAC__BASE(from), &tac__converter_##converter, TAC__BASE(to),    \
                     &tac__converter_##reply_map);                                   \
    })

/** Makes a connection from an output to an input take `latency`, zero or more, to deliver.
 *
 * Models that are joined only by connections with latency can run on different threads at once.
 */
tac_status tac_set_latency(tac_connection connection, tac_time latency);

/** Sets the `tag` that the connection's converters see, such as an address to filter by. */
tac_status tac_set_tag(tac_connection connection, uint64_t tag);

/** Makes a model's port stand for a port of a submodel, of the same kind and types. Whatever is
 * then connected to it or scheduled on it reaches the submodel, with no extra round. Returns a
 * status.
 */
#define tac_expose(outer, inner)                                                             \
    __extension__({                                                                          \
        static_assert(TAC__KIND_OF(outer) == TAC__KIND_OF(inner) ||                          \
                          (TAC__IS(outer, TAC_PORT_INPUT) && TAC__IS(inner, TAC__INPUTS)) || \
                          (TAC__IS(outer, TAC_PORT_OUTPUT) && TAC__IS(inner, TAC__OUTPUTS)), \
                      "the ports are of different kinds");                                   \
        static_assert(!TAC__IS(outer, TAC_PORT_OBSERVABLE),                                  \
                      "expose an observable through a TAC_OUTPUT");                          \
        static_assert(TAC__SAME(TAC__VALUE_OF(outer), TAC__VALUE_OF(inner)) &&               \
                          TAC__SAME(TAC__REPLY_OF(outer), TAC__REPLY_OF(inner)),             \
                      "the ports carry different types");                                    \
        tac__expose(TAC__BASE(outer), TAC__BASE(inner));                                     \
    })

/** @name Converters
 * Each defines a function of the value alone, which runs in the sender's turn. Its body also sees
 * `uint64_t tag`, and `self`, the sender, for tac_now(), tac_log(), tac_fail() and tac_bytes_of().
 * @{ */

/** `TAC_MAP(name, From, value, To) { return ...; }` turns each value into another. */
#define TAC_MAP(name, From, value, To)                                          \
    static To name(TAC__CONVERTER_HEAD(From, value));                           \
    TAC__CONVERTER(name, From, To, false, (*to = name(self, tag, *from), true)) \
    static To name(TAC__CONVERTER_HEAD(From, value))

/** `TAC_FILTER(name, T, value) { return ...; }` passes the values for which it is true. */
#define TAC_FILTER(name, T, value)                                 \
    static bool name(TAC__CONVERTER_HEAD(T, value));               \
    TAC__CONVERTER(name, T, T, true, name(self, tag, *to = *from)) \
    static bool name(TAC__CONVERTER_HEAD(T, value))

/** `TAC_FILTER_MAP(name, From, value, To, result) { ... }` stores in `*result` and returns true,
 * or returns false to pass nothing.
 */
#define TAC_FILTER_MAP(name, From, value, To, result)                \
    static bool name(TAC__CONVERTER_HEAD(From, value), To *result);  \
    TAC__CONVERTER(name, From, To, true, name(self, tag, *from, to)) \
    static bool name(TAC__CONVERTER_HEAD(From, value), To *result)

/** @} */

typedef struct tac__converter {
    bool (*convert)(const void *self, uint64_t tag, const void *from, void *to);
    bool filters;
} tac__converter;

#define TAC__CONVERTER_HEAD(From, value) \
    const void *self TAC__UNUSED, uint64_t tag TAC__UNUSED, From value TAC__UNUSED

#define TAC__CONVERTER(name, From, To, filters, call)                                   \
    typedef From tac__From_##name;                                                      \
    typedef To tac__To_##name;                                                          \
    static bool tac__convert_##name(const void *self, uint64_t tag, const void *source, \
                                    void *target) {                                     \
        const tac__From_##name *from = (const tac__From_##name *)source;                \
        tac__To_##name *to = (tac__To_##name *)target;                                  \
        return call;                                                                    \
    }                                                                                   \
    static const tac__converter tac__converter_##name TAC__UNUSED = {tac__convert_##name, filters};

#define TAC__SENT_BY(port) \
    TAC__TYPE_IF(TAC__IS(port, TAC_PORT_REPLIER), TAC__REPLY_OF(port), TAC__VALUE_OF(port))

#define TAC__CHECK_KINDS(from, to)                                                          \
    static_assert((TAC__IS(from, TAC__OUTPUTS) && TAC__IS(to, TAC__INPUTS | TAC__SINKS)) || \
                      (TAC__IS(from, TAC__REQUESTS) && TAC__IS(to, TAC_PORT_REPLIER)) ||    \
                      (TAC__IS(from, TAC_PORT_REPLIER) && TAC__IS(to, TAC__SINKS)),         \
                  "connect an output to an input or a sink, or a request port to a replier")

#define TAC__CHECK_CONVERTER(From, name, To)                                                \
    static_assert(TAC__SAME(From, tac__From_##name),                                        \
                  #name " takes another type than the port sends");                         \
    static_assert(TAC__SAME(To, tac__To_##name), #name " gives another type than the port " \
                                                       "receives")

tac_connection tac__connect(tac__port *from, const tac__converter *converter, tac__port *to,
                            const tac__converter *reply_map);
tac_status tac__expose(tac__port *outer, tac__port *inner);

TAC__END_API

#endif
