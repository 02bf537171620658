/* Paths, which are UTF-8. Errors are libuv's negative codes. */
#ifndef TACTUS_OS_PATH_H
#define TACTUS_OS_PATH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The part after the last folder. */
const char *tac__path_name(const char *path);

/* Copies an absolute path as a file: URI has it, before escaping: with slashes, and one first. */
void tac__path_for_uri(char *copy, size_t size, const char *path);

/* A file, however its path is spelled. One that does not exist yet is a name in a folder. */
typedef struct tac__file_id {
    uint64_t device, node; /* of the file, or else of that folder */
    char new_name[256];    /* empty if the file exists */
    bool is_regular;       /* or will be: not a pipe or a device */
} tac__file_id;

/* Fails unless the file can be read; or if `writes`, be written or made. It opens nothing. */
int tac__file_identify(tac__file_id *id, const char *path, bool writes);

bool tac__is_same_file(const tac__file_id *a, const tac__file_id *b);

#endif
