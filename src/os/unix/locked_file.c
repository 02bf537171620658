#include "os/locked_file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

int tac__locked_file_open(tac__locked_file *file, const char *path) {
    struct stat node;
    file->is_new = access(path, F_OK) != 0;
    file->handle = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (file->handle < 0)
        return -errno;
    file->is_regular = fstat(file->handle, &node) == 0 && S_ISREG(node.st_mode);
    /* Some file systems have no locks, and fail in other ways. */
    if (file->is_regular && flock(file->handle, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        close(file->handle);
        return UV_EBUSY;
    }
    return 0;
}

/* A new file is not truncated, since ext4 would then write it out as it is closed. */
int tac__locked_file_cut(const tac__locked_file *file, uint64_t size) {
    if (file->is_new || !file->is_regular)
        return 0;
    return ftruncate(file->handle, (off_t)size) == 0 ? 0 : -errno;
}

/* ext4 takes a third less time over a large write if it has the blocks already. This is only a
 * hint: the write meets any fault again. */
static void reserve(const tac__locked_file *file, size_t size) {
#ifdef FALLOC_FL_KEEP_SIZE
    enum { LARGE = 512 << 10 };
    if (file->is_regular && size >= LARGE)
        (void)!fallocate(file->handle, FALLOC_FL_KEEP_SIZE, lseek(file->handle, 0, SEEK_END),
                         (off_t)size);
#else
    (void)file, (void)size;
#endif
}

int tac__locked_file_write(const tac__locked_file *file, const void *data, size_t size) {
    reserve(file, size);
    for (size_t done = 0; done < size;) {
        ssize_t written = write(file->handle, (const char *)data + done, size - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno != EINTR)
            return -errno;
    }
    return 0;
}

void tac__locked_file_remove(const tac__locked_file *file, const char *path) {
    struct stat opened;
    struct stat named;
    if (fstat(file->handle, &opened) == 0 && lstat(path, &named) == 0 &&
        opened.st_dev == named.st_dev && opened.st_ino == named.st_ino)
        unlink(path);
}

int tac__locked_file_close(const tac__locked_file *file) {
    flock(file->handle, LOCK_UN); /* a forked child would keep the lock */
    return close(file->handle) == 0 ? 0 : -errno;
}
