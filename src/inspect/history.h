/* Writes down, as text, all that the models of a simulation receive, send to sinks and log. */
#ifndef TACTUS_INSPECT_HISTORY_H
#define TACTUS_INSPECT_HISTORY_H

#include "model/hooks.h"

#include <tactus/sim.h>

typedef struct tac__action {
    tac__stamp stamp;
    uint32_t model;  /* the index of the model whose handler ran */
    uint32_t author; /* and of the one that decided on it, such as the sender of a message */
    size_t text_at;  /* where its text starts, such as `sent 3 to b.in` */
} tac__action;

/* Lasts as long as its simulation. */
typedef struct tac__history {
    TAC__VECTOR(tac__action) actions; /* in the merged order */
    tac__buffer text;                 /* of all actions; its status tells if memory ran out */

    tac__bench *bench;
    int64_t held_queries; /* these two as the current handler found them */
    bool wanted_stop;
    tac__observer observer;
    tac__reader reader;
    tac__attachment attachment;
} tac__history;

/* For a simulation with one thread. Takes over the sinks and the log. NULL after a failure, which
 * is reported. */
tac__history *tac__history_new(tac_sim *sim);

#endif
