/* A folder holds a file that is locked for as long as its process lives, however that ends. */
#include "fmi/folder.h"

#include "base/error.h"
#include "os/file_call.h"
#include "os/libc.h"
#include "os/platform.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define PREFIX "tactus-fmu-"

enum { PATH_SIZE = 4096 };

typedef struct {
    char text[2 * PATH_SIZE];
} long_path;

/* Another machine that shares the folder may not see our locks, so the name has the machine's. */
static long_path lock_in(const char *folder) {
    char host[UV_MAXHOSTNAMESIZE] = "";
    uv_os_gethostname(host, &(size_t){sizeof host});
    long_path path;
    snprintf(path.text, sizeof path.text, "%.4096s/in-use-on-%s", folder, host);
    return path;
}

/* All zeros if there is no such file. A link is not followed. */
static uv_stat_t look_at(const char *path) {
    uv_fs_t request;
    uv_stat_t found = uv_fs_lstat(NULL, &request, path, NULL) ? (uv_stat_t){0} : request.statbuf;
    uv_fs_req_cleanup(&request);
    return found;
}

static bool is_locked(const char *path) {
    tac__locked_file file;
    if (tac__locked_file_open(&file, path))
        return true;
    tac__locked_file_close(&file);
    return false;
}

/* The file stays empty until the lock is seen to hold, which on some file systems it does not. */
static void take_lock(tac__fmi_folder *folder) {
    long_path path = lock_in(folder->path);
    folder->has_lock = tac__locked_file_open(&folder->lock, path.text) == 0;
    if (folder->has_lock && is_locked(path.text))
        tac__locked_file_write(&folder->lock, "\n", 1);
}

static bool is_abandoned(const char *folder, uint64_t user) {
    long_path lock = lock_in(folder);
    return look_at(folder).st_uid == user && look_at(lock.text).st_size > 0 &&
           !is_locked(lock.text);
}

/* A link is removed, and never followed. */
static void remove_tree(const char *path) {
    int code = TAC__FS(unlink, path);
    if (code != UV_EISDIR && code != UV_EPERM)
        return;
    uv_fs_t request;
    uv_dirent_t child;
    uv_fs_scandir(NULL, &request, path, 0, NULL);
    for (char *inner; uv_fs_scandir_next(&request, &child) == 0 &&
                      asprintf(&inner, "%s/%s", path, child.name) >= 0;) {
        remove_tree(inner);
        free(inner);
    }
    uv_fs_req_cleanup(&request);
    TAC__FS(rmdir, path);
}

static void remove_abandoned(const char *parent, uint64_t user) {
    uv_fs_t request;
    uv_fs_scandir(NULL, &request, parent, 0, NULL);
    for (uv_dirent_t each; uv_fs_scandir_next(&request, &each) == 0;) {
        long_path path;
        snprintf(path.text, sizeof path.text, "%s/%s", parent, each.name);
        if (each.type == UV_DIRENT_DIR && strncmp(each.name, PREFIX, strlen(PREFIX)) == 0 &&
            is_abandoned(path.text, user))
            remove_tree(path.text);
    }
    uv_fs_req_cleanup(&request);
}

static int make_in(tac__fmi_folder *folder, const char *parent) {
    static atomic_bool has_tidied;
    long_path pattern;
    snprintf(pattern.text, sizeof pattern.text, "%s/" PREFIX "XXXXXX", parent);
    uv_fs_t request;
    int code = uv_fs_mkdtemp(NULL, &request, pattern.text, NULL);
    if (!code && !(folder->path = strdup(request.path))) {
        TAC__FS(rmdir, request.path);
        code = UV_ENOMEM;
    }
    uv_fs_req_cleanup(&request);
    if (code)
        return code;
    if (!atomic_exchange(&has_tidied, true))
        remove_abandoned(parent, look_at(folder->path).st_uid);
    take_lock(folder);
    return 0;
}

tac_status tac__fmi_folder_make(tac__fmi_folder *folder, tac_error *error) {
    char parent[PATH_SIZE] = "";
    uv_fs_t real = {0};
    int code = uv_os_tmpdir(parent, &(size_t){sizeof parent});
    if (!code)
        code = uv_fs_realpath(NULL, &real, parent, NULL);
    if (!code)
        code = make_in(folder, real.ptr);
    uv_fs_req_cleanup(&real);
    return code ? tac__error_set(error, TAC_ERR_IO, "cannot unpack it in %.300s (%s): %s", parent,
                                 TAC__TEMPORARY_VARIABLE, uv_strerror(code))
                : TAC_OK;
}

void tac__fmi_folder_remove(tac__fmi_folder *folder) {
    if (folder->has_lock)
        tac__locked_file_close(&folder->lock);
    if (folder->path)
        remove_tree(folder->path);
    free(folder->path);
}
