/* The system's strtod() reads no hexadecimal and rounds loosely, and MinGW's goes wrong just below
 * powers of two. So a text is read as a long double, and rounded from there. */
#include "os/libc.h"
#include "os/windows/gaps.h"

#include <ctype.h>
#include <errno.h>
#include <locale.h>
#include <math.h>
#include <string.h>

static int take_digit(const char **text, char point) {
    *text += **text == point;
    return isdigit((unsigned char)**text) ? *(*text)++ - '0' : -1;
}

/* Orders the size of a decimal text and that of a number which is very near it. */
static int compare_digits(const char *text, long double number) {
    char exact[800];
    snprintf(exact, sizeof exact, "%.780Le", fabsl(number));
    const char *digits = exact;
    text += strcspn(text, "123456789");
    if (abs(*text - *digits) == 8) /* as 9.99...e22 and 1e23 */
        return *digits - *text;
    for (;;) {
        int written = take_digit(&text, exact[1]);
        int known = take_digit(&digits, exact[1]);
        if (written < 0 && known < 0)
            return 0;
        if (written != known && (written > 0 || known > 0))
            return written - known;
    }
}

static double narrow(long double number, bool is_single) {
    return is_single ? (float)number : (double)number;
}

double tac__strtod_in_locale(const char *text, char **end, bool is_single) {
    if (tolower((unsigned char)text[strspn(text, " \t\n\v\f\r+-0")]) == 'x')
        return is_single ? __mingw_strtof(text, end) : __mingw_strtod(text, end);
    long double wide = __mingw_strtold(text, end);
    double number = narrow(wide, is_single);
    long double other = 2 * wide - number;
    /* Halfway between two values, rounding for a second time could go the wrong way. */
    if (isfinite(number) && other != number && narrow(other, is_single) == other) {
        int order = compare_digits(text, wide);
        if (order && (order > 0) == (fabsl(other) > fabs(number)))
            number = narrow(other, is_single);
    }
    if (wide != number && (number == 0 || isinf(number)))
        errno = ERANGE;
    return number;
}

/* It is given a copy in which the point and the locale's own have changed places. */
double tac__strtod(const char *text, char **end, bool is_single) {
    char point = *localeconv()->decimal_point;
    if (point == '.')
        return tac__strtod_in_locale(text, end, is_single);
    *end = (char *)text;
    char *copy = strndup(text, strcspn(text, (char[]){point, '\0'}));
    if (!copy)
        return 0;
    char *dot = strchr(copy, '.');
    if (dot)
        *dot = point;
    char *stop;
    double number = tac__strtod_in_locale(copy, &stop, is_single);
    *end += stop - copy;
    free(copy);
    return number;
}
