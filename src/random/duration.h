/* Drawing a duration, inline, for the models of the library that do little else. */
#ifndef TACTUS_RANDOM_DURATION_H
#define TACTUS_RANDOM_DURATION_H

#include "base/resolution.h"

#include <tactus/random.h>

static inline uint64_t tac__bits_of(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* From 0 up to a `limit` that is positive, in one comparison: the bits of doubles rise with them,
 * and those of NaN and of negative ones are higher still. */
static inline bool tac__is_below(double value, double limit) {
    return tac__bits_of(value) < tac__bits_of(limit);
}

/* Either bound is other than 0 or -0. */
static inline bool tac__is_truncated(const tac_distribution *distribution) {
    return (tac__bits_of(distribution->min) | tac__bits_of(distribution->max)) << 1;
}

/* For a draw that is negative, NaN or very long. */
__attribute__((cold)) tac_duration tac__rare_duration(const void *self, double seconds);

/* The usual draw is spared the checks of TAC_SECONDS(). */
TAC__INLINE tac_duration tac__duration_of_draw(const void *self, double seconds) {
    if (TAC__UNLIKELY(!tac__is_below(seconds * tac__resolution.per_second, 9e18)))
        return tac__rare_duration(self, seconds);
    int64_t whole_seconds = (int64_t)seconds;
    double fraction = seconds - (double)whole_seconds;
    return whole_seconds * tac__resolution.second +
           (int64_t)(fraction * tac__resolution.per_second + 0.5);
}

/* tac__draw_duration() in a handler of `self`. The commonest family is spared the calls. */
TAC__INLINE tac_duration tac__draw_own_duration(const void *self, const tac_distribution *seconds) {
    tac__stream *stream = tac__model_of(self)->stream;
    double mean = seconds->parameters[0];
    double drawn = TAC__LIKELY(seconds->family == TAC_FAMILY_EXPONENTIAL && stream &&
                               !tac__is_truncated(seconds) && tac__is_positive(mean))
                       ? mean * tac__stream_exponential(stream)
                       : tac__draw(self, seconds);
    return tac__duration_of_draw(self, drawn);
}

#endif
