#include "os/crash.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

enum { STACK_SIZE = 256 << 10, PATIENCE_SECONDS = 10 };

static const struct {
    int number;
    const char *cause;
} crashes[] = {{SIGABRT, "Aborted"},
               {SIGSEGV, "Segmentation fault"},
               {SIGBUS, "Bus error"},
               {SIGFPE, "Arithmetic exception"},
               {SIGILL, "Illegal instruction"}};
enum { CRASHES = sizeof crashes / sizeof *crashes };

static tac__crash_handler *_Atomic last_words;
static pid_t owner; /* a forked child must leave its parent's files alone */
static void *main_stack;
static atomic_int first_signal;
static _Thread_local bool has_crashed;

static void die(int unused) {
    (void)unused;
    signal(first_signal, SIG_DFL);
    raise(first_signal);
}

static void on_crash(int number) {
    bool is_first = atomic_compare_exchange_strong(&first_signal, &(int){0}, number);
    tac__crash_handler *handler = last_words;
    if (has_crashed || !handler || getpid() != owner)
        die(number);
    has_crashed = true;
    /* The crash may have left a lock taken, such as that of malloc(). */
    if (is_first && signal(SIGALRM, die) != SIG_ERR)
        alarm(PATIENCE_SECONDS);
    for (int i = 0; handler && i < CRASHES; i++)
        if (crashes[i].number == number)
            handler(crashes[i].cause, is_first);
    if (!is_first)
        sleep(PATIENCE_SECONDS);
    die(number);
}

void tac__crash_of_overflow(void) {
    on_crash(SIGSEGV);
}

static void replace_actions(void (*from)(int), void (*to)(int)) {
    const struct sigaction action = {.sa_handler = to, .sa_flags = SA_ONSTACK | SA_NODEFER};
    for (int i = 0; i < CRASHES; i++) {
        struct sigaction old;
        if (sigaction(crashes[i].number, NULL, &old) == 0 && old.sa_handler == from)
            sigaction(crashes[i].number, &action, NULL);
    }
}

void tac__crashes_catch(tac__crash_handler *handler) {
    owner = getpid();
    last_words = handler;
    main_stack = tac__crash_stack_open();
    replace_actions(SIG_DFL, on_crash);
}

void tac__crashes_release(void) {
    replace_actions(on_crash, SIG_DFL);
    last_words = (tac__crash_handler *)0;
    tac__crash_stack_close(main_stack);
}

void *tac__crash_stack_open(void) {
    stack_t stack;
    if (!last_words || sigaltstack(NULL, &stack) != 0 || !(stack.ss_flags & SS_DISABLE))
        return NULL;
    stack = (stack_t){.ss_sp = malloc(STACK_SIZE), .ss_size = STACK_SIZE};
    if (stack.ss_sp)
        sigaltstack(&stack, NULL);
    return stack.ss_sp;
}

void tac__crash_stack_close(void *stack) {
    if (stack)
        sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    free(stack);
}
