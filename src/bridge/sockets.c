#include "bridge/sockets.h"

#include "base/error.h"

#include <errno.h>
#include <libgen.h>
#include <string.h>
#include <sys/file.h>
#include <sys/un.h>
#include <unistd.h>
#include <uv.h>

/* A function here that returns text returns why it failed, or NULL. */

typedef union socket_name {
    struct sockaddr any;
    struct sockaddr_in ipv4;
    struct sockaddr_in6 ipv6;
    struct sockaddr_un local;
} socket_name;

static int new_socket(int family, int type) {
    return socket(family, type | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
}

static in_port_t *port_of(socket_name *name) {
    return name->any.sa_family == AF_INET ? &name->ipv4.sin_port : &name->ipv6.sin6_port;
}

/* Prefers IPv4, so that `localhost` means the same on every machine. */
static const char *resolve(const char *host, socket_name *name, socklen_t *size) {
    struct addrinfo *found;
    int failure = getaddrinfo(host, NULL, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
    if (failure)
        return gai_strerror(failure);
    const struct addrinfo *best = found;
    while (best->ai_family != AF_INET && best->ai_next)
        best = best->ai_next;
    *size = best->ai_addrlen;
    memcpy(name, best->ai_addr, *size);
    freeaddrinfo(found);
    return NULL;
}

static const char *look_up(const tac__address *address, socket_name *name, socklen_t *size) {
    *name = (socket_name){.local.sun_family = AF_UNIX};
    *size = sizeof name->local;
    if (address->is_unix) {
        memcpy(name->local.sun_path, address->name, sizeof name->local.sun_path);
        return NULL;
    }
    const char *cause = resolve(address->name, name, size);
    if (!cause)
        *port_of(name) = htons(address->port);
    return cause;
}

/* SO_REUSEADDR lets a TCP server restart at once. For UDP, it would let two servers share a port.
 */
static const char *listen_on_port(tac__listener *listener, int type) {
    socket_name name;
    socklen_t size;
    const char *cause = look_up(&listener->address, &name, &size);
    if (cause)
        return cause;
    int is_stream = type == SOCK_STREAM;
    int fd = new_socket(name.any.sa_family, type);
    listener->socket = fd;
    if (fd < 0 || setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &is_stream, sizeof is_stream) ||
        bind(fd, &name.any, size) || (is_stream && listen(fd, SOMAXCONN)) ||
        getsockname(fd, &name.any, &size))
        return tac__system_error(errno);
    listener->address.port = ntohs(*port_of(&name));
    return NULL;
}

static const char *remove_if_stale(const socket_name *name) {
    struct stat file;
    if (lstat(name->local.sun_path, &file))
        return errno == ENOENT ? NULL : tac__system_error(errno);
    if (!S_ISSOCK(file.st_mode))
        return "a file that is not a socket has that name";
    int probe = new_socket(AF_UNIX, SOCK_STREAM);
    if (probe < 0)
        return tac__system_error(errno);
    bool is_stale = connect(probe, &name->any, sizeof name->local) && errno == ECONNREFUSED;
    close(probe);
    if (!is_stale)
        return "address already in use";
    return unlink(name->local.sun_path) ? tac__system_error(errno) : NULL;
}

/* Between bind() and listen() a socket looks stale, so servers that start together take turns.
 * Any program can hold this lock, hence the bounded wait. Returns the descriptor to close. */
static int lock_folder(tac__address address) {
    enum { MAX_WAIT_MS = 1000 };
    int folder = open(dirname(address.name), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    for (int waited = 0; folder >= 0 && waited < MAX_WAIT_MS; waited++) {
        if (!flock(folder, LOCK_EX | LOCK_NB) || errno != EWOULDBLOCK)
            break;
        uv_sleep(1);
    }
    return folder;
}

static const char *bind_to_path(tac__listener *listener) {
    socket_name name;
    socklen_t size;
    look_up(&listener->address, &name, &size);
    const char *cause = remove_if_stale(&name);
    if (cause)
        return cause;
    int fd = new_socket(AF_UNIX, SOCK_STREAM);
    listener->socket = fd;
    /* bind() gives the file the socket's own mode, so it is never open to others. */
    if (fd < 0 || fchmod(fd, S_IRUSR | S_IWUSR) || bind(fd, &name.any, size) ||
        listen(fd, SOMAXCONN) || lstat(name.local.sun_path, &listener->file))
        return tac__system_error(errno);
    return NULL;
}

static const char *listen_on_path(tac__listener *listener) {
    int lock = lock_folder(listener->address);
    const char *cause = bind_to_path(listener);
    if (lock >= 0)
        close(lock);
    return cause;
}

static tac_status open_as(tac__listener *listener, const char *address, int type,
                          tac_error *error) {
    *listener = (tac__listener){.socket = -1};
    tac_status status = tac__address_parse(&listener->address, address, error);
    if (status != TAC_OK)
        return status;
    const char *cause =
        listener->address.is_unix ? listen_on_path(listener) : listen_on_port(listener, type);
    if (!cause)
        return TAC_OK;
    if (listener->socket >= 0)
        close(listener->socket);
    return tac__error_set(error, TAC_ERR_IO, "cannot listen on %s: %s", address, cause);
}

tac_status tac__listener_open(tac__listener *listener, const char *address, tac_error *error) {
    return open_as(listener, address, SOCK_STREAM, error);
}

tac_status tac__listener_open_udp(tac__listener *listener, const char *address, tac_error *error) {
    return open_as(listener, address, SOCK_DGRAM, error);
}

/* When its time runs out, connect() gives EINPROGRESS on TCP, and EAGAIN on a Unix socket. */
static const char *connect_to(const tac__address *address, int type, int *fd) {
    static const struct timeval timeout = {.tv_sec = 5};
    socket_name name;
    socklen_t size;
    const char *cause = look_up(address, &name, &size);
    if (cause)
        return cause;
    *fd = socket(name.any.sa_family, type | SOCK_CLOEXEC, 0);
    if (*fd < 0 || setsockopt(*fd, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout) ||
        connect(*fd, &name.any, size))
        return errno == EINPROGRESS || errno == EAGAIN ? "no answer within 5 s"
                                                       : tac__system_error(errno);
    return NULL;
}

tac_status tac__socket_connect(int *fd, const char *address, int type, tac_error *error) {
    tac__address parsed;
    *fd = -1;
    tac_status status = tac__address_parse(&parsed, address, error);
    if (status)
        return status;
    const char *cause = connect_to(&parsed, type, fd);
    if (!cause)
        return TAC_OK;
    if (*fd >= 0)
        close(*fd);
    return tac__error_set(error, TAC_ERR_IO, "cannot connect to %s: %s", address, cause);
}

void tac__listener_unlink(const tac__listener *listener) {
    struct stat file;
    if (listener->address.is_unix && !lstat(listener->address.name, &file) &&
        file.st_dev == listener->file.st_dev && file.st_ino == listener->file.st_ino)
        unlink(listener->address.name);
}
