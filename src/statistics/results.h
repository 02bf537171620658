/* Results are one block of `size` bytes with no pointer in it, so they can be sent as they are. */
#ifndef TACTUS_STATISTICS_RESULTS_H
#define TACTUS_STATISTICS_RESULTS_H

#include <tactus/results.h>

typedef struct tac__result {
    tac_summary summary;
    uint64_t path; /* how far it starts after the last row */
} tac__result;

struct tac_results {
    uint64_t size, count;
    tac__result rows[];
};

bool tac__is_statistic(const tac_type *type);

/* Whether it is one, or has one among its parts. */
bool tac__holds_statistics(const tac_type *type);

tac_summary tac__tally_summary(const tac_tally *tally);

#endif
