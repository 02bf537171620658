/* What C's library does differently on each system, or lacks. */
#ifndef TACTUS_OS_LIBC_H
#define TACTUS_OS_LIBC_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* fopen() of a UTF-8 path, to read or else to replace. The stream is binary, and a child process
 * does not inherit it. */
FILE *tac__fopen(const char *path, bool writes);

/* fseek() from the start, past 2 GiB too. */
int tac__fseek(FILE *stream, uint64_t offset);

/* Between these two, no other thread uses the stream. */
void tac__stream_lock(FILE *stream);
void tac__stream_unlock(FILE *stream);

/* strtod(), or strtof() if `is_single`, with a decimal point whatever the locale. If it fails for
 * want of memory, it has read nothing. */
double tac__strtod(const char *text, char **end, bool is_single);

/* aligned_alloc(), and the free() that goes with it. */
void *tac__aligned_new(size_t alignment, size_t size);
void tac__aligned_free(void *block);

/* libuv's code for a value of errno. */
int tac__error_of_errno(int number);

/* Converts to or from the order in which the highest byte comes first. */
static inline uint32_t tac__big_endian(uint32_t number) {
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? number : __builtin_bswap32(number);
}

#endif
