/** @file
 * Bridges between a model's byte ports and a socket, a pipe or a serial line.
 *
 * Each bridge has a thread of its own. It belongs to the simulation, and is valid until
 * tac_sim_free().
 */
#ifndef TACTUS_BRIDGE_H
#define TACTUS_BRIDGE_H

#include <tactus/bytes.h>
#include <tactus/port.h>

TAC__BEGIN_API

/** A bridge. */
typedef struct tac_bridge tac_bridge;

/** What a bridge leads to. */
typedef enum tac_medium {
    TAC_UDP_SERVER,    /**< tac_udp_server() */
    TAC_UDP_CLIENT,    /**< tac_udp_client() */
    TAC_STREAM_SERVER, /**< tac_stream_server() */
    TAC_STREAM_CLIENT, /**< tac_stream_client() */
    TAC_SERIAL,        /**< tac_serial() */
    TAC_PIPES,         /**< tac_pipes() */
} tac_medium;

/** The far end of a bridge. Made by the functions below, on any thread. An address is `PORT` (on
 * loopback), `HOST:PORT` or `[IPV6]:PORT`, or for a stream `unix:PATH`.
 */
typedef struct tac_far_end {
    tac_medium medium;   /**< What it is. */
    const char *address; /**< An address, or a device's path. It is copied. */
    unsigned baud;       /**< The speed of a serial line, or 0 to leave it as it is. */
    int from_peer;       /**< The pipe to read. */
    int to_peer;         /**< The pipe to write. */
    size_t max_backlog;  /**< The bytes that may queue for a slow peer; by default 1 MiB. */
    bool may_drop;       /**< Drop what a slow or closed peer does not take, and go on. */
} tac_far_end;

TAC__INLINE tac_far_end tac__far_end(tac_medium medium, const char *address) {
    tac_far_end end = {medium, address, 0, -1, -1, 0, false};
    return end;
}

/** Receives datagrams at `address`, and sends to whoever sent the latest. */
TAC__INLINE tac_far_end tac_udp_server(const char *address) {
    return tac__far_end(TAC_UDP_SERVER, address);
}

/** Exchanges datagrams with `address`. */
TAC__INLINE tac_far_end tac_udp_client(const char *address) {
    return tac__far_end(TAC_UDP_CLIENT, address);
}

/** Listens on a TCP or Unix socket, and serves one peer at a time.
 *
 * The next is let in once the last has ended its input. The model is not told, and the new peer
 * gets whatever it sends from then on.
 */
TAC__INLINE tac_far_end tac_stream_server(const char *address) {
    return tac__far_end(TAC_STREAM_SERVER, address);
}

/** Connects to a TCP or Unix socket. */
TAC__INLINE tac_far_end tac_stream_client(const char *address) {
    return tac__far_end(TAC_STREAM_CLIENT, address);
}

/** Opens a serial line or a pseudo-terminal: raw, with 8 data bits, no parity and 1 stop bit, at
 * any speed that the device has. tac_sim_free() puts its settings back.
 */
TAC__INLINE tac_far_end tac_serial(const char *path, unsigned baud) {
    tac_far_end end = tac__far_end(TAC_SERIAL, path);
    end.baud = baud;
    return end;
}

/** Uses two descriptors. Opening the bridge duplicates them, so they are still the caller's to
 * close. They may be non-blocking while it is open, and tac_sim_free() leaves them as they were. So
 * two bridges that are open together must not share one.
 */
TAC__INLINE tac_far_end tac_pipes(int from_peer, int to_peer) {
    tac_far_end end = tac__far_end(TAC_PIPES, "pipes");
    end.from_peer = from_peer;
    end.to_peer = to_peer;
    return end;
}

/** `tac_bridge_add(&input, &output, far_end)` injects what the peer sends into an input of
 * ::tac_bytes, and gives the peer what such an output sends. A datagram is one message; a stream
 * arrives in pieces of any size. A run waits for input for as long as the peer can send any.
 *
 * When `max_backlog` bytes wait for the peer, an unpaced run waits too, and a paced one fails with
 * ::TAC_ERR_FULL. A run also fails if the only peer that it can have is gone, or if a message is
 * too large for a datagram. What a server sends while it has no peer is dropped.
 *
 * tac_sim_finish() and tac_main() wait until the peer has everything, and fail if it cannot. They
 * give up on a peer that takes nothing for 15 s if the run is paced or has failed, and for 1 s
 * after ::TAC_ERR_FULL, during a halt, or with `may_drop`. tac_sim_free() and tac_run_in_loop()
 * wait as for a paced run, and the first prints a loss to `stderr`.
 *
 * A TCP peer that has not answered for 15 s counts as gone. The bridge reads nothing while the
 * inbox is full, or has 256 KiB of its stream. That slows a stream's sender down; of datagrams, the
 * system drops what its buffer cannot hold.
 *
 * Returns the bridge, or NULL after a mistake, which the first step returns. While building.
 */
#define tac_bridge_add(input, output, ...)                                          \
    __extension__({                                                                 \
        static_assert(TAC__IS(input, TAC__INPUTS) && TAC__IS(output, TAC__OUTPUTS), \
                      "tac_bridge_add needs an input and an output");               \
        static_assert(TAC__SAME(TAC__VALUE_OF(input), tac_bytes) &&                 \
                          TAC__SAME(TAC__VALUE_OF(output), tac_bytes),              \
                      "the ports of a bridge carry tac_bytes");                     \
        tac__bridge_add(TAC__BASE(input), TAC__BASE(output), __VA_ARGS__);          \
    })

/** Opens the far end now. Otherwise the first call that makes time pass does, or else a full
 * backlog or the end. tac_replay() opens none, but does send to one that is open; so under
 * `--replay` this does nothing. For the host, while building or between steps.
 */
tac_status tac_bridge_open(tac_bridge *bridge);

/** The address; once a server is open, with the port that the system chose for 0. For the host. */
const char *tac_bridge_address(const tac_bridge *bridge);

/** What has crossed a bridge, in bytes. */
typedef struct tac_traffic {
    uint64_t received; /**< Injected into the input. */
    uint64_t refused;  /**< In datagrams that were larger than the inbox. */
    uint64_t sent;     /**< Handed to the system for the peer. */
    uint64_t dropped;  /**< In messages for an absent peer, or under `may_drop`. */
} tac_traffic;

/** Reports the traffic so far. Any thread. */
tac_traffic tac_bridge_traffic(const tac_bridge *bridge);

tac_bridge *tac__bridge_add(tac__port *input, tac__port *output, tac_far_end far_end);

TAC__END_API

#endif
