/* Fibers: functions with stacks of their own, which a thread enters and which leave it again. */
#ifndef TACTUS_OS_FIBER_H
#define TACTUS_OS_FIBER_H

#include <stdbool.h>
#include <stddef.h>

#ifndef __has_feature
#define __has_feature(name) 0
#endif
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
#define TAC__HAS_ASAN
#endif
#if defined(__SANITIZE_THREAD__) || __has_feature(thread_sanitizer)
#define TAC__HAS_TSAN
#endif

/* The switch, which each calling convention has in assembly. A context is a stack pointer, below
 * all that the convention has a callee keep. */

typedef void tac__entry_point(void *argument);

/* A context that calls `entry`, which never returns, on the stack from `bottom` up to `top`. */
void *tac__context_new(char *bottom, char *top, tac__entry_point *entry, void *argument);

/* Stores the caller's context in `*from`, and goes on in `to`, whose own call returns `value`. */
int tac__context_switch(void **from, void *to, int value);

typedef int tac__sequel(void *first, void *second);

/* That, and then `sequel(first, second)`, whose result it returns. After a switch, the processor
 * mispredicts the return of the function that made it. A function that ends with this call has no
 * such return. */
int tac__context_switch_then(void **from, void *to, int value, tac__sequel *sequel, void *first,
                             void *second);

/* Fibers, which also tell the sanitizers of each switch. */

typedef struct tac__fiber {
    void *context, *caller;
    char *bottom; /* its stack runs from here up to this struct */
#if defined(TAC__HAS_ASAN) || defined(TAC__HAS_TSAN)
    tac__entry_point *entry;
    void *argument;
    void *own_state, *caller_state;
    const void *caller_bottom;
    size_t caller_size;
#endif
} tac__fiber;

#if defined(TAC__HAS_ASAN) || defined(TAC__HAS_TSAN)

void tac__fiber_open(tac__fiber *fiber, tac__entry_point *entry, void *argument);
void tac__fiber_enter(tac__fiber *fiber, int value);
int tac__fiber_leave(tac__fiber *fiber);
void tac__fiber_close(tac__fiber *fiber);

static inline void tac__fiber_enter_then(tac__fiber *fiber, int value, tac__sequel *sequel,
                                         void *first, void *second) {
    tac__fiber_enter(fiber, value);
    sequel(first, second);
}

static inline int tac__fiber_leave_then(tac__fiber *fiber, tac__sequel *sequel, void *first,
                                        void *second) {
    tac__fiber_leave(fiber);
    return sequel(first, second);
}

#else

/* Readies a fiber that has its `bottom`. */
static inline void tac__fiber_open(tac__fiber *fiber, tac__entry_point *entry, void *argument) {
    fiber->context = tac__context_new(fiber->bottom, (char *)fiber, entry, argument);
}

/* Runs it until it leaves. */
static inline void tac__fiber_enter(tac__fiber *fiber, int value) {
    tac__context_switch(&fiber->caller, fiber->context, value);
}

static inline void tac__fiber_enter_then(tac__fiber *fiber, int value, tac__sequel *sequel,
                                         void *first, void *second) {
    tac__context_switch_then(&fiber->caller, fiber->context, value, sequel, first, second);
}

/* Returns the value with which it is next entered. */
static inline int tac__fiber_leave(tac__fiber *fiber) {
    return tac__context_switch(&fiber->context, fiber->caller, 0);
}

static inline int tac__fiber_leave_then(tac__fiber *fiber, tac__sequel *sequel, void *first,
                                        void *second) {
    return tac__context_switch_then(&fiber->context, fiber->caller, 0, sequel, first, second);
}

/* Abandons a fiber that has left, so that its stack can be used again. */
static inline void tac__fiber_close(tac__fiber *fiber) {
    (void)fiber;
}

#endif

#endif
