#include "bridge/line.h"

#include "base/error.h"

#include <errno.h>
#include <netinet/tcp.h>
#include <termios.h>
#include <unistd.h>
#include <uv.h>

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
static bool use_copies(tac__line *line, int in, int out) {
    shut(&line->in);
    shut(&line->out);
    return (line->in = unblocked_copy(in)) >= 0 && (line->out = unblocked_copy(out)) >= 0;
}

static bool adopt(tac__line *line, int fd) {
    setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int)); /* only TCP takes it */
    bool is_adopted = use_copies(line, fd, fd);
    close(fd);
    return is_adopted;
}

static tac_status refuse(const tac_far_end *end, tac_error *error) {
    return tac__error_set(error, TAC_ERR_IO, "cannot open %s: %s", end->address,
                          errno == ENOTTY ? "it is not a serial line"
                                          : uv_strerror(uv_translate_sys_error(errno)));
}

static tac_status open_serial(tac__line *line, const tac_far_end *end, tac_error *error) {
    int fd = open(end->address, O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    struct termios mode;
    if (fd < 0 || !adopt(line, fd) || tcgetattr(line->in, &mode))
        return refuse(end, error);
    cfmakeraw(&mode);
    mode.c_cflag = (mode.c_cflag & ~(tcflag_t)(CSTOPB | CRTSCTS)) | CLOCAL | CREAD;
    mode.c_iflag &= ~(tcflag_t)IXOFF;
    if (end->baud && cfsetspeed(&mode, end->baud))
        return tac__error_set(error, TAC_ERR_ARGUMENT,
                              "cannot open %s: %u baud is not a standard speed", end->address,
                              end->baud);
    return tcsetattr(line->in, TCSANOW, &mode) ? refuse(end, error) : TAC_OK;
}

static tac_status open_socket(tac__line *line, const tac_far_end *end, tac_error *error) {
    int fd = -1;
    tac_status status;
    if (end->medium == TAC_UDP_SERVER) {
        status = tac__listener_open_udp(&line->listener, end->address, error);
        fd = line->listener.socket;
        line->listener.socket = -1;
    } else {
        int type = end->medium == TAC_UDP_CLIENT ? SOCK_DGRAM : SOCK_STREAM;
        status = tac__dial(&fd, end->address, type, error);
    }
    return status || adopt(line, fd) ? status : refuse(end, error);
}

static tac_status open_medium(tac__line *line, const tac_far_end *end, tac_error *error) {
    switch (end->medium) {
    case TAC_STREAM_SERVER:
        return tac__listener_open(&line->listener, end->address, error);
    case TAC_SERIAL:
        return open_serial(line, end, error);
    case TAC_PIPES:
        return use_copies(line, end->from_peer, end->to_peer) ? TAC_OK : refuse(end, error);
    default:
        return open_socket(line, end, error);
    }
}

tac_status tac__line_open(tac__line *line, const tac_far_end *end, tac_error *error) {
    *line = (tac__line){end->medium, .listener.socket = -1, .in = -1, .out = -1};
    tac_status status = open_medium(line, end, error);
    if (status) {
        shut(&line->in);
        shut(&line->out);
    }
    return status;
}

void tac__line_close(tac__line *line) {
    tac__listener_unlink(&line->listener);
    shut(&line->listener.socket);
    shut(&line->in);
    shut(&line->out);
}

static bool is_passing(int error) {
    return error == EAGAIN || error == EINTR;
}

int tac__line_accept(tac__line *line) {
    int fd = accept4(line->listener.socket, NULL, NULL, SOCK_CLOEXEC);
    if (fd < 0)
        return is_passing(errno) ? TAC__NOT_NOW : TAC__NO_PEER;
    return adopt(line, fd) ? 0 : TAC__NO_PEER;
}

/* An error on a datagram socket only says that an earlier datagram found nobody. */
static ssize_t read_datagram(tac__line *line, void *data, size_t size) {
    socklen_t sender_size = sizeof line->sender;
    ssize_t got = recvfrom(line->in, data, size, 0, (struct sockaddr *)&line->sender, &sender_size);
    if (got < 0)
        return TAC__NOT_NOW;
    line->sender_size = sender_size;
    return got;
}

ssize_t tac__line_read(tac__line *line, void *data, size_t size) {
    if (tac__carries_datagrams(line->medium))
        return read_datagram(line, data, size);
    ssize_t got = read(line->in, data, size);
    if (got > 0)
        return got;
    if (got < 0 && is_passing(errno))
        return TAC__NOT_NOW;
    shut(&line->in);
    return TAC__NO_PEER;
}

ssize_t tac__line_write(tac__line *line, const void *data, size_t size) {
    bool replies = line->medium == TAC_UDP_SERVER;
    if (line->out < 0 || (replies && !line->sender_size))
        return TAC__NO_PEER;
    ssize_t put = replies ? sendto(line->out, data, size, 0, (struct sockaddr *)&line->sender,
                                   line->sender_size)
                          : write(line->out, data, size);
    if (put >= 0)
        return put;
    if (is_passing(errno))
        return TAC__NOT_NOW;
    if (!tac__carries_datagrams(line->medium))
        shut(&line->out);
    return TAC__NO_PEER;
}
