#include "os/serial.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#ifdef __linux__
#include <asm/termbits.h> /* since <termios.h> has only a few fixed speeds */

#pragma GCC diagnostic ignored "-Wsign-conversion" /* musl's ioctl() takes an int */

typedef struct termios2 line_mode;

/* musl does not define these. */
#define GET_MODE _IOR('T', 0x2A, line_mode)
#define SET_MODE _IOW('T', 0x2B, line_mode)
#define SET_MODE_WHEN_SENT _IOW('T', 0x2C, line_mode)

/* Programs that read the speed with cfgetospeed() know only these codes. */
static tcflag_t code_of(unsigned baud) {
#define SPEED(baud) \
    { baud, B##baud }
    static const struct {
        unsigned baud;
        tcflag_t code;
    } speeds[] = {SPEED(300),    SPEED(600),    SPEED(1200),  SPEED(2400),  SPEED(4800),
                  SPEED(9600),   SPEED(19200),  SPEED(38400), SPEED(57600), SPEED(115200),
                  SPEED(230400), SPEED(460800), SPEED(921600)};
    for (size_t i = 0; i < sizeof speeds / sizeof *speeds; i++)
        if (speeds[i].baud == baud)
            return speeds[i].code;
    return BOTHER;
}
#else
#include <termios.h>

typedef struct termios line_mode;

#define GET_MODE TIOCGETA
#define SET_MODE TIOCSETA
#define SET_MODE_WHEN_SENT TIOCSETAW
#endif

struct tac__serial {
    int fd;
    line_mode found;
};

static line_mode raw_mode(line_mode mode, unsigned baud) {
    mode.c_iflag = 0;
    mode.c_oflag = 0;
    mode.c_lflag = 0;
    mode.c_cflag &= ~(tcflag_t)(CSIZE | PARENB | CSTOPB | CRTSCTS);
    mode.c_cflag |= CS8 | CLOCAL | CREAD;
    mode.c_cc[VMIN] = 1;
    mode.c_cc[VTIME] = 0;
    if (!baud)
        return mode;
    mode.c_ispeed = baud;
    mode.c_ospeed = baud;
#ifdef __linux__
    mode.c_cflag = (mode.c_cflag & ~(tcflag_t)(CBAUD | CIBAUD)) | code_of(baud);
#endif
    return mode;
}

/* A driver that cannot make the speed picks another, and says so only when it is asked. */
static int set_mode(const tac__serial *line, unsigned baud) {
    line_mode mode = raw_mode(line->found, baud);
    if (ioctl(line->fd, SET_MODE, &mode) || ioctl(line->fd, GET_MODE, &mode))
        return -errno;
    return baud && llabs((long long)mode.c_ospeed - baud) > baud / 50 ? -ERANGE : 0;
}

int tac__serial_open(tac__serial **line, const char *path, unsigned baud) {
    tac__serial opened = {.fd = open(path, O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC)};
    if (opened.fd < 0)
        return -errno;
    int failure = ioctl(opened.fd, GET_MODE, &opened.found) ? -ENOTTY : 0;
    *line = failure ? NULL : malloc(sizeof opened);
    if (!*line) {
        close(opened.fd);
        return failure ? failure : -ENOMEM;
    }
    **line = opened;
    return set_mode(*line, baud);
}

int tac__serial_descriptor(const tac__serial *line) {
    return line->fd;
}

size_t tac__serial_unsent(const tac__serial *line) {
    int count = 0;
    ioctl(line->fd, TIOCOUTQ, &count);
    return (size_t)count;
}

/* The last few bytes may be in the device itself, and must leave at the speed they were meant for.
 */
void tac__serial_close(tac__serial *line) {
    if (!line)
        return;
    if (tac__serial_unsent(line) || ioctl(line->fd, SET_MODE_WHEN_SENT, &line->found))
        ioctl(line->fd, SET_MODE, &line->found);
    close(line->fd);
    free(line);
}
