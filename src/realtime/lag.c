#include "realtime/lag.h"

#include "base/memory.h"

enum { BINS_PER_OCTAVE = 1 << TAC__LAG_BIN_BITS };

static size_t bin_of(uint64_t lag) {
    unsigned shift = 63U - TAC__LAG_BIN_BITS - (unsigned)__builtin_clzll(lag | BINS_PER_OCTAVE);
    return (size_t)shift * BINS_PER_OCTAVE + (lag >> shift);
}

static tac_time top_of(size_t bin) {
    size_t shift = bin < BINS_PER_OCTAVE ? 0 : bin / BINS_PER_OCTAVE - 1;
    return (tac_time)(((bin - shift * BINS_PER_OCTAVE + 1) << shift) - 1);
}

void tac__lags_add(tac__lags *lags, tac_time lag, bool is_overrun) {
    lags->count++;
    if (is_overrun)
        lags->overruns++;
    lags->sum += (double)lag;
    lags->worst = TAC__MAX(lags->worst, lag);
    lags->bins[bin_of((uint64_t)lag)]++;
}

static size_t bin_of_p99(const tac__lags *lags) {
    uint64_t rank = lags->count - lags->count / 100;
    size_t bin = 0;
    for (uint64_t seen = lags->bins[0]; seen < rank; seen += lags->bins[bin])
        bin++;
    return bin;
}

tac_lag tac__lags_summary(const tac__lags *lags) {
    if (!lags->count)
        return (tac_lag){0};
    double mean = lags->sum / (double)lags->count;
    return (tac_lag){.instants = lags->count,
                     .overruns = lags->overruns,
                     .mean = mean < (double)lags->worst ? (tac_time)mean : lags->worst,
                     .p99 = TAC__MIN(top_of(bin_of_p99(lags)), lags->worst),
                     .worst = lags->worst};
}
