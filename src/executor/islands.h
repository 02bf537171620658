/* Islands are groups of models with no query or zero-latency connection between one and another.
 * This finds them, and plans how to deal them out to shards, or to anything else. */
#ifndef TACTUS_EXECUTOR_ISLANDS_H
#define TACTUS_EXECUTOR_ISLANDS_H

#include "model/wire.h"

/* Sets each model's `island`, numbered by their first models, and returns how many. Once only. */
size_t tac__islands_find(tac__bench *bench);

/* A link between models. One with no latency leads back to its own island. */
typedef struct tac__bridge {
    uint32_t from, to;
    tac__link *link;
} tac__bridge;

typedef struct tac__archipelago {
    size_t count;
    double *weights; /* by island: its share of the work; 0 for one that is not to be dealt */
    TAC__VECTOR(tac__bridge) bridges;
} tac__archipelago;

/* Lists the bridges, and sets every weight to 0. False when there is no memory. */
bool tac__archipelago_init(tac__archipelago *islands, const tac__bench *bench, size_t count);
void tac__archipelago_free(tac__archipelago *islands);

/* The listing alone, for one that has memory of the caller's. It leaves out other ranks. */
bool tac__archipelago_list(tac__archipelago *islands, const tac__bench *bench);

/* Deals islands into `parts` of about equal weight with few bridges between them, and sets their
 * `homes` from `first_home` up. False when there is no memory. */
bool tac__archipelago_deal(const tac__archipelago *islands, unsigned parts, unsigned first_home,
                           uint16_t *homes);

/* The least latency from one home to another, or TAC_TIME_MAX. */
tac_time tac__archipelago_lookahead(const tac__archipelago *islands, const uint16_t *homes);

#endif
