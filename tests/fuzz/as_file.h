/* For a fuzzer of code that reads a file: the input, under a path, with no disk involved. */
#ifndef TESTS_FUZZ_AS_FILE_H
#define TESTS_FUZZ_AS_FILE_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
    int descriptor; /* for the caller to close */
    char path[32];
} input_file;

static inline input_file as_file(const uint8_t *data, size_t size) {
    input_file file = {.descriptor = memfd_create("input", 0)};
    snprintf(file.path, sizeof file.path, "/proc/self/fd/%d", file.descriptor);
    if (write(file.descriptor, data, size) != (ssize_t)size)
        abort();
    return file;
}

#endif
