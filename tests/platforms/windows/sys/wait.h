/* Lets a program of tests compile although some cases need Unix. Those must be left out. */
#ifndef TESTS_PLATFORMS_WINDOWS_SYS_WAIT_H
#define TESTS_PLATFORMS_WINDOWS_SYS_WAIT_H

#include <stdlib.h>

static inline int needs_unix(int first, ...) {
    (void)first;
    abort();
}

enum { SIGKILL = 9, SIGUSR1 = 10, SIGXFSZ = 25 };

struct mallinfo2 {
    size_t uordblks, hblkhd;
};

#define fork() needs_unix(0)
#define waitpid(...) needs_unix(0, __VA_ARGS__)
#define symlink(...) needs_unix(0, __VA_ARGS__)
#define mallinfo2() ((struct mallinfo2){(size_t)needs_unix(0), 0})
#define kill(...) needs_unix(0, __VA_ARGS__)
#define WIFEXITED needs_unix
#define WEXITSTATUS needs_unix
#define WIFSIGNALED needs_unix
#define WTERMSIG needs_unix

#endif
