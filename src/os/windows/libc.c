#include "os/libc.h"

#include "os/windows/system.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <malloc.h>
#include <stdlib.h>

static FILE *open_copy(int descriptor, bool writes) {
    int copy = _dup(descriptor);
    if (copy < 0)
        return NULL;
    _setmode(copy, _O_BINARY);
    FILE *stream = _fdopen(copy, writes ? "wb" : "rb");
    if (!stream)
        _close(copy);
    return stream;
}

static bool is_folder(const wchar_t *path) {
    DWORD attributes = GetFileAttributesW(path);
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY);
}

FILE *tac__fopen(const char *path, bool writes) {
    int standard = tac__standard_stream_named(path);
    if (standard >= 0)
        return open_copy(standard, writes);
    tac__wide_path wide = tac__widen(path);
    FILE *stream = _wfopen(wide.text, writes ? L"wbN" : L"rbN");
    if (!stream && is_folder(wide.text))
        errno = EISDIR; /* and not EACCES */
    return stream;
}

int tac__fseek(FILE *stream, uint64_t offset) {
    return fseeko64(stream, (off64_t)offset, SEEK_SET);
}

void tac__stream_lock(FILE *stream) {
    _lock_file(stream);
}

void tac__stream_unlock(FILE *stream) {
    _unlock_file(stream);
}

void *tac__aligned_new(size_t alignment, size_t size) {
    return _aligned_malloc(size, alignment);
}

void tac__aligned_free(void *block) {
    _aligned_free(block);
}

int tac__error_of_errno(int number) {
    switch (number) {
    case ENOENT:
        return UV_ENOENT;
    case EACCES:
        return UV_EACCES;
    case EISDIR:
        return UV_EISDIR;
    case EINVAL:
        return UV_EINVAL;
    case EMFILE:
        return UV_EMFILE;
    case ENOMEM:
        return UV_ENOMEM;
    case ENOSPC:
        return UV_ENOSPC;
    case EPIPE:
        return UV_EPIPE;
    case EBADF:
        return UV_EBADF;
    default: /* on Unix a code of libuv is an errno with a minus sign, and callers rely on that */
        return number >= -UV_EAI_ADDRFAMILY ? -number : number > 0 ? UV_EIO : number;
    }
}
