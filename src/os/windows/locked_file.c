#include "os/locked_file.h"

#include "os/file_call.h"
#include "os/windows/system.h"

#include <io.h>

/* A lock also keeps readers from its bytes, so it is on one that no file reaches. */
static bool is_locked_by_another(HANDLE file) {
    return !LockFile(file, 0, INT32_MAX, 1, 0) && GetLastError() == ERROR_LOCK_VIOLATION;
}

static uv_file open_to_write(const char *path) {
    int standard = tac__standard_stream_named(path);
    if (standard < 0)
        return TAC__FS(open, path, UV_FS_O_WRONLY | UV_FS_O_CREAT, 0666);
    uv_file copy = _dup(standard);
    return copy < 0 ? UV_EBADF : copy;
}

/* A file that is opened to append cannot be cut, so this one is only placed at its end. */
int tac__locked_file_open(tac__locked_file *file, const char *path) {
    file->is_new = TAC__FS(access, path, F_OK) != 0;
    file->handle = open_to_write(path);
    if (file->handle < 0)
        return file->handle;
    HANDLE handle = uv_get_osfhandle(file->handle);
    file->is_regular = GetFileType(handle) == FILE_TYPE_DISK;
    if (file->is_regular && is_locked_by_another(handle)) {
        TAC__FS(close, file->handle);
        return UV_EBUSY;
    }
    SetFilePointerEx(handle, (LARGE_INTEGER){0}, NULL, FILE_END);
    return 0;
}

int tac__locked_file_cut(const tac__locked_file *file, uint64_t size) {
    if (!file->is_regular)
        return 0;
    int code = TAC__FS(ftruncate, file->handle, (int64_t)size);
    SetFilePointerEx(uv_get_osfhandle(file->handle), (LARGE_INTEGER){0}, NULL, FILE_END);
    return code;
}

int tac__locked_file_write(const tac__locked_file *file, const void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        uv_buf_t piece = tac__file_piece((const char *)data + done, size - done);
        int count = TAC__FS(write, file->handle, &piece, 1, -1);
        if (count < 0)
            return count;
        done += (size_t)count;
    }
    return 0;
}

void tac__locked_file_remove(const tac__locked_file *file, const char *path) {
    uv_fs_t opened;
    uv_fs_t named;
    int failure = uv_fs_fstat(NULL, &opened, file->handle, NULL);
    if (uv_fs_lstat(NULL, &named, path, NULL) == 0 && !failure &&
        opened.statbuf.st_dev == named.statbuf.st_dev &&
        opened.statbuf.st_ino == named.statbuf.st_ino)
        TAC__FS(unlink, path);
    uv_fs_req_cleanup(&opened);
    uv_fs_req_cleanup(&named);
}

int tac__locked_file_close(const tac__locked_file *file) {
    return TAC__FS(close, file->handle);
}
