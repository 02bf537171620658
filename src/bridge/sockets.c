#include "bridge/sockets.h"

#include "base/error.h"
#include "base/memory.h"
#include "os/stream.h"

#include <stdio.h>
#include <string.h>

/* A function here that returns an `int` returns 0, or an error of libuv. */

enum { CONNECT_MS = 5000, PENDING = 1 };

typedef union ip_name {
    struct sockaddr any;
    struct sockaddr_in ipv4;
    struct sockaddr_in6 ipv6;
} ip_name;

void tac__socket_init(tac__socket *socket, uv_loop_t *loop, const tac__address *address) {
    if (address->is_unix) {
        uv_pipe_init(loop, &socket->pipe, 0);
    } else {
        uv_tcp_init(loop, &socket->tcp);
        uv_tcp_nodelay(&socket->tcp, 1);
    }
}

static uint16_t *port_of(ip_name *name) {
    return name->any.sa_family == AF_INET ? &name->ipv4.sin_port : &name->ipv6.sin6_port;
}

/* Prefers IPv4, so that `localhost` means the same on every machine. */
static int look_up(uv_loop_t *loop, const tac__address *address, ip_name *name) {
    uv_getaddrinfo_t request;
    int failure = uv_getaddrinfo(loop, &request, NULL, address->name, NULL,
                                 &(struct addrinfo){.ai_socktype = SOCK_STREAM});
    if (failure)
        return failure;
    const struct addrinfo *best = request.addrinfo;
    while (best->ai_family != AF_INET && best->ai_next)
        best = best->ai_next;
    memcpy(name, best->ai_addr, best->ai_addrlen);
    uv_freeaddrinfo(request.addrinfo);
    *port_of(name) = htons(address->port);
    return 0;
}

static tac_status explain(int failure, const char *action, const tac__address *address,
                          tac_error *error) {
    if (!failure)
        return TAC_OK;
    const char *cause = tac__stream_error(failure);
    if (failure == UV_ENOTSOCK)
        cause = "a file that is not a socket has that name";
    else if (failure == UV_ETIMEDOUT)
        cause = "no answer within 5 s";
    char text[TAC__ADDRESS_TEXT_SIZE];
    tac__address_format(address, text);
    return tac__error_set(error, TAC_ERR_IO, "cannot %s %s: %s", action, text, cause);
}

/* Listening. */

static int listen_on_port(tac__socket *socket, tac__address *address, uv_connection_cb on_caller) {
    bool is_udp = socket->handle.type == UV_UDP;
    ip_name name;
    int size = sizeof name;
    int failure = look_up(socket->handle.loop, address, &name);
    if (!failure)
        failure = is_udp ? uv_udp_bind(&socket->udp, &name.any, 0)
                         : uv_tcp_bind(&socket->tcp, &name.any, 0);
    if (!failure && !is_udp)
        failure = uv_listen(&socket->stream, SOMAXCONN, on_caller);
    if (!failure)
        failure = is_udp ? uv_udp_getsockname(&socket->udp, &name.any, &size)
                         : uv_tcp_getsockname(&socket->tcp, &name.any, &size);
    if (!failure)
        address->port = ntohs(*port_of(&name));
    return failure;
}

static int identify(const char *path, uv_stat_t *file) {
    uv_fs_t request;
    int failure = uv_fs_lstat(NULL, &request, path, NULL);
    *file = failure ? (uv_stat_t){0} : request.statbuf;
    uv_fs_req_cleanup(&request);
    return failure;
}

static int listen_on_path(tac__socket *socket, const char *path, uv_stat_t *file,
                          uv_connection_cb on_caller) {
    int failure = tac__unix_listen(&socket->pipe, path);
    if (!failure)
        failure = identify(path, file);
    return failure ? failure : uv_listen(&socket->stream, SOMAXCONN, on_caller);
}

tac_status tac__socket_listen(tac__socket *socket, tac__address *address, uv_stat_t *file,
                              uv_connection_cb on_caller, tac_error *error) {
    *file = (uv_stat_t){0};
    int failure = address->is_unix ? listen_on_path(socket, address->name, file, on_caller)
                                   : listen_on_port(socket, address, on_caller);
    return explain(failure, "listen on", address, error);
}

void tac__socket_unlink(const tac__address *address, const uv_stat_t *file) {
    uv_stat_t now;
    if (file->st_ino && !identify(address->name, &now) && now.st_dev == file->st_dev &&
        now.st_ino == file->st_ino)
        remove(address->name);
}

/* Connecting. */

typedef struct {
    uv_connect_t request;
    uv_timer_t timer;
    int result;
} attempt;

static void on_connected(uv_connect_t *request, int status) {
    TAC__CONTAINER(request, attempt, request)->result = status;
    uv_stop(request->handle->loop);
}

/* Closing the socket is the only way to withdraw the request. */
static void on_timeout(uv_timer_t *timer) {
    uv_close((uv_handle_t *)TAC__CONTAINER(timer, attempt, timer)->request.handle, NULL);
}

static int connect_tcp(uv_tcp_t *tcp, const ip_name *name) {
    attempt self = {.result = PENDING};
    int failure = uv_tcp_connect(&self.request, tcp, &name->any, on_connected);
    if (failure)
        return failure;
    uv_update_time(tcp->loop);
    uv_timer_init(tcp->loop, &self.timer);
    uv_timer_start(&self.timer, on_timeout, CONNECT_MS, 0);
    while (self.result == PENDING)
        uv_run(tcp->loop, UV_RUN_ONCE);
    uv_close((uv_handle_t *)&self.timer, NULL);
    uv_run(tcp->loop, UV_RUN_NOWAIT); /* completes the closing */
    return uv_is_closing((uv_handle_t *)tcp) ? UV_ETIMEDOUT : self.result;
}

static int connect_to_port(tac__socket *socket, const tac__address *address) {
    ip_name name;
    int failure = look_up(socket->handle.loop, address, &name);
    if (failure)
        return failure;
    return socket->handle.type == UV_UDP ? uv_udp_connect(&socket->udp, &name.any)
                                         : connect_tcp(&socket->tcp, &name);
}

static int connect_to_path(uv_pipe_t *pipe, const char *path) {
    enum { RETRY_MS = 10, NS_PER_MS = 1000000 };
    uint64_t deadline = uv_hrtime() + (uint64_t)CONNECT_MS * NS_PER_MS;
    do {
        int failure = tac__unix_connect(pipe, path);
        if (failure != UV_EAGAIN)
            return failure;
        uv_sleep(RETRY_MS);
    } while (uv_hrtime() < deadline);
    return UV_ETIMEDOUT;
}

tac_status tac__socket_connect(tac__socket *socket, const tac__address *address, tac_error *error) {
    int failure = address->is_unix ? connect_to_path(&socket->pipe, address->name)
                                   : connect_to_port(socket, address);
    return explain(failure, "connect to", address, error);
}
