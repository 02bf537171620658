/* A file that one process at a time writes to. Errors are libuv's negative codes. */
#ifndef TACTUS_OS_LOCKED_FILE_H
#define TACTUS_OS_LOCKED_FILE_H

#include <stdbool.h>
#include <uv.h>

typedef struct tac__locked_file {
    uv_file handle;
    bool is_new;     /* opening it made it */
    bool is_regular; /* not a pipe or a device, which are not locked */
} tac__locked_file;

/* Opens a file to append to, and leaves its contents alone. UV_EBUSY if another has the lock. */
int tac__locked_file_open(tac__locked_file *file, const char *path);

/* Keeps the first `size` bytes of a regular file. */
int tac__locked_file_cut(const tac__locked_file *file, uint64_t size);

/* Writes all of `data`. */
int tac__locked_file_write(const tac__locked_file *file, const void *data, size_t size);

/* Removes `path`, unless that has come to name something else, as after a change of folder. */
void tac__locked_file_remove(const tac__locked_file *file, const char *path);

int tac__locked_file_close(const tac__locked_file *file);

#endif
