#include "codec/decimal.h"

#include "codec/text.h"

enum { LARGEST_EXPONENT = 9999 };

static bool take_exponent(const char **text, int *exponent) {
    bool negative = tac__take_sign(text);
    if (!tac__is_digit(**text))
        return false;
    int magnitude = 0;
    for (; tac__is_digit(**text); ++*text) {
        magnitude = magnitude * 10 + (**text - '0');
        if (magnitude > LARGEST_EXPONENT)
            return false;
    }
    *exponent = negative ? -magnitude : magnitude;
    return true;
}

bool tac__decimal_take(const char **text, tac__decimal *number) {
    *number = (tac__decimal){.digits = *text, .whole = (ptrdiff_t)tac__count_digits(*text)};
    *text += number->whole;
    if (**text == '.') {
        number->fraction = (ptrdiff_t)tac__count_digits(*text + 1);
        *text += 1 + number->fraction;
    }
    if (number->whole + number->fraction == 0)
        return false;
    if (tac__lower(**text) != 'e')
        return true;
    ++*text;
    return take_exponent(text, &number->exponent);
}

/* Places count from the first digit, and skip the point. Zeros lie on either side. */
static int digit_at(const tac__decimal *number, ptrdiff_t place) {
    if (place < 0 || place >= number->whole + number->fraction)
        return 0;
    return number->digits[place < number->whole ? place : place + 1] - '0';
}

static bool is_zero_from(const tac__decimal *number, ptrdiff_t place) {
    for (; place < number->whole + number->fraction; place++)
        if (digit_at(number, place))
            return false;
    return true;
}

bool tac__decimal_is_zero(const tac__decimal *number) {
    return is_zero_from(number, 0);
}

bool tac__decimal_is_whole(const tac__decimal *number) {
    return is_zero_from(number, number->whole + number->exponent);
}

bool tac__decimal_scale(const tac__decimal *number, int factor, int power, tac__uint128 *scaled) {
    ptrdiff_t point = number->whole + number->exponent + power;
    tac__uint128 whole = 0;
    for (ptrdiff_t place = 0; place < point; place++)
        if (__builtin_mul_overflow(whole, 10U, &whole) ||
            __builtin_add_overflow(whole, (unsigned)digit_at(number, place), &whole))
            return false;
    /* Long multiplication of the digits after the point, keeping only what carries. */
    int tenths = 0;
    for (ptrdiff_t place = number->whole + number->fraction - 1; place >= point; place--)
        tenths = digit_at(number, place) * factor + tenths / 10;
    return !__builtin_mul_overflow(whole, (unsigned)factor, &whole) &&
           !__builtin_add_overflow(whole, (unsigned)tenths / 10, scaled);
}
