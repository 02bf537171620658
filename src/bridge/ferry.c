#include "bridge/ferry.h"

#include "realtime/gate.h"

#include <poll.h>
#include <signal.h>

enum { LARGEST_READ = 65536, LONGEST_LEAD = 256 << 10, RETRY_MS = 1, LINGER_NS = 200000000 };

void tac__ferry_post(tac__ferry *ferry, tac_bytes message) {
    tac__inbox *outgoing = &ferry->outgoing;
    void *letter;
    bool rings = false;
    uv_mutex_lock(&outgoing->lock);
    if (tac__inbox_add(outgoing, sizeof message, message.size, &letter) == TAC_OK) {
        *(tac_bytes *)letter = tac_bytes_retain(message);
        rings = tac__inbox_announce(outgoing) == TAC__ASLEEP;
    } else {
        ferry->dropped += message.size;
    }
    uv_mutex_unlock(&outgoing->lock);
    if (rings)
        tac__inbox_ring(outgoing);
}

/* The oldest message that is not yet all sent, or NULL. */
static tac_bytes *next_message(tac__ferry *ferry) {
    if (ferry->cargo_done == ferry->cargo.count) {
        ferry->cargo_done = ferry->cargo.count = 0;
        uv_mutex_lock(&ferry->outgoing.lock);
        tac__inbox_take(&ferry->outgoing, &ferry->cargo);
        uv_mutex_unlock(&ferry->outgoing.lock);
    }
    return ferry->cargo.count ? (tac_bytes *)(ferry->cargo.items + ferry->cargo_done) : NULL;
}

static void finish_message(tac__ferry *ferry, tac_bytes *message) {
    ferry->dropped += message->size - ferry->part_sent;
    tac_bytes_release(message);
    ferry->cargo_done += sizeof *message;
    ferry->part_sent = 0;
}

/* Sends at most one batch, so that reading gets its turn. False if the peer takes no more. */
static bool send_some(tac__ferry *ferry) {
    for (tac_bytes *message = next_message(ferry); ferry->cargo_done < ferry->cargo.count;) {
        size_t left = message->size - ferry->part_sent;
        const void *rest = left ? message->data + ferry->part_sent : (const void *)"";
        ssize_t put = tac__conduit_write(&ferry->conduit, rest, left);
        if (put == TAC__NOT_NOW)
            return false;
        ferry->part_sent += (size_t)TAC__MAX(put, 0);
        ferry->sent += (size_t)TAC__MAX(put, 0);
        if (put == TAC__NO_PEER || (size_t)put == left)
            finish_message(ferry, message++);
    }
    return true;
}

/* A whole inbox of a stream would be answered in one burst, which no backlog holds. */
static bool is_far_ahead(tac__ferry *ferry) {
    unsigned take = ferry->injector->gate->inbox.takes;
    if (take != ferry->take)
        ferry->lead = 0;
    ferry->take = take;
    return ferry->lead >= LONGEST_LEAD && !tac__carries_datagrams(ferry->conduit.medium);
}

/* Until this succeeds nothing more is read, which slows the peer of a stream down. */
static void hand_over(tac__ferry *ferry) {
    if (is_far_ahead(ferry))
        return;
    tac_status status = tac__inject(ferry->injector, ferry->input, &ferry->arrival);
    if (status && status != TAC_ERR_LIMIT)
        return;
    ferry->lead += ferry->arrival.size;
    *(status ? &ferry->refused : &ferry->received) += ferry->arrival.size;
    tac_bytes_release(&ferry->arrival);
    ferry->has_arrival = false;
}

static void receive(tac__ferry *ferry) {
    char data[LARGEST_READ];
    size_t most = tac__carries_datagrams(ferry->conduit.medium) ? sizeof data : ferry->piece_size;
    ssize_t got = tac__conduit_read(&ferry->conduit, data, TAC__MIN(most, sizeof data));
    if (got == TAC__NO_PEER && ferry->conduit.medium != TAC_STREAM_SERVER)
        tac_injector_keep_alive(ferry->injector, false);
    if (got < 0)
        return;
    ferry->has_arrival = tac_bytes_new(&ferry->arrival, data, (size_t)got) == TAC_OK;
    if (!ferry->has_arrival)
        ferry->refused += (size_t)got;
}

/* A new peer gets nothing that was queued for the last. */
static void welcome(tac__ferry *ferry) {
    int result = tac__conduit_accept(&ferry->conduit);
    if (result == TAC__NO_PEER)
        uv_sleep(RETRY_MS); /* out of descriptors, and the listener stays readable */
    for (tac_bytes *stale; result == 0 && (stale = next_message(ferry));)
        finish_message(ferry, stale);
}

static void cross(tac__ferry *ferry) {
    const tac__conduit *conduit = &ferry->conduit;
    bool is_congested = !send_some(ferry);
    int timeout = ferry->has_arrival ? RETRY_MS : -1;
    if (!is_congested && !tac__inbox_look_away(&ferry->outgoing, TAC__ASLEEP))
        timeout = 0;
    enum { BELL, CALLER, IN, OUT };
    struct pollfd watched[] = {
        [BELL] = {ferry->outgoing.bell, POLLIN, 0},
        [CALLER] = {conduit->in < 0 ? conduit->listener.socket : -1, POLLIN, 0},
        [IN] = {ferry->has_arrival ? -1 : conduit->in, POLLIN, 0},
        [OUT] = {is_congested ? conduit->out : -1, POLLOUT, 0},
    };
    poll(watched, TAC__LENGTH(watched), timeout);
    if (watched[BELL].revents)
        tac__inbox_sleep(&ferry->outgoing, 0);
    if (watched[CALLER].revents)
        welcome(ferry);
    if (watched[IN].revents)
        receive(ferry);
    if (ferry->has_arrival)
        hand_over(ferry);
}

void tac__ferry_run(void *ferry) {
    tac__ferry *self = ferry;
    sigset_t all;
    sigfillset(&all); /* SIGPIPE above all; the others are for the program's own threads */
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    while (!self->is_dismissed)
        cross(self);
    for (uint64_t start = uv_hrtime(); next_message(self) && uv_hrtime() - start < LINGER_NS;)
        if (!send_some(self))
            poll(&(struct pollfd){self->conduit.out, POLLOUT, 0}, 1, RETRY_MS);
}

void tac__ferry_dismiss(tac__ferry *ferry) {
    ferry->is_dismissed = true;
    tac__inbox_ring(&ferry->outgoing);
}

void tac__ferry_free(tac__ferry *ferry) {
    for (tac_bytes *message; (message = next_message(ferry));)
        finish_message(ferry, message);
    tac_bytes_release(&ferry->arrival);
    tac__vector_free(NULL, &ferry->cargo);
    tac__inbox_free(&ferry->outgoing);
}
