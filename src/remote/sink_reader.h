/* Answers the calls that read a sink. An event is not spent until a reply with it has been written:
 * that of a cancelled call comes back, and goes first to the next call. For the loop's thread.
 *
 * An event that is too large for any reply is cut into pieces, which a second reader hands out. */
#ifndef TACTUS_REMOTE_SINK_READER_H
#define TACTUS_REMOTE_SINK_READER_H

#include "library/endpoint.h"
#include "remote/reply.h"

#include <sys/queue.h>
#include <tactus/inject.h>
#include <uv.h>

/* The segment that leads from a sink's path to that second reader. No name has an empty segment, so
 * no endpoint is hidden by it. */
#define TAC__OVERSIZED_SEGMENT ".oversized"

typedef struct tac__sink_reader {
    const tac__endpoint *endpoint;
    tac_injector *injector;
    const tac_date *epoch;
    struct tac__sink_reader *oversized; /* the second reader; NULL in that one itself */

    /* These start as zeros. */
    LIST_HEAD(, tac__event_batch) sent;   /* in replies that may yet be cancelled */
    LIST_HEAD(, tac__event_batch) unread; /* out of the sink, and in no reply; the oldest first */
    uint64_t next_number;                 /* of the events, as they leave the sink */
    uv_async_t *wakeup;                   /* while a ReadEvent waits: to send when `unread` grows */
} tac__sink_reader;

/* Answers a TryReadEvents with as many events as the client can take. */
void tac__sink_reader_drain(tac__sink_reader *reader, tac__call *call);

/* Answers a ReadEvent. False, with no answer, if there is no event. */
bool tac__sink_reader_read(tac__sink_reader *reader, tac__call *call);

/* Drops the unread events, and any that are still to come back. */
void tac__sink_reader_close(tac__sink_reader *reader);

#endif
