#include "os/libc.h"

#include "os/windows/system.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>

FILE *tac__fopen(const char *path, bool writes) {
    return _wfopen(tac__widen(path).text, writes ? L"wbN" : L"rbN");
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
