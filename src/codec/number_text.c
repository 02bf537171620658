#include "codec/number_text.h"

#include "codec/text.h"
#include "os/libc.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

__extension__ typedef unsigned __int128 uint128;

/* MOST_PLACES is the largest power of five that fits in 128 bits beside a significand. */
enum { ROOM = 64, MOST_DIGITS = 20, MOST_PLACES = 31 };

static const uint64_t powers_of_ten[MOST_DIGITS] = {1U,
                                                    10U,
                                                    100U,
                                                    1000U,
                                                    10000U,
                                                    100000U,
                                                    1000000U,
                                                    10000000U,
                                                    100000000U,
                                                    1000000000U,
                                                    10000000000U,
                                                    100000000000U,
                                                    1000000000000U,
                                                    10000000000000U,
                                                    100000000000000U,
                                                    1000000000000000U,
                                                    10000000000000000U,
                                                    100000000000000000U,
                                                    1000000000000000000U,
                                                    10000000000000000000U};

#define PAIRS(t) t "0" t "1" t "2" t "3" t "4" t "5" t "6" t "7" t "8" t "9"
static const char pairs[] = PAIRS("0") PAIRS("1") PAIRS("2") PAIRS("3") PAIRS("4") PAIRS("5")
    PAIRS("6") PAIRS("7") PAIRS("8") PAIRS("9");

static int count_digits(uint64_t number) {
    int fewest = (64 - __builtin_clzll(number | 1)) * 1233 >> 12; /* 1233 / 4096 is log10(2) */
    return fewest + ((number | 1) >= powers_of_ten[fewest]);
}

/* Writes exactly `count` digits, with zeros in front if need be, and returns their end. */
static char *put_digits(char *at, uint64_t number, int count) {
    int left = count;
    for (; left >= 4; left -= 4, number /= 10000) {
        unsigned four = (unsigned)(number % 10000);
        memcpy(at + left - 4, pairs + four / 100 * 2, 2);
        memcpy(at + left - 2, pairs + four % 100 * 2, 2);
    }
    for (; left; left--, number /= 10)
        at[left - 1] = (char)('0' + number % 10);
    return at + count;
}

/* The eight digits of a number below 10^8, a byte each, with the first in the lowest. Every step
 * halves all the groups at once, dividing by multiplying. */
static uint64_t eight_digits(uint64_t number) {
    uint64_t fours = number / 10000 | number % 10000 << 32;
    uint64_t hundreds = fours * 10486 >> 20 & UINT64_C(0x0000007F0000007F);
    uint64_t twos = hundreds | (fours - hundreds * 100) << 16;
    uint64_t tens = twos * 103 >> 10 & UINT64_C(0x000F000F000F000F);
    return tens | (twos - tens * 10) << 8;
}

/* Always stores eight bytes. */
static char *put_group(char *at, uint64_t number, int count) {
    uint64_t text = tac__little_endian((eight_digits(number) + UINT64_C(0x3030303030303030)) >>
                                       8 * (8 - count));
    memcpy(at, &text, sizeof text);
    return at + count;
}

/* It may store up to seven bytes past the end that it returns. */
static inline char *put_integer(char *at, bool negative, uint64_t magnitude) {
    const uint64_t group = powers_of_ten[8];
    *at = '-';
    at += negative; /* with no branch, since signs may be random */
    if (magnitude < 10) {
        *at = (char)('0' + magnitude);
        return at + 1;
    }
    int count = count_digits(magnitude);
    if (count <= 8)
        return put_group(at, magnitude, count);
    if (count <= 16)
        at = put_group(at, magnitude / group, count - 8);
    else
        at = put_group(put_group(at, magnitude / group / group, count - 16),
                       magnitude / group % group, 8);
    return put_group(at, magnitude % group, 8);
}

char *tac__put_unsigned(char *at, uint64_t number) {
    return put_integer(at, false, number);
}

static void add_integer(tac__buffer *out, bool negative, uint64_t magnitude) {
    char *at = tac__buffer_room(out, ROOM);
    if (at)
        out->size += (size_t)(put_integer(at, negative, magnitude) - at);
}

void tac__text_add_unsigned(tac__buffer *out, uint64_t number) {
    add_integer(out, false, number);
}

void tac__text_add_signed(tac__buffer *out, int64_t number) {
    add_integer(out, number < 0, number < 0 ? -(uint64_t)number : (uint64_t)number);
}

/* `digits` times ten to the `exponent`. */
typedef struct {
    uint64_t digits;
    int exponent;
} decimal;

static uint128 power_of_five(int power) {
    int half = power / 2;
    int rest = power - half;
    return ((uint128)powers_of_ten[half] * powers_of_ten[rest]) >> power;
}

/* The shortest decimal that rounds to a positive `number` of `precision` bits, by the method of
 * Giulietti's Schubfach. Scaled by a power of ten, what rounds to it is an interval 1 to 10 wide:
 * the answer is the multiple of ten in it, or else the nearest integer in it. This works only where
 * 128 bits hold everything exactly, which for a double is from about 5e-16 to 9e15. */
