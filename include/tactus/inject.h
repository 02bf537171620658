/** @file
 * Reaching a simulation from other threads, while it runs or not.
 *
 * Except for tac_injector_open(), all of it is safe on any thread, and threads may share an
 * injector. After tac_sim_free(), every call returns ::TAC_ERR_CLOSED and reads no port or sink.
 * Handlers must not use an injector: their results would depend on the threads.
 *
 * Input wakes a sleeping executor at once, and a checkpoint includes what has been accepted. An
 * unpaced tac_run_until() does not wait for any. The address of a port is safe to pass after
 * tac_sim_free(), but a pointer that is stored in a model must have been copied out before.
 */
#ifndef TACTUS_INJECT_H
#define TACTUS_INJECT_H

#include <tactus/schedule.h>
#include <tactus/sim.h>
#include <tactus/sink.h>

TAC__BEGIN_API

/** A handle to a simulation, which may outlive it. */
typedef struct tac_injector tac_injector;

/** Makes an injector. While one is open, tac_run() and tac_step() wait for input where they would
 * return ::TAC_IDLE. Returns NULL on an error, which tac_sim_error() has. For the host, while
 * building or between steps.
 */
tac_injector *tac_injector_open(tac_sim *sim);

/** Frees an injector. What it has sent still arrives. Accepts NULL. */
void tac_injector_close(tac_injector *injector);

/** Sets whether a run with nothing to do waits for this injector, as it does at first. */
void tac_injector_keep_alive(tac_injector *injector, bool keeps_alive);

/** `tac_inject(injector, &port, value)` has a copy of the value delivered as soon as possible, at
 * a time later than any that a model has reached. A `void` port takes no value.
 *
 * After ::TAC_OK it arrives exactly once, in the order of sending, unless the simulation fails. It
 * never blocks: the result is ::TAC_ERR_FULL while ::tac_config::max_inbox_bytes are waiting, and
 * ::TAC_ERR_LIMIT for a value that is larger than that by itself.
 *
 * Unpaced, its time is one unit later. Paced, it is the wall clock's, but no later than the next
 * event's.
 */
#define tac_inject(injector, ...) TAC__INJECT(injector, TAC__FIRST(__VA_ARGS__), __VA_ARGS__)

/** `tac_inject_at(injector, &port, when, value)` is tac_schedule() from any thread, with the
 * results of tac_inject(). A delay counts from when the simulation takes the event in.
 *
 * A time that is not in the future is refused with ::TAC_ERR_PAST. If the simulation passes it
 * while the event is in the inbox, the event is due at once.
 *
 * While a paced run with no tick waits, its own time stands still. A delay then counts from the
 * wall clock's time, and an event for a time that the wall clock has passed is due at once.
 */
#define tac_inject_at(injector, port, ...) tac_inject_keyed(injector, NULL, port, __VA_ARGS__)

/** `tac_inject_keyed(injector, &key, &port, when, value)` also stores a ::tac_key. It is for
 * tac_injector_cancel() only, on any injector of the simulation.
 */
#define tac_inject_keyed(injector, key, port, ...)                                     \
    TAC__SCHEDULE(port,                                                                \
                  tac__inject_at(injector, TAC__TARGET(port), TAC__FIRST(__VA_ARGS__), \
                                 &tac__scheduled, key),                                \
                  __VA_ARGS__)

/** Cancels an event of tac_inject_keyed(), unless it runs while this request is in the inbox.
 * Returns ::TAC_ERR_ARGUMENT for a key that is unknown, cancelled already or past.
 */
tac_status tac_injector_cancel(tac_injector *injector, tac_key key);

/** Stores the time that the simulation has reached. If the simulation is running freely, this waits
 * up to 10 ms for it to finish an instant.
 */
tac_status tac_injector_time(tac_injector *injector, tac_time *time);

/** tac_halt(), but safe after tac_sim_free(), and not in a signal handler. */
tac_status tac_injector_halt(tac_injector *injector);

/** tac_take() from any thread, which waits for a value for up to `timeout` of wall-clock time.
 * Returns ::TAC_OK or ::TAC_ERR_TIMEOUT. With ::TAC_TIME_MAX it waits until tac_sim_free().
 */
#define tac_injector_take(injector, sink, value, timeout) \
    tac_injector_take_timed(injector, sink, value, NULL, timeout)

/** tac_injector_take(), which also stores in `*time` when the value was sent. */
#define tac_injector_take_timed(injector, sink, value, time, timeout)                   \
    __extension__({                                                                     \
        TAC__CHECK_TAKEN(sink, value);                                                  \
        tac__injector_take(injector, TAC__SINK(sink), value, time, TAC__TIME(timeout)); \
    })

/** tac_sink_enable() from any thread. Returns a status. */
#define tac_injector_enable(injector, sink, enabled) \
    tac__injector_enable(injector, TAC__SINK(sink), enabled)

#define TAC__INJECT(injector, port, ...) \
    TAC__SCHEDULE(port, tac__inject(injector, TAC__TARGET(port), &tac__scheduled), __VA_ARGS__)

tac_status tac__inject(tac_injector *injector, tac__port *port, const void *value);
tac_status tac__inject_at(tac_injector *injector, tac__port *port, tac_when when, const void *value,
                          tac_key *key);
tac_status tac__injector_take(tac_injector *injector, const tac__port *handle, void *value,
                              tac_time *time, tac_time timeout);
tac_status tac__injector_enable(tac_injector *injector, const tac__port *handle, bool enabled);

TAC__END_API

#endif
