/* A checkpoint names a connection by its two ends, since its number depends on how many others,
 * to sinks for instance, were made before it. This translates both ways. */
#ifndef TACTUS_CHECKPOINT_ROUTES_H
#define TACTUS_CHECKPOINT_ROUTES_H

#include "base/sort.h"
#include "model/wire.h"

typedef struct tac__route {
    const tac__output *from;
    uint32_t position; /* among the wires of `from` */
    uint32_t ordinal;  /* how many earlier connections have the same two ends */
} tac__route;

/* All zeros until it is first needed. */
typedef struct tac__routes {
    tac__route *by_number;
    tac__sort_list by_ends;
} tac__routes;

/* Lists the connections from outputs, unless that is done. False when there is no memory. */
bool tac__routes_list(tac__routes *routes, const tac__bench *bench);

/* NULL if there is none. */
const tac__route *tac__routes_find(const tac__routes *routes, const tac__port *from,
                                   const tac__port *to, uint64_t ordinal);

void tac__routes_free(tac__routes *routes);

#endif
