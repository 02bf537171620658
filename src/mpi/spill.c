#include "mpi/spill.h"

#include "base/error.h"
#include "base/pool.h"

#include <stdlib.h>

#define MOST_GIB 512
#define MOST_BYTES ((size_t)MOST_GIB << 30)

enum { PIECE = 64 << 10, SWEEP_MS = 2 };

/* Sweeping. */

static void sweep(tac__spill *spill) {
    uv_mutex_lock(&spill->sweeper.lock);
    size_t start = 0;
    for (size_t i = 0; i < spill->kept.count; i++) {
        tac__stretch kept = spill->kept.items[i];
        tac__mapped_file_evict(&spill->file, start, kept.start - start);
        start = kept.start + kept.size;
    }
    tac__mapped_file_evict(&spill->file, start, spill->size - start);
    uv_mutex_unlock(&spill->sweeper.lock);
}

/* False once the spill is being freed. */
static bool wait_for_turn(tac__spill *spill) {
    uv_sleep(SWEEP_MS);
    uv_mutex_lock(&spill->sweeper.lock);
    while (atomic_load(&spill->is_paused) && !spill->sweeper.is_stopping)
        uv_cond_wait(&spill->sweeper.news, &spill->sweeper.lock);
    bool goes_on = !spill->sweeper.is_stopping;
    uv_mutex_unlock(&spill->sweeper.lock);
    return goes_on;
}

static void keep_sweeping(void *spill) {
    while (wait_for_turn(spill))
        sweep(spill);
}

void tac__spill_resume(tac__spill *spill) {
    if (!spill->file.base || !atomic_load(&spill->is_paused))
        return;
    uv_mutex_lock(&spill->sweeper.lock);
    atomic_store(&spill->is_paused, false);
    uv_cond_signal(&spill->sweeper.news);
    uv_mutex_unlock(&spill->sweeper.lock);
}

/* Growing. */

static void *fail(tac__spill *spill, int code) {
    tac__error_set(&spill->allocator.error, TAC_ERR_IO,
                   "cannot use a temporary file under %s (see TMPDIR): %s",
                   tac__mapped_file_folder(), uv_strerror(code));
    return NULL;
}

static void *open_file(tac__spill *spill) {
    int code = tac__mapped_file_open(&spill->file, MOST_BYTES);
    if (code == UV_ENOMEM) {
        tac__error_set(&spill->allocator.error, TAC_ERR_IO,
                       "cannot reserve %d GiB of addresses (see ulimit -v) for a temporary file",
                       MOST_GIB);
        return NULL;
    }
    if (code)
        return fail(spill, code);
    if (tac__background_start(&spill->sweeper, keep_sweeping, spill))
        return spill->file.base;
    tac__mapped_file_close(&spill->file);
    return fail(spill, UV_EAGAIN);
}

static void *allocate(tac__allocator *allocator, size_t size) {
    tac__spill *spill = TAC__CONTAINER(allocator, tac__spill, allocator);
    if (spill->allocator.error.status || (!spill->file.base && !open_file(spill)))
        return NULL;
    size = tac__round_up(size, PIECE);
    if (size > MOST_BYTES - spill->size) {
        tac__error_set(&allocator->error, TAC_ERR_LIMIT,
                       "a bench that is split among ranks, or its checkpoint, is at most %d GiB",
                       MOST_GIB);
        return NULL;
    }
    int code = tac__mapped_file_extend(&spill->file, spill->size, size);
    if (code)
        return fail(spill, code);
    uv_mutex_lock(&spill->sweeper.lock);
    spill->size += size;
    uv_mutex_unlock(&spill->sweeper.lock);
    return spill->file.base + spill->size - size;
}

void tac__spill_init(tac__spill *spill) {
    *spill = (tac__spill){.allocator.allocate = allocate};
}

void tac__spill_free(tac__spill *spill) {
    free(spill->is_wanted);
    if (!spill->file.base)
        return;
    tac__background_stop(&spill->sweeper);
    tac__vector_free(NULL, &spill->kept);
    ASAN_UNPOISON_MEMORY_REGION(spill->file.base, spill->size);
    tac__mapped_file_close(&spill->file);
}

/* Keeping. */

bool tac__spill_close(tac__spill *spill) {
    spill->is_wanted = calloc(spill->size / PIECE + 1, sizeof *spill->is_wanted);
    return spill->is_wanted != NULL;
}

void tac__spill_want(tac__spill *spill, const void *start, size_t size) {
    size_t offset = (uintptr_t)start - (uintptr_t)spill->file.base;
    if (offset >= spill->size)
        return;
    for (size_t piece = offset / PIECE; piece * PIECE < offset + size; piece++)
        spill->is_wanted[piece] = true;
}

static bool keep_stretch(tac__spill *spill, tac__stretch stretch) {
    /* The pool has poisoned any free boxes that are in it. */
    ASAN_UNPOISON_MEMORY_REGION(spill->file.base + stretch.start, stretch.size);
    return tac__vector_reserve(NULL, &spill->kept, 1) &&
           tac__mapped_file_detach(&spill->file, stretch.start, stretch.size) == 0 &&
           tac__vector_push(NULL, &spill->kept, stretch);
}

tac_status tac__spill_keep(tac__spill *spill, tac_error *error) {
    /* So that what the dealing has used is not still in memory beside what is kept. */
    if (spill->file.base) {
        sweep(spill);
        tac__heap_trim();
    }
    bool fits = true;
    for (size_t first = 0; fits && first * PIECE < spill->size;) {
        size_t end = first;
        while (spill->is_wanted[end]) /* the list ends with one that is not */
            end++;
        uv_mutex_lock(&spill->sweeper.lock);
        fits = end == first ||
               keep_stretch(spill, (tac__stretch){first * PIECE, (end - first) * PIECE});
        uv_mutex_unlock(&spill->sweeper.lock);
        first = end + 1;
    }
    return fits ? TAC_OK : tac__error_no_memory(error);
}
