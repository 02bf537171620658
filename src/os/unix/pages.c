#include "os/pages.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
#include <uv.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

enum { READ_WRITE = PROT_READ | PROT_WRITE };

static void prefer_huge_pages(void *block, size_t size) {
#ifdef MADV_HUGEPAGE
    madvise(block, size, MADV_HUGEPAGE);
#else
    (void)block;
    (void)size;
#endif
}

void *tac__pages_new(size_t size) {
    void *block = mmap(NULL, size, READ_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return block == MAP_FAILED ? NULL : block;
}

void tac__pages_free(void *block, size_t size) {
    munmap(block, size);
}

void tac__pages_prepare(void *block, size_t size) {
    if (size >= TAC__HUGE_PAGE)
        prefer_huge_pages(block, size);
#ifdef MADV_POPULATE_WRITE
    madvise(block, size, MADV_POPULATE_WRITE);
#endif
}

void tac__heap_trim(void) {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

const char *tac__mapped_file_folder(void) {
    const char *chosen = getenv("TMPDIR");
    return chosen && *chosen ? chosen : "/var/tmp";
}

int tac__mapped_file_open(tac__mapped_file *mapped, size_t most) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/tactus-XXXXXX", tac__mapped_file_folder());
    int file = mkostemp(path, O_CLOEXEC);
    if (file < 0)
        return uv_translate_sys_error(errno);
    unlink(path);
    char *base = mmap(NULL, most, READ_WRITE, MAP_SHARED, file, 0);
    if (base == MAP_FAILED) {
        int code = uv_translate_sys_error(errno);
        close(file);
        return code;
    }
    *mapped = (tac__mapped_file){base, most, file};
    return 0;
}

void tac__mapped_file_close(tac__mapped_file *mapped) {
    munmap(mapped->base, mapped->most);
    close(mapped->file);
    mapped->base = NULL;
}

int tac__mapped_file_extend(const tac__mapped_file *mapped, size_t start, size_t size) {
#ifdef __APPLE__
    fstore_t more = {
        .fst_flags = F_ALLOCATEALL, .fst_posmode = F_PEOFPOSMODE, .fst_length = (off_t)size};
    bool fails =
        fcntl(mapped->file, F_PREALLOCATE, &more) || ftruncate(mapped->file, (off_t)(start + size));
    return fails ? -errno : 0;
#else
    return uv_translate_sys_error(posix_fallocate(mapped->file, (off_t)start, (off_t)size));
#endif
}

void tac__mapped_file_evict(const tac__mapped_file *mapped, size_t start, size_t size) {
    madvise(mapped->base + start, size, MADV_DONTNEED);
}

static int read_back(const tac__mapped_file *mapped, size_t start, size_t size) {
    prefer_huge_pages(mapped->base + start, size);
    for (size_t at = start, end = start + size; at < end;) {
        ssize_t got = pread(mapped->file, mapped->base + at, end - at, (off_t)at);
        if (got <= 0)
            return UV_EIO;
        at += (size_t)got;
    }
    return 0;
}

int tac__mapped_file_detach(const tac__mapped_file *mapped, size_t start, size_t size) {
    char *first = mapped->base + start;
    void *made = mmap(first, size, READ_WRITE, MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    int code = made == first ? read_back(mapped, start, size) : UV_ENOMEM;
    if (code)
        (void)mmap(first, size, READ_WRITE, MAP_FIXED | MAP_SHARED, mapped->file, (off_t)start);
    return code;
}
