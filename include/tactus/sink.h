/** @file
 * Sinks: how values leave a simulation. All of it is for the host.
 *
 * A sink is a handle to storage that the simulation owns. It may be copied, and is valid until
 * tac_sim_free(). Values arrive by time, phase, round and the sender's order of creation.
 */
#ifndef TACTUS_SINK_H
#define TACTUS_SINK_H

#include <tactus/connect.h>

TAC__BEGIN_API

/** A sink that holds the latest value. */
#define TAC_SLOT(T) TAC__PORT(tac__port, TAC_PORT_SLOT, T, void)

/** A sink that holds every value until it is taken. It never drops one: past
 * ::tac_config::max_pending_bytes the run fails.
 */
#define TAC_FIFO(T) TAC__PORT(tac__port, TAC_PORT_FIFO, T, void)

/** Makes a new sink, and connects an output to it, or a replier for its replies to the host.
 * tac_connect() feeds it from further ports. Returns a ::tac_connection. While building.
 */
#define tac_watch(from, sink)                                                                      \
    TAC__IF_VALID(from, sink)                                                                      \
    (__extension__({                                                                               \
        TAC__NAME_PORT(tac__From, from);                                                           \
        TAC__NAME_PORT(tac__To, sink);                                                             \
        TAC__REQUIRE(TAC__IS((tac__To)0, TAC__SINKS), "tac_watch needs a TAC_SLOT or a TAC_FIFO"); \
        TAC__CHECK_KINDS();                                                                        \
        static_assert(TAC__SAME(tac__Sent, tac__Received),                                         \
                      "the port and the sink carry different types");                              \
        tac__sink_watch(TAC__FROM(from), TAC__TO(sink), TAC__KIND_OF((tac__To)0));                 \
    }))

/** `tac_sink_open(sim, &sink)` makes a new sink with nothing connected, for tac_connect_via().
 * A time is named in a third argument, as `tac_time`. Returns a status. While building.
 */
#define tac_sink_open(sim, ...) TAC__BY_ARITY(TAC__SINK_OPEN_, __VA_ARGS__)(sim, __VA_ARGS__)

/** Moves the oldest value into `*value` and returns true, or returns false if there is none.
 * With a NULL `value` it is dropped. The taker releases any ::tac_bytes in it.
 */
#define tac_take(sink, value) tac_take_timed(sink, value, NULL)

/** tac_take(), which also stores in `*time` when the value was sent. */
#define tac_take_timed(sink, value, time)                                              \
    TAC__IF_VALID(sink, value, time)                                                   \
    (__extension__({                                                                   \
        TAC__CHECK_TAKEN(sink, value);                                                 \
        TAC__REQUIRE(TAC__MAY_POINT_TO(time, tac_time), "the time is not a tac_time"); \
        tac__take(TAC__BASE(TAC__ADDRESS(tac__Sink, sink)), value, time);              \
    }))

/** How many values wait to be taken. */
#define tac_sink_count(sink) tac__sink_count(TAC__SINK(sink))

/** Sets whether the sink accepts values, as it does at first. Between steps. */
#define tac_sink_enable(sink, enabled) tac__sink_enable(TAC__SINK(sink), enabled)

/** `TAC_CALLBACK(name, Context, context, T, value) { ... }` defines a function for tac_notify().
 * Its body sees `Context *context`, `T value` and `tac_time time`. It runs on the host's thread,
 * during the step, and must not touch models or step the simulation.
 */
#define TAC_CALLBACK(name, Context, context, T, value)                       \
    typedef Context tac__Context_##name;                                     \
    typedef T tac__Value_##name;                                             \
    static void name(Context *context, tac_time time, T value);              \
    static void tac__callback_##name(void *tac__context, tac_time tac__time, \
                                     const void *tac__sent) {                \
        T tac__copy;                                                         \
        memcpy(&tac__copy, tac__sent, sizeof tac__copy);                     \
        name((Context *)tac__context, tac__time, tac__copy);                 \
    }                                                                        \
    static void name(Context *context TAC__UNUSED, tac_time time TAC__UNUSED, T value TAC__UNUSED)

/** Has a TAC_CALLBACK() called with each value that reaches the sink, which then keeps none.
 * Between steps.
 */
#define tac_notify(sink, name, context)                                  \
    __extension__({                                                      \
        static_assert(TAC__SAME(TAC__VALUE_OF(sink), tac__Value_##name), \
                      #name " takes another type than the sink holds");  \
        static_assert(TAC__POINTS_TO(context, tac__Context_##name),      \
                      #name " takes another type of context");           \
        tac__notify(TAC__SINK(sink), tac__callback_##name, context);     \
    })

#define TAC__NOT_A_SINK "this call needs a TAC_SLOT or a TAC_FIFO"
#define TAC__SINK(sink) TAC__PORT_OF_KIND(sink, TAC__SINKS, TAC__NOT_A_SINK)

#define TAC__CHECK_TAKEN(sink, value)                                   \
    TAC__NAME_PORT(tac__Sink, sink);                                    \
    TAC__REQUIRE(TAC__IS((tac__Sink)0, TAC__SINKS), TAC__NOT_A_SINK);   \
    TAC__REQUIRE(TAC__MAY_POINT_TO(value, TAC__VALUE_OF((tac__Sink)0)), \
                 "the variable is not of the type that the sink holds")

#define TAC__SINK_OPEN_ONE(sim, sink) TAC__SINK_OPEN(sim, sink, inferred)
#define TAC__SINK_OPEN_MANY(sim, sink, Type) TAC__SINK_OPEN(sim, sink, (named, Type))
#define TAC__SINK_OPEN(sim, sink, item)                                                        \
    __extension__({                                                                            \
        typedef TAC__VALUE_OF(sink) tac__Value;                                                \
        TAC__REQUIRE_DESCRIPTION(tac__Value, item, "the sink");                                \
        const tac__layout tac__held = TAC__LAYOUT(tac__Value, item);                           \
        tac__sink_open(tac__model_of(TAC__AS_MODEL(sim)), TAC__SINK(sink), TAC__KIND_OF(sink), \
                       &tac__held);                                                            \
    })

typedef void tac__callback(void *context, tac_time time, const void *value);

tac_connection tac__sink_watch(tac__port *from, tac__port *handle, unsigned kind);
tac_status tac__sink_open(tac__model *root, tac__port *handle, unsigned kind,
                          const tac__layout *layout);
bool tac__take(const tac__port *handle, void *value, tac_time *time);
size_t tac__sink_count(const tac__port *handle);
void tac__sink_enable(const tac__port *handle, bool enabled);
void tac__notify(const tac__port *handle, tac__callback *callback, void *context);

TAC__END_API

#endif
