/** @file
 * Naming the ports that a remote client may use, once the program is run with `--serve`.
 *
 * These calls are part of the core library, and only take a note. So a bench that makes them needs
 * no server to link, and runs no slower when it is not served.
 *
 * The server answers calls and steps on the main thread, so a short step costs no hand-over. After
 * up to 2 ms of one, a second thread takes over the network. A `build`, `init` or `restore` that
 * comes during a run is done on libuv's pool, beside that run.
 *
 * - The calls that list endpoints or get schemas, and `inject_event`, use the newest bench.
 * - A payload may leave out optional fields, but cannot have an enum value with no name, or a
 *   string with no room for its zero.
 * - A cancel by `asyncio.wait_for` discards any reply that the client's library already has, or one
 *   of over 32 KiB that is on its way.
 *
 * These differ from the server of NeXosim 1.0:
 *
 * - A sink stays usable after a read times out, and `terminate` and `init` do not wait for a run.
 * - A refused `restore` leaves the bench ready for another try. `save` leaves a halt pending.
 * - An event that is injected at rest joins the next event or tick, as in NeXosim. If the call has
 *   none to reach, or the event comes during a run, it does not wait for one: it runs one unit of
 *   time on, or in real time at once.
 * - A map's unknown field is refused.
 * - An event with a ::tac_time in it cannot be injected before `init`.
 */
#ifndef TACTUS_REMOTE_H
#define TACTUS_REMOTE_H

#include <tactus/sink.h>

TAC__BEGIN_API

/** How a port is served. Flags combine with `|`. */
typedef enum tac_serve_flag {
    TAC_SERVE_RAW = 1 << 0,      /**< Its schema is not published. */
    TAC_SERVE_LATEST = 1 << 1,   /**< An output keeps its latest value, instead of every value. */
    TAC_SERVE_DISABLED = 1 << 2, /**< An output or sink keeps nothing until a client enables it. */
    TAC_SERVE_SHARED = 1 << 3,   /**< Repliers with this flag may share a name, and all reply. */
} tac_serve_flag;

/** `tac_serve(&port, "name")` makes an input an event source, a replier a query source, and an
 * output or a sink an event sink. The port's types must be described.
 *
 * The name is copied. Its dots part the segments of a client's path. Returns a status. For a build
 * hook or the host, while building.
 */
#define tac_serve(port, name) tac_serve_with(port, name, 0)

/** tac_serve() with some of ::tac_serve_flag. */
#define tac_serve_with(port, name, flags)                                          \
    __extension__({                                                                \
        static_assert(TAC__IS(port, TAC__SCHEDULABLE | TAC__SINKS),                \
                      "tac_serve needs an input, a replier, an output or a sink"); \
        tac__serve(TAC__BASE(port), TAC__KIND_OF(port), name, flags);              \
    })

tac_status tac__serve(tac__port *port, unsigned kind, const char *name, unsigned flags);

TAC__END_API

#endif
