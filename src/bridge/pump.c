#include "bridge/pump.h"

#include "realtime/gate.h"

#include <poll.h>
#include <signal.h>

enum { LARGEST_READ = 65536, MAX_READ_AHEAD = 256 << 10, RETRY_MS = 1, LINGER_NS = 200000000 };

void tac__pump_post(tac__pump *pump, tac_bytes message) {
    tac__inbox *outgoing = &pump->outgoing;
    /* The backlog counts a message as its bytes, but as no less than its place in the queue. */
    size_t attached = TAC__MAX(message.size, sizeof message) - sizeof message;
    void *letter;
    bool is_asleep = false;
    uv_mutex_lock(&outgoing->lock);
    if (tac__inbox_add(outgoing, sizeof message, attached, &letter) == TAC_OK) {
        *(tac_bytes *)letter = tac_bytes_retain(message);
        is_asleep = tac__inbox_announce(outgoing) == TAC__ASLEEP;
    } else {
        pump->dropped += message.size;
    }
    uv_mutex_unlock(&outgoing->lock);
    if (is_asleep)
        tac__inbox_ring(outgoing);
}

/* The oldest message that is not yet all sent, or NULL. */
static tac_bytes *next_message(tac__pump *pump) {
    if (pump->sending_offset == pump->sending.count) {
        pump->sending_offset = 0;
        pump->sending.count = 0;
        uv_mutex_lock(&pump->outgoing.lock);
        tac__inbox_take(&pump->outgoing, &pump->sending);
        uv_mutex_unlock(&pump->outgoing.lock);
    }
    return pump->sending.count ? (tac_bytes *)(pump->sending.items + pump->sending_offset) : NULL;
}

static void finish_message(tac__pump *pump, tac_bytes *message) {
    pump->dropped += message->size - pump->part_sent;
    tac_bytes_release(message);
    pump->sending_offset += sizeof *message;
    pump->part_sent = 0;
}

/* False if the peer takes no more for now. */
static bool send_message(tac__pump *pump, tac_bytes *message) {
    do {
        const char *rest = tac_bytes_text(*message) + pump->part_sent;
        ssize_t count = tac__channel_write(&pump->channel, rest, message->size - pump->part_sent);
        if (count == TAC__WOULD_BLOCK)
            return false;
        if (count == TAC__NO_PEER)
            break;
        pump->part_sent += (size_t)count;
        pump->sent += (size_t)count;
    } while (pump->part_sent < message->size);
    finish_message(pump, message);
    return true;
}

/* Sends one batch only, so that reading gets its turn. False if the peer takes no more for now. */
static bool send_batch(tac__pump *pump) {
    for (tac_bytes *message = next_message(pump); pump->sending_offset < pump->sending.count;
         message++)
        if (!send_message(pump, message))
            return false;
    return true;
}

static void drop_queued(tac__pump *pump) {
    for (tac_bytes *message = next_message(pump); message; message = next_message(pump))
        finish_message(pump, message);
}

/* If a stream could fill the inbox, a model would answer it all in one burst, and overflow the
 * backlog even of a peer that keeps up. */
static bool is_far_ahead(tac__pump *pump) {
    unsigned takes = pump->injector->gate->inbox.takes;
    if (takes != pump->takes_seen)
        pump->read_ahead = 0;
    pump->takes_seen = takes;
    return pump->read_ahead >= MAX_READ_AHEAD && !tac__carries_datagrams(pump->channel.medium);
}

/* Until this succeeds nothing more is read, which slows the peer of a stream down. */
static void inject_arrival(tac__pump *pump) {
    if (is_far_ahead(pump))
        return;
    tac_status status = tac__inject(pump->injector, pump->input, &pump->arrival);
    if (status == TAC_OK)
        pump->received += pump->arrival.size;
    else if (status == TAC_ERR_LIMIT)
        pump->refused += pump->arrival.size;
    else
        return;
    pump->read_ahead += pump->arrival.size;
    tac_bytes_release(&pump->arrival);
    pump->has_arrival = false;
}

static void receive(tac__pump *pump) {
    char data[LARGEST_READ];
    size_t most = tac__carries_datagrams(pump->channel.medium) ? sizeof data : pump->max_read;
    ssize_t count = tac__channel_read(&pump->channel, data, TAC__MIN(most, sizeof data));
    if (count == TAC__NO_PEER && pump->channel.medium != TAC_STREAM_SERVER)
        tac_injector_keep_alive(pump->injector, false);
    if (count < 0)
        return;
    pump->has_arrival = tac_bytes_new(&pump->arrival, data, (size_t)count) == TAC_OK;
    if (!pump->has_arrival)
        pump->refused += (size_t)count;
}

/* A new peer gets nothing that was queued for the last. */
static void accept_peer(tac__pump *pump) {
    int result = tac__channel_accept(&pump->channel);
    if (result == TAC__NO_PEER)
        uv_sleep(RETRY_MS); /* out of descriptors, and the listener stays readable */
    else if (result == 0)
        drop_queued(pump);
}

static void pump_once(tac__pump *pump) {
    const tac__channel *channel = &pump->channel;
    bool is_congested = !send_batch(pump);
    int timeout = pump->has_arrival ? RETRY_MS : -1;
    if (!is_congested && !tac__inbox_look_away(&pump->outgoing, TAC__ASLEEP))
        timeout = 0;
    enum { BELL, LISTENER, IN, OUT };
    struct pollfd watched[] = {
        [BELL] = {pump->outgoing.bell, POLLIN, 0},
        [LISTENER] = {channel->in < 0 ? channel->listener.socket : -1, POLLIN, 0},
        [IN] = {pump->has_arrival ? -1 : channel->in, POLLIN, 0},
        [OUT] = {is_congested ? channel->out : -1, POLLOUT, 0},
    };
    poll(watched, TAC__LENGTH(watched), timeout);
    if (watched[BELL].revents)
        tac__inbox_sleep(&pump->outgoing, 0);
    if (watched[LISTENER].revents)
        accept_peer(pump);
    if (watched[IN].revents)
        receive(pump);
    if (pump->has_arrival)
        inject_arrival(pump);
}

static void linger(tac__pump *pump) {
    uint64_t deadline = uv_hrtime() + LINGER_NS;
    struct pollfd out = {.fd = pump->channel.out, .events = POLLOUT};
    while (next_message(pump) && uv_hrtime() < deadline)
        if (!send_batch(pump))
            poll(&out, 1, RETRY_MS);
}

void tac__pump_run(void *pump) {
    tac__pump *self = pump;
    sigset_t all;
    sigfillset(&all); /* SIGPIPE above all; the others are for the program's own threads */
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    while (!self->is_stopping)
        pump_once(self);
    linger(self);
}

void tac__pump_stop(tac__pump *pump) {
    pump->is_stopping = true;
    tac__inbox_ring(&pump->outgoing);
}

void tac__pump_free(tac__pump *pump) {
    drop_queued(pump);
    tac_bytes_release(&pump->arrival);
    tac__vector_free(NULL, &pump->sending);
    tac__inbox_free(&pump->outgoing);
}
