/** @file
 * A simulation: making it, stepping it, and freeing it.
 *
 * The host is whichever one thread is using the simulation; all of this is for the host, and
 * never for a handler. A call that steps returns a negative ::tac_status on error, and
 * tac_sim_error() has the message. After an error in building or in a handler, the simulation
 * can only be inspected or freed. Any other is refused, and changes nothing.
 */
#ifndef TACTUS_SIM_H
#define TACTUS_SIM_H

#include <tactus/port.h>
#include <tactus/time_text.h>

TAC__BEGIN_API

/** A simulation. It owns its models and sinks, and shares nothing with any other. */
typedef struct tac_sim tac_sim;

/** The most threads that a simulation can be given. */
#define TAC_THREADS_MAX 256

/** Settings. Zero in any member asks for its default. */
typedef struct tac_config {
    /** How many threads may run handlers, the host's included. By default, and at most, one for
     * each core that the process may use, within its CPU quota. Threads start when there is first
     * work worth sharing. They have the host's rounding mode and stack size, or 1 GiB of stack if
     * that has no limit. */
    unsigned threads;
    /** Shares all that can be shared, among exactly `threads`, whatever it costs. For testing. */
    bool always_share;
    /** How many rounds one phase of an instant may have; by default 10 million. */
    uint64_t max_rounds;
    /** The memory for pending messages, events and untaken values, with the bytes and lists in
     * them; by default 4 GiB. */
    size_t max_pending_bytes;
    /** The date at time zero, which is copied; by default there is none. */
    const tac_date *epoch;
    /** Chooses every random stream. After a restore, zero goes on with the checkpoint's. */
    uint64_t seed;
    /** Tells apart the independent runs of one seed. After a restore, likewise. */
    uint64_t replication;
    /** The memory for input from other threads that is not yet taken in; by default 16 MiB. */
    size_t max_inbox_bytes;
} tac_config;

/** Makes an empty simulation. `config` may be NULL. Returns NULL only when out of memory. */
tac_sim *tac_sim_new(const tac_config *config);

/** Runs the drop hooks, and frees everything. Accepts NULL. */
void tac_sim_free(tac_sim *sim);

/** tac_sim_free() for the end of `main`: if there has been an error, it prints the latest to
 * `stderr` and returns `EXIT_FAILURE`; otherwise it returns `EXIT_SUCCESS`. NULL counts as no
 * memory.
 */
int tac_sim_finish(tac_sim *sim);

/** The status of the latest error, or ::TAC_OK if there has been none. */
tac_status tac_sim_status(const tac_sim *sim);

/** The latest error as one line, with the time, the model's path and the cause; or "". */
const char *tac_sim_error(const tac_sim *sim);

/** How many threads may run handlers. */
unsigned tac_sim_threads(const tac_sim *sim);

/** Stores the date at `time`. Returns ::TAC_ERR_STATE if there is no epoch. Any thread.
 * `self` is a model or the simulation.
 */
tac_status tac_date_at(const void *self, tac_time time, tac_date *date);

/** The time at `date`, to schedule by. It is ::TAC_TIME_INVALID, which every call refuses, if there
 * is no epoch or the date is out of range. Any thread. `self` is a model or the simulation.
 */
tac_time tac_time_of(const void *self, tac_date date);

/** Ends building, and runs the init handlers with all else that is due at time zero. Every call
 * below does so first, if it has not been done.
 */
tac_status tac_start(tac_sim *sim);

/** `tac_process(&input, value)` delivers a value now, with all that follows from it in this
 * instant. Returns a status. A `void` port takes no value.
 */
#define tac_process(...) TAC__PROCESS(TAC__FIRST(__VA_ARGS__), __VA_ARGS__)

/** `tac_query(&replier, &reply, request)` asks now, as tac_process() does, and stores the reply.
 * Returns a status. The caller releases any ::tac_bytes in the reply.
 */
