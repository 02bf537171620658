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

tac_text tac_time_text(tac_time time) {
    static const char *const units[] = {"ns", "us", "ms", "s"};
    if (time == TAC_TIME_INVALID)
        return (tac_text){"invalid"};
    tac_time magnitude = imaxabs(time);
    tac_time scale = TAC__BILLION;
    int places = 9;
    for (; magnitude && magnitude < scale; scale /= 1000)
        places -= 3;
    tac_text result;
    int length = snprintf(result.text, sizeof result.text, "%s%" PRId64 ".%0*" PRId64,
                          time < 0 ? "-" : "", magnitude / scale, places, magnitude % scale);
    char *end = tac__trim_fraction(result.text + length);
    snprintf(end, sizeof " ns", " %s", units[places / 3]);
    return result;
}
