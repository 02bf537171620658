/** @file
 * Ready-made models for networks of queues, for any type of payload.
 *
 * `TAC_QUEUEING(Shop, Order);` defines the types below, for `Order`s. They are added and connected
 * like any other model, and can be saved. Times are a ::tac_distribution of seconds.
 *
 * `ShopJob` is what their ports carry. It has an `id` that counts from 1 at each source, the time
 * when it was `created`, a `priority` of which the highest goes first, and the `payload`.
 *
 * | Model | Ports | Parameters | Statistics |
 * | --- | --- | --- | --- |
 * | `ShopSource` | `out` | `gap`, `limit`, `priority`, `payload` | `created` |
 * | `ShopQueue` | `in`, `ready`, `out`, `rejected` | `capacity`, `discipline` | see below |
 * | `ShopServers` | the same | the same, then `count`, `service` | also `busy`, `preemptions` |
 * | `ShopDelay` | `in`, `out` | `delay` | |
 * | `ShopRouter` | `in`, `out[]` | `ways`, `weights` | |
 * | `ShopSink` | `in` | | `time_in_system` |
 *
 * Servers have a line of their own, and their `capacity` includes the jobs in service. A queue
 * sends as many jobs as its input `ready` has asked for; the servers' output `ready` asks for one
 * whenever a server is free. Both have the statistics `length`, `wait` and `rejections`.
 * A `limit` or `capacity` of 0 is none, and a `count` of 0 is one. A router with no weights takes
 * its ways in turn.
 *
 * The macros stand at file scope. The models have no calls of their own, and run on any thread.
 */
#ifndef TACTUS_QUEUEING_H
#define TACTUS_QUEUEING_H

#include <tactus/detail/queueing.h>

/** Defines the models, in one source file. `Payload` is anything that TAC_TYPE() takes, such as
 * ::tac_nothing. The bytes in a source's payload must outlive the simulation.
 */
#define TAC_QUEUEING(Name, Payload)      \
    TAC_DECLARE_QUEUEING(Name, Payload); \
    TAC_DEFINE_QUEUEING(Name)

/** The part of TAC_QUEUEING() that goes in a header, for a program of several files. */
#define TAC_DECLARE_QUEUEING(Name, Payload) TAC__QUEUEING_TYPES(Name, Payload)

/** The rest of it, for one source file. */
#define TAC_DEFINE_QUEUEING(Name) TAC__QUEUEING_MODELS(Name)

/** The most ways of a router that has weights. */
#define TAC_WEIGHTS_MAX 32

/** Who leaves a line first. Among jobs of one priority, it is the first to have come. */
typedef enum tac_discipline {
    TAC_FIRST_IN,    /**< The first to have come (FIFO). */
    TAC_LAST_IN,     /**< The last to have come (LIFO). */
    TAC_BY_PRIORITY, /**< That of the highest priority. */
    TAC_PREEMPTIVE,  /**< The same; it also takes a server from a lower one, which later resumes. */
} tac_discipline;

TAC__BEGIN_API
extern const tac_type tac__type_tac_discipline;
TAC__END_API

#endif
