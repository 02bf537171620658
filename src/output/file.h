/* A file that a run writes as it goes, such as a trace or a recording.
 *
 * A run that is refused must not cost the user an older file of that name. So the first write
 * replaces it, and a writer keeps its output to itself for as long as the file is held: until the
 * bench has started, and while anything else may yet refuse the run.
 */
#ifndef TACTUS_OUTPUT_FILE_H
#define TACTUS_OUTPUT_FILE_H

#include "model/bench.h"
#include "os/locked_file.h"
#include "output/claims.h"

typedef struct tac__output_file {
    tac__locked_file locked;
    const char *path;
    const struct tac__outputs *outputs;
    uint64_t kept; /* how many bytes of the older file the first write keeps */
    int error;     /* the errno of the first failure, after which nothing is written */
    bool is_open, is_written;
} tac__output_file;

/* These three return the file's `error`. `path` lasts until the file is closed. If opening fails,
 * there is nothing to close. A file that was never written is left as it was found. */
int tac__output_file_open(tac__output_file *file, tac__bench *bench, const char *path);
int tac__output_file_write(tac__output_file *file, const void *data, size_t size);
int tac__output_file_close(tac__output_file *file);

/* Why it could not be opened, in words. */
const char *tac__output_file_cause(int error);

/* Whether it is too early to write. On the host's thread. */
bool tac__output_file_is_held(const tac__output_file *file);

/* Holds nest. Running out of memory is reported. */
void tac__output_files_hold(tac__bench *bench);
void tac__output_files_release(tac__bench *bench);

/* Holds the files of a bench that has started, until it runs further. */
void tac__output_files_await_run(tac__bench *bench);

/* Has the files that the bench opens from now on lead nowhere. */
void tac__output_files_discard(tac__bench *bench);

/* Notes that other runs build the same bench, and refuses any file that one of them has opened. */
void tac__output_files_repeat(tac__bench *bench, tac__file_claims *claims, size_t run);
bool tac__output_files_are_repeated(tac__bench *bench);

#endif
