/* The way from a sink to its readers. An event is not spent until a reply with it has been written:
 * that of a cancelled call comes back, and goes first to the next reader. For the loop's thread. */
#ifndef TACTUS_REMOTE_OUTLET_H
#define TACTUS_REMOTE_OUTLET_H

#include "remote/reply.h"

#include <sys/queue.h>
#include <tactus/inject.h>
#include <uv.h>

/* All zeros is one that has not been read. */
typedef struct tac__outlet {
    LIST_HEAD(, tac__batch) lent;     /* in replies that may yet be written */
    LIST_HEAD(, tac__batch) returned; /* the oldest first */
    uint64_t taken;                   /* how many events have left the sink */
    uv_async_t *bell;                 /* while a ReadEvent waits: to ring if an event comes back */
} tac__outlet;

/* Where an outlet's events come from. */
typedef struct tac__tap {
    tac_injector *injector;
    const tac__port *sink;
    tac_date epoch;
} tac__tap;

/* Answers a TryReadEvents with as many events as the client can take. */
void tac__outlet_drain(tac__outlet *outlet, tac__tap tap, tac__call *call);

/* Answers a ReadEvent. False, with no answer, if there is no event. */
bool tac__outlet_read(tac__outlet *outlet, tac__tap tap, tac__call *call);

/* Drops the events that came back, and any that still will. */
void tac__outlet_close(tac__outlet *outlet);

#endif
