/* A summary of lags, in fixed memory. */
#ifndef TACTUS_REALTIME_LAG_H
#define TACTUS_REALTIME_LAG_H

#include <tactus/clock.h>

/* Each power of two is cut into 32 bins of equal width. Below 64 ns, a bin is one value. */
enum { TAC__LAG_BIN_BITS = 5, TAC__LAG_BINS = (64 - TAC__LAG_BIN_BITS) << TAC__LAG_BIN_BITS };

/* All zeros is an empty one. */
typedef struct tac__lags {
    uint64_t count, overruns;
    double sum;
    tac_time worst;
    uint64_t bins[TAC__LAG_BINS];
} tac__lags;

/* `lag` is not negative. */
void tac__lags_add(tac__lags *lags, tac_time lag, bool is_overrun);

tac_lag tac__lags_summary(const tac__lags *lags);

#endif
