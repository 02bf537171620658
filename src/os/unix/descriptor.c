#include "os/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/epoll.h>
#include <sys/ioctl.h>

#pragma GCC diagnostic ignored "-Wsign-conversion" /* musl's ioctl() takes an int */

/* Of devices, a loop can wait for /dev/hidraw0, but not for /dev/null. */
static bool can_wait_for(int fd) {
    int probe = epoll_create1(EPOLL_CLOEXEC);
    bool can = epoll_ctl(probe, EPOLL_CTL_ADD, fd, &(struct epoll_event){0}) == 0;
    close(probe);
    return can;
}

/* All copies of a descriptor share O_NONBLOCK, so a bridge on standard output would make printf()
 * fail whenever the pipe or the terminal is full. Opening it anew avoids that. It would not do for
 * the master of a pseudo-terminal, nor for reading a FIFO, whose end might be missed. */
static int reopen(int fd, bool writes) {
    struct stat node;
    bool is_pipe = fstat(fd, &node) == 0 && S_ISFIFO(node.st_mode);
    bool is_terminal = isatty(fd) && ioctl(fd, TIOCGPTN, &(int){0}) != 0;
    if (!is_terminal && !(is_pipe && writes))
        return -1;
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    return open(path, (writes ? O_WRONLY : O_RDONLY) | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
}
#else
static bool can_wait_for(int fd) {
    return uv_guess_handle(fd) != UV_FILE;
}

static int reopen(int fd, bool writes) {
    (void)fd;
    (void)writes;
    return -1;
}
#endif

int tac__descriptor_open(tac__descriptor *copy, uv_loop_t *loop, uv_file original, bool writes) {
    int flags = fcntl(original, F_GETFL);
    if (flags < 0 || (flags & O_ACCMODE) == (writes ? O_RDONLY : O_WRONLY))
        return UV_EBADF;
    copy->file = reopen(original, writes);
    bool is_shared = copy->file < 0;
    if (is_shared)
        copy->file = fcntl(original, F_DUPFD_CLOEXEC, 0);
    if (copy->file < 0)
        return -errno;
    copy->use = TAC__AS_FILE;
    if (!can_wait_for(copy->file))
        return 0;
    copy->was_blocking = is_shared && !(flags & O_NONBLOCK);
    uv_pipe_init(loop, &copy->stream, 0);
    int failure = uv_pipe_open(&copy->stream, copy->file);
    if (!failure)
        copy->use = TAC__AS_STREAM;
    return failure;
}

void tac__descriptor_close(tac__descriptor *copy) {
    if (copy->was_blocking)
        fcntl(copy->file, F_SETFL, fcntl(copy->file, F_GETFL) & ~O_NONBLOCK);
    if (copy->use == TAC__AS_FILE)
        close(copy->file);
}
