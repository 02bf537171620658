#include "famine.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static atomic_long asked, live;
static long first_refused, end_refused;

void famine_plan(long first, long end) {
    asked = 0;
    first_refused = first;
    end_refused = end;
}

long famine_asked(void) {
    return asked;
}

long famine_live(void) {
    return live;
}

static void print_count(void) {
    fprintf(stderr, "allocations: %ld\n", atomic_load(&asked));
}

__attribute__((constructor)) static void read_plan(void) {
    char *plan = getenv("FAMINE");
    if (!plan)
        return;
    long first = strtol(plan, &plan, 10);
    famine_plan(first, strtol(plan, NULL, 10));
    atexit(print_count);
}

static bool is_granted(void) {
    long number = asked++;
    if (number < first_refused || number >= end_refused)
        return true;
    errno = ENOMEM;
    return false;
}

#define WRAP(function, parameters, arguments, is_new)                   \
    void *__real_##function parameters;                                 \
    void *__wrap_##function parameters {                                \
        bool counts = is_new;                                           \
        void *made = is_granted() ? __real_##function arguments : NULL; \
        live += made && counts;                                         \
        return made;                                                    \
    }

WRAP(malloc, (size_t size), (size), true)
WRAP(calloc, (size_t count, size_t size), (count, size), true)
WRAP(realloc, (void *block, size_t size), (block, size), !block)
WRAP(strdup, (const char *text), (text), true)

#define WRAP_FREE(function)               \
    void __real_##function(void *block);  \
    void __wrap_##function(void *block) { \
        live -= block != NULL;            \
        __real_##function(block);         \
    }

WRAP_FREE(free)

#ifdef _WIN32 /* where aligned blocks do not go back through free() */
WRAP(tac__aligned_new, (size_t alignment, size_t size), (alignment, size), true)
WRAP_FREE(tac__aligned_free)

/* The tests' own lists grow with this, so it is neither counted nor refused. */
void *__wrap_tac__reallocarray(void *array, size_t count, size_t size) {
    return __real_realloc(array, count * size);
}
#else
WRAP(aligned_alloc, (size_t alignment, size_t size), (alignment, size), true)
#endif
