/* The stacks of one simulation's tasks. Any thread may take one, and any give it back. */
#ifndef TACTUS_TASK_STACKS_H
#define TACTUS_TASK_STACKS_H

#include "base/memory.h"
#include "os/fiber.h"

#include <uv.h>

/* The __cxa_eh_globals of the Itanium C++ ABI. */
typedef struct tac__exceptions {
    void *caught;
    unsigned uncaught;
} tac__exceptions;

/* It lies at the top of the stack itself. */
typedef struct tac__stack {
    tac__fiber fiber;
    struct tac__stack *next_free;
    size_t shelf;
    tac__exceptions exceptions; /* while its task waits */
} tac__stack;

/* Stacks of one size. */
typedef struct tac__stack_shelf {
    size_t size, made;
    tac__stack *free;
    char *unused, *end; /* of the newest slab */
} tac__stack_shelf;

typedef struct tac__slab {
    void *start;
    size_t size;
} tac__slab;

typedef struct tac__stacks {
    uv_mutex_t lock;
    size_t page_size;
    TAC__VECTOR(tac__stack_shelf) shelves;
    TAC__VECTOR(tac__slab) slabs;
} tac__stacks;

/* `stacks` is zeroed. */
bool tac__stacks_init(tac__stacks *stacks);
void tac__stacks_free(tac__stacks *stacks);

/* A stack of at least `size` bytes, or NULL. */
tac__stack *tac__stacks_take(tac__stacks *stacks, size_t size);
void tac__stacks_give(tac__stacks *stacks, tac__stack *stack);

#endif
