/* Bridges on Windows are TCP and UDP. Unix sockets, descriptors and serial lines are refused. */
#include "os/stream.h"

#include "os/serial.h"

#include <mstcpip.h>

#ifndef TCP_MAXRT
#define TCP_MAXRT 5
#endif

static SOCKET socket_of(const uv_tcp_t *tcp) {
    uv_os_fd_t handle = INVALID_HANDLE_VALUE;
    uv_fileno((const uv_handle_t *)tcp, &handle);
    return (SOCKET)handle;
}

/* The system gives up after ten probes, or after TCP_MAXRT seconds of sending again. */
void tac__tcp_probe(uv_tcp_t *tcp) {
    struct tcp_keepalive probes = {1, TAC__TCP_QUIET_SECONDS * 1000,
                                   (TAC__TCP_SILENT_SECONDS - TAC__TCP_QUIET_SECONDS) * 100};
    DWORD seconds = TAC__TCP_SILENT_SECONDS;
    WSAIoctl(socket_of(tcp), SIO_KEEPALIVE_VALS, &probes, sizeof probes, NULL, 0, &(DWORD){0}, NULL,
             NULL);
    setsockopt(socket_of(tcp), IPPROTO_TCP, TCP_MAXRT, (const char *)&seconds, sizeof seconds);
}

bool tac__tcp_is_silent(const uv_tcp_t *tcp) {
    (void)tcp;
    return false;
}

/* Windows does not tell. It goes on sending after the socket is closed. */
ssize_t tac__tcp_unsent(const uv_tcp_t *tcp) {
    (void)tcp;
    return 0;
}

const char *tac__stream_error(int code) {
    return code == UV_ENOTSUP ? "serial lines, pipes and Unix sockets are left out on Windows"
                              : uv_strerror(code);
}

#pragma GCC diagnostic ignored "-Wunused-parameter"

size_t tac__unix_path_max(void) {
    return MAX_PATH;
}

int tac__unix_listen(uv_pipe_t *pipe, const char *path) {
    return UV_ENOTSUP;
}

int tac__unix_connect(uv_pipe_t *pipe, const char *path) {
    return UV_ENOTSUP;
}

int tac__descriptor_open(tac__descriptor *copy, uv_loop_t *loop, uv_file original, bool writes) {
    return UV_ENOTSUP;
}

void tac__descriptor_close(tac__descriptor *copy) {}

int tac__serial_open(tac__serial **line, const char *path, unsigned baud) {
    return UV_ENOTSUP;
}

int tac__serial_descriptor(const tac__serial *line) {
    return -1;
}

size_t tac__serial_unsent(const tac__serial *line) {
    return 0;
}

void tac__serial_close(tac__serial *line) {}
