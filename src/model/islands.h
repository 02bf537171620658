/* Islands are groups of models with no query or zero-latency connection between one and another.
 * This finds them, and plans how to deal them out to shards or to processes. An island's home is
 * the number of the one that it is dealt to. */
#ifndef TACTUS_MODEL_ISLANDS_H
#define TACTUS_MODEL_ISLANDS_H

#include "model/wire.h"

/* Sets each model's `island`, numbered by their first models, and returns how many. Once only. */
size_t tac__islands_find(tac__bench *bench);

/* A link between models. One with no latency leads back to its own island. */
typedef struct tac__island_edge {
    uint32_t from, to;
    tac__link *link;
} tac__island_edge;

typedef struct tac__island_graph {
    size_t count;
    double *weights; /* by island: its share of the work; 0 for one that is not to be dealt */
    TAC__VECTOR(tac__island_edge) edges;
    double head_start; /* weight that the first part has already; at most its fair share */
} tac__island_graph;

/* Adds the edges that lead from these models, but not to a peer. False when there is no memory. */
bool tac__island_graph_list(tac__island_graph *islands, tac__models models);

/* Deals islands into `parts` of about equal weight with few edges between them, and sets their
 * `homes` from `first_home` up. False when there is no memory. */
bool tac__island_graph_deal(const tac__island_graph *islands, unsigned parts, unsigned first_home,
                            uint16_t *homes);

/* The least latency from one home to another, or TAC_TIME_MAX. */
tac_time tac__island_graph_lookahead(const tac__island_graph *islands, const uint16_t *homes);

#endif
