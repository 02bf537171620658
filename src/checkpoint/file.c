#include "checkpoint/file.h"

#include "base/memory.h"
#include "checkpoint/format.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <uv.h>

enum { FIRST_READ = 64 << 10, LONGEST_TRANSFER = 1 << 30, PERMISSIONS = 0777, READ_WRITE = 0666 };

/* Calls one of libuv's file functions, and waits for its result. */
#define CALL(function, ...)                                                    \
    __extension__({                                                            \
        uv_fs_t call_request;                                                  \
        int result = uv_fs_##function(NULL, &call_request, __VA_ARGS__, NULL); \
        uv_fs_req_cleanup(&call_request);                                      \
        result;                                                                \
    })

static uv_buf_t piece_of(const char *data, size_t size) {
    return uv_buf_init((char *)data, (unsigned)TAC__MIN(size, LONGEST_TRANSFER));
}

static int read_while(uv_file file, tac__buffer *contents,
                      bool (*wants_more)(const void *data, size_t size)) {
    while (wants_more(contents->data, contents->size)) {
        char *end = tac__buffer_room(contents, FIRST_READ);
        if (!end)
            return UV_ENOMEM;
        uv_buf_t room = piece_of(end, contents->capacity - contents->size);
        int count = CALL(read, file, &room, 1, -1);
        if (count <= 0)
            return count;
        contents->size += (size_t)count;
    }
    return 0;
}

static int read_file(const char *path, tac__buffer *contents,
                     bool (*wants_more)(const void *data, size_t size)) {
    uv_file file = CALL(open, path, UV_FS_O_RDONLY, 0);
    if (file < 0)
        return file;
    int code = read_while(file, contents, wants_more);
    CALL(close, file);
    return code;
}

static bool lacks_head(const void *data, size_t size) {
    tac__head head;
    tac_error ignored;
    return tac__frame_may_go_on(data, size) && !tac__head_peek(&head, data, size, &ignored);
}

int tac__checkpoint_read(const char *path, tac__buffer *contents) {
    return read_file(path, contents, tac__frame_may_go_on);
}

int tac__checkpoint_read_head(const char *path, tac__buffer *contents) {
    return read_file(path, contents, lacks_head);
}

/* A new file beside the target, since only a rename within one file system is atomic. */
typedef struct {
    char target[PATH_MAX], folder[PATH_MAX], path[PATH_MAX + 48];
    int permissions; /* of the target, or -1 if there is none yet */
    uv_file file;
} draft;

static int inspect_target(draft *self, const char *path) {
    uv_fs_t request;
    int code = uv_fs_stat(NULL, &request, path, NULL);
    uint64_t mode = code ? 0 : request.statbuf.st_mode;
    uv_fs_req_cleanup(&request);
    self->permissions = code ? -1 : (int)(mode & PERMISSIONS);
    if (code)
        return code == UV_ENOENT && *path ? 0 : code;
    if (!S_ISREG(mode))
        return S_ISDIR(mode) ? UV_EISDIR : UV_EFTYPE;
    return CALL(access, path, W_OK);
}

/* A symbolic link stays one, and what it leads to is replaced. */
static int locate_target(draft *self, const char *path) {
    uv_fs_t request;
    int code = uv_fs_realpath(NULL, &request, path, NULL);
    snprintf(self->target, sizeof self->target, "%s", code ? path : (const char *)request.ptr);
    uv_fs_req_cleanup(&request);
    const char *slash = strrchr(self->target, '/');
    snprintf(self->folder, sizeof self->folder, "%.*s", slash ? (int)(slash - self->target) + 1 : 2,
             slash ? self->target : "./");
    return code == UV_ENOENT ? 0 : code;
}

static int open_draft(draft *self, const char *path) {
    int code = inspect_target(self, path);
    if (!code)
        code = locate_target(self, path);
    if (code)
        return code;
    do {
        snprintf(self->path, sizeof self->path, "%s.tactus-%d-%" PRIx64, self->folder,
                 (int)uv_os_getpid(), uv_hrtime());
        self->file = CALL(open, self->path, UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_EXCL,
                          self->permissions < 0 ? READ_WRITE : self->permissions);
    } while (self->file == UV_EEXIST);
    return TAC__MIN(self->file, 0);
}

static int fill_draft(const draft *self, const char *data, size_t size) {
    for (size_t written = 0; written < size;) {
        uv_buf_t piece = piece_of(data + written, size - written);
        int count = CALL(write, self->file, &piece, 1, -1);
        if (count < 0)
            return count;
        written += (size_t)count;
    }
    if (self->permissions >= 0)
        CALL(fchmod, self->file, self->permissions); /* not every file system has them */
    return CALL(fsync, self->file);
}

/* Makes the rename outlast a power cut. The file is in place by now, so this is no failure. */
static void sync_folder(const char *path) {
    uv_file folder = CALL(open, path, UV_FS_O_RDONLY, 0);
    if (folder < 0)
        return;
    CALL(fsync, folder);
    CALL(close, folder);
}

int tac__file_replace(const char *path, const void *data, size_t size) {
    draft next;
    int code = open_draft(&next, path);
    if (code)
        return code;
    code = fill_draft(&next, data, size);
    int closed = CALL(close, next.file);
    if (!code)
        code = closed ? closed : CALL(rename, next.path, next.target);
    if (code)
        CALL(unlink, next.path);
    else
        sync_folder(next.folder);
    return code;
}

int tac__file_try(const char *path) {
    draft trial;
    int code = open_draft(&trial, path);
    if (code)
        return code;
    CALL(close, trial.file);
    return CALL(unlink, trial.path);
}
