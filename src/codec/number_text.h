/* Numbers as decimal text, several times faster than printf, and the same in every locale. */
#ifndef TACTUS_CODEC_NUMBER_TEXT_H
#define TACTUS_CODEC_NUMBER_TEXT_H

#include "base/buffer.h"

/* What tac__put_unsigned() may write over, which is more than it keeps. */
enum { TAC__DIGITS_ROOM = 24 };

/* The digits of each number below 10,000, with zeros in front. One more row lets a copy of four
 * bytes start within the last. */
enum { TAC__GROUP_DIGITS = 4, TAC__GROUP = 10000 };
extern const char tac__digit_groups[TAC__GROUP + 1][TAC__GROUP_DIGITS];

TAC__INLINE char *tac__put_group(char *at, uint32_t group) {
    memcpy(at, tac__digit_groups[group], TAC__GROUP_DIGITS);
    return at + TAC__GROUP_DIGITS;
}

/* With no zeros in front, and no branch. */
TAC__INLINE char *tac__put_first_group(char *at, uint32_t group) {
    size_t zeros = (size_t)(group < 10) + (group < 100) + (group < 1000);
    memcpy(at, (const char *)tac__digit_groups + (size_t)group * TAC__GROUP_DIGITS + zeros,
           TAC__GROUP_DIGITS);
    return at + TAC__GROUP_DIGITS - zeros;
}

/* For a number of nine digits or more. */
char *tac__put_long_unsigned(char *at, uint64_t number);

/* Returns the end of the digits. For a line of many numbers, which checks its room only once. */
TAC__INLINE char *tac__put_unsigned(char *at, uint64_t number) {
    if (number < TAC__GROUP)
        return tac__put_first_group(at, (uint32_t)number);
    if (number >= (uint64_t)TAC__GROUP * TAC__GROUP)
        return tac__put_long_unsigned(at, number);
    return tac__put_group(tac__put_first_group(at, (uint32_t)number / TAC__GROUP),
                          (uint32_t)number % TAC__GROUP);
}

void tac__text_add_unsigned(tac__buffer *out, uint64_t number);
void tac__text_add_signed(tac__buffer *out, int64_t number);

/* The fewest digits that read back exactly: `3`, `-0.0`, `0.1`, `1.5e-7`, `nan`, `-inf`.
 * A double below 5e-16 or above 9e15, or a float below 1e-24 or above 1.6e7, goes through printf:
 * it is far slower, and may have a digit to spare. */
void tac__text_add_double(tac__buffer *out, double number);
void tac__text_add_float(tac__buffer *out, float number);

#endif
