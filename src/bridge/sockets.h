/* Opening a socket by its address, to listen or to connect.
 *
 * These make plain descriptors, since a bridge has no loop to give them to. libuv also could not
 * restrict a Unix socket's file to its owner before the file appears. */
#ifndef TACTUS_BRIDGE_SOCKETS_H
#define TACTUS_BRIDGE_SOCKETS_H

#include "bridge/address.h"

#include <sys/stat.h>

typedef struct tac__listener {
    int socket;           /* the caller's to close */
    tac__address address; /* with the port that the system chose */
    struct stat file;     /* of a Unix socket */
} tac__listener;

/* A Unix socket admits its owner only. It replaces a socket file that nobody listens on, and
 * nothing else. */
tac_status tac__listener_open(tac__listener *listener, const char *address, tac_error *error);

/* The address has a port, and no path. */
tac_status tac__listener_open_udp(tac__listener *listener, const char *address, tac_error *error);

/* Connects a new, blocking socket of SOCK_STREAM or SOCK_DGRAM. It gives up after 5 s. */
tac_status tac__socket_connect(int *fd, const char *address, int type, tac_error *error);

/* Removes the socket's file, unless another has taken its place. Call it before closing. */
void tac__listener_unlink(const tac__listener *listener);

#endif
