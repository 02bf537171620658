/* Checkpoints on disk. Each of these returns 0, or an error code of libuv. */
#ifndef TACTUS_CHECKPOINT_FILE_H
#define TACTUS_CHECKPOINT_FILE_H

#include "base/buffer.h"

/* Reads to the end, or until that cannot make a checkpoint of it. */
int tac__checkpoint_read(const char *path, tac__buffer *contents);

/* Reads only so far as to have the head. */
int tac__checkpoint_read_head(const char *path, tac__buffer *contents);

/* Whatever happens meanwhile, `path` has its old contents or all of the new.
 * UV_EFTYPE if it is not a regular file, which renaming would destroy. */
int tac__file_replace(const char *path, const void *data, size_t size);

/* Whether tac__file_replace() could begin. */
int tac__file_try(const char *path);

#endif
