#include <tactus/statistic.h>

#include <math.h>

/* The bits of a double rise with its magnitude, so the top ones number logarithmic bins. */
enum {
    HALF = TAC_HISTOGRAM_BINS / 2,
    IGNORED_BITS = 52 - 4,       /* which leaves 16 bins to an octave */
    SMALLEST = (1023 - 30) << 4, /* the top bits of 2^-30 */
};

static bool is_linear(const tac_histogram *histogram) {
    return histogram->low < histogram->high;
}

static size_t clamp(double index, size_t count) {
    return (size_t)fmin(fmax(index, 0), (double)count - 1);
}

static size_t bin_of(const tac_histogram *histogram, double value) {
    if (is_linear(histogram))
        return clamp((value - histogram->low) / (histogram->high - histogram->low) *
                         TAC_HISTOGRAM_BINS,
                     TAC_HISTOGRAM_BINS);
    double magnitude = fabs(value);
    int64_t bits;
    memcpy(&bits, &magnitude, sizeof bits);
    size_t rank = clamp((double)((bits >> IGNORED_BITS) - SMALLEST), HALF);
    return value < 0 ? HALF - 1 - rank : HALF + rank;
}

double tac_histogram_edge(const tac_histogram *histogram, size_t bin) {
    if (is_linear(histogram) && bin == TAC_HISTOGRAM_BINS)
        return histogram->high;
    if (is_linear(histogram))
        return histogram->low +
               (histogram->high - histogram->low) * (double)bin / TAC_HISTOGRAM_BINS;
    if (bin == HALF)
        return 0;
    uint64_t bits = (uint64_t)(SMALLEST + (bin < HALF ? HALF - bin : bin - HALF)) << IGNORED_BITS;
    double magnitude;
    memcpy(&magnitude, &bits, sizeof magnitude);
    return bin < HALF ? -magnitude : magnitude;
}

void tac_histogram_add(tac_histogram *histogram, double value) {
    tac_tally_add(&histogram->tally, value);
    histogram->bins[bin_of(histogram, value)]++;
}

/* The value a `part` of the way through a bin, going by what is known of the observations. */
static double within(const tac_histogram *histogram, size_t bin, double part) {
    if (!is_linear(histogram) && bin == HALF && histogram->tally.min <= 0)
        return 0; /* exact zeros are common, as with waiting times */
    const tac_tally *tally = &histogram->tally;
    double low = tac_histogram_edge(histogram, bin);
    double high = tac_histogram_edge(histogram, bin + 1);
    if ((bin == 0 && tally->min < low) || (bin == TAC_HISTOGRAM_BINS - 1 && tally->max > high))
        return NAN; /* it could be anywhere beyond the range */
    low = fmax(low, tally->min);
    return low + part * (fmin(high, tally->max) - low);
}

double tac_histogram_quantile(const tac_histogram *histogram, double share) {
    if (histogram->tally.count && (share == 0 || share == 1))
        return share == 0 ? histogram->tally.min : histogram->tally.max;
    double left = share * (double)histogram->tally.count;
    for (size_t bin = 0; share >= 0 && bin < TAC_HISTOGRAM_BINS; bin++) {
        double count = (double)histogram->bins[bin];
        if (count > 0 && left <= count)
            return within(histogram, bin, left / count);
        left -= count;
    }
    return NAN;
}
