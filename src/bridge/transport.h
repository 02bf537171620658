/* The far end of a bridge, as descriptors. Reading and writing never block. */
#ifndef TACTUS_BRIDGE_TRANSPORT_H
#define TACTUS_BRIDGE_TRANSPORT_H

#include "bridge/sockets.h"

#include <sys/socket.h>
#include <tactus/bridge.h>

/* A descriptor is -1 while there is none. */
typedef struct tac__transport {
    tac_medium medium;
    tac__listener listener; /* a server's; only that of a stream keeps its socket */
    int in, out;
    int borrowed[2]; /* copies of a caller's blocking descriptors, to make them blocking again */
    struct sockaddr_storage sender; /* of a UDP server's latest datagram */
    socklen_t sender_size;
} tac__transport;

/* What a read or a write returns in place of a size. */
enum { TAC__WOULD_BLOCK = -1, TAC__NO_PEER = -2 };

static inline bool tac__carries_datagrams(tac_medium medium) {
    return medium == TAC_UDP_SERVER || medium == TAC_UDP_CLIENT;
}

/* After an error there is nothing to close. */
tac_status tac__transport_open(tac__transport *transport, const tac_far_end *end, tac_error *error);
void tac__transport_close(tac__transport *transport);

/* Accepts a waiting peer in place of the last. Returns 0, or one of the two values above. */
int tac__transport_accept(tac__transport *transport);

/* When a stream ends or fails, these two close that direction. */
ssize_t tac__transport_read(tac__transport *transport, void *data, size_t size);
ssize_t tac__transport_write(tac__transport *transport, const void *data, size_t size);

#endif
