#include "statistics/batch_means.h"

#include "statistics/student.h"

#include <math.h>

static tac__total total_over(const tac__track *track, size_t first, size_t end) {
    tac__total total = {0, 0};
    for (size_t period = first; period < end; period++) {
        tac__sample sample = tac__track_at(track, period);
        total.sum += sample.figure * (track->kind == TAC_STATISTIC_COUNTER ? 1 : sample.weight);
        total.weight += sample.weight;
    }
    return total;
}

typedef struct {
    double squares;    /* of how far each batch's sum is from what its weight would predict */
    double neighbours; /* the products of each such distance with the next */
} scatter;

/* Batches of one length have unequal numbers of observations, so the mean is a ratio of sums. */
static scatter scatter_of(const tac__track *track, size_t periods, size_t batches, double mean) {
    scatter found = {0, 0};
    double previous = 0;
    for (size_t i = 0; i < batches; i++) {
        tac__total batch = total_over(track, periods * i / batches, periods * (i + 1) / batches);
        double distance = batch.sum - mean * batch.weight;
        found.squares += distance * distance;
        found.neighbours += distance * previous;
        previous = distance;
    }
    return found;
}

/* Batches of 8 or of 16 slices with these correlations understate the variance by about a tenth. */
static size_t batches_for(double correlation) {
    if (correlation <= 0.35)
        return 20;
    return correlation <= 0.6 ? 10 : 0;
}

double tac__batch_margin(const tac__track *track, size_t periods) {
    enum { FEWEST_SLICES = 40 };
    tac__total all = total_over(track, 0, periods);
    if (periods < FEWEST_SLICES || all.weight <= 0)
        return NAN;
    double mean = all.sum / all.weight;
    scatter slices = scatter_of(track, periods, TAC__MIN(periods, TAC__SLICES), mean);
    if (sqrt(slices.squares) <= 1e-12 * fabs(all.sum))
        return 0; /* it is constant, but for rounding */
    size_t batches = batches_for(slices.neighbours / slices.squares);
    if (!batches)
        return NAN;
    double variance = scatter_of(track, periods, batches, mean).squares / (double)(batches - 1);
    double margin_of_sum = tac__student_975(batches - 1) * sqrt(variance * (double)batches);
    return track->kind == TAC_STATISTIC_COUNTER ? margin_of_sum : margin_of_sum / all.weight;
}
