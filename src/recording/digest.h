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
    bool has_hooks; /* version 1 leaves out what hooks save, and observables */
    tac_error error;
} tac__digester;

/* It must not be moved while it is open. */
void tac__digester_open(tac__digester *self, tac_sim *sim, bool has_hooks);
void tac__digester_close(tac__digester *self);

/* False when there is no memory. */
bool tac__digest_model(tac__digester *self, tac__model *model, uint64_t hashes[TAC__DIGEST_PARTS]);

/* Of the state of all models. False when there is no memory. */
bool tac__hash_states(tac_sim *sim, bool has_hooks, uint64_t *hash);

/* Whether version 1 may have had another hash for the same model, which it described otherwise. */
bool tac__may_be_redescribed(const tac__class *class_, tac__digest_part part);

#endif
