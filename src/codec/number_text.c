#include "codec/number_text.h"

#include "codec/text.h"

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

// clang-format off
#define UNITS(a, b, c) {a, b, c, '0'}, {a, b, c, '1'}, {a, b, c, '2'}, {a, b, c, '3'}, \
    {a, b, c, '4'}, {a, b, c, '5'}, {a, b, c, '6'}, {a, b, c, '7'}, {a, b, c, '8'}, {a, b, c, '9'}
#define TENS(a, b) UNITS(a, b, '0'), UNITS(a, b, '1'), UNITS(a, b, '2'), UNITS(a, b, '3'), \
    UNITS(a, b, '4'), UNITS(a, b, '5'), UNITS(a, b, '6'), UNITS(a, b, '7'), UNITS(a, b, '8'), \
    UNITS(a, b, '9')
#define HUNDREDS(a) TENS(a, '0'), TENS(a, '1'), TENS(a, '2'), TENS(a, '3'), TENS(a, '4'), \
    TENS(a, '5'), TENS(a, '6'), TENS(a, '7'), TENS(a, '8'), TENS(a, '9')
const char tac__digit_groups[TAC__GROUP + 1][TAC__GROUP_DIGITS] = {
    HUNDREDS('0'), HUNDREDS('1'), HUNDREDS('2'), HUNDREDS('3'), HUNDREDS('4'),
    HUNDREDS('5'), HUNDREDS('6'), HUNDREDS('7'), HUNDREDS('8'), HUNDREDS('9')};
// clang-format on

static int count_digits(uint64_t number) {
    int fewest = (64 - __builtin_clzll(number | 1)) * 1233 >> 12; /* 1233 / 4096 is log10(2) */
    return fewest + ((number | 1) >= powers_of_ten[fewest]);
}

/* Writes exactly `count` digits, with zeros in front if need be, and returns their end. */
static char *put_digits(char *at, uint64_t number, int count) {
    int left = count;
    for (; left >= TAC__GROUP_DIGITS; left -= TAC__GROUP_DIGITS, number /= TAC__GROUP)
        tac__put_group(at + left - TAC__GROUP_DIGITS, (uint32_t)(number % TAC__GROUP));
    for (; left; left--, number /= 10)
        at[left - 1] = (char)('0' + number % 10);
    return at + count;
}

static inline char *put_two_groups(char *at, uint32_t number) {
    return tac__put_group(tac__put_group(at, number / TAC__GROUP), number % TAC__GROUP);
}

char *tac__put_long_unsigned(char *at, uint64_t number) {
    const uint64_t two_groups = (uint64_t)TAC__GROUP * TAC__GROUP;
    uint64_t high = number / two_groups;
    if (high < two_groups)
        at = tac__put_unsigned(at, high);
    else
        at = put_two_groups(tac__put_first_group(at, (uint32_t)(high / two_groups)),
                            (uint32_t)(high % two_groups));
    return put_two_groups(at, (uint32_t)(number % two_groups));
}

static inline char *put_integer(char *at, bool negative, uint64_t magnitude) {
    *at = '-';
    return tac__put_unsigned(at + negative, magnitude); /* no branch, since signs may be random */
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
