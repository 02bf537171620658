/* Numbers as decimal text, several times faster than printf, and the same in every locale. */
#ifndef TACTUS_CODEC_NUMBER_TEXT_H
#define TACTUS_CODEC_NUMBER_TEXT_H

#include "base/buffer.h"

/* What tac__put_unsigned() may write over, which is more than it keeps. */
enum { TAC__DIGITS_ROOM = 24 };

/* Returns the end of the digits. For a line of many numbers, which checks its room only once. */
char *tac__put_unsigned(char *at, uint64_t number);

void tac__text_add_unsigned(tac__buffer *out, uint64_t number);
void tac__text_add_signed(tac__buffer *out, int64_t number);

/* The fewest digits that read back exactly: `3`, `-0.0`, `0.1`, `1.5e-7`, `nan`, `-inf`.
 * A double below 5e-16 or above 9e15, or a float below 1e-24 or above 1.6e7, goes through printf:
 * it is far slower, and may have a digit to spare. */
void tac__text_add_double(tac__buffer *out, double number);
void tac__text_add_float(tac__buffer *out, float number);

#endif
