#include <tactus/time_text.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/text.h"

#include <inttypes.h>
#include <stdio.h>

enum { LARGEST_EXPONENT = 9999 };

/* A unit is `factor` times ten to the `power` nanoseconds. */
typedef struct {
    int factor, power;
    const char *names[7];
} unit;

/* Keyboards give either the micro sign or the Greek letter. */
static const unit units[] = {
    {864, 11, {"d", "day", "days"}},
    {36, 11, {"h", "hr", "hrs", "hour", "hours"}},
    {6, 10, {"m", "min", "mins", "minute", "minutes"}},
    {1, 9, {"s", "sec", "secs", "second", "seconds"}},
    {1, 6, {"ms", "msec", "millisecond", "milliseconds"}},
    {1, 3, {"us", "\xC2\xB5s", "\xCE\xBCs", "usec", "microsecond", "microseconds"}},
    {1, 0, {"ns", "nsec", "nanosecond", "nanoseconds"}},
};

/* A number as it was typed, so that no digit is lost. */
typedef struct {
    const char *digits;
    ptrdiff_t whole, fraction; /* how many digits stand on each side of the point */
    int exponent;
} decimal;

static int digit_at(const decimal *number, ptrdiff_t place) {
    if (place < 0 || place >= number->whole + number->fraction)
        return 0;
    return number->digits[place + (place >= number->whole)] - '0';
}

static bool take_exponent(const char **text, int *exponent) {
    bool negative = tac__take_sign(text);
    if (!tac__is_digit(**text))
        return false;
    for (; tac__is_digit(**text); ++*text)
        if ((*exponent = *exponent * 10 + (**text - '0')) > LARGEST_EXPONENT)
            return false;
    *exponent = negative ? -*exponent : *exponent;
    return true;
}

static bool take_decimal(const char **text, decimal *number) {
    *number = (decimal){.digits = *text, .whole = (ptrdiff_t)tac__count_digits(*text)};
    *text += number->whole;
    if (**text == '.') {
        number->fraction = (ptrdiff_t)tac__count_digits(++*text);
        *text += number->fraction;
    }
    if (number->whole + number->fraction == 0)
        return false;
    if (tac__lower(**text) != 'e')
        return true;
    ++*text;
    return take_exponent(text, &number->exponent);
}

static const unit *take_unit(const char **text) {
    const char *word = *text;
    size_t length = strcspn(word, "0123456789. \t\r\n");
    *text += length;
    for (const unit *next = units; next < units + TAC__LENGTH(units); next++)
        for (const char *const *name = next->names; *name; name++)
            if (tac__spells(word, length, *name))
                return next;
    return NULL;
}

/* Adds `number` units to `total`. The digits below a nanosecond are multiplied out by hand. */
static bool add_term(tac_time *total, const decimal *number, const unit *of) {
    ptrdiff_t point = number->whole + number->exponent + of->power;
    tac_time whole = 0;
    for (ptrdiff_t place = 0; place < point; place++)
        if (__builtin_mul_overflow(whole, 10, &whole) ||
            __builtin_add_overflow(whole, digit_at(number, place), &whole))
            return false;
    int tenths = 0;
    for (ptrdiff_t place = number->whole + number->fraction - 1; place >= point; place--)
        tenths = digit_at(number, place) * of->factor + tenths / 10;
    return !__builtin_mul_overflow(whole, of->factor, &whole) &&
           !__builtin_add_overflow(*total, whole, total) &&
           !__builtin_add_overflow(*total, (tenths + 5) / 10, total);
}

static bool is_zero(const decimal *number) {
    return (ptrdiff_t)strspn(number->digits, "0.") >=
           number->whole + number->fraction + (number->digits[number->whole] == '.');
}

static tac_status refuse(tac_error *error, tac_status status, const char *text, const char *cause) {
    return tac__error_set(error, status, "\"%.80s\" is not a time: %s", text, cause);
}

tac_status tac_time_parse(const char *text, tac_time *time, tac_error *error) {
    if (!text || !time)
        return tac__error_set(error, TAC_ERR_ARGUMENT, "the text or the time is NULL");
    const char *rest = tac__skip_spaces(text);
    bool negative = tac__take_sign(&rest);
    tac_time total = 0;
    const unit *previous = NULL;
    do {
        decimal number;
        if (!take_decimal(&rest, &number))
            return refuse(error, TAC_ERR_FORMAT, text, "expected a number and a unit, as in 1.5s");
        rest = tac__skip_spaces(rest);
        if (!*rest && is_zero(&number))
            break;
        const unit *of = take_unit(&rest);
        if (!of)
            return refuse(error, TAC_ERR_FORMAT, text,
                          "each number needs a unit: d, h, m, s, ms, us or ns");
        if (previous && of <= previous)
            return refuse(error, TAC_ERR_FORMAT, text, "units go from large to small, once each");
        if (!add_term(&total, &number, of))
            return refuse(error, TAC_ERR_RANGE, text, "it is longer than 292 years");
        previous = of;
        rest = tac__skip_spaces(rest);
    } while (*rest);
    *time = negative ? -total : total;
    return TAC_OK;
}

tac_text tac_time_text(tac_time time) {
    static const char *const names[] = {" ns", " us", " ms", " s"};
    if (time == TAC_TIME_INVALID)
        return (tac_text){"invalid"};
    tac_time magnitude = imaxabs(time), scale = 1000000000;
    int places = 9;
    for (; magnitude && magnitude < scale; scale /= 1000)
        places -= 3;
    tac_text result;
    int length = snprintf(result.text, sizeof result.text, "%s%" PRId64 ".%0*" PRId64,
                          time < 0 ? "-" : "", magnitude / scale, places, magnitude % scale);
    const char *name = names[places / 3];
    memcpy(tac__trim_fraction(result.text + length), name, strlen(name) + 1);
    return result;
}
