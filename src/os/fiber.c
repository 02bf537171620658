/* Fibers under a sanitizer, which must be told whose stack is in use. */
#include "os/fiber.h"

#if defined(TAC__HAS_ASAN)

#include <sanitizer/asan_interface.h>

/* What a fiber is entered with, so that it frees the frames that ASan keeps for it. */
enum { TO_CLOSE = -1000 };

static size_t size_of(const tac__fiber *fiber) {
    return (size_t)((const char *)fiber - fiber->bottom);
}

__attribute__((no_sanitize("address"))) static int arrive(tac__fiber *fiber, int value) {
    __sanitizer_finish_switch_fiber(fiber->own_state, &fiber->caller_bottom, &fiber->caller_size);
    if (value == TO_CLOSE) {
        __sanitizer_start_switch_fiber(NULL, fiber->caller_bottom, fiber->caller_size);
        tac__context_switch(&fiber->context, fiber->caller, 0);
    }
    return value;
}

static void begin(void *argument) {
    tac__fiber *fiber = argument;
    arrive(fiber, 0);
    fiber->entry(fiber->argument);
}

void tac__fiber_open(tac__fiber *fiber, tac__entry_point *entry, void *argument) {
    *fiber = (tac__fiber){.bottom = fiber->bottom, .entry = entry, .argument = argument};
    fiber->context = tac__context_new(fiber->bottom, (char *)fiber, begin, fiber);
}

void tac__fiber_enter(tac__fiber *fiber, int value) {
    __sanitizer_start_switch_fiber(&fiber->caller_state, fiber->bottom, size_of(fiber));
    tac__context_switch(&fiber->caller, fiber->context, value);
    __sanitizer_finish_switch_fiber(fiber->caller_state, NULL, NULL);
}

int tac__fiber_leave(tac__fiber *fiber) {
    __sanitizer_start_switch_fiber(&fiber->own_state, fiber->caller_bottom, fiber->caller_size);
    return arrive(fiber, tac__context_switch(&fiber->context, fiber->caller, 0));
}

void tac__fiber_close(tac__fiber *fiber) {
    tac__fiber_enter(fiber, TO_CLOSE);
    char *deepest = fiber->context;
    __asan_unpoison_memory_region(deepest, (size_t)((char *)fiber - deepest));
}

#elif defined(TAC__HAS_TSAN)

#include <sanitizer/tsan_interface.h>

void tac__fiber_open(tac__fiber *fiber, tac__entry_point *entry, void *argument) {
    fiber->context = tac__context_new(fiber->bottom, (char *)fiber, entry, argument);
    fiber->own_state = __tsan_create_fiber(0);
}

void tac__fiber_enter(tac__fiber *fiber, int value) {
    void *context = fiber->context;
    fiber->caller_state = __tsan_get_current_fiber();
    __tsan_switch_to_fiber(fiber->own_state, 0);
    tac__context_switch(&fiber->caller, context, value);
}

int tac__fiber_leave(tac__fiber *fiber) {
    void *caller = fiber->caller;
    __tsan_switch_to_fiber(fiber->caller_state, 0);
    return tac__context_switch(&fiber->context, caller, 0);
}

void tac__fiber_close(tac__fiber *fiber) {
    __tsan_destroy_fiber(fiber->own_state);
}

#endif
