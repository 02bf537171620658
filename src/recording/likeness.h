/* The hashes by which a recording knows its bench. They are part of the format. */
#ifndef TACTUS_RECORDING_LIKENESS_H
#define TACTUS_RECORDING_LIKENESS_H

#include "base/buffer.h"
#include "model/bench.h"

/* Each uses `scratch`, whose status says if memory ran out. */

/* Of its ports, and its connections to other models. */
uint64_t tac__wiring_hash(tac__model *model, tac__buffer *scratch);

/* Of its described state, or 0 if it has none. */
uint64_t tac__state_hash(tac__model *model, tac__buffer *scratch);

/* The wrapping sum of that over all models, each multiplied by twice its index plus one. */
uint64_t tac__bench_state_hash(const tac__bench *bench, tac__buffer *scratch);

#endif
