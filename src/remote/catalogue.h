/* A bench's endpoints as a client sees them: checked, sorted, and found by path. */
#ifndef TACTUS_REMOTE_CATALOGUE_H
#define TACTUS_REMOTE_CATALOGUE_H

#include "library/endpoint.h"
#include "remote/reply.h"

/* In order of name. Its memory is the bench's, and once it is open any thread may read it. */
typedef struct tac__catalogue {
    tac__endpoints by_role[TAC__EVENT_SINK + 1];
} tac__catalogue;

/* Also gives each output its sink, which becomes the endpoint's port. While building. */
bool tac__catalogue_open(tac__catalogue *catalogue, tac__bench *bench, tac__refusal *why);

/* The endpoint at a path, or NULL. Of those that share a name, it is the first. */
const tac__endpoint *tac__catalogue_find(const tac__catalogue *catalogue, tac__role role,
                                         const Simulation__V1__Path *path, tac__refusal *why);

/* How many endpoints in a row have the name of `first`. */
size_t tac__catalogue_count_sharing(const tac__catalogue *catalogue, const tac__endpoint *first);

static inline const tac_type *tac__type_of(const tac__endpoint *endpoint) {
    return endpoint->port->info->value.type;
}

#endif
