/* Checkpoints on disk. Each of these returns 0, or an error code of libuv. */
#ifndef TACTUS_CHECKPOINT_FILE_H
#define TACTUS_CHECKPOINT_FILE_H

#include "base/buffer.h"
#include "os/replace.h"

/* Reads to the end, or until that cannot make a checkpoint of it. */
int tac__checkpoint_read(const char *path, tac__buffer *contents);

/* Reads only so far as to have the head. */
int tac__checkpoint_read_head(const char *path, tac__buffer *contents);

#endif
