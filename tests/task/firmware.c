#include "firmware.h"

#include <errno.h>
#include <stdlib.h>

int count_overflows(int times, void pause(void)) {
    int noticed = 0;
    for (int i = 0; i < times; i++) {
        errno = 0;
        pause();
        errno = 0;
        noticed += strtol("99999999999999999999", NULL, 10) > 0 && errno == ERANGE;
    }
    return noticed;
}
