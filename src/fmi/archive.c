#include "fmi/archive.h"

#include "base/buffer.h"
#include "base/error.h"
#include "os/libc.h"
#include "os/platform.h"

#include <errno.h>
#include <stdlib.h>
#include <tactus/fmi.h>
#include <uv.h>
#include <zip.h>

enum { NAME_SIZE = 1024, PATH_SIZE = 4096, CHUNK = 1 << 16, FOR_OWNER = 0700 };

static const char description_name[] = "modelDescription.xml";

/* Entries. */

typedef struct {
    zip_uint64_t index, size;
    char name[NAME_SIZE];
} entry;

static zip_uint64_t entry_count(zip_t *zip) {
    return (zip_uint64_t)zip_get_num_entries(zip, 0);
}

/* Some tools write backslashes, or "./" first. A name that is too long is left empty. */
static entry entry_at(zip_t *zip, zip_uint64_t index) {
    entry found;
    zip_stat_t file;
    bool is_read = zip_stat_index(zip, index, 0, &file) == 0 && strlen(file.name) < NAME_SIZE;
    const char *name = is_read ? file.name : "";
    found.index = index;
    found.size = is_read ? file.size : 0;
    snprintf(found.name, NAME_SIZE, "%s", strncmp(name, "./", 2) == 0 && name[2] ? name + 2 : name);
    for (char *at = found.name; (at = strchr(at, '\\'));)
        *at = '/';
    return found;
}

