/* One statistic in figures. */
#ifndef TACTUS_STATISTICS_SUMMARY_H
#define TACTUS_STATISTICS_SUMMARY_H

#include <stddef.h>
#include <tactus/results.h>

/* The value that Student's t exceeds one time in 40, with so many degrees of freedom. */
double tac__student_975(size_t freedom);

/* What adds up over time. A mean is the sum over the weight. */
typedef struct tac__total {
    double sum;    /* of events, of observations, or of a level over time */
    double weight; /* how many observations; for a counter or a level, how much time */
} tac__total;

tac__total tac__total_of(tac_time now, tac_statistic_kind kind, const void *statistic);

tac_summary tac__summary_of(tac_time now, tac_statistic_kind kind, const void *statistic);

/* Half the width of the 95% interval of the mean of independent observations; NaN below two. */
double tac__margin_of(const tac_tally *observations);

#endif
