/* Opening a library's file, and checking that it was built for this engine. */
#include "base/error.h"
#include "base/resolution.h"
#include "library/registry.h"
#include "model/report.h"
#include "os/libc.h"
#include "os/path.h"
#include "os/shared_object.h"
#include "output/uses.h"

#include <stdlib.h>

static const char *resolution_name(int64_t per_second) {
    for (int digits = 0; digits <= TAC__MOST_DIGITS; digits += 3)
        if (tac__time_unit_of(digits)->per_second == per_second)
            return tac__time_unit_of(digits)->name;
    return "unknown unit";
}

static tac__library_head *head_of(tac__shared_object *object) {
    return tac__shared_object_find(object, "tac__this_library");
}

static tac_status check_head(const tac__library_head *head, tac_error *error) {
    if (!head)
        return tac__error_set(error, TAC_ERR_FORMAT, "it has no TAC_LIBRARY");
    static const char version[] = TAC_VERSION;
    size_t up_to_patch = (size_t)(strrchr(version, '.') + 1 - version);
    if (strncmp(head->version, version, up_to_patch) != 0)
        return tac__error_set(error, TAC_ERR_FORMAT,
                              "it was built for Tactus %.32s, and this is %s: build it again",
                              head->version, version);
    if (head->units_per_second != TAC_SECONDS(1))
        return tac__error_set(
            error, TAC_ERR_FORMAT, "its resolution is the %s, and this program's is the %s",
            resolution_name(head->units_per_second), resolution_name(TAC_SECONDS(1)));
    return TAC_OK;
}

static bool read_head(FILE *file, tac__library_head *head) {
    static const char mark[sizeof head->mark] = TAC__LIBRARY_MARK;
    size_t matched = 0;
    for (int byte; matched < sizeof mark && (byte = getc(file)) != EOF;)
        matched = byte == mark[matched] ? matched + 1 : byte == mark[0];
    return fread((char *)head + sizeof mark, sizeof *head - sizeof mark, 1, file) == 1;
}

/* A library of another version often calls what this one lacks, and its version is the cause. */
static tac_status explain_fault(const char *path, const tac__load_fault *fault, tac_error *error) {
    if (!strstr(fault->text, ": tac_"))
        return tac__error_set(error, TAC_ERR_IO, "%s", fault->text);
    tac__library_head head;
    FILE *file = tac__fopen(path, false);
    bool has_head = file && read_head(file, &head);
    if (file)
        fclose(file);
    if (has_head && check_head(&head, error))
        return error->status;
    return tac__error_set(error, TAC_ERR_IO,
                          "%s; it needs the same version of Tactus, in a program that links "
                          "tactus::host, and for FMUs tactus::fmi",
                          fault->text);
}

static void close_object(void *object) {
    tac__shared_object_close(object);
}

/* The object, which the bench now holds; or NULL. */
static tac__shared_object *open_checked(tac__bench *bench, const char *path, bool is_private,
                                        tac_error *error) {
    tac__load_fault fault;
    tac_error clash = {0};
    tac__resolution_divert(&clash);
    tac__shared_object *object = is_private ? tac__shared_object_open_copy(path, &fault)
                                            : tac__shared_object_open(path, &fault);
    tac__resolution_divert(NULL);
    tac_status status =
        object ? check_head(head_of(object), error) : explain_fault(path, &fault, error);
    if (!status && clash.status)
        status = tac__error_set(error, TAC_ERR_FORMAT, "%s", clash.message);
    if (status) {
        tac__shared_object_close(object);
        return NULL;
    }
    if (tac__release_last(bench, close_object, object))
        return object;
    tac__error_no_memory(error);
    return NULL;
}

static tac__exports exports_of(tac__shared_object *object) {
    tac__exports (*list)(void);
    void *address = tac__shared_object_find(object, "tac__exports_of_this_library");
    memcpy((void *)&list, (const void *)&address, sizeof list);
    return list ? list() : (tac__exports){.about = ""};
}

/* A number that changes when the file is replaced or written. It is not zero. */
static uint64_t identify(const char *path) {
    uv_fs_t request = {0};
    uv_fs_stat(NULL, &request, path, NULL);
    const uv_stat_t *file = &request.statbuf;
    uint64_t parts[] = {file->st_dev, file->st_ino, file->st_size, (uint64_t)file->st_mtim.tv_sec,
                        (uint64_t)file->st_mtim.tv_nsec};
    uv_fs_req_cleanup(&request);
    uint64_t identity = 0;
    for (size_t i = 0; i < TAC__LENGTH(parts); i++)
        identity = (identity ^ identity >> 32 ^ parts[i]) * TAC__GOLDEN_RATIO;
    return identity | 1;
}

/* The system hands back what it has loaded from a path before, even if the file has been built
 * again since. The new code is then loaded as a copy. */
static tac__shared_object *open_current(tac__bench *bench, const char *path, uint64_t file,
                                        tac_error *error) {
    tac__shared_object *object = open_checked(bench, path, false, error);
    uint64_t loaded = 0;
    bool is_current = !object ||
                      __atomic_compare_exchange_n(&head_of(object)->file, &loaded, file, false,
                                                  __ATOMIC_RELAXED, __ATOMIC_RELAXED) ||
                      loaded == file;
    return is_current ? object : open_checked(bench, path, true, error);
}

static char *copy_text(tac__bench *bench, const char *text, size_t length) {
    char *copy = tac__arena_zeroed(&bench->names, length + 1, 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

/* The path is made absolute, since a private copy may be made from another working folder. */
static bool name_library(tac__bench *bench, const char *path, tac__library *library) {
    const char *name = tac__path_name(path);
    if (strncmp(name, "lib", 3) == 0)
        name += 3;
    library->name = copy_text(bench, name, strcspn(name, "."));
    uv_fs_t request;
    if (uv_fs_realpath(NULL, &request, path, NULL) == 0)
        library->path = copy_text(bench, request.ptr, strlen(request.ptr));
    uv_fs_req_cleanup(&request);
    return library->name && library->path;
}

static tac_status load(tac_sim *sim, const char *path, tac_error *error) {
    tac__bench *bench = tac__bench_of(tac__model_of(sim));
    tac__library library = {.file = identify(path)};
    for (const tac__library *known = tac__libraries_of(bench); known; known = known->next)
        if (known->file == library.file)
            return TAC_OK;
    tac__shared_object *object = open_current(bench, path, library.file, error);
    if (!object)
        return error->status;
    library.exports = exports_of(object);
    if (!name_library(bench, path, &library))
        return tac__error_no_memory(error);
    return tac__library_add(sim, &library, error);
}

tac_status tac_load(tac_sim *sim, const char *path) {
    tac_status status = tac__require_host(tac__model_of(sim), "load a library");
    if (!status)
        status = tac__input_file_use(tac__model_of(sim), path);
    tac_error error;
    if (status || load(sim, path, &error) == TAC_OK)
        return status;
    tac__error_within(&error, "cannot load %.400s", path);
    return tac__report_error(sim, &error);
}

tac_status tac__export_copy(tac__bench *bench, tac__offering entry, const tac__export **copy,
                            tac_error *error) {
    const tac__library *library = entry.library;
    if (identify(library->path) != library->file)
        return tac__error_set(error, TAC_ERR_IO, "%.400s has changed since it was loaded",
                              library->path);
    tac__shared_object *object = open_checked(bench, library->path, true, error);
    if (!object)
        return error->status;
    *copy = exports_of(object).items + (entry.export - library->exports.items);
    return TAC_OK;
}
