/* The periods that a simulation is sampled in as it runs. */
#ifndef TACTUS_STATISTICS_SAMPLING_H
#define TACTUS_STATISTICS_SAMPLING_H

#include "statistics/periods.h"

typedef struct tac__sampling {
    tac__periods series, slices; /* the second are for batch means */
} tac__sampling;

/* Gives the simulation's, read up to now, or else one that has no periods. NULL if sampling has
 * failed, which is reported. */
const tac__sampling *tac__sampling_read(const tac_sim *sim);

/* Follows tac__sampling_read(), and a reset of the statistics. */
void tac__sampling_note_reset(const tac_sim *sim);

#endif
