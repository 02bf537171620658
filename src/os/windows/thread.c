#include "os/thread.h"

unsigned tac__cpu_count(void) {
    DWORD_PTR allowed = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &(DWORD_PTR){0});
    return allowed ? (unsigned)__builtin_popcountll(allowed) : uv_available_parallelism();
}

unsigned tac__machine_cpu_count(void) {
    return uv_available_parallelism();
}

/* Every thread gets the stack that the program was linked with, as its first one does. */
int tac__thread_start(uv_thread_t *thread, uv_thread_cb run, void *argument) {
    return uv_thread_create(thread, run, argument);
}

/* Windows wakes a thread on an idle core by itself. */
void tac__threads_avoid_this_core(const uv_thread_t *threads, unsigned count, int *core) {
    (void)threads;
    (void)count;
    (void)core;
}

unsigned tac__fork_count(void) {
    return 0;
}
