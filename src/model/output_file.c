#include "model/output_file.h"

#include <errno.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* Two runs would garble one file. A device may be shared, and some file systems have no locks. */
static bool is_being_written(FILE *stream) {
    struct stat node;
    return fstat(fileno(stream), &node) == 0 && S_ISREG(node.st_mode) &&
           flock(fileno(stream), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

/* A pipe or a device has nothing to cut off, and answers EINVAL. A new file is not truncated, since
 * ext4 would then write it out as it is closed. */
static void empty(tac__output_file *file) {
    if (!file->is_new && ftruncate(fileno(file->stream), 0) != 0 && errno != EINVAL)
        file->error = errno;
}

int tac__output_file_open(tac__output_file *file, tac__bench *bench, const char *path) {
    path = bench->discards_files ? "/dev/null" : path;
    *file = (tac__output_file){.bench = bench,
                               .path = path,
                               .is_new = access(path, F_OK) != 0,
                               .is_held = bench->file_holds > 0};
    file->stream = fopen(path, "ae");
    if (!file->stream) {
        file->error = errno;
        return file->error;
    }
    setvbuf(file->stream, NULL, _IONBF, 0);
    if (is_being_written(file->stream)) {
        file->error = EBUSY;
    } else if (file->is_held) {
        file->next_held = bench->held_files;
        bench->held_files = file;
    } else {
        empty(file);
    }
    if (file->error)
        fclose(file->stream);
    return file->error;
}

int tac__output_file_write(tac__output_file *file, const void *data, size_t size) {
    if (file->error || size == 0)
        return file->error;
    if (file->is_held) {
        tac__buffer_add(&file->backlog, data, size);
        file->error = file->backlog.status ? ENOMEM : 0;
    } else if (fwrite(data, 1, size, file->stream) != size) {
        file->error = errno;
    }
    return file->error;
}

static void stop_holding(tac__output_file *file) {
    tac__output_file **link = &file->bench->held_files;
    while (*link != file)
        link = &(*link)->next_held;
    *link = file->next_held;
    file->is_held = false;
}

/* The path may name something else: a link to the file, or after a chdir(), another file. */
static void remove_new_file(const tac__output_file *file) {
    struct stat opened;
    struct stat named;
    if (fstat(fileno(file->stream), &opened) == 0 && lstat(file->path, &named) == 0 &&
        opened.st_dev == named.st_dev && opened.st_ino == named.st_ino)
        unlink(file->path);
}

int tac__output_file_close(tac__output_file *file) {
    if (file->is_held) {
        stop_holding(file);
        tac__buffer_free(&file->backlog);
        if (file->is_new)
            remove_new_file(file);
    }
    flock(fileno(file->stream), LOCK_UN); /* a forked child would keep the lock */
    if (fclose(file->stream) != 0 && !file->error)
        file->error = errno;
    file->stream = NULL;
    return file->error;
}

static void replace(tac__output_file *file) {
    stop_holding(file);
    empty(file);
    tac__output_file_write(file, file->backlog.data, file->backlog.size);
    tac__buffer_free(&file->backlog);
}

void tac__output_files_hold(tac__bench *bench) {
    bench->file_holds++;
}

void tac__output_files_release(tac__bench *bench) {
    bench->file_holds--;
    while (bench->file_holds == 0 && bench->held_files)
        replace(bench->held_files);
}

void tac__output_files_await_run(tac__bench *bench) {
    if (!bench->awaits_run)
        tac__output_files_hold(bench);
    bench->awaits_run = true;
}
