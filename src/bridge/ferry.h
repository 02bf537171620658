/* The thread that carries bytes between a conduit and a simulation. */
#ifndef TACTUS_BRIDGE_FERRY_H
#define TACTUS_BRIDGE_FERRY_H

#include "bridge/conduit.h"
#include "mailbox/inbox.h"

#include <tactus/inject.h>

typedef struct tac__ferry {
    tac__inbox outgoing; /* each letter is a `tac_bytes` */
    tac__conduit conduit;
    tac_injector *injector;
    tac__port *input;
    size_t piece_size; /* the most to read from a stream at once */
    atomic_bool is_dismissed;
    atomic_uint_least64_t received, refused, sent, dropped;

    /* The thread's own. */
    tac__letters cargo; /* taken from `outgoing` */
    size_t cargo_done;  /* how much of that is spent */
    size_t part_sent;   /* of the next message */
    tac_bytes arrival;  /* read, and not yet accepted */
    bool has_arrival;
    size_t lead; /* the bytes injected since the executor's last take, which was number `take` */
    unsigned take;
} tac__ferry;

/* Queues a message for the peer, or drops it. On the host's thread; it never waits. */
void tac__ferry_post(tac__ferry *ferry, tac_bytes message);

/* The thread's function. Once dismissed, it tries for a moment to send what is left. */
void tac__ferry_run(void *ferry);

void tac__ferry_dismiss(tac__ferry *ferry);

/* Frees the messages and the queue. The thread has ended, or never began. */
void tac__ferry_free(tac__ferry *ferry);

#endif
