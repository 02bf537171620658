/** @file
 * Ready-made models for networks of queues, for any type of payload.
 *
 * `TAC_QUEUEING(Shop, Order);` defines the types below, for `Order`s. They are added and connected
 * like any other model, and can be saved. Their parameters are given to tac_add(). Random times are
 * a ::tac_distribution of seconds.
 *
 * `ShopJob` is what their ports carry. It has an `id` that counts from 1 at each source, the time
 * when it was `created`, a `priority` of which the highest goes first, and the `payload`.
 *
 * **`ShopSource`** sends jobs on `out`, and counts them in `created`. Give it one of the first
 * three:
 *
 * | Parameter | Meaning |
 * | --- | --- |
 * | `gap` | The time before each arrival. |
 * | `rates` | A ::tac_timetable of how many arrive in each period on average, at random. |
 * | `file` | The path of a CSV file, with a row for each job. |
 * | `batch` | The distribution of how many jobs arrive together, rounded: by default 1. |
 * | `limit` | How many jobs it sends in all. |
 * | `priority`, `payload` | Those of each job. |
 *
 * The file's column `time` has seconds, times such as `1h30m`, times of day such as `8:30:15` or
 * `8:30 PM`, or dates. Dates count from the simulation's epoch, or with none from the midnight
 * before the first. The times must not fall. Other columns may give `priority`, a member of the
 * payload by its name, or a `payload` that is no struct. An empty cell leaves the source's own
 * value.
 *
 * **`ShopQueue`** holds the jobs that come to `in`, and sends on `out` as many as its input `ready`
 * has asked for. **`ShopServers`** have a line of their own. Their output `ready` asks for a job
 * whenever a server is free. Both have the statistics `length`, `wait` and `rejections`, an output
 * `load` of how many jobs they have, and these:
 *
 * | Parameter | Meaning |
 * | --- | --- |
 * | `capacity` | How many jobs there is room for, in service too. Others leave by `rejected`. |
 * | `discipline` | A ::tac_discipline. |
 * | `patience`, `patience_of` | How long a job waits before it leaves by `abandoned`. |
 * | `percentiles` | Whether to keep the histogram `waits`. |
 * | `wait_limit` | Keeps `within_limit`: the share of jobs that were taken up within this time. |
 *
 * `wait` lasts until a job is first taken up, and so leaves out the `abandonments`. These, and the
 * jobs that are rejected, count against `within_limit`. A job that finds no room is rejected only
 * if the departures of that instant make none. Under ::TAC_PREEMPTIVE it still takes the server of
 * a lower job, which is then rejected in its place.
 *
 * Servers also have the statistics `busy` and `preemptions`, and these:
 *
 * | Parameter | Meaning |
 * | --- | --- |
 * | `service`, `service_of` | How long a job takes. |
 * | `count` | How many servers there are, until the input `set_count` gives another number. |
 * | `shifts` | A ::tac_timetable of that number. A server that is to go finishes its job first. |
 * | `uptime`, `repair` | Each of `count` servers fails and is mended in turn, busy or not. |
 * | `batch_min`, `batch_max` | A server waits for so many jobs, and takes up to so many together. |
 *
 * A job whose server fails goes on with an idle one, or else waits to resume; the level `broken`
 * counts such servers. Only then is `count` given with `shifts`, as how many machines they use. A
 * batch cannot be interrupted, and takes one `service`, or the longest `service_of` of its jobs. A
 * function such as `tac_duration service_of(ShopServers *self, ShopJob job)` is called as the job
 * arrives, and may draw from `self`.
 *
 * **`ShopRouter`** sends each job on one of `ways` outputs `out[]`: by a function
 * `size_t route(ShopRouter *self, ShopJob job)`; or `to_shortest` line, if each station's `load` is
 * connected to its `load[]`; or at random by `weights`; or else in turn.
 *
 * **`ShopDelay`** holds each job for a `delay`. **`ShopSink`** has the histogram `time_in_system`.
 *
 * After a restore, every parameter is that of the new bench. Servers that were added start work at
 * the next arrival or departure, and a source that had ended stays so. One that would start or end
 * shifts or failures is refused.
 *
 * The macros that define the models stand at file scope. By name, as from Python, a model cannot be
 * given a `file`, a timetable or a function: export a bench that gives them.
 */
#ifndef TACTUS_QUEUEING_H
#define TACTUS_QUEUEING_H

#include <tactus/archive.h>
#include <tactus/connect.h>
#include <tactus/line.h>
#include <tactus/random.h>
#include <tactus/schedule.h>
#include <tactus/statistic.h>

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

/** Joins servers to the next queue, servers or router, so that a job which finds no room there is
 * not rejected, but keeps its server until there is. The level `blocked` counts such servers.
 * Several may feed one station so, but each feeds only one, and their `out` is then only for
 * watching.
 */
#define tac_connect_blocking(servers, next)            \
    (tac_connect(&(servers)->offer, &(next)->offered), \
     (void)tac_connect(&(next)->accepted, &(servers)->release))

/** Joins a way of a router to the next queue, servers or router, so that servers which block on the
 * router are held while that has no room. A job keeps to the way that it was given. Other jobs go
 * by `out[way]`, which this connects too; a way that has only that takes every job at once.
 * Batches cannot be blocked through a router.
 */
#define tac_connect_blocking_way(router, way, next)        \
    (tac_connect(&(router)->out[way], &(next)->in),        \
     tac_connect(&(router)->offer[way], &(next)->offered), \
     (void)tac_connect(&(next)->accepted, &(router)->release[way]))

/** The default `limit` and `capacity`. */
#define TAC_UNLIMITED UINT64_MAX

/** The most ways of a router that has weights. */
#define TAC_WEIGHTS_MAX 32

/** Who leaves a line first. Among jobs of one priority, it is the first to have come. */
typedef enum tac_discipline {
    TAC_FIRST_IN,    /**< The first to have come (FIFO). */
    TAC_LAST_IN,     /**< The last to have come (LIFO). */
    TAC_BY_PRIORITY, /**< That of the highest priority. */
    TAC_PREEMPTIVE,  /**< The same; it also takes a server from a lower one, which later resumes. */
} tac_discipline;

/** A value for each of some periods of one length, which start at time zero and then repeat. */
typedef struct tac_timetable {
    tac_duration period;  /**< The length of each. */
    const double *values; /**< None is negative. tac_add() copies them. */
    size_t count;         /**< How many there are. */
} tac_timetable;

/** `TAC_TIMETABLE(TAC_HOURS(1), by_hour)` initialises one from all of an array of `double`. */
#define TAC_TIMETABLE(period, values)                                                       \
    {                                                                                       \
        period, values,                                                                     \
            sizeof(values) / sizeof(char[TAC__IS_ARRAY(values) ? (int)sizeof(double) : -1]) \
    }

TAC__BEGIN_API
extern const tac_type tac__type_tac_discipline;
TAC__END_API

#include <tactus/detail/queueing.h>

#endif
