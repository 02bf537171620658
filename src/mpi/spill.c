#include "mpi/spill.h"

#include "base/error.h"
#include "base/pool.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define MOST_GIB 512
#define MOST_BYTES ((size_t)MOST_GIB << 30)

enum { PIECE = 64 << 10, SWEEP_MS = 2 };

/* Sweeping. Dropping a page of a shared mapping loses nothing, whoever is using it. */

static void sweep(tac__spill *spill) {
    uv_mutex_lock(&spill->sweeper.lock);
    size_t start = 0;
    for (size_t i = 0; i < spill->kept.count; i++) {
        tac__stretch kept = spill->kept.items[i];
        madvise(spill->base + start, kept.start - start, MADV_DONTNEED);
        start = kept.start + kept.size;
    }
    madvise(spill->base + start, spill->size - start, MADV_DONTNEED);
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
    if (!spill->base || !atomic_load(&spill->is_paused))
        return;
    uv_mutex_lock(&spill->sweeper.lock);
    atomic_store(&spill->is_paused, false);
    uv_cond_signal(&spill->sweeper.news);
    uv_mutex_unlock(&spill->sweeper.lock);
}

/* Growing. */

/* Not /tmp, which is often in memory. */
static const char *folder(void) {
    const char *chosen = getenv("TMPDIR");
    return chosen && *chosen ? chosen : "/var/tmp";
}

static void *fail(tac__spill *spill, int code) {
    tac__error_set(&spill->allocator.error, TAC_ERR_IO,
                   "cannot use a temporary file under %s (see TMPDIR): %s", folder(),
                   tac__system_error(code));
    return NULL;
}

static int map_and_sweep(tac__spill *spill) {
    char *base = mmap(NULL, MOST_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, spill->file, 0);
    if (base == MAP_FAILED)
        return errno;
    spill->base = base;
    if (tac__background_start(&spill->sweeper, keep_sweeping, spill))
        return 0;
    munmap(base, MOST_BYTES);
    spill->base = NULL;
    return EAGAIN;
}

static void *open_file(tac__spill *spill) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/tactus-XXXXXX", folder());
    spill->file = mkostemp(path, O_CLOEXEC);
    if (spill->file < 0)
        return fail(spill, errno);
    unlink(path);
    int code = map_and_sweep(spill);
    if (!code)
        return spill->base;
    close(spill->file);
    if (code != ENOMEM)
        return fail(spill, code);
    tac__error_set(&spill->allocator.error, TAC_ERR_IO,
                   "cannot reserve %d GiB of addresses (see ulimit -v) for a temporary file",
                   MOST_GIB);
    return NULL;
}

/* The disk is claimed now, since a write to a page that it has no room for would be a signal. */
static void *allocate(tac__allocator *allocator, size_t size) {
    tac__spill *spill = TAC__CONTAINER(allocator, tac__spill, allocator);
    if (spill->allocator.error.status || (!spill->base && !open_file(spill)))
        return NULL;
    size = tac__round_up(size, PIECE);
    if (size > MOST_BYTES - spill->size) {
        tac__error_set(&allocator->error, TAC_ERR_LIMIT,
                       "a bench that is split among ranks, or its checkpoint, is at most %d GiB",
                       MOST_GIB);
        return NULL;
    }
    int code = posix_fallocate(spill->file, (off_t)spill->size, (off_t)size);
    if (code)
        return fail(spill, code);
    uv_mutex_lock(&spill->sweeper.lock);
    spill->size += size;
    uv_mutex_unlock(&spill->sweeper.lock);
    return spill->base + spill->size - size;
}

void tac__spill_init(tac__spill *spill) {
    *spill = (tac__spill){.allocator.allocate = allocate};
}

void tac__spill_free(tac__spill *spill) {
    free(spill->is_wanted);
    if (!spill->base)
        return;
    tac__background_stop(&spill->sweeper);
    tac__vector_free(NULL, &spill->kept);
    ASAN_UNPOISON_MEMORY_REGION(spill->base, spill->size);
    munmap(spill->base, MOST_BYTES);
    close(spill->file);
}

/* Keeping. */

bool tac__spill_close(tac__spill *spill) {
    spill->is_wanted = calloc(spill->size / PIECE + 1, sizeof *spill->is_wanted);
    return spill->is_wanted != NULL;
}

void tac__spill_want(tac__spill *spill, const void *start, size_t size) {
    size_t offset = (uintptr_t)start - (uintptr_t)spill->base;
    if (offset >= spill->size)
        return;
    for (size_t piece = offset / PIECE; piece * PIECE < offset + size; piece++)
        spill->is_wanted[piece] = true;
}

static bool read_back(const tac__spill *spill, tac__stretch stretch) {
    /* The pool has poisoned any free boxes that are in it. */
    ASAN_UNPOISON_MEMORY_REGION(spill->base + stretch.start, stretch.size);
    for (size_t at = stretch.start, end = at + stretch.size; at < end;) {
        ssize_t got = pread(spill->file, spill->base + at, end - at, (off_t)at);
        if (got <= 0)
            return false;
        at += (size_t)got;
    }
    return true;
}

/* On failure the file is put back, so that the models can still be dropped. */
static bool keep_stretch(tac__spill *spill, tac__stretch stretch) {
    char *start = spill->base + stretch.start;
    int access = PROT_READ | PROT_WRITE;
    if (mmap(start, stretch.size, access, MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) ==
        start) {
        madvise(start, stretch.size, MADV_HUGEPAGE);
        if (read_back(spill, stretch) && tac__vector_push(NULL, &spill->kept, stretch))
            return true;
    }
    (void)mmap(start, stretch.size, access, MAP_FIXED | MAP_SHARED, spill->file,
               (off_t)stretch.start);
    return false;
}

tac_status tac__spill_keep(tac__spill *spill, tac_error *error) {
    /* So that what the dealing has used is not still in memory beside what is kept. */
    if (spill->base) {
        sweep(spill);
        malloc_trim(0);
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
