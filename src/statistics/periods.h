/* What each statistic gathers in each period of a run. A series and batch means each have one. */
#ifndef TACTUS_STATISTICS_PERIODS_H
#define TACTUS_STATISTICS_PERIODS_H

#include "base/arena.h"
#include "names/names.h"
#include "statistics/summary.h"

/* What one statistic gathered in one period. */
typedef struct tac__sample {
    double figure; /* a count, a mean or a member's value; nothing if there is no weight */
    double weight; /* as in a total */
} tac__sample;

/* One statistic, or one member, over time. */
typedef struct tac__track {
    const char *path;
    tac_statistic_kind kind;
    bool has_history;     /* from before the first period */
    const tac_type *type; /* of a member; NULL for a statistic */
    const void *member;
    tac__total start;              /* its total as the open period began */
    tac__total latest;             /* and when it was last read */
    TAC__VECTOR(tac__sample) past; /* by closed period */
} tac__track;

typedef struct tac__periods {
    tac_duration length;        /* 0 while there are none */
    tac_time began, due;        /* of the open period */
    TAC__VECTOR(tac_time) ends; /* of those that are closed */
    TAC__VECTOR(tac__track *) tracks;
    tac__names tracks_by_path;
    tac__arena arena;
} tac__periods;

/* These two return false on no memory. */

/* Brings `latest` up to date in every track, and adds one for each statistic that is new. `now`
 * may be ahead of the clock, if nothing is due until then. */
bool tac__periods_read(tac__periods *periods, const tac_sim *sim, tac_time now);

/* Closes the open period, which has just been read, and opens the next. */
bool tac__periods_close(tac__periods *periods, tac_time now);

/* Forgets the closed periods, and opens one that ends at `due`. It has just been read. */
void tac__periods_restart(tac__periods *periods, tac_time now, tac_time due);

/* Keeps the open period whole although the statistics, just read, are now reset. */
void tac__periods_note_reset(tac__periods *periods);

/* A new track, which is empty in the closed periods; or NULL. */
tac__track *tac__periods_add(tac__periods *periods, const char *path);

tac__track *tac__periods_find(const tac__periods *periods, const char *path);

/* How many there are, with the open one if time has passed in it. */
size_t tac__periods_count(const tac__periods *periods, tac_time now);

/* What a track gathered in a period, which may be the open one. */
tac__sample tac__track_at(const tac__track *track, size_t period);

void tac__periods_free(tac__periods *periods);

/* Batch means: an interval from one long run. */

/* A run is sampled in so many slices, which show how long its batches must be. */
enum { TAC__SLICES = 160 };

/* Half the width of the 95% interval of a track's mean or count in its first `periods`; or NaN. */
double tac__batch_margin(const tac__track *track, size_t periods);

#endif
