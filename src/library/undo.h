/* A mistake while building is kept, so that C need not check each call. A host that does check
 * them, such as Python, may have the simulation forget one that changed nothing. */
#ifndef TACTUS_LIBRARY_UNDO_H
#define TACTUS_LIBRARY_UNDO_H

#include <tactus/sim.h>

typedef struct tac__undo_point {
    tac_status failure;
    size_t parts; /* models, connections and sinks */
} tac__undo_point;

tac__undo_point tac__undo_point_of(const tac_sim *sim);

/* Forgets the latest error, unless the simulation has failed, or has grown, since `before`. */
void tac__undo_refusal(tac_sim *sim, tac__undo_point before);

/* The error that keeps the simulation from going on, or TAC_OK. */
tac_status tac__failure_of(const tac_sim *sim);

#endif
