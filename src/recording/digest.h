/* Hashes by which a replay recognises the bench that was recorded. They are part of the format. */
#ifndef TACTUS_RECORDING_DIGEST_H
#define TACTUS_RECORDING_DIGEST_H

#include "checkpoint/save.h"

/* A model has a hash of each. */
typedef enum tac__digest_part {
    TAC__DIGEST_WIRING,
    TAC__DIGEST_FAULTS,
    TAC__DIGEST_STATE,
    TAC__DIGEST_PENDING,
    TAC__DIGEST_PARTS
} tac__digest_part;

/* Hashes models, which must come in order of creation. */
typedef struct tac__digester {
    tac__saver saver;
    tac__buffer scratch;
} tac__digester;

void tac__digester_open(tac__digester *self, tac_sim *sim);
void tac__digester_close(tac__digester *self);

/* False when there is no memory. */
bool tac__digest_model(tac__digester *self, tac__model *model, uint64_t hashes[TAC__DIGEST_PARTS]);

/* Of the described state of all models. False when there is no memory. */
bool tac__hash_states(const tac__bench *bench, uint64_t *hash);

#endif
