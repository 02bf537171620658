#include <tactus/time_text.h>

#include "base/error.h"
#include "base/text.h"

#include <stdio.h>

enum { BILLION = 1000000000, DAY = 86400, LAST_YEAR = 9999, DAYS_BEFORE_1970 = 719162 };

typedef struct {
    int year, month, day, hour, minute, second, nanosecond;
} civil;

/* Days from 1970 to the first of a month in the Gregorian calendar. Month 13 is next January. */
static int64_t days_to(int year, int month) {
    static const int before[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};
    int februaries = year - (month <= 2);
    int leap_days = februaries / 4 - februaries / 100 + februaries / 400;
    return (year - 1) * 365 + leap_days + before[month - 1] - DAYS_BEFORE_1970;
}

bool tac_date_is_valid(tac_date date) {
    return date.seconds >= days_to(1, 1) * DAY && date.seconds < days_to(LAST_YEAR, 13) * DAY &&
           date.nanoseconds < BILLION;
}

static bool take_digits(const char **text, size_t fewest, size_t most, int *number) {
    size_t count = tac__count_digits(*text);
    if (count < fewest || count > most)
        return false;
    for (; count; count--)
        *number = *number * 10 + (*(*text)++ - '0');
    return true;
}

static bool take(const char **text, char expected) {
    bool found = tac__lower(**text) == expected;
    *text += found;
    return found;
}

static bool take_clock(const char **text, civil *at) {
    if (!take_digits(text, 1, 2, &at->hour) || !take(text, ':') ||
        !take_digits(text, 2, 2, &at->minute))
        return false;
    if (!take(text, ':'))
        return true;
    if (!take_digits(text, 2, 2, &at->second))
        return false;
    if (!take(text, '.'))
        return true;
    size_t places = tac__count_digits(*text);
    if (!take_digits(text, 1, 9, &at->nanosecond))
        return false;
    for (; places < 9; places++)
        at->nanosecond *= 10;
    return true;
}

static bool take_civil(const char **text, civil *at) {
    if (!take_digits(text, 4, 4, &at->year) || !take(text, '-') ||
        !take_digits(text, 1, 2, &at->month) || !take(text, '-') ||
        !take_digits(text, 1, 2, &at->day))
        return false;
    const char *clock = tac__skip_spaces(*text);
    take(&clock, 't');
    if (!tac__is_digit(*clock))
        return true;
    *text = clock;
    return take_clock(text, at);
}

static bool exists(const civil *at) {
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
    civil at = {0};
    if (!take_civil(&rest, &at))
        return refuse(error, TAC_ERR_FORMAT, text, "expected the form 2030-01-31 12:00:05.25");
    rest = tac__skip_spaces(rest);
    if (*rest && !tac__spells(rest, tac__trimmed_length(rest), "TAI"))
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
    int year = (int)(since_year_1 / DAY / 366) + 1;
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

tac_status tac_date_add(tac_date date, tac_time time, tac_date *sum) {
    if (!tac_date_is_valid(date) || time == TAC_TIME_INVALID)
        return TAC_ERR_RANGE;
    /* Borrowing a second keeps the nanoseconds positive. */
    int64_t nanoseconds = date.nanoseconds + time % BILLION + BILLION;
    tac_date later = {date.seconds + time / BILLION - 1 + nanoseconds / BILLION,
                      (uint32_t)(nanoseconds % BILLION)};
    if (!tac_date_is_valid(later))
        return TAC_ERR_RANGE;
    *sum = later;
    return TAC_OK;
}

tac_status tac_date_since(tac_date date, tac_date start, tac_time *time) {
    if (!tac_date_is_valid(date) || !tac_date_is_valid(start))
        return TAC_ERR_RANGE;
    /* With the nanoseconds of the same sign as the seconds, no step overflows needlessly. */
    int64_t seconds = date.seconds - start.seconds;
    int64_t sign = (seconds > 0) - (seconds < 0);
    int64_t nanoseconds = (int64_t)date.nanoseconds - start.nanoseconds + sign * BILLION;
    tac_time total;
    if (__builtin_mul_overflow(seconds - sign, BILLION, &total) ||
        __builtin_add_overflow(total, nanoseconds, &total) || total == TAC_TIME_INVALID)
        return TAC_ERR_RANGE;
    *time = total;
    return TAC_OK;
}
