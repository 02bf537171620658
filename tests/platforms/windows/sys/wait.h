/* Lets a program of tests compile although some of its cases fork. Those must be left out. */
#ifndef TESTS_PLATFORMS_WINDOWS_SYS_WAIT_H
#define TESTS_PLATFORMS_WINDOWS_SYS_WAIT_H

#include <stdlib.h>

static inline int needs_unix(int first, ...) {
    (void)first;
    abort();
}

enum { SIGXFSZ = 25 };

#define fork() needs_unix(0)
#define waitpid(...) needs_unix(0, __VA_ARGS__)
#define alarm(...) needs_unix(0, __VA_ARGS__)
#define symlink(...) needs_unix(0, __VA_ARGS__)
#define WIFEXITED needs_unix
#define WEXITSTATUS needs_unix
#define WIFSIGNALED needs_unix
#define WTERMSIG needs_unix

#endif
