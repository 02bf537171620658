#include "bridge/channel.h"

#include "base/error.h"
#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <termios.h>
#include <unistd.h>

static void close_fd(int *fd) {
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

static int copy_of(int fd) {
    return fcntl(fd, F_DUPFD_CLOEXEC, 0);
}

static bool set_blocking(int fd, bool blocks) {
    int flags = fcntl(fd, F_GETFL);
    return flags >= 0 && fcntl(fd, F_SETFL, blocks ? flags & ~O_NONBLOCK : flags | O_NONBLOCK) == 0;
}

/* Each direction has a descriptor of its own, so that either can end alone. */
static bool use_copies(tac__channel *channel, int in, int out) {
    close_fd(&channel->in);
    close_fd(&channel->out);
    channel->in = copy_of(in);
    channel->out = copy_of(out);
    return channel->in >= 0 && channel->out >= 0 && set_blocking(in, false) &&
           set_blocking(out, false);
}

/* O_NONBLOCK is shared by all copies of a descriptor, in other processes too, so it is put back. */
static bool borrow(int *borrowed, int fd) {
    int flags = fcntl(fd, F_GETFL);
    if (flags < 0)
        return false;
    if (flags & O_NONBLOCK)
        return true;
    *borrowed = copy_of(fd);
    return *borrowed >= 0;
}

static void close_descriptors(tac__channel *channel) {
    close_fd(&channel->in);
    close_fd(&channel->out);
    for (size_t i = 0; i < TAC__LENGTH(channel->borrowed); i++) {
        if (channel->borrowed[i] >= 0)
            set_blocking(channel->borrowed[i], true);
        close_fd(&channel->borrowed[i]);
    }
}

/* A device that loses power never closes its connection. Without the probes, that would keep a
 * server from accepting any other, even from the same device. Failure means that it is not TCP. */
static void tune_tcp(int fd) {
    enum { QUIET_SECONDS = 5, PROBES = 10 };
    setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    setsockopt(fd, IPPROTO_TCP, TCP_KEEPIDLE, &(int){QUIET_SECONDS}, sizeof(int));
    setsockopt(fd, IPPROTO_TCP, TCP_KEEPINTVL, &(int){1}, sizeof(int));
    setsockopt(fd, IPPROTO_TCP, TCP_KEEPCNT, &(int){PROBES}, sizeof(int));
    setsockopt(fd, SOL_SOCKET, SO_KEEPALIVE, &(int){1}, sizeof(int));
}

static bool adopt(tac__channel *channel, int fd) {
    tune_tcp(fd);
    bool is_adopted = use_copies(channel, fd, fd);
    close(fd);
    return is_adopted;
}

static tac_status fail_to_open(const tac_far_end *end, tac_error *error) {
    return tac__error_set(error, TAC_ERR_IO, "cannot open %s: %s", end->address,
                          errno == ENOTTY ? "it is not a serial line" : tac__system_error(errno));
}

static tac_status open_serial(tac__channel *channel, const tac_far_end *end, tac_error *error) {
    int fd = open(end->address, O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    struct termios mode;
    if (fd < 0 || !adopt(channel, fd) || tcgetattr(channel->in, &mode))
        return fail_to_open(end, error);
    cfmakeraw(&mode);
    mode.c_cflag = (mode.c_cflag & ~(tcflag_t)(CSTOPB | CRTSCTS)) | CLOCAL | CREAD;
    mode.c_iflag &= ~(tcflag_t)IXOFF;
    if (end->baud && cfsetspeed(&mode, end->baud))
        return tac__error_set(error, TAC_ERR_ARGUMENT,
                              "cannot open %s: %u baud is not a standard speed", end->address,
                              end->baud);
    return tcsetattr(channel->in, TCSANOW, &mode) ? fail_to_open(end, error) : TAC_OK;
}

static tac_status open_socket(tac__channel *channel, const tac_far_end *end, tac_error *error) {
    int fd = -1;
    tac_status status;
    if (end->medium == TAC_UDP_SERVER) {
        status = tac__listener_open_udp(&channel->listener, end->address, error);
        fd = channel->listener.socket;
        channel->listener.socket = -1;
    } else {
        int type = end->medium == TAC_UDP_CLIENT ? SOCK_DGRAM : SOCK_STREAM;
        status = tac__socket_connect(&fd, end->address, type, error);
    }
    if (status)
        return status;
    return adopt(channel, fd) ? TAC_OK : fail_to_open(end, error);
}

static tac_status open_pipes(tac__channel *channel, const tac_far_end *end, tac_error *error) {
    if (!borrow(&channel->borrowed[0], end->from_peer) ||
        !borrow(&channel->borrowed[1], end->to_peer) ||
        !use_copies(channel, end->from_peer, end->to_peer))
        return fail_to_open(end, error);
    return TAC_OK;
}

static tac_status open_medium(tac__channel *channel, const tac_far_end *end, tac_error *error) {
    switch (end->medium) {
    case TAC_STREAM_SERVER:
        return tac__listener_open(&channel->listener, end->address, error);
    case TAC_SERIAL:
        return open_serial(channel, end, error);
    case TAC_PIPES:
        return open_pipes(channel, end, error);
    default:
        return open_socket(channel, end, error);
    }
}

tac_status tac__channel_open(tac__channel *channel, const tac_far_end *end, tac_error *error) {
    *channel = (tac__channel){end->medium, .listener.socket = -1, .in = -1, .out = -1,
                              .borrowed = {-1, -1}};
    tac_status status = open_medium(channel, end, error);
    if (status)
        close_descriptors(channel);
    return status;
}

void tac__channel_close(tac__channel *channel) {
    tac__listener_unlink(&channel->listener);
    close_fd(&channel->listener.socket);
    close_descriptors(channel);
}

static bool is_temporary(int error) {
    return error == EAGAIN || error == EINTR;
}

int tac__channel_accept(tac__channel *channel) {
    int fd = accept4(channel->listener.socket, NULL, NULL, SOCK_CLOEXEC);
    if (fd < 0)
        return is_temporary(errno) ? TAC__WOULD_BLOCK : TAC__NO_PEER;
    return adopt(channel, fd) ? 0 : TAC__NO_PEER;
}

/* An error on a datagram socket only says that an earlier datagram found nobody. */
static ssize_t read_datagram(tac__channel *channel, void *data, size_t size) {
    socklen_t sender_size = sizeof channel->sender;
    ssize_t count =
        recvfrom(channel->in, data, size, 0, (struct sockaddr *)&channel->sender, &sender_size);
    if (count < 0)
        return TAC__WOULD_BLOCK;
    channel->sender_size = sender_size;
    return count;
}

ssize_t tac__channel_read(tac__channel *channel, void *data, size_t size) {
    if (tac__carries_datagrams(channel->medium))
        return read_datagram(channel, data, size);
    ssize_t count = read(channel->in, data, size);
    if (count > 0)
        return count;
    if (count < 0 && is_temporary(errno))
        return TAC__WOULD_BLOCK;
    close_fd(&channel->in);
    return TAC__NO_PEER;
}

ssize_t tac__channel_write(tac__channel *channel, const void *data, size_t size) {
    bool replies = channel->medium == TAC_UDP_SERVER;
    if (channel->out < 0 || (replies && !channel->sender_size))
        return TAC__NO_PEER;
    ssize_t count = replies ? sendto(channel->out, data, size, 0,
                                     (struct sockaddr *)&channel->sender, channel->sender_size)
                            : write(channel->out, data, size);
    if (count >= 0)
        return count;
    if (is_temporary(errno))
        return TAC__WOULD_BLOCK;
    if (!tac__carries_datagrams(channel->medium))
        close_fd(&channel->out);
    return TAC__NO_PEER;
}
