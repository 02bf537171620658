#include "os/replace.h"

#include "os/file_call.h"
#include "os/path.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>

enum { PERMISSIONS = 0777, READ_WRITE = 0666 };

/* A new file beside the target, since only a rename within one file system is atomic. */
typedef struct {
    char target[PATH_MAX], folder[PATH_MAX], path[PATH_MAX + 48];
    int permissions; /* of the target, or -1 if there is none yet */
    uv_file file;
} draft;

static int inspect_target(draft *self, const char *path) {
    tac__file_id id;
    int code = *path ? tac__file_identify(&id, path, true) : UV_ENOENT;
    if (code || !id.is_regular)
        return code ? code : UV_EFTYPE;
    uv_fs_t request;
    bool exists = uv_fs_stat(NULL, &request, path, NULL) == 0;
    self->permissions = exists ? (int)(request.statbuf.st_mode & PERMISSIONS) : -1;
    uv_fs_req_cleanup(&request);
    return 0;
}

/* A symbolic link stays one, and what it leads to is replaced. */
static int locate_target(draft *self, const char *path) {
    uv_fs_t request;
    int code = uv_fs_realpath(NULL, &request, path, NULL);
    snprintf(self->target, sizeof self->target, "%s", code ? path : (const char *)request.ptr);
    uv_fs_req_cleanup(&request);
    int length = (int)(tac__path_name(self->target) - self->target);
    snprintf(self->folder, sizeof self->folder, "%.*s", length ? length : 2,
             length ? self->target : "./");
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
        self->file = TAC__FS(open, self->path, UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_EXCL,
                             self->permissions < 0 ? READ_WRITE : self->permissions);
    } while (self->file == UV_EEXIST);
    return self->file < 0 ? self->file : 0;
}

static int fill_draft(const draft *self, const char *data, size_t size) {
    for (size_t written = 0; written < size;) {
        uv_buf_t piece = tac__file_piece(data + written, size - written);
        int count = TAC__FS(write, self->file, &piece, 1, -1);
        if (count < 0)
            return count;
        written += (size_t)count;
    }
    if (self->permissions >= 0)
        TAC__FS(fchmod, self->file, self->permissions); /* not every file system has them */
    return TAC__FS(fsync, self->file);
}

/* Makes the rename outlast a power cut. The file is in place by now, so this is no failure. */
static void sync_folder(const char *path) {
    uv_file folder = TAC__FS(open, path, UV_FS_O_RDONLY, 0);
    if (folder < 0)
        return;
    TAC__FS(fsync, folder);
    TAC__FS(close, folder);
}

int tac__file_replace(const char *path, const void *data, size_t size) {
    draft next;
    int code = open_draft(&next, path);
    if (code)
        return code;
    code = fill_draft(&next, data, size);
    int closed = TAC__FS(close, next.file);
    if (!code)
        code = closed ? closed : TAC__FS(rename, next.path, next.target);
    if (code)
        TAC__FS(unlink, next.path);
    else
        sync_folder(next.folder);
    return code;
}

/* Windows renames nothing over a file that is open, as in a spreadsheet. No other system says so.
 */
static bool is_in_use(const char *path) {
    uv_file file = TAC__FS(open, path, UV_FS_O_RDONLY | UV_FS_O_EXLOCK | UV_FS_O_NONBLOCK, 0);
    if (file >= 0)
        TAC__FS(close, file);
    return file == UV_EBUSY;
}

int tac__file_try(const char *path) {
    draft trial;
    int code = open_draft(&trial, path);
    if (code)
        return code;
    TAC__FS(close, trial.file);
    code = TAC__FS(unlink, trial.path);
    return is_in_use(path) ? UV_EBUSY : code;
}
