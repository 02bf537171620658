#include "os/thread.h"

#include <timeapi.h>

unsigned tac__cpu_count(void) {
    DWORD_PTR allowed = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &(DWORD_PTR){0});
    return allowed ? (unsigned)__builtin_popcountll(allowed) : uv_available_parallelism();
}

unsigned tac__machine_cpu_count(void) {
    return uv_available_parallelism();
}

static size_t own_stack_size(void) {
    ULONG_PTR bottom;
    ULONG_PTR top;
    GetCurrentThreadStackLimits(&bottom, &top);
    return top - bottom;
}

/* A thread gets the stack that the program was linked with, unless its starter has a larger one. */
uv_thread_options_t tac__thread_options(void) {
    const char *program = (const char *)GetModuleHandleW(NULL);
    const IMAGE_NT_HEADERS *headers =
        (const void *)(program + ((const IMAGE_DOS_HEADER *)program)->e_lfanew);
    uv_thread_options_t options = {.stack_size = own_stack_size()};
    if (options.stack_size > headers->OptionalHeader.SizeOfStackReserve)
        options.flags = UV_THREAD_HAS_STACK_SIZE;
    return options;
}

/* Windows wakes a thread on an idle core by itself. */
void tac__threads_avoid_this_core(const uv_thread_t *threads, unsigned count, int *core) {
    (void)threads;
    (void)count;
    (void)core;
}

/* Timers otherwise tick every 15.6 ms, which is more than the default tolerance of pacing. */
void tac__fine_timers_start(void) {
    timeBeginPeriod(1);
}

void tac__fine_timers_stop(void) {
    timeEndPeriod(1);
}

unsigned tac__fork_count(void) {
    return 0;
}
