/* Compiled in picoseconds, for a program in nanoseconds. */
#include <tactus/time.h>

tac_time odd_second(void);

tac_time odd_second(void) {
    return TAC_SECONDS(1);
}
