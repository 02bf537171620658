#include "bridge/pump.h"

#include "base/error.h"
#include "os/process.h"
#include "realtime/inbox.h"

enum { MAX_READ_AHEAD = 256 << 10, RETRY_MS = 1, MOMENT_NS = 2000000 };

static bool has_datagrams(const tac__pump *self) {
    return tac__carries_datagrams(self->far_end.medium);
}

/* A server's peers come and go, and nobody need listen for a datagram. */
static void note_loss(tac__pump *self, int cause) {
    bool is_expected =
        has_datagrams(self) ? cause != UV_EMSGSIZE : self->far_end.medium == TAC_STREAM_SERVER;
    if (!is_expected && !self->far_end.may_drop && !self->failure)
        self->failure = cause;
}

/* Input. */

/* If a stream could fill the inbox, a model would answer it all in one burst, and overflow the
 * backlog even of a peer that keeps up. */
static bool is_far_ahead(tac__pump *self) {
    unsigned takes = self->injector->inbox->takes;
    if (takes != self->takes_seen)
        self->read_ahead = 0;
    self->takes_seen = takes;
    return self->read_ahead >= MAX_READ_AHEAD && !has_datagrams(self);
}

/* Until this succeeds nothing more is read, which slows the peer of a stream down. */
static void inject_arrival(tac__pump *self) {
    if (is_far_ahead(self))
        return;
    tac_status status = tac__inject(self->injector, self->input, &self->arrival);
    if (status == TAC_OK)
        self->received += self->arrival.size;
    else if (status == TAC_ERR_LIMIT)
        self->refused += self->arrival.size;
    else
        return;
    self->read_ahead += self->arrival.size;
    tac_bytes_release(&self->arrival);
    self->has_arrival = false;
}

static bool receive(tac__channel *channel, const char *data, size_t size) {
    tac__pump *self = TAC__CONTAINER(channel, tac__pump, channel);
    self->has_arrival = tac_bytes_new(&self->arrival, data, size) == TAC_OK;
    if (self->has_arrival) {
        inject_arrival(self);
    } else {
        self->refused += size;
        self->failure = UV_ENOMEM;
    }
    return !self->has_arrival;
}

/* A terminal that hangs up gives EIO. */
static void notice_end_of_input(tac__pump *self) {
    int cause = self->channel.read_error;
    if (!cause || self->has_input_ended || self->far_end.medium == TAC_STREAM_SERVER)
        return;
    self->has_input_ended = true;
    if (cause != UV_EOF && cause != UV_ECONNRESET && !(cause == UV_EIO && self->channel.reader))
        note_loss(self, cause);
    tac_injector_keep_alive(self->injector, false);
}

/* Returns whether there is more to do at once. */
static bool take_input(tac__pump *self) {
    if (self->has_arrival)
        inject_arrival(self);
    if (self->has_arrival)
        return false;
    bool is_busy = tac__channel_read(&self->channel);
    notice_end_of_input(self);
    return is_busy;
}

/* Output. */

static size_t left_to_send(const tac__pump *self) {
    return self->sending.count - self->offset;
}

/* The next datagram, or all that is left of a stream. */
static size_t next_piece(const tac__pump *self, const char **data) {
    size_t size = left_to_send(self);
    *data = self->sending.items + self->offset;
    if (has_datagrams(self)) {
        memcpy(&size, *data, sizeof size);
        *data += sizeof size;
    }
    return size;
}

static void skip_to(tac__pump *self, const char *end) {
    self->offset = (size_t)(end - self->sending.items);
}

static void send_output(tac__pump *self) {
    while (left_to_send(self)) {
        const char *data;
        size_t size = next_piece(self, &data);
        ssize_t result = tac__channel_write(&self->channel, data, size);
        if (result == UV_EAGAIN)
            return;
        if (result < 0) {
            note_loss(self, (int)result);
            self->dropped += size;
        } else {
            size = (size_t)result;
            self->sent += size;
        }
        skip_to(self, data + size);
    }
}

static void take_queued(tac__pump *self) {
    tac__backlog empty = self->sending;
    empty.count = 0;
    self->sending = self->queued;
    self->queued = empty;
    self->offset = 0;
}

static size_t count_unsent(tac__pump *self) {
    ssize_t in_system = tac__channel_unsent(&self->channel);
    if (in_system < 0)
        note_loss(self, (int)in_system);
    return self->queued.count + left_to_send(self) + (size_t)TAC__MAX(in_system, 0);
}

/* The thread. */

typedef enum { NO_NEWS, NEW_OUTPUT, STOP } news;

static news meet_host(tac__pump *self) {
    uv_mutex_lock(&self->thread.lock);
    news found = !left_to_send(self) && self->queued.count ? NEW_OUTPUT : NO_NEWS;
    if (found == NEW_OUTPUT)
        take_queued(self);
    if (self->is_asked)
        self->unsent = count_unsent(self);
    if (found == NEW_OUTPUT || self->is_asked)
        uv_cond_signal(&self->thread.news);
    self->is_asked = false;
    uv_mutex_unlock(&self->thread.lock);
    return self->is_stopping ? STOP : found;
}

