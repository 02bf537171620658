#include "os/thread.h"

#include <limits.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* What a thread gets when the caller's stack has no limit. Only the pages in use take memory. */
#define LARGEST_STACK ((size_t)1 << 30)

/* The CPU quota. libuv heeds it only from 1.49, and then not that of an enclosing group. */

/* Leaves the numbers alone where the file is missing, or has a word in their place. */
static void read_numbers(const char *folder, const char *name, long *first, long *second) {
    char path[PATH_MAX + 32];
    char text[64];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return;
    char *rest;
    if (fgets(text, sizeof text, file)) {
        *first = strtol(text, &rest, 10);
        if (second)
            *second = strtol(rest, NULL, 10);
    }
    fclose(file);
}

/* Version 2 of control groups has one file for it, and version 1 has two. */
static unsigned quota_in(const char *folder) {
    long quota = 0;
    long period = 0;
    read_numbers(folder, "cpu.max", &quota, &period);
    read_numbers(folder, "cpu.cfs_quota_us", &quota, NULL);
    read_numbers(folder, "cpu.cfs_period_us", &period, NULL);
    if (quota <= 0 || period <= 0 || quota / period >= UINT_MAX)
        return UINT_MAX;
    return quota < period ? 1 : (unsigned)(quota / period);
}

/* A container may see its own group at the mount, whatever path it is listed under. */
static unsigned least_quota_upwards(const char *mount, const char *controller, const char *group) {
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s%s%s", mount, controller, group);
    unsigned least = UINT_MAX;
    for (;;) {
        unsigned quota = quota_in(folder);
        least = quota < least ? quota : least;
        char *slash = strrchr(folder + strlen(mount), '/');
        if (!slash)
            return least;
        *slash = '\0';
    }
}

/* Each line is "number:controllers:group", with no controllers for version 2. */
unsigned tac__cpu_quota(const char *membership, const char *mount) {
    FILE *file = fopen(membership, "re");
    unsigned least = UINT_MAX;
    for (char line[PATH_MAX]; file && fgets(line, sizeof line, file);) {
        line[strcspn(line, "\n")] = '\0';
        const char *group = strstr(line, ":/");
        bool is_old = strstr(line, ":cpu,") || strstr(line, ":cpu:") || strstr(line, ",cpu:");
        if (!group || (!is_old && !strstr(line, "::/")))
            continue;
        unsigned quota = least_quota_upwards(mount, is_old ? "/cpu" : "", group + 1);
        least = quota < least ? quota : least;
    }
    if (file)
        fclose(file);
    return least;
}

static unsigned own_quota;

static void read_own_quota(void) {
    own_quota = tac__cpu_quota("/proc/self/cgroup", "/sys/fs/cgroup");
}

unsigned tac__cpu_count(void) {
    static uv_once_t once = UV_ONCE_INIT;
    uv_once(&once, read_own_quota);
    unsigned cores = uv_available_parallelism();
    return own_quota < cores ? own_quota : cores;
}

unsigned tac__machine_cpu_count(void) {
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (unsigned)count : 1;
}

/* Threads. */

/* The main thread's stack grows up to the process's limit; another's has the size it was given. */
static size_t own_stack_size(void) {
    struct rlimit limit = {0};
#ifdef __APPLE__
    size_t size = pthread_get_stacksize_np(pthread_self());
#else
    size_t size = 0;
    pthread_attr_t attributes;
    if (gettid() != getpid() && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstacksize(&attributes, &size);
        pthread_attr_destroy(&attributes);
    }
#endif
    getrlimit(RLIMIT_STACK, &limit);
    size_t allowed = limit.rlim_cur == RLIM_INFINITY ? LARGEST_STACK : limit.rlim_cur;
    return size > allowed ? size : allowed;
}

uv_thread_options_t tac__thread_options(void) {
    return (uv_thread_options_t){UV_THREAD_HAS_STACK_SIZE, own_stack_size()};
}

void tac__threads_avoid_this_core(const uv_thread_t *threads, unsigned count, int *core) {
#ifdef __APPLE__ /* which lets no thread choose its core */
    (void)threads;
    (void)count;
    (void)core;
#else
    int here = sched_getcpu();
    cpu_set_t others;
    if (here == *core || here < 0 || sched_getaffinity(0, sizeof others, &others) != 0)
        return;
    *core = here;
    CPU_CLR((size_t)here, &others);
    for (unsigned i = 0; i < count; i++)
        pthread_setaffinity_np(threads[i], sizeof others, &others);
#endif
}

/* It changes only in a new child, while that has one thread. */
static unsigned forks;

static void count_fork(void) {
    forks++;
}

static void watch_for_forks(void) {
    pthread_atfork(NULL, NULL, count_fork);
}

unsigned tac__fork_count(void) {
    static uv_once_t once = UV_ONCE_INIT;
    uv_once(&once, watch_for_forks);
    return forks;
}

/* They always are. */
void tac__fine_timers_start(void) {}
void tac__fine_timers_stop(void) {}
