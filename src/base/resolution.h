/* The unit of time, which the program chooses and the library learns before main().
 *
 * The library is compiled with TAC__ANY_RESOLUTION, so that TAC_SECONDS() and its kin, and
 * tac_to_seconds(), convert at run time. A resolution is known by its digits: how many a second's
 * fraction has, from 0 for seconds to 15 for femtoseconds, in steps of 3.
 */
#ifndef TACTUS_BASE_RESOLUTION_H
#define TACTUS_BASE_RESOLUTION_H

#include <tactus/time.h>

enum { TAC__NANOSECOND_DIGITS = 9, TAC__MOST_DIGITS = 15 };

/* Rounding changes a duration of so many units or more by at most 1%. */
enum { TAC__AMPLE_UNITS = 50 };

typedef struct tac__time_unit {
    int64_t per_second;
    const char *symbol; /* "ns" */
    const char *name;   /* "nanosecond" */
    const char *macro;  /* "TAC_NANOSECOND" */
    const char *span;   /* of a tac_time: "292 years" */
} tac__time_unit;

static inline bool tac__is_resolution(int64_t digits) {
    return digits >= 0 && digits <= TAC__MOST_DIGITS && digits % 3 == 0;
}

const tac__time_unit *tac__time_unit_of(int digits);

/* Calls X with the symbol of each, from the second down. */
#define TAC__EACH_RESOLUTION(X) X(s) X(ms) X(us) X(ns) X(ps) X(fs)

/* The program's resolution. */
int tac__time_digits(void);

static inline const char *tac__time_symbol(void) {
    return tac__time_unit_of(tac__time_digits())->symbol;
}

/* The longest time, for a message. */
static inline const char *tac__time_span(void) {
    return tac__time_unit_of(tac__time_digits())->span;
}

/* Sets it, if no file has yet; or else notes whether this file differs. */
#ifdef TAC__ANY_RESOLUTION
TAC__BEGIN_API
void tac__resolution_declare(int digits, const char *file);
TAC__END_API
#endif

/* Fails, naming both, if two files of the program differ in resolution. */
tac_status tac__resolution_check(tac_error *error);

/* Until it is called with NULL, a file that this thread loads and that differs is reported in
 * `error`, and does not count against the program. */
void tac__resolution_divert(tac_error *error);

/* Fails if rounding a duration to a resolution would change it by over 1%, with a message that
 * follows the duration's name: "would change by ...", and the resolution that would do. */
tac_status tac__check_rounding(double seconds, int digits, tac_error *error);

/* For a message: "it needs TAC_RESOLUTION=...", with the first that is finer than the program's
 * and in which `seconds` is a unit or more. */
const char *tac__advise_resolution(double seconds);

/* The failure of tac__check_rounding(). `enough` is past TAC__MOST_DIGITS if no resolution would
 * do. */
tac_status tac__refuse_rounding(int digits, int enough, tac_error *error);

#endif
