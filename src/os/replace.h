/* Replacing a file whole. Both return 0, or an error code of libuv. */
#ifndef TACTUS_OS_REPLACE_H
#define TACTUS_OS_REPLACE_H

#include <stddef.h>

/* Whatever happens meanwhile, `path` has its old contents or all of the new.
 * UV_EFTYPE if it is not a regular file, which renaming would destroy. */
int tac__file_replace(const char *path, const void *data, size_t size);

/* Whether tac__file_replace() could begin. UV_EBUSY if it could not end while the file is open. */
int tac__file_try(const char *path);

#endif
