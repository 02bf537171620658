#include "os/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

/* Unix sockets. */

const char *tac__stream_error(int code) {
    return uv_strerror(code);
}

size_t tac__unix_path_max(void) {
    return sizeof(struct sockaddr_un){0}.sun_path - 1;
}

static struct sockaddr_un name_of(const char *path) {
    struct sockaddr_un name = {.sun_family = AF_UNIX};
    snprintf(name.sun_path, sizeof name.sun_path, "%s", path);
    return name;
}

static int new_socket(void) {
    int fd = socket(AF_UNIX, SOCK_STREAM, 0);
    if (fd < 0)
        return -errno;
    fcntl(fd, F_SETFD, FD_CLOEXEC);
    fcntl(fd, F_SETFL, O_NONBLOCK);
    return fd;
}

static int close_for_errno(int fd) {
    int failure = -errno;
    close(fd);
    return failure;
}

/* These two return the socket, or an error. */

static int connect_to(struct sockaddr_un name) {
    int fd = new_socket();
    if (fd >= 0 && connect(fd, (struct sockaddr *)&name, sizeof name))
        return close_for_errno(fd);
    return fd;
}

/* On Linux, bind() gives the file the socket's own mode. Elsewhere it is changed before anybody
 * can connect. */
static int listen_at(struct sockaddr_un name) {
    int fd = new_socket();
    if (fd < 0)
        return fd;
    fchmod(fd, S_IRUSR | S_IWUSR);
    if (bind(fd, (struct sockaddr *)&name, sizeof name))
        return close_for_errno(fd);
#ifndef __linux__
    if (chmod(name.sun_path, S_IRUSR | S_IWUSR))
        return close_for_errno(fd);
#endif
    return listen(fd, SOMAXCONN) ? close_for_errno(fd) : fd;
}

static int adopt(uv_pipe_t *pipe, int fd) {
    int failure = fd < 0 ? fd : uv_pipe_open(pipe, fd);
    if (failure && fd >= 0)
        close(fd);
    return failure;
}

static int remove_if_stale(const char *path) {
    struct stat file;
    if (lstat(path, &file))
        return errno == ENOENT ? 0 : -errno;
    if (!S_ISSOCK(file.st_mode))
        return UV_ENOTSOCK;
    int probe = connect_to(name_of(path));
    if (probe >= 0)
        close(probe);
    if (probe != UV_ECONNREFUSED)
        return UV_EADDRINUSE;
    return unlink(path) ? -errno : 0;
}

/* Between bind() and listen() a socket looks stale, so servers that start together take turns.
 * Any program can hold this lock, hence the bounded wait. Returns the descriptor to close. */
static int lock_folder(struct sockaddr_un name) {
    enum { MAX_WAIT_MS = 1000 };
    int folder = open(dirname(name.sun_path), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    for (int waited = 0; folder >= 0 && waited < MAX_WAIT_MS; waited++) {
        if (!flock(folder, LOCK_EX | LOCK_NB) || errno != EWOULDBLOCK)
            break;
        uv_sleep(1);
    }
    return folder;
}

int tac__unix_listen(uv_pipe_t *pipe, const char *path) {
    int lock = lock_folder(name_of(path));
    int failure = remove_if_stale(path);
    if (!failure)
        failure = adopt(pipe, listen_at(name_of(path)));
    if (lock >= 0)
        close(lock);
    return failure;
}

int tac__unix_connect(uv_pipe_t *pipe, const char *path) {
    return adopt(pipe, connect_to(name_of(path)));
}

/* TCP. */

static int descriptor_of(const uv_tcp_t *tcp) {
    int fd = -1;
    uv_fileno((const uv_handle_t *)tcp, &fd);
    return fd;
}

void tac__tcp_probe(uv_tcp_t *tcp) {
    int interval = 1;
    int probes = TAC__TCP_SILENT_SECONDS - TAC__TCP_QUIET_SECONDS;
    uv_tcp_keepalive(tcp, 1, TAC__TCP_QUIET_SECONDS);
    setsockopt(descriptor_of(tcp), IPPROTO_TCP, TCP_KEEPINTVL, &interval, sizeof interval);
    setsockopt(descriptor_of(tcp), IPPROTO_TCP, TCP_KEEPCNT, &probes, sizeof probes);
#ifdef TCP_RXT_CONNDROPTIME /* macOS ends a silent connection by itself */
    int seconds = TAC__TCP_SILENT_SECONDS;
    setsockopt(descriptor_of(tcp), IPPROTO_TCP, TCP_RXT_CONNDROPTIME, &seconds, sizeof seconds);
#endif
}

#ifdef __linux__
static struct tcp_info info_of(const uv_tcp_t *tcp) {
    struct tcp_info info = {0};
    getsockopt(descriptor_of(tcp), IPPROTO_TCP, TCP_INFO, &info, &(socklen_t){sizeof info});
    return info;
}

/* TCP_USER_TIMEOUT would also end a peer that only pauses. A paused peer is probed at long
 * intervals, so one probe that is still on its way proves nothing. */
bool tac__tcp_is_silent(const uv_tcp_t *tcp) {
    struct tcp_info info = info_of(tcp);
    return info.tcpi_retransmits + info.tcpi_probes > 1 &&
           info.tcpi_last_ack_recv >= TAC__TCP_SILENT_SECONDS * 1000;
}

ssize_t tac__tcp_unsent(const uv_tcp_t *tcp) {
    bool is_closed = info_of(tcp).tcpi_state == TCP_CLOSE;
    int count = 0;
    ioctl(descriptor_of(tcp), TIOCOUTQ, &count);
    return count && is_closed ? UV_EPIPE : count;
}
#else
bool tac__tcp_is_silent(const uv_tcp_t *tcp) {
    (void)tcp;
    return false;
}

ssize_t tac__tcp_unsent(const uv_tcp_t *tcp) {
    int count = 0;
    getsockopt(descriptor_of(tcp), SOL_SOCKET, SO_NWRITE, &count, &(socklen_t){sizeof count});
    return count;
}
#endif
