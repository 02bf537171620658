#include "statistics/histogram.h"

#include "base/memory.h"
#include "base/resolution.h"

#include <math.h>

/* The bits of a double rise with its magnitude, so the top ones number logarithmic bins. */
enum {
    HALF = TAC_HISTOGRAM_BINS / 2,
    IGNORED_BITS = 52 - 4, /* which leaves 16 bins to an octave */
};

#define TOP_BITS(power_of_two) ((1023 + (power_of_two)) << 4)

/* Where the logarithmic bins start, by resolution. They span 64 octaves, so they follow the times
 * that it can hold, as far as that leaves room for ordinary numbers. */
static const uint16_t smallest[TAC__MOST_DIGITS + 1] = {
    [0] = TOP_BITS(-20), [3] = TOP_BITS(-20),  [6] = TOP_BITS(-20),
    [9] = TOP_BITS(-30), [12] = TOP_BITS(-40), [15] = TOP_BITS(-50),
};

static bool is_linear(const tac_histogram *histogram) {
    return histogram->low < histogram->high;
}

static uint64_t bits_of(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline size_t bin_of(const tac_histogram *histogram, double value) {
    if (is_linear(histogram)) {
        double index =
            (value - histogram->low) / (histogram->high - histogram->low) * TAC_HISTOGRAM_BINS;
        return index > 0 ? (size_t)TAC__MIN(index, TAC_HISTOGRAM_BINS - 1) : 0;
    }
    size_t top = (size_t)(bits_of(fabs(value)) >> IGNORED_BITS);
    size_t least = smallest[tac__resolution.digits];
    size_t rank = TAC__MIN(TAC__MAX(top, least) - least, HALF - 1);
    return TAC__UNLIKELY(value < 0) ? HALF - 1 - rank : HALF + rank;
}

double tac_histogram_edge(const tac_histogram *histogram, size_t bin) {
    if (is_linear(histogram) && bin == TAC_HISTOGRAM_BINS)
        return histogram->high;
    if (is_linear(histogram))
        return histogram->low +
               (histogram->high - histogram->low) * (double)bin / TAC_HISTOGRAM_BINS;
    if (bin == HALF)
        return 0;
    uint64_t bits =
        (uint64_t)(smallest[tac__resolution.digits] + (bin < HALF ? HALF - bin : bin - HALF))
        << IGNORED_BITS;
    double magnitude;
    memcpy(&magnitude, &bits, sizeof magnitude);
    return bin < HALF ? -magnitude : magnitude;
}

/* What an outermost bin took in from beyond cannot be spread over new bins, unless it is zero. */
bool tac__histogram_convert(tac_histogram *histogram, int from_digits) {
    int shift = smallest[from_digits] - smallest[tac__resolution.digits];
    if (is_linear(histogram) || shift == 0)
        return true;
    uint64_t moved[TAC_HISTOGRAM_BINS] = {0};
    for (size_t i = 0; i < TAC_HISTOGRAM_VALUES; i++)
        if (histogram->values[i] == 0)
            moved[HALF] += histogram->repeats[i];
    histogram->bins[HALF] -= moved[HALF];
    for (int bin = 0; bin < TAC_HISTOGRAM_BINS; bin++) {
        int rank = bin < HALF ? HALF - 1 - bin : bin - HALF;
        int new_rank = TAC__MIN(TAC__MAX(rank + shift, 0), HALF - 1);
        if (histogram->bins[bin] && rank == (shift > 0 ? 0 : HALF - 1))
            return false;
        moved[bin < HALF ? HALF - 1 - new_rank : HALF + new_rank] += histogram->bins[bin];
    }
    memcpy(histogram->bins, moved, sizeof moved);
    return true;
}

enum { PROBES = 4, HASH_BITS = 8 };

/* As nearly all places soon are, where values are continuous. */
static bool are_taken_by_others(const double *values, const uint64_t *repeats, uint64_t bits) {
    for (size_t i = 0; i < PROBES; i++)
        if (bits_of(values[i]) == bits || !repeats[i])
            return false;
    return true;
}

/* A place is never freed, so a value that has one has been counted from its first sight. */
static void count_exactly(tac_histogram *histogram, double value) {
    static_assert(TAC_HISTOGRAM_VALUES == 1 << HASH_BITS, "a hash chooses among the places");
    uint64_t bits = bits_of(value);
    size_t home = (size_t)((bits ^ bits >> 32) * TAC__GOLDEN_RATIO >> (64 - HASH_BITS));
    double *values = histogram->values;
    uint64_t *repeats = histogram->repeats;
    if (home <= TAC_HISTOGRAM_VALUES - PROBES &&
        are_taken_by_others(values + home, repeats + home, bits))
        return;
    for (size_t i = 0; i < PROBES; i++) {
        size_t place = (home + i) % TAC_HISTOGRAM_VALUES;
        if (bits_of(values[place]) == bits || !repeats[place]) {
            values[place] = value;
            repeats[place]++;
            return;
        }
    }
}

void tac_histogram_add(tac_histogram *histogram, double value) {
    tac_tally_add(&histogram->tally, value);
    histogram->bins[bin_of(histogram, value)]++;
    count_exactly(histogram, value);
}

/* The observations of one bin: those counted one by one, and the rest, taken as evenly spread. */
typedef struct {
    double low, high, rest;
    size_t count;
    struct {
        double value, repeats;
    } exact[TAC_HISTOGRAM_VALUES];
} contents;

static void list_contents(const tac_histogram *histogram, size_t bin, contents *found) {
    found->low = fmax(tac_histogram_edge(histogram, bin), histogram->tally.min);
    found->high = fmin(tac_histogram_edge(histogram, bin + 1), histogram->tally.max);
    found->rest = (double)histogram->bins[bin];
    found->count = 0;
    for (size_t i = 0; i < TAC_HISTOGRAM_VALUES; i++)
        if (histogram->repeats[i] && bin_of(histogram, histogram->values[i]) == bin) {
            found->exact[found->count].value = histogram->values[i];
            found->exact[found->count++].repeats = (double)histogram->repeats[i];
            found->rest -= (double)histogram->repeats[i];
        }
}

static double count_below(const contents *bin, double value) {
    double below = value > bin->low ? bin->rest * (value - bin->low) / (bin->high - bin->low) : 0;
    below = bin->rest > 0 ? below : 0;
    for (size_t i = 0; i < bin->count; i++)
        below += bin->exact[i].value < value ? bin->exact[i].repeats : 0;
    return below;
}

static bool has_only_whole_numbers(const tac_histogram *histogram) {
    bool has_any = false;
    for (size_t i = 0; i < TAC_HISTOGRAM_VALUES; i++) {
        if (histogram->values[i] != floor(histogram->values[i]))
            return false;
        has_any = has_any || histogram->repeats[i];
    }
    return has_any;
}

static bool holds_outliers(const tac_histogram *histogram, size_t bin) {
    if (bin == 0)
        return histogram->tally.min < tac_histogram_edge(histogram, 0);
    return bin == TAC_HISTOGRAM_BINS - 1 &&
           histogram->tally.max > tac_histogram_edge(histogram, TAC_HISTOGRAM_BINS);
}

/* The value that `rank` of a bin's observations do not exceed. */
static double within(const tac_histogram *histogram, size_t index, double rank) {
    contents bin;
    list_contents(histogram, index, &bin);
    if (bin.rest > 0 && holds_outliers(histogram, index))
        return NAN; /* it could be anywhere beyond the range */
    if (bin.rest > 0 && !is_linear(histogram) && index == HALF && histogram->tally.min <= 0)
        return 0; /* exact zeros are common, as with waiting times */
    double passed = 0;
    for (size_t i = 0; i < bin.count; i++) {
        double below = count_below(&bin, bin.exact[i].value);
        if (rank > below + bin.exact[i].repeats)
            passed += bin.exact[i].repeats;
        else if (rank > below)
            return bin.exact[i].value;
    }
    double value = bin.low + (rank - passed) / bin.rest * (bin.high - bin.low);
    return has_only_whole_numbers(histogram) && floor(value) >= bin.low ? floor(value) : value;
}

double tac_histogram_quantile(const tac_histogram *histogram, double share) {
    if (histogram->tally.count && (share == 0 || share == 1))
        return share == 0 ? histogram->tally.min : histogram->tally.max;
    double left = share * (double)histogram->tally.count;
    for (size_t bin = 0; share >= 0 && bin < TAC_HISTOGRAM_BINS; bin++) {
        double count = (double)histogram->bins[bin];
        if (count > 0 && left <= count)
            return within(histogram, bin, left);
        left -= count;
    }
    return NAN;
}
