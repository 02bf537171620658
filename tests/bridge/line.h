/* The settings of a serial line, which cannot be read in a file that includes <uv.h>. */
#ifndef TESTS_BRIDGE_LINE_H
#define TESTS_BRIDGE_LINE_H

#include <stdbool.h>

typedef struct {
    unsigned baud;
    bool is_cooked;
} Line;

Line line_of(int fd);

#endif