static bool find_entry(zip_t *zip, const char *name, entry *found) {
    for (zip_uint64_t i = 0; i < entry_count(zip); i++) {
        *found = entry_at(zip, i);
        if (strcmp(found->name, name) == 0)
            return true;
    }
    return false;
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static bool leaves_folder(const char *name) {
    for (const char *at = name; (at = strstr(at, "..")); at++)
        if ((at == name || at[-1] == '/') && (at[2] == '/' || at[2] == '\0'))
            return true;
    return name[0] == '/' || name[1] == ':';
}

static tac_status check_entries(zip_t *zip, tac_error *error) {
    if (entry_count(zip) > TAC_FMU_FILES_MAX)
        return tac__error_set(error, TAC_ERR_LIMIT, "it has over %d files", TAC_FMU_FILES_MAX);
    uint64_t room = TAC_FMU_BYTES_MAX;
    for (zip_uint64_t i = 0; i < entry_count(zip); i++) {
        entry file = entry_at(zip, i);
        if (!*file.name)
            return tac__error_set(error, TAC_ERR_LIMIT,
                                  "the name of a file in it is empty, or over %d bytes",
                                  NAME_SIZE - 1);
        if (leaves_folder(file.name))
            return tac__error_set(error, TAC_ERR_FORMAT,
                                  "its file \"%.200s\" is outside its folder", file.name);
        if (file.size > room)
            return tac__error_set(error, TAC_ERR_LIMIT, "unpacked, it is over %d GiB",
                                  (int)(TAC_FMU_BYTES_MAX >> 30));
        room -= file.size;
    }
    return TAC_OK;
}

/* Adds an entry's bytes to `buffer`, and moves them on to `output` unless that is NULL. The sizes
 * that were checked are only the archive's word, so it is held to them. */
static tac_status read_entry(zip_t *zip, const entry *file, tac__buffer *buffer, FILE *output,
                             tac_error *error) {
    zip_file_t *input = zip_fopen_index(zip, file->index, 0);
    if (!input)
        return tac__error_set(error, TAC_ERR_FORMAT, "%s", zip_strerror(zip));
    tac_status status = TAC_OK;
    for (zip_int64_t got = 1, total = 0; !status && got > 0; total += got) {
        char *room = tac__buffer_room(buffer, CHUNK);
        got = room ? zip_fread(input, room, CHUNK) : 0;
        if (!room)
            status = tac__error_no_memory(error);
        else if (got < 0)
            status = tac__error_set(error, TAC_ERR_FORMAT, "%s", zip_file_strerror(input));
        else if ((zip_uint64_t)(total + got) > file->size)
            status = tac__error_set(error, TAC_ERR_FORMAT, "it is longer than the archive says");
        else if (!output)
            buffer->size += (size_t)got;
        else if (fwrite(room, 1, (size_t)got, output) != (size_t)got)
            status = tac__error_set(error, TAC_ERR_IO, "%s", tac__system_error(errno));
    }
    zip_fclose(input);
    return status;
}

/* Opening. */

static tac_status read_description(tac__fmi_archive *archive, tac_error *error) {
    entry file;
    if (!find_entry(archive->zip, description_name, &file))
        return tac__error_set(error, TAC_ERR_FORMAT, "it has no %s at its top", description_name);
    if (file.size > TAC_FMU_DESCRIPTION_MAX)
        return tac__error_set(error, TAC_ERR_LIMIT, "its %s is over %d MiB", description_name,
                              TAC_FMU_DESCRIPTION_MAX >> 20);
    tac__buffer text = {0};
    tac_status status = read_entry(archive->zip, &file, &text, NULL, error);
    if (!status)
        status = tac__fmi_description_read(&archive->description, text.data, text.size, error);
    if (status)
        tac__error_within(error, "%s", description_name);
    tac__buffer_free(&text);
    return status;
}

static tac_status refuse_file(int code, tac_error *error) {
    if (code == ZIP_ER_NOZIP || code == ZIP_ER_OPNOTSUPP)
        return tac__error_set(error, TAC_ERR_FORMAT, "it is not a zip archive, or is cut short");
    zip_error_t fault;
    zip_error_init_with_code(&fault, code);
    tac__error_set(error, TAC_ERR_IO, "%s", zip_error_strerror(&fault));
    zip_error_fini(&fault);
    return TAC_ERR_IO;
}

tac_status tac__fmi_archive_open(tac__fmi_archive *archive, const char *file, tac_error *error) {
    int code;
    archive->zip = zip_open(file, ZIP_RDONLY, &code);
    if (!archive->zip)
        return refuse_file(code, error);
    tac_status status = check_entries(archive->zip, error);
    return status ? status : read_description(archive, error);
}

/* Platforms. */

static const char *platform_of(const tac__fmi_description *description) {
    bool has_old_name = description->version == 2 && strcmp(TAC__PROCESSOR, "x86_64") == 0;
    return has_old_name ? TAC__SYSTEM_AND_BITS : TAC__PROCESSOR "-" TAC__SYSTEM;
}

static entry code_of(const tac__fmi_description *description) {
    entry code = {0};
    snprintf(code.name, NAME_SIZE, "binaries/%s/%s" TAC__SHARED_OBJECT_SUFFIX,
             platform_of(description), description->identifier);
    return code;
}

static tac_status refuse_platform(const tac__fmi_archive *archive, tac_error *error) {
    static const char binaries[] = "binaries/";
    char list[TAC_MESSAGE_SIZE / 2] = "";
    bool has_sources = false;
    for (zip_uint64_t i = 0; i < entry_count(archive->zip); i++) {
        entry file = entry_at(archive->zip, i);
        has_sources |= starts_with(file.name, "sources/");
        size_t used = strlen(list);
        if (starts_with(file.name, binaries) && file.size)
            snprintf(list + used, sizeof list - used, "%s%.100s", used ? ", " : "",
                     file.name + strlen(binaries));
    }
    return tac__error_set(error, TAC_ERR_FORMAT, "it has no %.300s for this platform, but %s",
                          code_of(&archive->description).name,
                          *list         ? list
                          : has_sources ? "only sources"
                                        : "no code at all");
}

tac_status tac__fmi_archive_check(const tac__fmi_archive *archive, tac_error *error) {
    if (tac__fmi_require_importable(&archive->description, error))
        return error->status;
    entry found;
    return find_entry(archive->zip, code_of(&archive->description).name, &found)
               ? TAC_OK
               : refuse_platform(archive, error);
}

/* Unpacking. Only plain files and folders are made, so no path can lead out through a link. */

/* Makes the folders of a path, from those that end after its first `known` bytes. */
static void make_folders(char *path, size_t known) {
    for (char *slash = path + known; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        uv_fs_t request;
        uv_fs_mkdir(NULL, &request, path, FOR_OWNER, NULL);
        uv_fs_req_cleanup(&request);
        *slash = '/';
    }
}

/* A file may be a program that the FMU runs, so each is executable. */
static tac_status unpack_entry(const tac__fmi_archive *archive, const entry *file,
                               tac_error *error) {
    char path[PATH_SIZE + NAME_SIZE];
    int length = snprintf(path, sizeof path, "%s/%s", archive->folder.path, file->name);
    make_folders(path, strlen(archive->folder.path));
    if (path[length - 1] == '/')
        return TAC_OK;
    FILE *output = tac__fopen(path, true);
    if (!output)
        return tac__error_set(error, TAC_ERR_IO, "%s", tac__system_error(errno));
    tac__buffer chunk = {0};
    tac_status status = read_entry(archive->zip, file, &chunk, output, error);
    tac__buffer_free(&chunk);
    if (fclose(output) != 0 && !status)
        status = tac__error_set(error, TAC_ERR_IO, "%s", tac__system_error(errno));
    uv_fs_t request;
    uv_fs_chmod(NULL, &request, path, FOR_OWNER, NULL);
    uv_fs_req_cleanup(&request);
    return status;
}

tac_status tac__fmi_archive_unpack(tac__fmi_archive *archive, tac_error *error) {
    if (tac__fmi_folder_make(&archive->folder, error))
        return error->status;
    const tac__fmi_description *description = &archive->description;
    if (asprintf(&archive->code, "%s/%s", archive->folder.path, code_of(description).name) < 0) {
        archive->code = NULL;
        return tac__error_no_memory(error);
    }
    char binaries[NAME_SIZE];
    snprintf(binaries, sizeof binaries, "binaries/%s/", platform_of(description));
    unpack_entry(archive, &(entry){.name = "resources/"}, error);
    for (zip_uint64_t i = 0; i < entry_count(archive->zip); i++) {
        entry file = entry_at(archive->zip, i);
        bool is_unused = starts_with(file.name, "documentation/") ||
                         starts_with(file.name, "sources/") ||
                         (starts_with(file.name, "binaries/") && !starts_with(file.name, binaries));
        if (!is_unused && unpack_entry(archive, &file, error)) {
            tac__error_within(error, "cannot unpack %.200s in %.300s", file.name,
                              archive->folder.path);
            return error->status;
        }
    }
    zip_discard(archive->zip);
    archive->zip = NULL;
    return TAC_OK;
}

void tac__fmi_archive_close(tac__fmi_archive *archive) {
    if (archive->zip)
        zip_discard(archive->zip);
    tac__fmi_folder_remove(&archive->folder);
    free(archive->code);
    tac__fmi_description_free(&archive->description);
}
