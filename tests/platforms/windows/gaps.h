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
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define gmtime_r(time, parts) (gmtime_s(parts, time) ? NULL : (parts))

static inline int remove_file_or_folder(const char *path) {
    return remove(path) && _rmdir(path);
}

#undef P_tmpdir
#define P_tmpdir "/tmp"

#define remove(path) remove_file_or_folder(path)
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

static inline char *end_of_copy(char *to, const char *from) {
    return strcpy(to, from) + strlen(from);
}
#define stpcpy end_of_copy

/* For writing alone: the text is the buffer of a stream to nowhere. */
static inline FILE *fmemopen(char *text, size_t size, const char *mode) {
    FILE *stream = fopen("NUL", mode);
    setvbuf(stream, (char *)memset(text, 0, size), _IOFBF, size - 1);
    return stream;
}

/* For a whole file alone. */
static inline ssize_t getdelim(char **text, size_t *room, int delimiter, FILE *file) {
    (void)delimiter;
    *room = (size_t)_filelength(_fileno(file)) + 1;
    *text = (char *)calloc(*room, 1);
    return (ssize_t)fread(*text, 1, *room, file);
}

static inline void *memmem(const void *text, size_t size, const void *part, size_t part_size) {
    for (size_t at = 0; at + part_size <= size; at++)
        if (memcmp((const char *)text + at, part, part_size) == 0)
            return (char *)text + at;
    return NULL;
}

#endif
