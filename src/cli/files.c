/* The files that options name, checked before any is opened. */
#include "cli/arguments.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A file is known by its inode, however it is spelled. One that does not exist yet is known by its
 * folder's inode and its name. */
typedef struct {
    const tac__option *option;
    const char *path;
    char new_name[NAME_MAX + 1];
    struct stat node;
} named_file;

typedef TAC__VECTOR(named_file) named_files;

/* These two return an `errno`, or 0. Links cannot loop here, since stat() would have said so. */

static int identify_new(named_file *file, const char *path) {
    const char *slash = strrchr(path, '/');
    int folder_length = slash ? (int)(slash - path) + 1 : 0;
    char link[PATH_MAX] = "";
    char next[2 * PATH_MAX];
    if (readlink(path, link, sizeof link - 1) > 0) {
        snprintf(next, sizeof next, "%.*s%s", *link == '/' ? 0 : folder_length, path, link);
        return identify_new(file, next);
    }
    snprintf(file->new_name, sizeof file->new_name, "%.*s", NAME_MAX, path + folder_length);
    snprintf(next, sizeof next, "%.*s.", folder_length, path);
    return stat(next, &file->node) || access(next, W_OK) ? errno : 0;
}

static int identify(named_file *file) {
    bool writes = file->option->file == TAC__WRITES_FILE;
    if (stat(file->path, &file->node))
        return writes && errno == ENOENT ? identify_new(file, file->path) : errno;
    if (S_ISDIR(file->node.st_mode))
        return EISDIR;
    return access(file->path, writes ? W_OK : R_OK) ? errno : 0;
}

static bool may_replace(const named_file *a, const named_file *b) {
    return a->option->replaces && strcmp(a->option->replaces, b->option->name) == 0;
}

/* A terminal, a pipe or /dev/null may be named twice. */
static bool clash(const named_file *a, const named_file *b) {
    if (a->option->file == TAC__READS_FILE && b->option->file == TAC__READS_FILE)
        return false;
    if (may_replace(a, b) || may_replace(b, a))
        return false;
    if (a->node.st_dev != b->node.st_dev || a->node.st_ino != b->node.st_ino)
        return false;
    return *a->new_name ? strcmp(a->new_name, b->new_name) == 0 : S_ISREG(a->node.st_mode);
}

static tac_status admit(named_files *files, named_file file, tac_error *error) {
    if (strcmp(file.path, "-") == 0)
        return tac__error_set(error, TAC_ERR_ARGUMENT,
                              "--%s: for a standard stream, write %s and not -", file.option->name,
                              file.option->file == TAC__READS_FILE ? "/dev/stdin" : "/dev/stdout");
    int failure = identify(&file);
    if (failure)
        return tac__error_set(error, TAC_ERR_ARGUMENT, "--%s: cannot %s %s: %s", file.option->name,
                              file.option->file == TAC__READS_FILE ? "read" : "write", file.path,
                              strerror(failure));
    for (size_t i = 0; i < files->count; i++)
        if (clash(&files->items[i], &file))
            return tac__error_set(error, TAC_ERR_ARGUMENT,
                                  "--%s %s and --%s %s are the same file, which would be "
                                  "overwritten",
                                  files->items[i].option->name, files->items[i].path,
                                  file.option->name, file.path);
    if (!tac__vector_push(NULL, files, file))
        return tac__error_no_memory(error);
    return TAC_OK;
}

tac_status tac__files_check(const tac__command *command, tac_error *error) {
    const tac__arguments *arguments = command->arguments;
    named_files files = {0};
    tac_status status = TAC_OK;
    for (size_t i = 0; i < arguments->known.count; i++) {
        const tac__argument *each = &arguments->known.items[i];
        if (command->is_silent && each->option.file == TAC__WRITES_FILE)
            continue; /* rank 0 writes it, perhaps on another machine */
        for (size_t k = 0; !status && each->option.file && k < each->values.count; k++)
            status =
                admit(&files, (named_file){&each->option, .path = each->values.items[k]}, error);
    }
    tac__vector_free(NULL, &files);
    return status;
}
