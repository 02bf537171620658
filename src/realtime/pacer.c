#include "realtime/pacer.h"

#include "base/memory.h"

#include <uv.h>

#define DEFAULT_TOLERANCE_NS 10000000
#define MIN_SCALE 1e-9
#define MAX_SCALE 1e9

/* Lags. */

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

/* The clock. */

static const char *find_mistake(const tac_pacing *pacing) {
    if (pacing->scale != 0 && !(pacing->scale >= MIN_SCALE && pacing->scale <= MAX_SCALE))
        return "the scale is from 1e-9 to 1e9";
    if (pacing->tolerance < 0)
        return "the tolerance is negative or out of range";
    if (pacing->origin < 0)
        return "the origin is negative or out of range";
    if ((unsigned)pacing->overrun > TAC_FAIL)
        return "the policy on overruns is TAC_CATCH_UP, TAC_SLIP or TAC_FAIL";
    if (pacing->clock.sleep && !pacing->clock.now)
        return "the clock can sleep, but not be read";
    return NULL;
}

const char *tac__pacer_set(tac__pacer *pacer, const tac_pacing *pacing) {
    const char *mistake = pacing ? find_mistake(pacing) : NULL;
    if (mistake)
        return mistake;
    *pacer = (tac__pacer){.is_on = pacing != NULL, .lags = pacer->lags};
    *pacer->lags = (tac__lags){0};
    if (pacing)
        pacer->settings = *pacing;
    if (pacer->settings.scale == 0)
        pacer->settings.scale = 1;
    if (!pacer->settings.tolerance)
        pacer->settings.tolerance = DEFAULT_TOLERANCE_NS;
    pacer->pace = pacer->settings.scale * (TAC_SECONDS(1) / 1e9L);
    return NULL;
}

tac_time tac__pacer_wall(const tac__pacer *pacer) {
    const tac_clock *clock = &pacer->settings.clock;
    return clock->now ? clock->now(clock->context) : (tac_time)uv_hrtime();
}

void tac__pacer_match(tac__pacer *pacer, tac_time time) {
    pacer->is_matched = true;
    pacer->matched_time = time;
    pacer->matched_wall = pacer->settings.origin ? pacer->settings.origin : tac__pacer_wall(pacer);
    pacer->settings.origin = 0;
}

/* A double would lose nanoseconds after 104 days. */
static tac_time add_saturating(tac_time origin, long double span) {
    long double sum = (long double)origin + span;
    if (sum < 0) /* before an origin that is still to come */
        return 0;
    return sum < (long double)TAC_TIME_MAX ? (tac_time)sum : TAC_TIME_MAX;
}

tac_time tac__pacer_due(const tac__pacer *pacer, tac_time time) {
    long double span = (long double)(time - pacer->matched_time);
    return add_saturating(pacer->matched_wall, span / pacer->pace);
}

tac_time tac__pacer_present(const tac__pacer *pacer) {
    long double span = (long double)(tac__pacer_wall(pacer) - pacer->matched_wall);
    return add_saturating(pacer->matched_time, span * pacer->pace);
}

bool tac__pacer_admits(tac__pacer *pacer, tac_time lag) {
    bool is_overrun = lag > pacer->settings.tolerance;
    tac__lags_add(pacer->lags, lag, is_overrun);
    if (is_overrun && pacer->settings.overrun == TAC_SLIP)
        pacer->matched_wall += lag;
    return !is_overrun || pacer->settings.overrun != TAC_FAIL;
}
