/* Dates as text, in the Gregorian calendar. */
#include "base/error.h"
#include "base/time.h"
#include "codec/text.h"

#include <stdio.h>

enum { DAY = 86400, DAYS_BEFORE_1970 = 719162 };

typedef struct {
    int year, month, day, hour, minute, second, nanosecond;
} calendar_time;

/* Days from 1970 to the first of a month. Month 13 is next January. */
static int64_t days_to(int year, int month) {
    static const int before[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};
    int februaries = month > 2 ? year : year - 1; /* that have passed since the year 1 */
    int leap_days = februaries / 4 - februaries / 100 + februaries / 400;
    return (year - 1) * 365 + leap_days + before[month - 1] - DAYS_BEFORE_1970;
}

static bool take_digits(const char **text, size_t fewest, size_t most, int *number) {
    size_t count = tac__count_digits(*text);
    if (count < fewest || count > most)
        return false;
    *number = 0;
    for (size_t i = 0; i < count; i++)
        *number = *number * 10 + ((*text)[i] - '0');
    *text += count;
    return true;
}

static bool take_char(const char **text, char expected) {
    if (tac__lower(**text) != expected)
        return false;
    ++*text;
    return true;
}

static bool take_clock(const char **text, calendar_time *at) {
    if (!take_digits(text, 1, 2, &at->hour) || !take_char(text, ':') ||
        !take_digits(text, 2, 2, &at->minute))
        return false;
    if (!take_char(text, ':'))
        return true;
    if (!take_digits(text, 2, 2, &at->second))
        return false;
    if (!take_char(text, '.'))
        return true;
    size_t places = tac__count_digits(*text);
    if (!take_digits(text, 1, 9, &at->nanosecond))
        return false;
    for (; places < 9; places++)
        at->nanosecond *= 10;
    return true;
}

static bool take_calendar_time(const char **text, calendar_time *at) {
    if (!take_digits(text, 4, 4, &at->year) || !take_char(text, '-') ||
        !take_digits(text, 1, 2, &at->month) || !take_char(text, '-') ||
        !take_digits(text, 1, 2, &at->day))
        return false;
    const char *clock = tac__skip_spaces(*text);
    take_char(&clock, 't');
    if (!tac__is_digit(*clock))
        return true;
    *text = clock;
    return take_clock(text, at);
}

static bool exists(const calendar_time *at) {
    return at->year >= 1 && at->month >= 1 && at->month <= 12 && at->day >= 1 &&
           at->day <= days_to(at->year, at->month + 1) - days_to(at->year, at->month) &&
           at->hour < 24 && at->minute < 60 && at->second < 60;
}

static tac_status refuse(tac_error *error, tac_status status, const char *text, const char *cause) {
    return tac__error_set(error, status, "\"%.80s\" is not a date: %s", text, cause);
}

tac_status tac_date_parse(const char *text, tac_date *date, tac_error *error) {
    if (!text || !date)
        return tac__error_set(error, TAC_ERR_ARGUMENT, "the text or the date is NULL");
    const char *rest = tac__skip_spaces(text);
    calendar_time at = {0};
    if (!take_calendar_time(&rest, &at))
        return refuse(error, TAC_ERR_FORMAT, text, "expected the form 2030-01-31 12:00:05.25");
    rest = tac__skip_spaces(rest);
    if (*rest && !tac__is_word(rest, "TAI"))
        return refuse(error, TAC_ERR_FORMAT, text, "only TAI may follow it, not UTC or a zone");
    if (!exists(&at))
        return refuse(error, TAC_ERR_RANGE, text, "there is no such day or time of day");
    int64_t days = days_to(at.year, at.month) + at.day - 1;
    *date = (tac_date){((days * 24 + at.hour) * 60 + at.minute) * 60 + at.second,
                       (uint32_t)at.nanosecond};
    return TAC_OK;
}

tac_text tac_date_text(tac_date date) {
    if (!tac_date_is_valid(date))
        return (tac_text){"invalid"};
    int64_t since_year_1 = date.seconds - days_to(1, 1) * DAY;
    int64_t days = since_year_1 / DAY - DAYS_BEFORE_1970;
    int year = (int)(since_year_1 / DAY / 366) + 1; /* never too late */
    int month = 1;
    int second = (int)(since_year_1 % DAY);
    while (days_to(year, 13) <= days)
        year++;
    while (days_to(year, month + 1) <= days)
        month++;
    tac_text result;
    int length = snprintf(result.text, sizeof result.text, "%04d-%02d-%02dT%02d:%02d:%02d.%09u",
                          year, month, (int)(days - days_to(year, month)) + 1, second / 3600,
                          second / 60 % 60, second % 60, (unsigned)date.nanoseconds);
    tac__trim_fraction(result.text + length);
    return result;
}
