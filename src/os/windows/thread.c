#include "os/thread.h"

unsigned tac__cpu_count(void) {
    DWORD_PTR allowed = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &(DWORD_PTR){0});
    return allowed ? (unsigned)__builtin_popcountll(allowed) : uv_available_parallelism();
}

unsigned tac__machine_cpu_count(void) {
    return uv_available_parallelism();
}

static size_t own_stack_size(void) {
    MEMORY_BASIC_INFORMATION stack = {0};
    VirtualQuery(&stack, &stack, sizeof stack);
    return (size_t)((char *)((NT_TIB *)NtCurrentTeb())->StackBase - (char *)stack.AllocationBase);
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

unsigned tac__fork_count(void) {
    return 0;
}
