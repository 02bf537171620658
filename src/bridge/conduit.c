#include "bridge/conduit.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <termios.h>
#include <unistd.h>

static void shut(int *fd) {
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

static int unblocked_copy(int fd) {
    int flags = fcntl(fd, F_GETFL);
    if (flags < 0 || fcntl(fd, F_SETFL, flags | O_NONBLOCK))
        return -1;
    return fcntl(fd, F_DUPFD_CLOEXEC, 0);
}

/* Each direction has a descriptor of its own, so that either can end alone. */
static bool use_copies(tac__conduit *conduit, int in, int out) {
    shut(&conduit->in);
    shut(&conduit->out);
    return (conduit->in = unblocked_copy(in)) >= 0 && (conduit->out = unblocked_copy(out)) >= 0;
}

/* Anything else refuses these or ignores them. A device that loses power never says goodbye, and
 * without the probes it would hold a server's one place for ever, even against itself. */
static void tune_tcp(int fd) {
    enum { QUIET_SECONDS = 5, PROBES = 10 };
    setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    setsockopt(fd, IPPROTO_TCP, TCP_KEEPIDLE, &(int){QUIET_SECONDS}, sizeof(int));
    setsockopt(fd, IPPROTO_TCP, TCP_KEEPINTVL, &(int){1}, sizeof(int));
    setsockopt(fd, IPPROTO_TCP, TCP_KEEPCNT, &(int){PROBES}, sizeof(int));
    setsockopt(fd, SOL_SOCKET, SO_KEEPALIVE, &(int){1}, sizeof(int));
}

static bool adopt(tac__conduit *conduit, int fd) {
    tune_tcp(fd);
    bool is_adopted = use_copies(conduit, fd, fd);
    close(fd);
    return is_adopted;
}

static tac_status refuse(const tac_far_end *end, tac_error *error) {
    return tac__error_set(error, TAC_ERR_IO, "cannot open %s: %s", end->address,
                          errno == ENOTTY ? "it is not a serial line" : tac__system_error(errno));
}

static tac_status open_serial(tac__conduit *conduit, const tac_far_end *end, tac_error *error) {
    int fd = open(end->address, O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    struct termios mode;
    if (fd < 0 || !adopt(conduit, fd) || tcgetattr(conduit->in, &mode))
        return refuse(end, error);
    cfmakeraw(&mode);
    mode.c_cflag = (mode.c_cflag & ~(tcflag_t)(CSTOPB | CRTSCTS)) | CLOCAL | CREAD;
    mode.c_iflag &= ~(tcflag_t)IXOFF;
    if (end->baud && cfsetspeed(&mode, end->baud))
        return tac__error_set(error, TAC_ERR_ARGUMENT,
                              "cannot open %s: %u baud is not a standard speed", end->address,
                              end->baud);
    return tcsetattr(conduit->in, TCSANOW, &mode) ? refuse(end, error) : TAC_OK;
}

static tac_status open_socket(tac__conduit *conduit, const tac_far_end *end, tac_error *error) {
    int fd = -1;
    tac_status status;
    if (end->medium == TAC_UDP_SERVER) {
        status = tac__listener_open_udp(&conduit->listener, end->address, error);
        fd = conduit->listener.socket;
        conduit->listener.socket = -1;
    } else {
        int type = end->medium == TAC_UDP_CLIENT ? SOCK_DGRAM : SOCK_STREAM;
        status = tac__dial(&fd, end->address, type, error);
    }
    return status || adopt(conduit, fd) ? status : refuse(end, error);
}

static tac_status open_medium(tac__conduit *conduit, const tac_far_end *end, tac_error *error) {
    switch (end->medium) {
    case TAC_STREAM_SERVER:
        return tac__listener_open(&conduit->listener, end->address, error);
    case TAC_SERIAL:
        return open_serial(conduit, end, error);
    case TAC_PIPES:
        return use_copies(conduit, end->from_peer, end->to_peer) ? TAC_OK : refuse(end, error);
    default:
        return open_socket(conduit, end, error);
    }
}

tac_status tac__conduit_open(tac__conduit *conduit, const tac_far_end *end, tac_error *error) {
    *conduit = (tac__conduit){end->medium, .listener.socket = -1, .in = -1, .out = -1};
    tac_status status = open_medium(conduit, end, error);
    if (status) {
        shut(&conduit->in);
        shut(&conduit->out);
    }
    return status;
}

void tac__conduit_close(tac__conduit *conduit) {
    tac__listener_unlink(&conduit->listener);
    shut(&conduit->listener.socket);
    shut(&conduit->in);
    shut(&conduit->out);
}

static bool is_passing(int error) {
    return error == EAGAIN || error == EINTR;
}

int tac__conduit_accept(tac__conduit *conduit) {
    int fd = accept4(conduit->listener.socket, NULL, NULL, SOCK_CLOEXEC);
    if (fd < 0)
        return is_passing(errno) ? TAC__NOT_NOW : TAC__NO_PEER;
    return adopt(conduit, fd) ? 0 : TAC__NO_PEER;
}

/* An error on a datagram socket only says that an earlier datagram found nobody. */
static ssize_t read_datagram(tac__conduit *conduit, void *data, size_t size) {
    socklen_t sender_size = sizeof conduit->sender;
    ssize_t got =
        recvfrom(conduit->in, data, size, 0, (struct sockaddr *)&conduit->sender, &sender_size);
    if (got < 0)
        return TAC__NOT_NOW;
    conduit->sender_size = sender_size;
    return got;
}

ssize_t tac__conduit_read(tac__conduit *conduit, void *data, size_t size) {
    if (tac__carries_datagrams(conduit->medium))
        return read_datagram(conduit, data, size);
    ssize_t got = read(conduit->in, data, size);
    if (got > 0)
        return got;
    if (got < 0 && is_passing(errno))
        return TAC__NOT_NOW;
    shut(&conduit->in);
    return TAC__NO_PEER;
}

ssize_t tac__conduit_write(tac__conduit *conduit, const void *data, size_t size) {
    bool replies = conduit->medium == TAC_UDP_SERVER;
    if (conduit->out < 0 || (replies && !conduit->sender_size))
        return TAC__NO_PEER;
    ssize_t put = replies ? sendto(conduit->out, data, size, 0, (struct sockaddr *)&conduit->sender,
                                   conduit->sender_size)
                          : write(conduit->out, data, size);
    if (put >= 0)
        return put;
    if (is_passing(errno))
        return TAC__NOT_NOW;
    if (!tac__carries_datagrams(conduit->medium))
        shut(&conduit->out);
    return TAC__NO_PEER;
}
