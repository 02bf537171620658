/* The thread that carries bytes between a channel and a simulation.
 *
 * It waits in poll(2), and not in a libuv loop. A far end may be a regular file or /dev/null, as
 * when standard input is redirected, and libuv's epoll cannot watch those. */
#ifndef TACTUS_BRIDGE_PUMP_H
#define TACTUS_BRIDGE_PUMP_H

#include "bridge/channel.h"
#include "realtime/inbox.h"

#include <tactus/inject.h>

typedef struct tac__pump {
    tac__inbox outgoing; /* each letter is a `tac_bytes` */
    tac__channel channel;
    tac_injector *injector;
    tac__port *input;
    size_t max_read; /* the most to read from a stream at once */
    atomic_bool is_stopping;
    atomic_uint_least64_t received, refused, sent, dropped;

    /* The thread's own. */
    tac__letters sending;  /* taken from `outgoing` */
    size_t sending_offset; /* of its next message */
    size_t part_sent;      /* how many bytes of that message have gone */
    tac_bytes arrival;     /* read, and not yet injected */
    bool has_arrival;
    unsigned takes_seen; /* how often the executor had emptied its inbox, when last checked */
    size_t read_ahead;   /* the bytes injected since it last did */
} tac__pump;

/* Queues a message for the peer, or drops it. On the host's thread; it never waits. */
void tac__pump_post(tac__pump *pump, tac_bytes message);

/* The thread's function. Once stopped, it tries for a moment to send what is left. */
void tac__pump_run(void *pump);

void tac__pump_stop(tac__pump *pump);

/* Frees the messages and the queue. The thread has ended, or never began. */
void tac__pump_free(tac__pump *pump);

#endif
