/* What a recording knows its bench by. The hashes are part of the format. */
#ifndef TACTUS_RECORDING_LIKENESS_H
#define TACTUS_RECORDING_LIKENESS_H

#include "checkpoint/save.h"

/* A model has a hash of each. */
typedef enum tac__trait {
    TAC__WIRING,
    TAC__FAULTS,
    TAC__STATE,
    TAC__PENDING,
    TAC__TRAITS
} tac__trait;

/* Takes the likeness of models, in order of creation. */
typedef struct tac__portraitist {
    tac__saver saver;
    tac__buffer scratch;
} tac__portraitist;

void tac__portraitist_open(tac__portraitist *self, tac_sim *sim);
void tac__portraitist_close(tac__portraitist *self);

/* False when there is no memory. */
bool tac__portray(tac__portraitist *self, tac__model *model, uint64_t hashes[TAC__TRAITS]);

/* Of the described state of all models. False when there is no memory. */
bool tac__hash_states(const tac__bench *bench, uint64_t *hash);

#endif