/* A peer that came before the output was made must get it, so the loop gets a look first. */
static void look_for_peer(tac__pump *self) {
    if (!self->channel.write_error && !self->channel.read_error)
        return;
    uv_run(&self->channel.loop, UV_RUN_NOWAIT);
    tac__channel_accept(&self->channel);
}

static void stop_waiting(uv_timer_t *retry) {
    uv_stop(retry->loop);
}

/* The loop is told neither of room in the inbox, nor of room for a datagram. */
static void wait_for_work(tac__pump *self) {
    if (self->has_arrival || (left_to_send(self) && self->channel.write_stage == TAC__NO_WRITE))
        uv_timer_start(&self->retry, stop_waiting, RETRY_MS, 0);
    uv_run(&self->channel.loop, UV_RUN_ONCE);
}

/* Any run of the loop may use up a wake-up, so the host is met again before each wait. */
static void run_pump(void *pump) {
    tac__pump *self = pump;
    tac__signals_block(); /* SIGPIPE above all; the others are for the program's own threads */
    for (news found = meet_host(self); found != STOP; found = meet_host(self)) {
        bool had_output = left_to_send(self);
        bool has_read = take_input(self);
        if (found == NEW_OUTPUT)
            look_for_peer(self);
        send_output(self);
        bool is_sent = !left_to_send(self);
        if (is_sent && tac__channel_accept(&self->channel))
            continue;
        if (found == NEW_OUTPUT || (had_output && is_sent))
            uv_run(&self->channel.loop, UV_RUN_NOWAIT); /* so that input gets its turn */
        else if (!has_read)
            wait_for_work(self);
    }
}

/* The host. */

tac_status tac__pump_start(tac__pump *self, tac_error *error) {
    tac__channel *channel = &self->channel;
    memset(channel, 0, sizeof *channel);
    channel->max_read = self->max_read;
    channel->receive = receive;
    tac_status status = tac__channel_open(channel, &self->far_end, error);
    if (status)
        return status;
    uv_timer_init(&channel->loop, &self->retry);
    self->is_running = !uv_async_init(&channel->loop, &self->wake, NULL) &&
                       tac__background_start(&self->thread, run_pump, self);
    if (self->is_running)
        return TAC_OK;
    tac__channel_close(channel);
    return tac__error_set(error, TAC_ERR_MEMORY, "cannot start a thread for %s",
                          self->far_end.address);
}

static tac_status enqueue(tac__pump *self, tac_bytes message, size_t limit) {
    tac__backlog *queued = &self->queued;
    size_t head = has_datagrams(self) ? sizeof message.size : 0;
    if (queued->count && queued->count + head + message.size > limit)
        return TAC_ERR_FULL;
    if (!tac__vector_reserve(NULL, queued, head + message.size))
        return TAC_ERR_MEMORY;
    memcpy(queued->items + queued->count, &message.size, head);
    memcpy(queued->items + queued->count + head, tac_bytes_text(message), message.size);
    queued->count += head + message.size;
    return TAC_OK;
}

tac_status tac__pump_post(tac__pump *self, tac_bytes message, size_t limit) {
    if (!message.size && !has_datagrams(self))
        return TAC_OK;
    if (!self->is_running)
        return enqueue(self, message, limit);
    uv_mutex_lock(&self->thread.lock);
    bool is_first = !self->queued.count;
    tac_status status = enqueue(self, message, limit);
    uv_mutex_unlock(&self->thread.lock);
    if (is_first)
        uv_async_send(&self->wake);
    return status;
}

void tac__pump_await(tac__pump *self) {
    uv_mutex_lock(&self->thread.lock);
    if (self->queued.count)
        (void)uv_cond_timedwait(&self->thread.news, &self->thread.lock, MOMENT_NS);
    uv_mutex_unlock(&self->thread.lock);
}

size_t tac__pump_unsent(tac__pump *self) {
    uv_mutex_lock(&self->thread.lock);
    self->is_asked = true;
    uv_async_send(&self->wake);
    while (self->is_asked)
        uv_cond_wait(&self->thread.news, &self->thread.lock);
    size_t unsent = self->unsent;
    uv_mutex_unlock(&self->thread.lock);
    return unsent;
}

static void drop_sending(tac__pump *self) {
    while (left_to_send(self)) {
        const char *data;
        size_t size = next_piece(self, &data);
        self->dropped += size;
        skip_to(self, data + size);
    }
}

void tac__pump_stop(tac__pump *self) {
    if (self->is_running) {
        self->is_stopping = true;
        uv_async_send(&self->wake);
        tac__background_stop(&self->thread);
        tac__channel_close(&self->channel);
        tac_injector_keep_alive(self->injector, false);
    }
    self->is_running = false;
    drop_sending(self);
    take_queued(self);
    drop_sending(self);
    tac_bytes_release(&self->arrival);
    tac__vector_free(NULL, &self->sending);
    tac__vector_free(NULL, &self->queued);
    self->sending = self->queued = (tac__backlog){0};
    self->offset = 0;
}
