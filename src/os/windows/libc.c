#include "os/libc.h"

#include "os/windows/system.h"

#include <errno.h>
#include <locale.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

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

/* Only MinGW's own strtod() rounds correctly and reads hexadecimal, and it takes no locale. So it
 * is given a copy in which the point and the locale's own have changed places. */
double tac__strtod(const char *text, char **end, bool is_single) {
    char point = *localeconv()->decimal_point;
    if (point == '.')
        return is_single ? __mingw_strtof(text, end) : __mingw_strtod(text, end);
    *end = (char *)text;
    char *copy = strndup(text, strcspn(text, (char[]){point, '\0'}));
    if (!copy)
        return 0;
    char *dot = strchr(copy, '.');
    if (dot)
        *dot = point;
    char *stop;
    double number = is_single ? __mingw_strtof(copy, &stop) : __mingw_strtod(copy, &stop);
    *end += stop - copy;
    free(copy);
    return number;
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
