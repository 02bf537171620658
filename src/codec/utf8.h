/* Telling well-formed UTF-8 from other bytes. */
#ifndef TACTUS_CODEC_UTF8_H
#define TACTUS_CODEC_UTF8_H

#include <tactus/detail/compiler.h>

/* The length of the character that starts `text`, or 0 if it is malformed. `size` is not 0. */
size_t tac__utf8_length(const char *text, size_t size);

bool tac__utf8_is_valid(const char *text, size_t size);

#endif
