#include "os/path.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *tac__path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

void tac__path_for_uri(char *copy, size_t size, const char *path) {
    snprintf(copy, size, "%s", path);
}

/* Links cannot loop here, since stat() would have said so. */
static int identify_new(tac__file_id *id, const char *path) {
    const char *name = tac__path_name(path);
    int folder_length = (int)(name - path);
    char link[PATH_MAX] = "";
    char next[2 * PATH_MAX];
    if (readlink(path, link, sizeof link - 1) > 0) {
        snprintf(next, sizeof next, "%.*s%s", *link == '/' ? 0 : folder_length, path, link);
        return identify_new(id, next);
    }
    snprintf(next, sizeof next, "%.*s.", folder_length, path);
    struct stat folder;
    if (stat(next, &folder) || access(next, W_OK))
        return -errno;
    *id = (tac__file_id){(uint64_t)folder.st_dev, folder.st_ino, .is_regular = true};
    snprintf(id->new_name, sizeof id->new_name, "%.*s", (int)sizeof id->new_name - 1, name);
    return 0;
}

int tac__file_identify(tac__file_id *id, const char *path, bool writes) {
    struct stat file;
    if (stat(path, &file))
        return writes && errno == ENOENT ? identify_new(id, path) : -errno;
    if (S_ISDIR(file.st_mode))
        return -EISDIR;
    *id = (tac__file_id){(uint64_t)file.st_dev, file.st_ino, .is_regular = S_ISREG(file.st_mode)};
    return access(path, writes ? W_OK : R_OK) ? -errno : 0;
}

bool tac__is_same_file(const tac__file_id *a, const tac__file_id *b) {
    return a->device == b->device && a->node == b->node && strcmp(a->new_name, b->new_name) == 0;
}
