/* Writing a time, as every message does. */
#include "base/time.h"

#include <inttypes.h>
#include <stdio.h>

char *tac__trim_fraction(char *end) {
    while (end[-1] == '0')
        end--;
    if (end[-1] == '.')
        end--;
    *end = '\0';
    return end;
}

tac_text tac__time_text_in(int64_t count, int digits) {
    if (count == TAC_TIME_INVALID)
        return (tac_text){"invalid"};
    int64_t magnitude = imaxabs(count);
    int64_t scale = tac__time_unit_of(digits)->per_second;
    int places = digits;
    for (; magnitude && magnitude < scale; scale /= 1000)
        places -= 3;
    tac_text result;
    int length = snprintf(result.text, sizeof result.text, "%s%" PRId64 ".%0*" PRId64,
                          count < 0 ? "-" : "", magnitude / scale, places, magnitude % scale);
    char *end = tac__trim_fraction(result.text + length);
    snprintf(end, sizeof " ns", " %s", tac__time_unit_of(digits - places)->symbol);
    return result;
}

tac_text tac_time_text(tac_time time) {
    return tac__time_text_in(time, tac__resolution.digits);
}
