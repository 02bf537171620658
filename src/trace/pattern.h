/* Patterns for the paths of models and ports. */
#ifndef TACTUS_TRACE_PATTERN_H
#define TACTUS_TRACE_PATTERN_H

#include <stdbool.h>

/* Whether `pattern` matches the path, or a model or array that the path is in. `*` stands for any
 * text and `?` for one byte. Unlike in fnmatch(), brackets are plain, since paths have them. */
bool tac__pattern_covers(const char *pattern, const char *path);

#endif
