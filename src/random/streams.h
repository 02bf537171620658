/* The seed of a bench, and the random stream of each of its models. */
#ifndef TACTUS_RANDOM_STREAMS_H
#define TACTUS_RANDOM_STREAMS_H

#include "archive/archive.h"
#include "model/bench.h"

#include <tactus/archive.h>
#include <tactus/random.h>

/* Has a bench's streams kept in checkpoints, if they are not already. False on no memory. */
bool tac__streams_attach(tac__bench *bench);

/* While building: gives what the configuration leaves at zero, until a checkpoint brings its own.
 * The first suggestion holds. */
void tac__streams_suggest(tac__bench *bench, uint64_t seed, uint64_t replication);

/* Starts the stream that has this name. */
void tac__streams_start(const tac__bench *bench, tac__stream *stream, const char *name);

/* tac__keep_local() for a stream. */
bool tac__stream_keep(tac_archive *archive, const char *name, tac__stream *local);

/* For a checkpoint hook's `restored`. If the seed or the replication is not the checkpoint's, mixes
 * the new ones into a restored stream, so that it goes on differently. */
void tac__streams_resume(const tac__bench *bench, tac__stream *stream, const char *name);

#endif
