/* As sys/wait.h, for the cases that set limits. */
#ifndef TESTS_PLATFORMS_WINDOWS_SYS_RESOURCE_H
#define TESTS_PLATFORMS_WINDOWS_SYS_RESOURCE_H

#include <sys/wait.h>

typedef size_t rlim_t;

struct rlimit {
    rlim_t rlim_cur, rlim_max;
};

enum { RLIMIT_CORE, RLIMIT_FSIZE, RLIMIT_NOFILE, RLIMIT_STACK };

#define RLIM_INFINITY SIZE_MAX
#define getrlimit(resource, limit) needs_unix(resource, limit)
#define setrlimit(...) needs_unix(__VA_ARGS__)

#endif
