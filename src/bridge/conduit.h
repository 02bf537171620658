/* The far end of a bridge, as descriptors. Reading and writing never block. */
#ifndef TACTUS_BRIDGE_CONDUIT_H
#define TACTUS_BRIDGE_CONDUIT_H

#include "bridge/listener.h"

#include <sys/socket.h>
#include <tactus/bridge.h>

/* A descriptor is -1 while there is none. */
typedef struct tac__conduit {
    tac_medium medium;
    tac__listener listener; /* a server's; only that of a stream keeps its socket */
    int in, out;
    struct sockaddr_storage sender; /* of a UDP server's latest datagram */
    socklen_t sender_size;
} tac__conduit;

/* What a read or a write returns in place of a size. */
enum { TAC__NOT_NOW = -1, TAC__NO_PEER = -2 };

static inline bool tac__carries_datagrams(tac_medium medium) {
    return medium == TAC_UDP_SERVER || medium == TAC_UDP_CLIENT;
}

/* After an error there is nothing to close. */
tac_status tac__conduit_open(tac__conduit *conduit, const tac_far_end *end, tac_error *error);
void tac__conduit_close(tac__conduit *conduit);

/* Takes a waiting peer in place of the last. Returns 0, or one of the two values above. */
int tac__conduit_accept(tac__conduit *conduit);

/* When a stream ends or fails, these two close that direction. */
ssize_t tac__conduit_read(tac__conduit *conduit, void *data, size_t size);
ssize_t tac__conduit_write(tac__conduit *conduit, const void *data, size_t size);

#endif
