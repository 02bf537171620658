#include "base/resolution.h"

#include "base/error.h"

#include <stdio.h>

static const tac__time_unit units[] = {
    {1, "s", "second", "TAC_SECOND", "292 billion years"},
    {1000, "ms", "millisecond", "TAC_MILLISECOND", "292 million years"},
    {1000000, "us", "microsecond", "TAC_MICROSECOND", "292 thousand years"},
    {1000000000, "ns", "nanosecond", "TAC_NANOSECOND", "292 years"},
    {1000000000000, "ps", "picosecond", "TAC_PICOSECOND", "106 days"},
    {1000000000000000, "fs", "femtosecond", "TAC_FEMTOSECOND", "2.5 hours"},
};

/* The system runs constructors one at a time, so these need no lock. */
struct tac__resolution tac__resolution = {TAC__NANOSECOND_DIGITS, 1000000000, 1e9};
static char first_file[200];
static tac_error clash;

static _Thread_local tac_error *diverted;

const tac__time_unit *tac__time_unit_of(int digits) {
    return &units[digits / 3];
}

int tac__time_digits(void) {
    return tac__resolution.digits;
}

void tac__resolution_declare(int digits, const char *file) {
    const tac__time_unit *unit = tac__time_unit_of(digits);
    if (!*first_file) {
        snprintf(first_file, sizeof first_file, "%s", file);
        tac__resolution =
            (struct tac__resolution){digits, unit->per_second, (double)unit->per_second};
    } else if (digits != tac__resolution.digits) {
        tac__error_set(diverted ? diverted : &clash, TAC_ERR_STATE,
                       "%s has the resolution %s, but %.200s has %s: compile every file with the "
                       "same TAC_RESOLUTION",
                       first_file, tac__time_unit_of(tac__resolution.digits)->macro, file,
                       unit->macro);
    }
}

tac_status tac__resolution_check(tac_error *error) {
    if (clash.status && error)
        *error = clash;
    return clash.status;
}

void tac__resolution_divert(tac_error *error) {
    diverted = error;
}

static bool is_too_fine(double seconds, int digits) {
    return TAC__IS_TOO_FINE(__builtin_fabs(seconds), (double)tac__time_unit_of(digits)->per_second);
}

tac_status tac__check_rounding(double seconds, int digits, tac_error *error) {
    int enough = digits;
    while (enough <= TAC__MOST_DIGITS && is_too_fine(seconds, enough))
        enough += 3;
    return enough == digits ? TAC_OK : tac__refuse_rounding(digits, enough, error);
}

static const char *advice(int enough) {
    static const char *const texts[] = {
        "it needs TAC_RESOLUTION=TAC_MILLISECOND", "it needs TAC_RESOLUTION=TAC_MICROSECOND",
        "it needs TAC_RESOLUTION=TAC_NANOSECOND",  "it needs TAC_RESOLUTION=TAC_PICOSECOND",
        "it needs TAC_RESOLUTION=TAC_FEMTOSECOND", "no resolution is fine enough",
    };
    return texts[enough / 3 - 1];
}

const char *tac__advise_resolution(double seconds) {
    int enough = tac__resolution.digits + 3;
    while (enough <= TAC__MOST_DIGITS &&
           seconds < 1 / (double)tac__time_unit_of(enough)->per_second)
        enough += 3;
    return advice(enough);
}

tac_status tac__refuse_rounding(int digits, int enough, tac_error *error) {
    return tac__error_set(error, TAC_ERR_RANGE, "would change by over 1%% in whole %ss: %s",
                          tac__time_unit_of(digits)->name, advice(enough));
}
