#include "codec/time_parse.h"

#include "base/error.h"
#include "base/memory.h"
#include "codec/decimal.h"
#include "codec/text.h"

#include <float.h>

/* Terms are added in attoseconds, finer than any resolution, so that the sum is rounded once. */
enum { EXACT_DIGITS = 18 };

/* A unit is `factor` times ten to the `power` seconds. */
typedef struct {
    int factor, power;
    const char *names[7]; /* up to a NULL */
} unit;

/* From large to small. Keyboards give "micro" as either the micro sign or the Greek letter. */
static const unit units[] = {
    {315576, 2, {"y", "yr", "yrs", "year", "years"}},
    {864, 2, {"d", "day", "days"}},
    {36, 2, {"h", "hr", "hrs", "hour", "hours"}},
    {6, 1, {"m", "min", "mins", "minute", "minutes"}},
    {1, 0, {"s", "sec", "secs", "second", "seconds"}},
    {1, -3, {"ms", "msec", "millisecond", "milliseconds"}},
    {1, -6, {"us", "\xC2\xB5s", "\xCE\xBCs", "usec", "microsecond", "microseconds"}},
    {1, -9, {"ns", "nsec", "nanosecond", "nanoseconds"}},
    {1, -12, {"ps", "psec", "picosecond", "picoseconds"}},
    {1, -15, {"fs", "fsec", "femtosecond", "femtoseconds"}},
};

static const unit *take_unit(const char **text) {
    const char *word = *text;
    size_t length = strcspn(word, "0123456789." TAC__SPACES);
    *text += length;
    for (const unit *next = units; next < units + TAC__LENGTH(units); next++)
        for (const char *const *name = next->names; *name; name++)
            if (tac__spells(word, length, *name))
                return next;
    return NULL;
}

static bool add_term(tac__uint128 *total, const tac__decimal *number, const unit *in) {
    tac__uint128 term;
    return tac__decimal_scale(number, in->factor, in->power + EXACT_DIGITS, &term) &&
           !__builtin_add_overflow(*total, term, total);
}

static tac_status refuse(tac_error *error, const char *text, const char *cause) {
    return tac__error_set(error, TAC_ERR_FORMAT, "\"%.80s\" is not a time: %s", text, cause);
}

/* For a character that stands where a unit should. */
static const char *advice_on(char found) {
    if (found == ',')
        return "write a number with no comma, as in 1.5s or 1500ms";
    if (found == ':')
        return "write hours and minutes with units, as in 1h30m";
    return "each number needs a unit: y, d, h, m, s, ms, us, ns, ps or fs";
}

static tac_status refuse_length(tac_error *error, const char *text, int digits) {
    return tac__error_set(error, TAC_ERR_RANGE, "\"%.80s\" is not a time: it is longer than %s%s",
                          text, tac__time_unit_of(digits)->span,
                          digits ? ", and needs a coarser TAC_RESOLUTION" : "");
}

/* Rounds a total that is not zero, although it may be less than an attosecond. */
static tac_status round_total(tac__uint128 total, int digits, const char *text, int64_t *count,
                              tac_error *error) {
    uint64_t parts =
        UINT64_C(1000000000000000000) / (uint64_t)tac__time_unit_of(digits)->per_second;
    tac__uint128 rounded = total / parts + total % parts * 2 / parts;
    if (rounded > INT64_MAX)
        return refuse_length(error, text, digits);
    tac_error cause;
    if (tac__check_rounding(total ? (double)total / 1e18 : DBL_MIN, digits, &cause))
        return tac__error_set(error, cause.status, "\"%.80s\" %s", text, cause.message);
    *count = (int64_t)rounded;
    return TAC_OK;
}

tac_status tac__time_parse_in(const char *text, int digits, int64_t *time, tac_error *error) {
    if (!text || !time)
        return tac__error_set(error, TAC_ERR_ARGUMENT, "the text or the time is NULL");
    const char *rest = tac__skip_spaces(text);
    bool negative = tac__take_sign(&rest);
    tac__uint128 total = 0;
    bool is_zero = true;
    const unit *previous = NULL;
    do {
        tac__decimal number;
        if (!tac__decimal_take(&rest, &number))
            return refuse(error, text, "expected a number and a unit, as in 1.5s");
        rest = tac__skip_spaces(rest);
        if (!*rest && tac__decimal_is_zero(&number))
            break; /* zero needs no unit */
        char after_number = *rest;
        const unit *current = take_unit(&rest);
        if (!current)
            return refuse(error, text, advice_on(after_number));
        if (previous && current <= previous)
            return refuse(error, text, "units go from large to small, once each");
        if (!add_term(&total, &number, current))
            return refuse_length(error, text, digits);
        is_zero = is_zero && tac__decimal_is_zero(&number);
        previous = current;
        rest = tac__skip_spaces(rest);
    } while (*rest);
    int64_t count = 0;
    tac_status status = is_zero ? TAC_OK : round_total(total, digits, text, &count, error);
    if (status == TAC_OK)
        *time = negative ? -count : count;
    return status;
}

tac_status tac_time_parse(const char *text, tac_time *time, tac_error *error) {
    tac_status status = tac__resolution_check(error);
    return status ? status : tac__time_parse_in(text, tac__resolution.digits, time, error);
}
