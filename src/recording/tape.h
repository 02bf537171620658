/* The file of a recording: a signature, and then records that can each be checked as they are read.
 * docs/formats.md has the format, which must never change within a version. */
#ifndef TACTUS_RECORDING_TAPE_H
#define TACTUS_RECORDING_TAPE_H

#include "base/buffer.h"

#include <stdio.h>

enum { TAC__LARGEST_RECORD = 256 << 20 };

/* All zeros is ready to use. */
typedef struct tac__tape_writer {
    tac__buffer out; /* what is yet to be written */
    size_t record_at;
    uint32_t checksum; /* of the latest record */
} tac__tape_writer;

void tac__tape_add_signature(tac__tape_writer *writer);

/* A record's contents are added to the buffer between these two, whose status tells a failure. */
tac__buffer *tac__tape_begin(tac__tape_writer *writer);
void tac__tape_end(tac__tape_writer *writer);

typedef struct tac__tape_reader {
    FILE *file;
    int version;
    tac__buffer record;
    uint64_t record_at, next_at; /* offsets in the file */
    uint32_t checksum;
} tac__tape_reader;

tac_status tac__tape_check_signature(tac__tape_reader *reader, tac_error *error);

/* Fills `record`, or returns TAC_IDLE if the file ends before another is whole. */
tac_status tac__tape_next(tac__tape_reader *reader, tac_error *error);

#endif