#define tac_query(replier, ...)                                                                \
    TAC__IF_VALID(replier, __VA_ARGS__)                                                        \
    (__extension__({                                                                           \
        TAC__NAME_PORT(tac__Queried, replier);                                                 \
        TAC__REQUIRE(TAC__IS((tac__Queried)0, TAC_PORT_REPLIER), "tac_query needs a replier"); \
        TAC__REQUIRE(TAC__POINTS_TO(TAC__FIRST(__VA_ARGS__), TAC__REPLY_OF((tac__Queried)0)),  \
                     "the variable is not of the type of the reply");                          \
        TAC__ARGUMENT((tac__Queried)0, tac__request, __VA_ARGS__);                             \
        tac__query_now(TAC__BASE(TAC__ADDRESS(tac__Queried, replier)), &tac__request,          \
                       TAC__FIRST(__VA_ARGS__));                                               \
    }))

/** Goes to the next event, and finishes that instant. Returns ::TAC_OK, or ::TAC_IDLE if there
 * was none, or ::TAC_STOPPED.
 */
tac_status tac_step(tac_sim *sim);

/** Runs every event up to and at `deadline`, which then is the time. Returns ::TAC_DEADLINE, or
 * ::TAC_STOPPED if it ended sooner.
 */
tac_status tac_run_until(tac_sim *sim, tac_time deadline);

/** tac_run_until() `duration` from now. */
tac_status tac_run_for(tac_sim *sim, tac_time duration);

/** Runs until nothing is left to do. Returns ::TAC_IDLE, or ::TAC_STOPPED if it ended sooner. If
 * all that is left is due at ::TAC_TIME_NEVER, this and tac_step() return ::TAC_ERR_RANGE.
 */
tac_status tac_run(tac_sim *sim);

/** Stores the time of the next event and returns true, or returns false if there is none. */
bool tac_next_time(tac_sim *sim, tac_time *time);

/** Says whether to stop before the instant at `next`. It may read models, and take from sinks. */
typedef bool tac_predicate(tac_time next, void *context);

/** Has `predicate` asked before each instant, and before the clock goes on to a deadline; or
 * nothing if it is NULL. While there is one, no model runs ahead of the others.
 */
void tac_stop_when(tac_sim *sim, tac_predicate *predicate, void *context);

/** Makes the current run, or else the next, return ::TAC_HALTED at the end of an instant. The
 * host may then go on. Safe on any thread and in a signal handler, until tac_sim_free().
 *
 * Which instant that is depends on the threads, even if a handler or a callback asks. Islands must
 * first catch up with the one that is furthest on, but are kept only a few thousand messages apart.
 * That is by their recent pace: one that has just turned a million times busier may need seconds.
 */
void tac_halt(tac_sim *sim);

/** How the work of a simulation has been spread so far. It varies from run to run. */
typedef struct tac_usage {
    uint64_t shared_rounds;  /**< Rounds whose mailboxes were offered to other threads. */
    uint64_t shared_windows; /**< Windows whose islands were offered to other threads. */
    uint64_t parallel_ns;    /**< Wall-clock time in those, less their grouping and committing. */
    uint64_t busy_ns;        /**< The time that all threads together worked in it. */
    size_t islands;          /**< Groups of models with only latency, or nothing, between them. */
} tac_usage;

/** Reports how the work has been spread. */
tac_usage tac_sim_usage(const tac_sim *sim);

/** @cond */
#define tac_time_of(self, ...) tac_time_of(TAC__AS_MODEL(self), __VA_ARGS__)
#define tac_date_at(self, time, date) tac_date_at(TAC__AS_MODEL(self), TAC__TIME(time), date)
#define tac_run_until(sim, deadline) tac_run_until(sim, TAC__TIME(deadline))
#define tac_run_for(sim, duration) tac_run_for(sim, TAC__TIME(duration))
/** @endcond */

#define TAC__PROCESS(port, ...)                                                       \
    TAC__IF_VALID(__VA_ARGS__)                                                        \
    (__extension__({                                                                  \
        TAC__NAME_PORT(tac__Processor, port);                                         \
        TAC__REQUIRE(TAC__IS((tac__Processor)0, TAC__SCHEDULABLE),                    \
                     "tac_process needs an input, an output or a replier");           \
        TAC__ARGUMENT((tac__Processor)0, tac__processed, __VA_ARGS__);                \
        tac__process(TAC__BASE(TAC__ADDRESS(tac__Processor, port)), &tac__processed); \
    }))

tac_status tac__process(tac__port *port, const void *value);
tac_status tac__query_now(tac__port *replier, const void *request, void *reply);

TAC__END_API

#endif
