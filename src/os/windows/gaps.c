#include "os/windows/gaps.h"

#include "os/windows/system.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#undef fclose

char *tac__strsep(char **rest, const char *delimiters) {
    char *start = *rest;
    *rest = start ? strpbrk(start, delimiters) : NULL;
    if (*rest)
        *(*rest)++ = '\0';
    return start;
}

char *tac__strndup(const char *text, size_t most) {
    size_t length = strnlen(text, most);
    char *copy = calloc(length + 1, 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

void *tac__reallocarray(void *array, size_t count, size_t size) {
    size_t total;
    return __builtin_mul_overflow(count, size, &total) ? NULL : realloc(array, total);
}

/* A stream in memory is a temporary file, which the system keeps in its cache. */
typedef struct memory_stream {
    FILE *file;
    char **text;
    size_t *size;
    struct memory_stream *next;
} memory_stream;

static _Thread_local memory_stream *open_streams;

FILE *tac__open_memstream(char **text, size_t *size) {
    wchar_t path[TAC__TEMPORARY_PATH];
    memory_stream *stream = malloc(sizeof *stream);
    FILE *file = stream && tac__temporary_file(path) ? _wfopen(path, L"w+bTDN") : NULL;
    if (!file) {
        free(stream);
        return NULL;
    }
    *stream = (memory_stream){file, text, size, open_streams};
    open_streams = stream;
    return file;
}

static bool read_back(const memory_stream *stream) {
    if (fflush(stream->file) || ferror(stream->file))
        return false;
    size_t size = (size_t)ftello64(stream->file);
    rewind(stream->file);
    *stream->text = calloc(size + 1, 1);
    *stream->size = *stream->text ? fread(*stream->text, 1, size, stream->file) : 0;
    return *stream->text && *stream->size == size;
}

int tac__fclose(FILE *stream) {
    memory_stream **link = &open_streams;
    while (*link && (*link)->file != stream)
        link = &(*link)->next;
    memory_stream *found = *link;
    bool is_whole = !found || read_back(found);
    if (found)
        *link = found->next;
    free(found);
    return fclose(stream) || !is_whole ? EOF : 0;
}
