/* Reading a time as people type it. */
#include <tactus/time_text.h>

#include "base/error.h"
#include "base/memory.h"
#include "codec/decimal.h"
#include "codec/text.h"

#include <inttypes.h>
#include <stdio.h>

/* A unit is `factor` times ten to the `power` nanoseconds. */
typedef struct {
    int factor, power;
    const char *names[7]; /* up to a NULL */
} unit;

/* From large to small. Keyboards give "micro" as either the micro sign or the Greek letter. */
static const unit units[] = {
    {864, 11, {"d", "day", "days"}},
    {36, 11, {"h", "hr", "hrs", "hour", "hours"}},
    {6, 10, {"m", "min", "mins", "minute", "minutes"}},
    {1, 9, {"s", "sec", "secs", "second", "seconds"}},
    {1, 6, {"ms", "msec", "millisecond", "milliseconds"}},
    {1, 3, {"us", "\xC2\xB5s", "\xCE\xBCs", "usec", "microsecond", "microseconds"}},
    {1, 0, {"ns", "nsec", "nanosecond", "nanoseconds"}},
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

static bool add_term(tac_time *total, const tac__decimal *number, const unit *in) {
    uint64_t term;
    return tac__decimal_scale(number, in->factor, in->power, &term) &&
           !__builtin_add_overflow(*total, term, total);
}

static tac_status refuse(tac_error *error, tac_status status, const char *text, const char *cause) {
    return tac__error_set(error, status, "\"%.80s\" is not a time: %s", text, cause);
}

/* For a character that stands where a unit should. */
static const char *advice_on(char found) {
    if (found == ',')
        return "write a number with no comma, as in 1.5s or 1500ms";
    if (found == ':')
        return "write hours and minutes with units, as in 1h30m";
    return "each number needs a unit: d, h, m, s, ms, us or ns";
}

tac_status tac_time_parse(const char *text, tac_time *time, tac_error *error) {
    if (!text || !time)
        return tac__error_set(error, TAC_ERR_ARGUMENT, "the text or the time is NULL");
    const char *rest = tac__skip_spaces(text);
    bool negative = tac__take_sign(&rest);
    tac_time total = 0;
    const unit *previous = NULL;
    do {
        tac__decimal number;
        if (!tac__decimal_take(&rest, &number))
            return refuse(error, TAC_ERR_FORMAT, text, "expected a number and a unit, as in 1.5s");
        rest = tac__skip_spaces(rest);
        if (!*rest && tac__decimal_is_zero(&number))
            break; /* zero needs no unit */
        char after_number = *rest;
        const unit *current = take_unit(&rest);
        if (!current)
            return refuse(error, TAC_ERR_FORMAT, text, advice_on(after_number));
        if (previous && current <= previous)
            return refuse(error, TAC_ERR_FORMAT, text, "units go from large to small, once each");
        if (!add_term(&total, &number, current))
            return refuse(error, TAC_ERR_RANGE, text, "it is longer than 292 years");
        previous = current;
        rest = tac__skip_spaces(rest);
    } while (*rest);
    *time = negative ? -total : total;
    return TAC_OK;
}
