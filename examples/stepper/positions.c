#include "stepper.h"

#include <stdio.h>

void print_positions(const tac_sim *sim, Positions *positions) {
    printf("  by %s:", tac_time_text(tac_now(sim)).text);
    if (tac_sink_count(positions) == 0)
        printf(" no move");
    for (int position; tac_take(positions, &position);)
        printf(" %d", position);
    printf("\n");
}
