/* The ports that a bench has named with tac_serve(). */
#ifndef TACTUS_LIBRARY_ENDPOINT_H
#define TACTUS_LIBRARY_ENDPOINT_H

#include "model/bench.h"

#include <tactus/remote.h>

/* Each role has names of its own. */
typedef enum tac__role { TAC__EVENT_SOURCE, TAC__QUERY_SOURCE, TAC__EVENT_SINK } tac__role;

typedef struct tac__endpoint {
    tac__role role;
    unsigned flags;
    const char *name;
    size_t order; /* among the calls of tac_serve() */
    tac__port *port;

    /* Filled in by catalogue.c. */
    char **segments;
    size_t segment_count;
} tac__endpoint;

typedef struct tac__endpoints {
    tac__endpoint *items;
    size_t count;
} tac__endpoints;

/* They last as long as the bench, once it is built. */
tac__endpoints tac__endpoints_of(const tac__bench *bench);

#endif
