/* The far end of a bridge, of whatever medium, on a loop of its own. One thread uses it at a time,
 * and not from the loop's callbacks. Errors are libuv's. */
#ifndef TACTUS_BRIDGE_CHANNEL_H
#define TACTUS_BRIDGE_CHANNEL_H

#include "bridge/sockets.h"
#include "os/serial.h"
#include "os/stream.h"

#include <tactus/bridge.h>

enum { TAC__LARGEST_READ = 65536 };

typedef struct tac__channel {
    /* Set by its owner, in a channel that is otherwise zeroed. */
    size_t max_read; /* the most to read from a stream at once */
    bool (*receive)(struct tac__channel *self, const char *data, size_t size); /* false pauses */

    uv_loop_t loop;
    tac_medium medium;
    tac__address address;
    tac__socket listener, socket;
    uv_stat_t socket_file;
    tac__serial *line;
    tac__descriptor in, out;
    uv_stream_t *reader, *writer;   /* of those above; NULL for files and datagrams */
    struct sockaddr_storage sender; /* of a UDP server's latest datagram */
    uv_timer_t checkup;             /* of a TCP peer */
    bool has_caller;                /* who waits to be accepted */
    bool is_reading;
    int read_error, write_error; /* why that direction has ended, such as UV_EOF; or 0 */
    uv_write_t write;
    enum { TAC__NO_WRITE, TAC__WRITE_WAITS, TAC__WRITE_DONE } write_stage;
    char input[TAC__LARGEST_READ];
} tac__channel;

static inline bool tac__carries_datagrams(tac_medium medium) {
    return medium == TAC_UDP_SERVER || medium == TAC_UDP_CLIENT;
}

/* After an error there is nothing to close. Closing also closes the owner's handles on the loop. */
tac_status tac__channel_open(tac__channel *self, const tac_far_end *end, tac_error *error);
void tac__channel_close(tac__channel *self);

/* Has the loop read, if it was paused. A file is read here and now, and then the result is true. */
bool tac__channel_read(tac__channel *self);

/* Lets in a server's next peer, if one waits and the last has ended its input. Returns whether. */
bool tac__channel_accept(tac__channel *self);

/* Returns how many bytes it took, which for a datagram is all; or an error. After UV_EAGAIN, run
 * the loop and offer the same bytes again. The loop wakes for that if `write_stage` says so. */
ssize_t tac__channel_write(tac__channel *self, const char *data, size_t size);

/* How much of what was written might still be lost by closing; or an error, if some has been. */
ssize_t tac__channel_unsent(const tac__channel *self);

#endif
