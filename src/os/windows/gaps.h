/* The functions of POSIX that the project uses and Windows lacks or gets wrong. The build
 * includes this before each of its own files. They have names of our own, so that a program may
 * bring its versions. */
#ifndef TACTUS_OS_WINDOWS_GAPS_H
#define TACTUS_OS_WINDOWS_GAPS_H

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

/* MinGW's is 260, which 87 characters of UTF-8 can pass. */
#undef PATH_MAX
#define PATH_MAX 4096

char *tac__strsep(char **rest, const char *delimiters);
char *tac__strndup(const char *text, size_t most);
void *tac__reallocarray(void *array, size_t count, size_t size);
double tac__strtod_in_locale(const char *text, char **end, bool is_single);

/* The text appears when the stream is closed, by the thread that opened it. */
FILE *tac__open_memstream(char **text, size_t *size);
int tac__fclose(FILE *stream);

#define strsep tac__strsep
#define strndup tac__strndup
#define reallocarray tac__reallocarray
#define strtod(text, end) tac__strtod_in_locale(text, end, false)
#define strtof(text, end) ((float)tac__strtod_in_locale(text, end, true))
#define open_memstream tac__open_memstream
#define fclose tac__fclose

#endif
