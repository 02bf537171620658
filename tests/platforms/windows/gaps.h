/* The functions of POSIX that only the tests use and Windows lacks. The build includes it first. */
#ifndef TESTS_PLATFORMS_WINDOWS_GAPS_H
#define TESTS_PLATFORMS_WINDOWS_GAPS_H

#include <direct.h>
#include <fcntl.h>
#include <io.h>
#include <process.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define mkdir(path, mode) _mkdir(path)
#define setenv(name, value, overwrites) _putenv_s(name, value)
#define unsetenv(name) _putenv_s(name, "")
#define pipe(ends) _pipe(ends, 1 << 16, _O_BINARY)

__attribute__((constructor)) static void make_files_binary(void) {
    _fmode = _O_BINARY;
}

static inline char *mkdtemp(char *pattern) {
    char *letters = pattern + strlen(pattern) - 6;
    for (unsigned tries = 0; tries < 1000; tries++) {
        snprintf(letters, 7, "%06x", ((unsigned)_getpid() * 1000 + tries) & 0xFFFFFF);
        if (_mkdir(pattern) == 0)
            return pattern;
    }
    return NULL;
}

/* For writing alone: the text is the buffer of a stream to nowhere. */
static inline FILE *fmemopen(char *text, size_t size, const char *mode) {
    FILE *stream = fopen("NUL", mode);
    setvbuf(stream, (char *)memset(text, 0, size), _IOFBF, size - 1);
    return stream;
}

static inline void *memmem(const void *text, size_t size, const void *part, size_t part_size) {
    for (size_t at = 0; at + part_size <= size; at++)
        if (memcmp((const char *)text + at, part, part_size) == 0)
            return (char *)text + at;
    return NULL;
}

#endif
