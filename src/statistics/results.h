/* Results are one block of `size` bytes with no pointer in it, so they can be sent as they are.
 * After the rows come the series' ends, its values, where its names start, and then all text. */
#ifndef TACTUS_STATISTICS_RESULTS_H
#define TACTUS_STATISTICS_RESULTS_H

#include <tactus/series.h>

typedef struct tac__result {
    tac_summary summary;
    uint64_t path; /* how far into the text it starts */

    /* The rows are also a hash table of paths, with a chain for each. These count rows from 1. */
    uint64_t chain; /* the first row whose path hashes to this one */
    uint64_t next;  /* in the chain that this one is in */
} tac__result;

struct tac_results {
    uint64_t size, count, periods, columns;
    uint64_t has_margins; /* they were asked for */
    tac__result rows[];
};

/* The columns of a table of summaries: the path, and then the members of tac_summary but `model`.
 */
enum { TAC__SUMMARY_COLUMNS = 11 };
const char *tac__summary_column(size_t index);
const char *tac__statistic_kind_name(tac_statistic_kind kind);

#endif
