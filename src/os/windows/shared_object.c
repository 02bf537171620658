#include "os/shared_object.h"

#include "os/windows/system.h"

#include <stdio.h>
#include <stdlib.h>

struct tac__shared_object {
    HMODULE module;
    wchar_t copy[TAC__TEMPORARY_PATH]; /* a file cannot be removed while it is loaded */
};

static void *refuse(tac__load_fault *fault, const char *cause) {
    snprintf(fault->text, sizeof fault->text, "%s", cause);
    return NULL;
}

static void *refuse_for(tac__load_fault *fault, DWORD error) {
    switch (error) {
    case ERROR_MOD_NOT_FOUND:
        return refuse(fault, "a DLL that it needs is missing");
    case ERROR_PROC_NOT_FOUND:
        return refuse(fault, "it calls a function that is missing: tac_* of another version, or "
                             "one of another DLL");
    case ERROR_BAD_EXE_FORMAT:
        return refuse(fault, "the file is cut short, or is no DLL for this processor");
    default:
        return refuse(fault, uv_strerror(uv_translate_sys_error((int)error)));
    }
}

/* The DLLs that it needs may lie beside it. No fault opens a window. */
static HMODULE load(const wchar_t *path, tac__load_fault *fault) {
    tac__wide_path whole = {L""};
    GetFullPathNameW(path, ARRAYSIZE(whole.text), whole.text, NULL);
    DWORD attributes = GetFileAttributesW(whole.text);
    if (attributes == INVALID_FILE_ATTRIBUTES)
        return refuse_for(fault, GetLastError());
    if (attributes & FILE_ATTRIBUTE_DIRECTORY)
        return refuse(fault, "it is not a file");
    DWORD mode;
    SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode);
    HMODULE module = LoadLibraryExW(whole.text, NULL, LOAD_WITH_ALTERED_SEARCH_PATH);
    DWORD error = GetLastError();
    SetThreadErrorMode(mode, NULL);
    return module ? module : refuse_for(fault, error);
}

tac__shared_object *tac__shared_object_open(const char *path, tac__load_fault *fault) {
    tac__shared_object *object = calloc(1, sizeof *object);
    if (!object)
        return refuse(fault, uv_strerror(UV_ENOMEM));
    object->module = load(tac__widen(path).text, fault);
    if (object->module)
        return object;
    free(object);
    return NULL;
}

static void *refuse_copy(tac__load_fault *fault, DWORD error) {
    char folder[3 * MAX_PATH] = "";
    uv_os_tmpdir(folder, &(size_t){sizeof folder});
    int code = error == ERROR_DIRECTORY ? UV_ENOENT : uv_translate_sys_error((int)error);
    snprintf(fault->text, sizeof fault->text, "with a private copy in %.200s (TMP): %s", folder,
             uv_strerror(code));
    return NULL;
}

/* While the original is loaded, the copy finds the DLLs that lie beside that. */
tac__shared_object *tac__shared_object_open_copy(const char *path, tac__load_fault *fault) {
    tac__shared_object *object = tac__shared_object_open(path, fault);
    if (!object)
        return NULL;
    HMODULE original = object->module;
    if (tac__temporary_file(object->copy) && CopyFileW(tac__widen(path).text, object->copy, FALSE))
        object->module = load(object->copy, fault);
    else
        object->module = refuse_copy(fault, GetLastError());
    FreeLibrary(original);
    if (object->module)
        return object;
    tac__shared_object_close(object);
    return NULL;
}

void *tac__shared_object_find(tac__shared_object *object, const char *name) {
    return (void *)(uintptr_t)GetProcAddress(object->module, name);
}

void tac__shared_object_close(tac__shared_object *object) {
    if (!object)
        return;
    if (object->module)
        FreeLibrary(object->module);
    if (*object->copy) {
        SetFileAttributesW(object->copy, FILE_ATTRIBUTE_NORMAL);
        DeleteFileW(object->copy);
    }
    free(object);
}

/* A DLL names the DLLs that it calls. */
bool tac__shared_object_publish(const void *address) {
    (void)address;
    return true;
}
