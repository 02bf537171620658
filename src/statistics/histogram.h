/* Histograms across resolutions. */
#ifndef TACTUS_STATISTICS_HISTOGRAM_H
#define TACTUS_STATISTICS_HISTOGRAM_H

#include <tactus/statistic.h>

/* Moves the counts of a histogram that was made at another resolution into the bins of this one.
 * False, with the histogram spoilt, if that cannot be done exactly. */
bool tac__histogram_convert(tac_histogram *histogram, int from_digits);

#endif
