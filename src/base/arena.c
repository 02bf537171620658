#include "base/arena.h"

#include "os/libc.h"

#include <stdlib.h>
#include <string.h>

/* Blocks double, so that a tiny simulation stays tiny and a large one makes few calls. */
enum { FIRST_BLOCK = 8 << 10, SMALLEST_FROM_ALLOCATOR = 256 << 10, LARGEST_BLOCK = 2 << 20 };

typedef struct tac__arena_block {
    struct tac__arena_block *older;
    size_t size;
    bool is_from_heap;
    alignas(TAC__CACHE_LINE) char space[];
} block;

static bool adopt(tac__arena *arena, block *added, size_t size, bool is_from_heap) {
    if (!added)
        return false;
    added->older = arena->newest;
    added->size = size;
    added->is_from_heap = is_from_heap;
    arena->newest = added;
    arena->top = added->space;
    arena->room = size - sizeof(block);
    return true;
}

static bool add_block(tac__arena *arena, size_t needed) {
    if (needed > PTRDIFF_MAX)
        return false;
    size_t size = arena->newest ? TAC__MIN(2 * arena->newest->size, LARGEST_BLOCK) : FIRST_BLOCK;
    size = TAC__MAX(size, sizeof(block) + tac__round_up(needed, TAC__CACHE_LINE));
    bool is_from_heap = !arena->allocator || size < SMALLEST_FROM_ALLOCATOR;
    block *added = is_from_heap ? tac__block_new(arena->budget, size)
                                : arena->allocator->allocate(arena->allocator, size);
    return adopt(arena, added, size, is_from_heap);
}

bool tac__arena_set_aside(tac__arena *arena, size_t size) {
    return adopt(arena, tac__aligned_new(alignof(block), size), size, true);
}

static size_t padding_for(const tac__arena *arena, size_t alignment) {
    return -(uintptr_t)arena->top & (alignment - 1);
}

void *tac__arena_take(tac__arena *arena, size_t size, size_t alignment) {
    if (size > PTRDIFF_MAX)
        return NULL;
    bool fits = arena->top && padding_for(arena, alignment) + size <= arena->room;
    if (!fits && !add_block(arena, size + alignment - TAC__MIN(alignment, TAC__CACHE_LINE)))
        return NULL;
    size_t padding = padding_for(arena, alignment);
    char *piece = arena->top + padding;
    arena->top = piece + size;
    arena->room -= padding + size;
    return piece;
}

void *tac__arena_zeroed(tac__arena *arena, size_t size, size_t alignment) {
    void *piece = tac__arena_take(arena, size, alignment);
    return piece ? memset(piece, 0, size) : NULL;
}

void tac__arena_free(tac__arena *arena) {
    for (block *next = arena->newest; next;) {
        block *freed = next;
        next = freed->older;
        if (freed->is_from_heap)
            tac__block_free(arena->budget, freed, freed->size);
    }
    *arena = (tac__arena){.budget = arena->budget};
}
