/* What surrounds the body of a checkpoint: its signature, version, size and checksum. */
#ifndef TACTUS_CHECKPOINT_FRAME_H
#define TACTUS_CHECKPOINT_FRAME_H

#include "base/buffer.h"
#include "codec/cbor_reader.h"

/* The body is added to an empty buffer between these two. */
void tac__frame_begin(tac__buffer *out);
void tac__frame_end(tac__buffer *out);

/* Whether reading on could make a checkpoint of these first bytes of a file. */
bool tac__frame_may_go_on(const void *data, size_t size);

/* Checks the frame, and returns a reader of the body; or one that has failed. */
tac__cbor_reader tac__frame_open(const void *data, size_t size, tac_error *error);

#endif
