#include "os/libc.h"

#include <errno.h>
#include <locale.h>
#include <stdlib.h>
#include <uv.h>

#ifdef __APPLE__
#include <xlocale.h>
#endif

FILE *tac__fopen(const char *path, bool writes) {
    return fopen(path, writes ? "we" : "re");
}

int tac__fseek(FILE *stream, uint64_t offset) {
    return fseeko(stream, (off_t)offset, SEEK_SET);
}

void tac__stream_lock(FILE *stream) {
    flockfile(stream);
}

void tac__stream_unlock(FILE *stream) {
    funlockfile(stream);
}

double tac__strtod(const char *text, char **end, bool is_single) {
    *end = (char *)text;
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return 0;
    double number = is_single ? strtof_l(text, end, plain) : strtod_l(text, end, plain);
    int cause = errno;
    freelocale(plain);
    errno = cause;
    return number;
}

void *tac__aligned_new(size_t alignment, size_t size) {
    return aligned_alloc(alignment, size);
}

void tac__aligned_free(void *block) {
    free(block);
}

int tac__error_of_errno(int number) {
    return uv_translate_sys_error(number);
}