static bool shorten_exactly(double number, int precision, decimal *found) {
    uint64_t bits;
    uint64_t top = UINT64_C(1) << (DBL_MANT_DIG - 1);
    memcpy(&bits, &number, sizeof bits);
    uint64_t significand = (bits % top + top) >> (DBL_MANT_DIG - precision);
    int halvings = DBL_MAX_EXP - 2 + precision - (int)(bits / top);
    bool lopsided = bits % top == 0; /* below a power of two, numbers are twice as close */
    /* The ceiling of -log10 of the interval's width; the constants are log10(2) and log10(4/3). */
    int places = (halvings * 315653 + lopsided * 131008 + (1 << 20) - 1) >> 20;
    if (halvings < 0 || places > MOST_PLACES)
        return false;

    int shift = halvings - places + 2;
    uint128 quarter = power_of_five(places);
    uint128 middle = 4 * significand * quarter;
    uint64_t odd = significand % 2; /* ties round to even, so an odd number's interval is open */
    uint64_t least = (uint64_t)((middle - (lopsided ? 1 : 2) * quarter + odd - 1) >> shift) + 1;
    uint64_t most = (uint64_t)((middle + 2 * quarter - odd) >> shift);
    uint64_t parity = (uint64_t)(middle >> shift) % 2;
    uint64_t nearest = (uint64_t)((middle + ((uint128)1 << (shift - 1)) - 1 + parity) >> shift);
    uint64_t round = most - most % 10;
    *found = (decimal){round >= least ? round : nearest + (nearest < least), -places};
    return true;
}

/* printf and strtod agree on the locale's decimal point, and only the digits are kept. */
static decimal shorten_by_trial(double number, bool single) {
    char text[ROOM];
    int count = single ? FLT_DIG : DBL_DIG;
    if (number < (single ? FLT_MIN : DBL_MIN))
        count = 1;
    for (;; count++) {
        snprintf(text, sizeof text, "%.*e", count - 1, number);
        if (count == DBL_DECIMAL_DIG ||
            (single ? strtof(text, NULL) : strtod(text, NULL)) == number)
            break;
    }
    const char *mark = strrchr(text, 'e');
    decimal found = {0, (int)strtol(mark + 1, NULL, 10) - (count - 1)};
    for (const char *c = text; c < mark; c++)
        if (tac__is_digit(*c))
            found.digits = found.digits * 10 + (uint64_t)(*c - '0');
    return found;
}

static inline void drop_zeros(decimal *number, int count) {
    while (number->digits % powers_of_ten[count] == 0) {
        number->digits /= powers_of_ten[count];
        number->exponent += count;
    }
}

/* Writes `count` digits with a point after the first `whole` of them, if any are left. */
static char *put_with_point(char *at, uint64_t digits, int count, int whole) {
    char *end = put_digits(at + 1, digits, count);
    for (int i = 0; i < whole; i++)
        at[i] = at[i + 1];
    at[whole] = '.';
    return whole == count ? end - 1 : end;
}

static char *put_decimal(char *at, decimal number) {
    drop_zeros(&number, 8);
    drop_zeros(&number, 2);
    drop_zeros(&number, 1);
    int count = count_digits(number.digits);
    int whole = count + number.exponent;
    if (whole < -3 || whole > 16) {
        at = put_with_point(at, number.digits, count, 1);
        *at = 'e';
        return put_integer(at + 1, whole < 1, (uint64_t)abs(whole - 1));
    }
    if (number.exponent >= 0)
        return put_digits(at, number.digits * powers_of_ten[number.exponent], whole);
    if (whole < 1)
        return put_with_point(at, number.digits, 1 - number.exponent, 1);
    return put_with_point(at, number.digits, count, whole);
}

static void add_floating(tac__buffer *out, double number, bool single) {
    if (isnan(number)) {
        tac__buffer_add_text(out, "nan");
        return;
    }
    bool negative = signbit(number);
    number = fabs(number);
    if (negative)
        tac__buffer_add_char(out, '-');
    char *at = tac__buffer_room(out, ROOM);
    decimal shortest;
    if (isinf(number)) {
        tac__buffer_add_text(out, "inf");
    } else if (number == 0) {
        tac__buffer_add_text(out, negative ? "0.0" : "0"); /* JSON readers take -0 for an integer */
    } else if (at) {
        if (!shorten_exactly(number, single ? FLT_MANT_DIG : DBL_MANT_DIG, &shortest))
            shortest = shorten_by_trial(number, single);
        out->size += (size_t)(put_decimal(at, shortest) - at);
    }
}

void tac__text_add_double(tac__buffer *out, double number) {
    add_floating(out, number, false);
}

void tac__text_add_float(tac__buffer *out, float number) {
    add_floating(out, number, true);
}
