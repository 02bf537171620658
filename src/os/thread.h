/* Threads and processors, where libuv does not say enough. */
#ifndef TACTUS_OS_THREAD_H
#define TACTUS_OS_THREAD_H

#include <uv.h>

/* How many threads this process can keep busy: the cores that it may use, or its CPU quota. */
unsigned tac__cpu_count(void);

/* How many cores the machine has, whoever may use them. */
unsigned tac__machine_cpu_count(void);

/* The quota in whole cores, at least 1, of the control groups that the file `membership` lists,
 * which are mounted at `mount`; or UINT_MAX if there is none. */
unsigned tac__cpu_quota(const char *membership, const char *mount);

/* Starts a thread with as much stack as the caller may have. */
int tac__thread_start(uv_thread_t *thread, uv_thread_cb run, void *argument);

/* What gives a new thread that stack on this system. */
uv_thread_options_t tac__thread_options(void);

/* Keeps `threads` off the core that the caller is on, unless that is still `*core`. */
void tac__threads_avoid_this_core(const uv_thread_t *threads, unsigned count, int *core);

/* Between these two, which may nest, a timed wait ends within about a millisecond of its time. */
void tac__fine_timers_start(void);
void tac__fine_timers_stop(void);

/* Differs in the child of a fork(), which has none of the threads that were started before. */
unsigned tac__fork_count(void);

/* For each turn of a loop that waits for another core. */
static inline void tac__cpu_relax(void) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

#endif
