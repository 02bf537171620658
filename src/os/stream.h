/* What libuv lacks for sockets and for a caller's descriptors. An `int` that is returned
 * is 0, or one of libuv's errors. */
#ifndef TACTUS_OS_STREAM_H
#define TACTUS_OS_STREAM_H

#include <stdbool.h>
#include <uv.h>

/* uv_strerror(), which also tells what this system lacks. */
const char *tac__stream_error(int code);

/* Unix sockets. */

/* The length of the longest path that one may have. */
size_t tac__unix_path_max(void);

/* Listens on a new socket that admits its owner only, from the moment that its file appears. It
 * replaces a socket that nobody listens on. Any other file gives UV_EADDRINUSE or UV_ENOTSOCK. */
int tac__unix_listen(uv_pipe_t *pipe, const char *path);

/* Never waits. It gives UV_EAGAIN if the server's queue is full, and may then be called again. */
int tac__unix_connect(uv_pipe_t *pipe, const char *path);

/* TCP. A peer that loses power never closes its connection, so it has to be found out. */

enum { TAC__TCP_QUIET_SECONDS = 5, TAC__TCP_SILENT_SECONDS = 15 };

/* Has the system probe a connection that is quiet, and end it once it is silent. */
void tac__tcp_probe(uv_tcp_t *tcp);

/* Whether it is silent although data is being sent, when the system would try for many minutes.
 * A peer that answers, but does not read, is not silent. */
bool tac__tcp_is_silent(const uv_tcp_t *tcp);

/* The bytes written that the peer has yet to acknowledge, or UV_EPIPE if it never will. */
ssize_t tac__tcp_unsent(const uv_tcp_t *tcp);

/* A copy of a caller's descriptor, for one direction. All zeros is one that is not open. */
typedef struct tac__descriptor {
    enum { TAC__NOT_OPEN, TAC__AS_STREAM, TAC__AS_FILE } use;
    uv_pipe_t stream; /* for whatever a loop can wait for; it is the loop's to close */
    uv_file file;     /* for the rest, which never keeps its user waiting */
    bool was_blocking;
} tac__descriptor;

int tac__descriptor_open(tac__descriptor *copy, uv_loop_t *loop, uv_file original, bool writes);

/* Leaves the original as it was. Call it before the loop is closed, and after any failure. */
void tac__descriptor_close(tac__descriptor *copy);

#endif
