/* An interval from one long run. */
#ifndef TACTUS_STATISTICS_BATCH_MEANS_H
#define TACTUS_STATISTICS_BATCH_MEANS_H

#include "statistics/periods.h"

/* A run is sampled in so many slices, which show how long its batches must be. */
enum { TAC__SLICES = 160 };

/* Half the width of the 95% interval of a track's mean or count over its first `periods`; or NaN.
 */
double tac__batch_margin(const tac__track *track, size_t periods);

#endif
