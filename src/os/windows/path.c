#include "os/path.h"

#include "os/file_call.h"
#include "os/windows/system.h"

#include <stdio.h>
#include <string.h>

tac__wide_path tac__widen(const char *path) {
    tac__wide_path wide;
    if (!MultiByteToWideChar(CP_UTF8, 0, path, -1, wide.text, ARRAYSIZE(wide.text)))
        wide.text[0] = L'\0';
    return wide;
}

int tac__standard_stream_named(const char *path) {
    static const char *const names[] = {"/dev/stdin", "/dev/stdout", "/dev/stderr"};
    int number = ARRAYSIZE(names) - 1;
    while (number >= 0 && strcmp(path, names[number]) != 0)
        number--;
    return number;
}

bool tac__temporary_file(wchar_t path[TAC__TEMPORARY_PATH]) {
    wchar_t folder[MAX_PATH + 1];
    return GetTempPathW(ARRAYSIZE(folder), folder) && GetTempFileNameW(folder, L"tac", 0, path);
}

const char *tac__path_name(const char *path) {
    const char *name = *path && path[1] == ':' ? path + 2 : path;
    for (const char *mark; (mark = strpbrk(name, "/\\"));)
        name = mark + 1;
    return name;
}

void tac__path_for_uri(char *copy, size_t size, const char *path) {
    snprintf(copy, size, "%s%s", *path == '\\' ? "" : "/", path);
    for (char *at = copy; (at = strchr(at, '\\'));)
        *at = '/';
}

static int look_up(const char *path, uv_stat_t *found) {
    uv_fs_t request;
    int code = uv_fs_stat(NULL, &request, path, NULL);
    *found = request.statbuf;
    uv_fs_req_cleanup(&request);
    return code;
}

static int identify_new(tac__file_id *id, const char *path) {
    const char *name = tac__path_name(path);
    if (strpbrk(name, "<>:\"|?*"))
        return UV_EINVAL;
    char folder_path[sizeof(tac__wide_path)];
    snprintf(folder_path, sizeof folder_path, "%.*s.", (int)(name - path), path);
    uv_stat_t folder;
    int code = look_up(folder_path, &folder);
    if (code)
        return code;
    *id = (tac__file_id){folder.st_dev, folder.st_ino, .is_regular = true};
    size_t length = strnlen(name, sizeof id->new_name - 1);
    while (length && strchr(". ", name[length - 1])) /* which the system drops */
        length--;
    memcpy(id->new_name, name, length);
    return 0;
}

/* NUL, CON, pipes and the standard streams, which cannot be looked up. A drive may be written as a
 * device too. */
static bool is_device(const char *path) {
    wchar_t whole[MAX_PATH] = L"";
    GetFullPathNameW(tac__widen(path).text, ARRAYSIZE(whole), whole, NULL);
    return (wcsncmp(whole, L"\\\\.\\", 4) == 0 && whole[5] != L':') ||
           tac__standard_stream_named(path) >= 0;
}

int tac__file_identify(tac__file_id *id, const char *path, bool writes) {
    if (is_device(path)) {
        *id = (tac__file_id){0};
        snprintf(id->new_name, sizeof id->new_name, "%.*s", (int)sizeof id->new_name - 1, path);
        return 0;
    }
    uv_stat_t file;
    int code = look_up(path, &file);
    if (code)
        return writes && code == UV_ENOENT ? identify_new(id, path) : code;
    if (S_ISDIR(file.st_mode))
        return UV_EISDIR;
    *id = (tac__file_id){file.st_dev, file.st_ino, .is_regular = S_ISREG(file.st_mode)};
    return TAC__FS(access, path, writes ? W_OK : R_OK);
}

/* Names that differ only in case are one file. */
bool tac__is_same_file(const tac__file_id *a, const tac__file_id *b) {
    return a->device == b->device && a->node == b->node &&
           CompareStringOrdinal(tac__widen(a->new_name).text, -1, tac__widen(b->new_name).text, -1,
                                TRUE) == CSTR_EQUAL;
}
