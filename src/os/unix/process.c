#include "os/process.h"

#include <fcntl.h>
#include <signal.h>
#include <stddef.h>
#include <sys/stat.h>
#include <unistd.h>

/* First those that ask to stop, then those that a failed write raises. */
static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ};
enum { STOP_SIGNALS = 3, SIGNALS = sizeof numbers / sizeof *numbers };

static struct sigaction borrowed[SIGNALS];

static bool is_ignored(int number) {
    struct sigaction action;
    return sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

bool tac__stop_signals_start(tac__stop_signals *signals, uv_loop_t *loop, uv_signal_cb callback) {
    for (int i = 0; i < STOP_SIGNALS; i++) {
        uv_signal_t *handle = &signals->handles[i];
        if (uv_signal_init(loop, handle) ||
            (!is_ignored(numbers[i]) && uv_signal_start(handle, callback, numbers[i])))
            return false;
        uv_unref((uv_handle_t *)handle);
    }
    return true;
}

void tac__stop_signals_stop(tac__stop_signals *signals) {
    for (int i = 0; i < STOP_SIGNALS; i++)
        uv_signal_stop(&signals->handles[i]);
}

void tac__signals_borrow(void) {
    const struct sigaction ignore = {.sa_handler = SIG_IGN};
    for (int i = 0; i < SIGNALS; i++)
        sigaction(numbers[i], i < STOP_SIGNALS ? NULL : &ignore, &borrowed[i]);
}

void tac__signals_return(void) {
    for (int i = 0; i < SIGNALS; i++)
        sigaction(numbers[i], &borrowed[i], NULL);
}

void tac__signals_block(void) {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
}

/* open() takes the lowest free number. The wrong direction makes every use fail with EBADF. */
void tac__standard_streams_reserve(void) {
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            open("/dev/null", (fd == STDIN_FILENO ? O_WRONLY : O_RDONLY) | O_CLOEXEC);
}

void tac__arguments_to_utf8(int argc, char **argv) {
    (void)argc;
    (void)argv;
}

bool tac__names_standard_output(const char *path) {
    struct stat named;
    struct stat output;
    return stat(path, &named) == 0 && fstat(STDOUT_FILENO, &output) == 0 &&
           named.st_dev == output.st_dev && named.st_ino == output.st_ino &&
           (!S_ISCHR(output.st_mode) || isatty(STDOUT_FILENO));
}

FILE *tac__standard_output_set_aside(void) {
    fflush(stdout);
    int copy = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    FILE *stream = copy < 0 ? NULL : fdopen(copy, "w");
    if (stream)
        dup2(STDERR_FILENO, STDOUT_FILENO);
    else if (copy >= 0)
        close(copy);
    return stream;
}

void tac__standard_output_put_back(FILE *stream) {
    fflush(stdout);
    dup2(fileno(stream), STDOUT_FILENO);
    fclose(stream);
}

bool tac__is_in_background(void) {
    pid_t owner = tcgetpgrp(STDERR_FILENO);
    return owner > 0 && owner != getpgrp();
}

/* A debugger is told even of a signal that is ignored. */
void tac__break_into_debugger(void) {
    struct sigaction before;
    sigaction(SIGTRAP, &(struct sigaction){.sa_handler = SIG_IGN}, &before);
    raise(SIGTRAP);
    sigaction(SIGTRAP, &before, NULL);
}
