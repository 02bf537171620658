/* Finding statistics that a model samples, but that its TAC_STATE leaves out. */
#ifndef TACTUS_EXPERIMENT_UNLISTED_H
#define TACTUS_EXPERIMENT_UNLISTED_H

#include "model/bench.h"

/* Reports the first that there is. It reads every byte of the models, so it is for a run's end. */
tac_status tac__require_listed_statistics(const tac__bench *bench);

#endif
