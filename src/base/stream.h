/* Starting a random stream. */
#ifndef TACTUS_BASE_STREAM_H
#define TACTUS_BASE_STREAM_H

#include <tactus/detail/stream.h>

/* Mixes a seed, a replication and a name into the state of a stream, which may be all zeros. */
void tac__stream_stir(tac__stream *stream, uint64_t seed, uint64_t replication, const char *name);

#endif
