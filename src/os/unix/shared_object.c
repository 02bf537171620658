/* uv_dlopen() binds lazily, so a missing function would end the process when it is first called. */
#include "os/shared_object.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

static void *refuse(tac__load_fault *fault, const char *cause) {
    snprintf(fault->text, sizeof fault->text, "%s", cause);
    return NULL;
}

#ifdef __ELF__
#include <link.h>

/* The loader maps a file without looking at its length, and would die on one that is cut short. */
static bool is_cut_short(const char *path, uint64_t size) {
    ElfW(Ehdr) header;
    FILE *file = fopen(path, "rbe");
    if (!file)
        return false;
    bool is_elf = fread(&header, sizeof header, 1, file) == 1 &&
                  memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 && header.e_ehsize == sizeof header;
    fclose(file);
    return is_elf && header.e_shoff + (uint64_t)header.e_shnum * header.e_shentsize > size;
}
#else
/* That of macOS does look. */
static bool is_cut_short(const char *path, uint64_t size) {
    (void)path;
    (void)size;
    return false;
}
#endif

static void *load(const char *path, tac__load_fault *fault) {
    char whole[PATH_MAX];
    struct stat file;
    if (!realpath(path, whole) || stat(whole, &file) != 0)
        return refuse(fault, uv_strerror(uv_translate_sys_error(errno)));
    if (!S_ISREG(file.st_mode))
        return refuse(fault, "it is not a file");
    if (is_cut_short(whole, (uint64_t)file.st_size))
        return refuse(fault, "the file is cut short");
    void *object = dlopen(whole, RTLD_NOW | RTLD_LOCAL);
    if (object)
        return object;
    const char *cause = dlerror();
    size_t length = strlen(whole);
    bool names_it = strncmp(cause, whole, length) == 0 && strncmp(cause + length, ": ", 2) == 0;
    return refuse(fault, names_it ? cause + length + 2 : cause);
}

tac__shared_object *tac__shared_object_open(const char *path, tac__load_fault *fault) {
    return load(path, fault);
}

static int copy_file(const char *from, const char *to) {
    uv_fs_t request;
    int status = uv_fs_copyfile(NULL, &request, from, to, UV_FS_COPYFILE_EXCL, NULL);
    uv_fs_req_cleanup(&request);
    return status;
}

/* The loader knows an object by its path even once the file is gone, so no path is used twice. */
static void *load_copy(const char *path, const char *temporary, tac__load_fault *fault) {
    static atomic_ulong copies;
    char folder[PATH_MAX + 32];
    char copy[PATH_MAX + 64];
    snprintf(folder, sizeof folder, "%s/tactus-XXXXXX", temporary);
    int status = mkdtemp(folder) ? 0 : uv_translate_sys_error(errno);
    snprintf(copy, sizeof copy, "%s/%lu.so", folder, atomic_fetch_add(&copies, 1));
    if (!status)
        status = copy_file(path, copy);
    tac__load_fault why;
    void *object = status ? refuse(&why, uv_strerror(status)) : load(copy, &why);
    unlink(copy);
    rmdir(folder);
    if (!object)
        snprintf(fault->text, sizeof fault->text, "with a private copy in %.200s (TMPDIR): %.256s",
                 temporary, why.text);
    return object;
}

tac__shared_object *tac__shared_object_open_copy(const char *path, tac__load_fault *fault) {
    char temporary[PATH_MAX];
    size_t size = sizeof temporary;
    int status = uv_os_tmpdir(temporary, &size);
    if (status)
        return refuse(fault, uv_strerror(status));
    /* While the original is loaded, the copy finds the objects that lie beside that. */
    void *original = load(path, fault);
    void *copy = original ? load_copy(path, temporary, fault) : NULL;
    tac__shared_object_close(original);
    return copy;
}

void *tac__shared_object_find(tac__shared_object *object, const char *name) {
    return dlsym(object, name);
}

void tac__shared_object_close(tac__shared_object *object) {
    if (object)
        dlclose(object);
}

bool tac__shared_object_publish(const void *address) {
    Dl_info found;
    return dladdr(address, &found) && dlopen(found.dli_fname, RTLD_NOW | RTLD_NOLOAD | RTLD_GLOBAL);
}
