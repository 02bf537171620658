/* Starting a random stream, and whole numbers from it. */
#ifndef TACTUS_BASE_STREAM_H
#define TACTUS_BASE_STREAM_H

#include <tactus/detail/stream.h>

/* Mixes a seed, a replication and a name into the state of a stream, which may be all zeros. */
void tac__stream_stir(tac__stream *stream, uint64_t seed, uint64_t replication, const char *name);

/* From 0 to `most`, both included, with no bias. */
uint64_t tac__stream_up_to(tac__stream *stream, uint64_t most);

#endif
