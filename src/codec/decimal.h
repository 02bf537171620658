/* A decimal number as it was typed, so that arithmetic on it loses no digit. */
#ifndef TACTUS_CODEC_DECIMAL_H
#define TACTUS_CODEC_DECIMAL_H

#include "base/time.h"

typedef struct tac__decimal {
    const char *digits;
    ptrdiff_t whole, fraction; /* how many digits stand on each side of the point */
    int exponent;
} tac__decimal;

/* Steps over a number with no sign, such as `12`, `.5` or `1.5e-3`. */
bool tac__decimal_take(const char **text, tac__decimal *number);

bool tac__decimal_is_zero(const tac__decimal *number);
bool tac__decimal_is_whole(const tac__decimal *number);

/* The number times `factor` times ten to the `power`, rounded down. False on overflow. */
bool tac__decimal_scale(const tac__decimal *number, int factor, int power, tac__uint128 *scaled);

#endif
