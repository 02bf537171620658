/* A file that a run writes as it goes, such as a trace or a recording.
 *
 * A run that is refused must not cost the user an older file of that name. So while the bench holds
 * its files, one that is opened stays as it was, and what is written to it waits in memory. A bench
 * holds them until its run is accepted, and the command line until it has checked all else too.
 */
#ifndef TACTUS_MODEL_OUTPUT_FILE_H
#define TACTUS_MODEL_OUTPUT_FILE_H

#include "model/bench.h"

#include <stdio.h>

/* It stays at one address while it is open. For the host's thread. */
typedef struct tac__output_file {
    FILE *stream;
    int error; /* the errno of the first failure, after which nothing is written */
    tac__bench *bench;
    const char *path;
    bool is_new; /* opening it made it */
    bool is_held;
    tac__buffer backlog;
    struct tac__output_file *next_held;
} tac__output_file;

/* These three return the file's `error`. If opening fails, there is nothing to close.
 * `path` lasts until the file is closed. Writes are not buffered, unless the file is held. */
int tac__output_file_open(tac__output_file *file, tac__bench *bench, const char *path);
int tac__output_file_write(tac__output_file *file, const void *data, size_t size);

/* A file that is still held is left as it was found. */
int tac__output_file_close(tac__output_file *file);

/* Holds nest. Releasing the last one replaces the files that were held. */
void tac__output_files_hold(tac__bench *bench);
void tac__output_files_release(tac__bench *bench);

/* The bench's own hold, which does not nest. It ends as the bench is frozen or a step begins. */
void tac__output_files_await_run(tac__bench *bench);

static inline void tac__output_files_accept_run(tac__bench *bench) {
    if (bench->awaits_run)
        tac__output_files_release(bench);
    bench->awaits_run = false;
}

#endif
