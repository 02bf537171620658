/* Serves a gRPC service on a libuv loop. Everything here is for the loop's thread. */
#ifndef TACTUS_REMOTE_SERVER_H
#define TACTUS_REMOTE_SERVER_H

#include "remote/service.h"

#include <tactus/status.h>
#include <uv.h>

typedef struct tac__server tac__server;

/* Listens on an address (see address.h). The program must ignore SIGPIPE. Answers are
 * written just before the loop next waits, so give none from a `uv_prepare_t` callback. */
tac_status tac__server_open(tac__server **opened, uv_loop_t *loop, tac__service *service,
                            const char *address, tac_error *error);

/* What a client connects to, with the port that the system chose for port 0. */
const char *tac__server_address(const tac__server *server);

/* Stops listening, writes the answers that the sockets take at once, and cancels the other calls.
 * Any callback may call it, once. The server frees itself as the loop runs on. */
void tac__server_close(tac__server *server);

#endif
