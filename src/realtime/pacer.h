/* How simulated time maps onto the wall clock. Every time is measured from one pair of matched
 * readings, so errors do not add up. Readings, lags and the tolerance are in nanoseconds. */
#ifndef TACTUS_REALTIME_PACER_H
#define TACTUS_REALTIME_PACER_H

#include <tactus/clock.h>

/* Each power of two is cut into 32 bins of equal width. Below 64 ns, a bin is one value. */
enum { TAC__LAG_BIN_BITS = 5, TAC__LAG_BINS = (64 - TAC__LAG_BIN_BITS) << TAC__LAG_BIN_BITS };

/* A summary of lags, in fixed memory. All zeros is an empty one. */
typedef struct tac__lags {
    uint64_t count, overruns;
    double sum;
    tac_time worst;
    uint64_t bins[TAC__LAG_BINS];
} tac__lags;

/* `lag` is not negative. */
void tac__lags_add(tac__lags *lags, tac_time lag, bool is_overrun);

tac_lag tac__lags_summary(const tac__lags *lags);

typedef struct tac__pacer {
    bool is_on, is_matched;
    tac_pacing settings; /* with the defaults filled in, except for the clock */
    tac_time matched_time, matched_wall;
    long double pace; /* units of simulated time in a nanosecond */
    tac__lags *lags;  /* large, so its owner provides it only once there are settings */
} tac__pacer;

/* Takes new settings and forgets the lags, or returns what is wrong with them. */
const char *tac__pacer_set(tac__pacer *pacer, const tac_pacing *pacing);

tac_time tac__pacer_wall(const tac__pacer *pacer);

/* Matches `time` with the wall clock's reading, or the first time, with the settings' origin. */
void tac__pacer_match(tac__pacer *pacer, tac_time time);

/* The reading of the wall clock at which `time` is due. */
tac_time tac__pacer_due(const tac__pacer *pacer, tac_time time);

/* The latest simulated time that is due. */
tac_time tac__pacer_present(const tac__pacer *pacer);

/* Notes that an instant is about to start `lag` late. False if it must not. */
bool tac__pacer_admits(tac__pacer *pacer, tac_time lag);

#endif
