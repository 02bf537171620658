/* Memory by the page. Errors are libuv's codes. */
#ifndef TACTUS_OS_PAGES_H
#define TACTUS_OS_PAGES_H

#include <stddef.h>

enum { TAC__PAGE = 4 << 10, TAC__HUGE_PAGE = 2 << 20 };

/* Zeros that take no memory until they are written, or NULL. */
void *tac__pages_new(size_t size);
void tac__pages_free(void *block, size_t size);

/* Asks for all the pages of a block at once, and for huge ones if it is large enough. */
void tac__pages_prepare(void *block, size_t size);

/* Gives the heap's free pages back to the system. */
void tac__heap_trim(void);

/* A file with no name, at addresses that stay the same as it grows. */
typedef struct tac__mapped_file {
    char *base; /* NULL unless it is open */
    size_t most;
    int file;
} tac__mapped_file;

/* Where such a file goes: TMPDIR, or else a folder that is not likely to be in memory. */
const char *tac__mapped_file_folder(void);

/* Makes an empty one that can grow to `most` bytes. UV_ENOMEM if there are too few addresses. */
int tac__mapped_file_open(tac__mapped_file *mapped, size_t most);
void tac__mapped_file_close(tac__mapped_file *mapped);

/* Claims the disk for a stretch, since a write to a page that has none would be a signal. */
int tac__mapped_file_extend(const tac__mapped_file *mapped, size_t start, size_t size);

/* Takes a stretch out of this process's memory. That loses nothing, whoever is using it. */
void tac__mapped_file_evict(const tac__mapped_file *mapped, size_t start, size_t size);

/* Makes a stretch ordinary memory with the same contents, after which it must not be evicted. On
 * failure it stays in the file. */
int tac__mapped_file_detach(const tac__mapped_file *mapped, size_t start, size_t size);

#endif
