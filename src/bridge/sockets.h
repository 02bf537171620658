/* Opening a socket on a loop by its address, to listen or to connect. After a failure, too, the
 * handle is the caller's to close, unless uv_is_closing() says that it has been. */
#ifndef TACTUS_BRIDGE_SOCKETS_H
#define TACTUS_BRIDGE_SOCKETS_H

#include "bridge/address.h"

#include <uv.h>

typedef union tac__socket {
    uv_handle_t handle;
    uv_stream_t stream;
    uv_tcp_t tcp;
    uv_pipe_t pipe; /* a Unix socket */
    uv_udp_t udp;
} tac__socket;

/* Prepares a stream of the kind that the address needs. */
void tac__socket_init(tac__socket *socket, uv_loop_t *loop, const tac__address *address);

/* These two are for a socket that was prepared above, or by uv_udp_init(). */

/* Takes input at the address, and gives that the port that the system chose for 0. A stream calls
 * `on_caller` for each connection. A Unix socket admits its owner only, and replaces a socket file
 * that nobody listens on, and nothing else. `file` is for tac__socket_unlink(). */
tac_status tac__socket_listen(tac__socket *socket, tac__address *address, uv_stat_t *file,
                              uv_connection_cb on_caller, tac_error *error);

/* Runs the socket's loop until it is connected, or for 5 s. */
tac_status tac__socket_connect(tac__socket *socket, const tac__address *address, tac_error *error);

/* Removes a Unix socket's file, unless another has taken its place. Call it before closing. */
void tac__socket_unlink(const tac__address *address, const uv_stat_t *file);

#endif
