/* The thread that carries bytes between a channel and a simulation. Only the host calls these. */
#ifndef TACTUS_BRIDGE_PUMP_H
#define TACTUS_BRIDGE_PUMP_H

#include "base/memory.h"
#include "bridge/channel.h"
#include "os/background.h"

#include <tactus/inject.h>

/* Output, as bytes in a row. Each datagram comes after its size, as a `size_t`. */
typedef TAC__VECTOR(char) tac__backlog;

typedef struct tac__pump {
    /* Set by its owner, in a pump that is otherwise zeroed. */
    tac_far_end far_end;
    tac_injector *injector;
    tac__port *input;
    size_t max_read;

    atomic_uint_least64_t received, refused, sent, dropped;
    atomic_int failure; /* why input or output was lost that should not have been, or 0 */

    bool is_running;
    atomic_bool is_stopping;
    tac__background thread; /* its lock is over the next three; the host waits for its news */
    tac__backlog queued;
    bool is_asked; /* for `unsent` */
    size_t unsent;
    uv_async_t wake;

    /* The thread's own. */
    tac__channel channel;
    uv_timer_t retry;
    tac__backlog sending; /* taken from `queued` */
    size_t offset;        /* of what is left of it */
    tac_bytes arrival;    /* read, and not yet injected */
    bool has_arrival, has_input_ended;
    unsigned takes_seen; /* how often the executor had emptied its inbox, when last checked */
    size_t read_ahead;   /* the bytes injected since it last did */
} tac__pump;

/* Opens the far end, and starts the thread. */
tac_status tac__pump_start(tac__pump *self, tac_error *error);

/* Queues a message, whether or not the pump has started. It gives TAC_ERR_FULL if others wait, and
 * with them it would pass `limit` bytes. */
tac_status tac__pump_post(tac__pump *self, tac_bytes message, size_t limit);

/* Waits a moment for the thread to take what is queued. */
void tac__pump_await(tac__pump *self);

/* About how many bytes have yet to reach the peer; 0 only if none have. The pump is running. */
size_t tac__pump_unsent(tac__pump *self);

/* Ends the thread if there is one, closes the far end, and counts what is left as dropped. */
void tac__pump_stop(tac__pump *self);

#endif
