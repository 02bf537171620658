/* The far end of a bridge, as descriptors. Reading and writing never block. */
#ifndef TACTUS_BRIDGE_CHANNEL_H
#define TACTUS_BRIDGE_CHANNEL_H

#include "bridge/sockets.h"

#include <sys/socket.h>
#include <tactus/bridge.h>

/* A descriptor is -1 while there is none. */
typedef struct tac__channel {
    tac_medium medium;
    tac__listener listener; /* a server's; only that of a stream keeps its socket */
    int in, out;
    int borrowed[2]; /* copies of a caller's blocking descriptors, to make them blocking again */
    struct sockaddr_storage sender; /* of a UDP server's latest datagram */
    socklen_t sender_size;
} tac__channel;

/* What a read or a write returns in place of a size. */
enum { TAC__WOULD_BLOCK = -1, TAC__NO_PEER = -2 };

static inline bool tac__carries_datagrams(tac_medium medium) {
    return medium == TAC_UDP_SERVER || medium == TAC_UDP_CLIENT;
}

/* After an error there is nothing to close. */
tac_status tac__channel_open(tac__channel *channel, const tac_far_end *end, tac_error *error);
void tac__channel_close(tac__channel *channel);

/* Accepts a waiting peer in place of the last. Returns 0, or one of the two values above. */
int tac__channel_accept(tac__channel *channel);

/* When a stream ends or fails, these two close that direction. */
ssize_t tac__channel_read(tac__channel *channel, void *data, size_t size);
ssize_t tac__channel_write(tac__channel *channel, const void *data, size_t size);

#endif
