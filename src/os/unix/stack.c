#include "os/stack.h"

#include "os/crash.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#ifndef MAP_STACK
#define MAP_STACK 0
#endif
#ifndef MADV_GUARD_INSTALL
#define MADV_GUARD_INSTALL 102
#endif

enum { SIGNAL_STACK_SIZE = 64 << 10 };

size_t tac__stacks_page_size(void) {
    return (size_t)sysconf(_SC_PAGESIZE);
}

void *tac__stacks_map(size_t size) {
    void *start = mmap(NULL, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (start == MAP_FAILED)
        return NULL;
#ifdef MADV_NOHUGEPAGE
    madvise(start, size, MADV_NOHUGEPAGE); /* or one touch would take 2 MiB */
#endif
    return start;
}

void tac__stacks_unmap(void *start, size_t size) {
    munmap(start, size);
}

static bool heeds_advice;

/* Under qemu-user, even advice that does not exist succeeds. */
static void try_advice(void) {
    heeds_advice = madvise(NULL, 0, -1) != 0;
}

/* Before Linux 6.13 each guard splits a mapping, and a process may have about 65,000 of those. */
int tac__stacks_guard(void *start) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, try_advice);
    if (heeds_advice && madvise(start, TAC__GUARD_SIZE, MADV_GUARD_INSTALL) == 0)
        return 0;
    return mprotect(start, TAC__GUARD_SIZE, PROT_NONE) ? -errno : 0;
}

/* Overflows. */

static _Atomic(tac__overflow_namer *) name_overflow;
static struct sigaction earlier;
static pthread_key_t signal_stack_key;

static void handle_fault(int number, siginfo_t *info, void *context) {
    const char *parts[TAC__OVERFLOW_PARTS] = {0};
    if (atomic_load(&name_overflow)(info->si_addr, parts)) {
        for (size_t i = 0; i < TAC__OVERFLOW_PARTS && parts[i]; i++)
            if (write(STDERR_FILENO, parts[i], strlen(parts[i])) < 0)
                break;
        tac__crash_of_overflow();
    } else if (earlier.sa_flags & SA_SIGINFO) {
        earlier.sa_sigaction(number, info, context);
    } else {
        sigaction(number, &earlier, NULL);
        raise(number);
    }
}

static void free_signal_stack(void *memory) {
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    free(memory);
}

static void catch_faults(void) {
    pthread_key_create(&signal_stack_key, free_signal_stack);
    struct sigaction action = {.sa_sigaction = handle_fault,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    sigaction(SIGSEGV, &action, &earlier);
}

/* The handler needs a stack of its own. Without one an overflow still ends the process, unnamed. */
void tac__stacks_watch(tac__overflow_namer *namer) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    atomic_store(&name_overflow, namer);
    pthread_once(&once, catch_faults);
    stack_t stack;
    if (sigaltstack(NULL, &stack) || !(stack.ss_flags & SS_DISABLE))
        return;
    stack = (stack_t){.ss_sp = malloc(SIGNAL_STACK_SIZE), .ss_size = SIGNAL_STACK_SIZE};
    if (!stack.ss_sp || sigaltstack(&stack, NULL) ||
        pthread_setspecific(signal_stack_key, stack.ss_sp))
        free_signal_stack(stack.ss_sp);
}
