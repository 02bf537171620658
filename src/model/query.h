/* What the rest of the engine needs of queries. */
#ifndef TACTUS_MODEL_QUERY_H
#define TACTUS_MODEL_QUERY_H

#include "model/class.h"

/* The info of every replier's `asked`. */
extern const tac__port_info tac__asked_info;

/* The `receive` of a replier: a query that the host scheduled. */
tac__receiver tac__ask_when_due;

/* Queues a query by the host for now, whose reply is also to be stored in `reply`. */
tac_status tac__ask_for_host(tac__port *replier, const void *request, void *reply);

/* Who gave one of the replies that an observer sees. */
struct tac__query;
const tac__port *tac__query_replier(const struct tac__query *query, size_t reply);

/* The replier of the oldest query whose answer the model holds, or NULL. */
const tac__port *tac__held_query(const tac__model *model);

void tac__discard_held_queries(tac__outbox *outbox, tac__model *model);

#endif
