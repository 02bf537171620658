#include "task/stacks.h"

#include "os/stack.h"

enum {
    LARGEST_SLAB = 64 << 20,
    /* Tops at one offset in their pages would compete for the same few sets of the caches. */
    STAGGER = 2048,
};

bool tac__stacks_init(tac__stacks *stacks) {
    stacks->page_size = tac__stacks_page_size();
    return uv_mutex_init(&stacks->lock) == 0;
}

void tac__stacks_free(tac__stacks *stacks) {
    for (size_t i = 0; i < stacks->slabs.count; i++)
        tac__stacks_unmap(stacks->slabs.items[i].start, stacks->slabs.items[i].size);
    tac__vector_free(NULL, &stacks->slabs);
    tac__vector_free(NULL, &stacks->shelves);
    uv_mutex_destroy(&stacks->lock);
}

static tac__stack_shelf *shelf_for(tac__stacks *stacks, size_t size) {
    size_t i = 0;
    while (i < stacks->shelves.count && stacks->shelves.items[i].size != size)
        i++;
    if (i == stacks->shelves.count &&
        !tac__vector_push(NULL, &stacks->shelves, (tac__stack_shelf){.size = size}))
        return NULL;
    return &stacks->shelves.items[i];
}

static size_t spacing_of(const tac__stack_shelf *shelf) {
    return TAC__GUARD_SIZE + shelf->size;
}

/* Each slab doubles the shelf, up to a limit. */
static bool add_slab(tac__stacks *stacks, tac__stack_shelf *shelf) {
    size_t count = TAC__MIN(shelf->made, LARGEST_SLAB / spacing_of(shelf));
    size_t size = TAC__MAX(count, 1) * spacing_of(shelf);
    char *start = tac__vector_reserve(NULL, &stacks->slabs, 1) ? tac__stacks_map(size) : NULL;
    if (!start)
        return false;
    stacks->slabs.items[stacks->slabs.count++] = (tac__slab){start, size};
    shelf->unused = start;
    shelf->end = start + size;
    return true;
}

static tac__stack *stack_new(tac__stacks *stacks, tac__stack_shelf *shelf) {
    if ((shelf->unused == shelf->end && !add_slab(stacks, shelf)) ||
        tac__stacks_guard(shelf->unused))
        return NULL;
    char *bottom = shelf->unused + TAC__GUARD_SIZE;
    shelf->unused += spacing_of(shelf);
    char *top = shelf->unused - shelf->made++ * 3 * TAC__CACHE_LINE % STAGGER;
    tac__stack *stack = (tac__stack *)(void *)top - 1;
    *stack = (tac__stack){.fiber.bottom = bottom, .shelf = (size_t)(shelf - stacks->shelves.items)};
    return stack;
}

tac__stack *tac__stacks_take(tac__stacks *stacks, size_t size) {
    /* An odd number of pages spreads the tops over all sets of the processor's table of pages. */
    size =
        tac__round_up(size + STAGGER + sizeof(tac__stack), stacks->page_size) | stacks->page_size;
    uv_mutex_lock(&stacks->lock);
    tac__stack_shelf *shelf = shelf_for(stacks, size);
    tac__stack *stack = shelf ? shelf->free : NULL;
    if (stack)
        shelf->free = stack->next_free;
    else if (shelf)
        stack = stack_new(stacks, shelf);
    uv_mutex_unlock(&stacks->lock);
    return stack;
}

void tac__stacks_give(tac__stacks *stacks, tac__stack *stack) {
    uv_mutex_lock(&stacks->lock);
    tac__stack_shelf *shelf = &stacks->shelves.items[stack->shelf];
    stack->next_free = shelf->free;
    shelf->free = stack;
    uv_mutex_unlock(&stacks->lock);
}
