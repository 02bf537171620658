#include "bridge/channel.h"

#include "base/error.h"
#include "base/memory.h"
#include "os/process.h"

#include <limits.h>

enum { CHECKUP_MS = 500 };

/* Peers of a stream socket. */

static void hang_up(tac__channel *self, int cause) {
    uv_timer_stop(&self->checkup);
    uv_close(&self->socket.handle, NULL);
    self->reader = NULL;
    self->writer = NULL;
    self->is_reading = false;
    self->read_error = cause;
    self->write_error = cause;
}

static void check_peer(uv_timer_t *checkup) {
    tac__channel *self = checkup->loop->data;
    if (!tac__tcp_is_silent(&self->socket.tcp))
        return;
    hang_up(self, UV_ETIMEDOUT);
    uv_stop(&self->loop);
}

static void greet_peer(tac__channel *self) {
    self->reader = &self->socket.stream;
    self->writer = &self->socket.stream;
    self->read_error = 0;
    self->write_error = 0;
    if (self->address.is_unix)
        return;
    tac__tcp_probe(&self->socket.tcp);
    uv_timer_start(&self->checkup, check_peer, CHECKUP_MS, CHECKUP_MS);
}

static void on_caller(uv_stream_t *listener, int status) {
    ((tac__channel *)listener->loop->data)->has_caller |= status == 0;
}

bool tac__channel_accept(tac__channel *self) {
    if (!self->has_caller || !self->read_error)
        return false;
    if (self->writer)
        hang_up(self, UV_ENOTCONN);
    uv_run(&self->loop, UV_RUN_NOWAIT); /* completes the closing */
    self->has_caller = false;
    tac__socket_init(&self->socket, &self->loop, &self->address);
    if (uv_accept(&self->listener.stream, &self->socket.stream))
        hang_up(self, UV_ENOTCONN);
    else
        greet_peer(self);
    return true;
}

/* Opening. */

static tac_status open_socket(tac__channel *self, tac_error *error) {
    tac__socket *socket = self->medium == TAC_STREAM_SERVER ? &self->listener : &self->socket;
    if (tac__carries_datagrams(self->medium))
        uv_udp_init(&self->loop, &socket->udp);
    else
        tac__socket_init(socket, &self->loop, &self->address);
    if (self->medium == TAC_STREAM_SERVER || self->medium == TAC_UDP_SERVER) {
        self->read_error = self->medium == TAC_STREAM_SERVER ? UV_ENOTCONN : 0;
        self->write_error = UV_ENOTCONN;
        return tac__socket_listen(socket, &self->address, &self->socket_file, on_caller, error);
    }
    tac_status status = tac__socket_connect(socket, &self->address, error);
    if (!status && self->medium == TAC_STREAM_CLIENT)
        greet_peer(self);
    return status;
}

static uv_stream_t *stream_of(tac__descriptor *descriptor) {
    return descriptor->use == TAC__AS_STREAM ? (uv_stream_t *)&descriptor->stream : NULL;
}

static int open_descriptors(tac__channel *self, uv_file in, uv_file out) {
    int failure = tac__descriptor_open(&self->in, &self->loop, in, false);
    if (!failure)
        failure = tac__descriptor_open(&self->out, &self->loop, out, true);
    self->reader = stream_of(&self->in);
    self->writer = stream_of(&self->out);
    return failure;
}

static int open_serial(tac__channel *self, const tac_far_end *end) {
    int failure = tac__serial_open(&self->line, end->address, end->baud);
    if (failure)
        return failure;
    uv_file line = tac__serial_descriptor(self->line);
    return open_descriptors(self, line, line);
}

static tac_status explain(int failure, const tac_far_end *end, tac_error *error) {
    if (failure == UV_ERANGE)
        return tac__error_set(error, TAC_ERR_ARGUMENT, "cannot open %s: it cannot run at %u baud",
                              end->address, end->baud);
    const char *cause =
        failure == UV_ENOTTY ? "it is not a serial line" : tac__stream_error(failure);
    return tac__error_set(error, TAC_ERR_IO, "cannot open %s: %s", end->address, cause);
}

static tac_status open_medium(tac__channel *self, const tac_far_end *end, tac_error *error) {
    if (end->medium != TAC_SERIAL && end->medium != TAC_PIPES) {
        tac_status status = tac__address_parse(&self->address, end->address, error);
        return status ? status : open_socket(self, error);
    }
    int failure = end->medium == TAC_SERIAL ? open_serial(self, end)
                                            : open_descriptors(self, end->from_peer, end->to_peer);
    return failure ? explain(failure, end, error) : TAC_OK;
}

tac_status tac__channel_open(tac__channel *self, const tac_far_end *end, tac_error *error) {
    int failure = tac__loop_init(&self->loop);
    if (failure)
        return explain(failure, end, error);
    self->loop.data = self;
    self->medium = end->medium;
    uv_timer_init(&self->loop, &self->checkup);
    tac_status status = open_medium(self, end, error);
    if (status)
        tac__channel_close(self);
    return status;
}

void tac__channel_close(tac__channel *self) {
    tac__socket_unlink(&self->address, &self->socket_file);
    tac__descriptor_close(&self->in);
    tac__descriptor_close(&self->out);
    tac__loop_close(&self->loop);
    tac__serial_close(self->line);
}

/* Reading. */

static uv_buf_t input_buffer(tac__channel *self) {
    size_t most = tac__carries_datagrams(self->medium) ? sizeof self->input : self->max_read;
    return uv_buf_init(self->input, (unsigned)TAC__MIN(most, sizeof self->input));
}

static void give_buffer(uv_handle_t *handle, TAC__UNUSED size_t suggested, uv_buf_t *buffer) {
    *buffer = input_buffer(handle->loop->data);
}

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *buffer) {
    tac__channel *self = stream->loop->data;
    if (size < 0)
        self->read_error = (int)size;
    else if (size == 0 || self->receive(self, buffer->base, (size_t)size))
        return;
    uv_read_stop(stream);
    self->is_reading = false;
}

/* An error only says that an earlier datagram found nobody. */
static void on_datagram(uv_udp_t *udp, ssize_t size, const uv_buf_t *buffer,
                        const struct sockaddr *sender, TAC__UNUSED unsigned flags) {
    tac__channel *self = udp->loop->data;
    if (size < 0 || !sender)
        return;
    memcpy(&self->sender, sender,
           sender->sa_family == AF_INET ? sizeof(struct sockaddr_in) : sizeof(struct sockaddr_in6));
    self->write_error = 0;
    self->is_reading = self->receive(self, buffer->base, (size_t)size);
    if (!self->is_reading)
        uv_udp_recv_stop(udp);
}

static void read_file(tac__channel *self) {
    uv_fs_t request;
    uv_buf_t buffer = input_buffer(self);
    int size = uv_fs_read(NULL, &request, self->in.file, &buffer, 1, -1, NULL);
    uv_fs_req_cleanup(&request);
    if (size > 0)
        self->receive(self, buffer.base, (size_t)size);
    else
        self->read_error = size ? size : UV_EOF;
}

bool tac__channel_read(tac__channel *self) {
    if (self->is_reading || self->read_error)
        return false;
    if (self->in.use == TAC__AS_FILE) {
        read_file(self);
        return true;
    }
    self->read_error = self->reader
                           ? uv_read_start(self->reader, give_buffer, on_read)
                           : uv_udp_recv_start(&self->socket.udp, give_buffer, on_datagram);
    self->is_reading = !self->read_error;
    return false;
}

/* Writing. */

static void on_written(uv_write_t *write, int status) {
    tac__channel *self = write->handle->loop->data;
    self->write_stage = status ? TAC__NO_WRITE : TAC__WRITE_DONE;
    if (!self->write_error)
        self->write_error = status;
    uv_stop(&self->loop);
}

/* libuv tells of room in a stream only by completing a write, so one byte goes that way. */
static int write_stream(tac__channel *self, uv_buf_t buffer) {
    int result = uv_try_write(self->writer, &buffer, 1);
    if (result != UV_EAGAIN)
        return result;
    buffer.len = 1;
    int failure = uv_write(&self->write, self->writer, &buffer, 1, on_written);
    if (failure)
        return failure;
    self->write_stage = TAC__WRITE_WAITS;
    return UV_EAGAIN;
}

static int write_file(const tac__channel *self, uv_buf_t buffer) {
    uv_fs_t request;
    int result = uv_fs_write(NULL, &request, self->out.file, &buffer, 1, -1, NULL);
    uv_fs_req_cleanup(&request);
    return result;
}

ssize_t tac__channel_write(tac__channel *self, const char *data, size_t size) {
    if (self->write_stage == TAC__WRITE_WAITS)
        return UV_EAGAIN;
    if (self->write_stage == TAC__WRITE_DONE) {
        self->write_stage = TAC__NO_WRITE;
        return 1;
    }
    if (self->write_error)
        return self->write_error;
    uv_buf_t buffer = uv_buf_init((char *)data, (unsigned)TAC__MIN(size, (size_t)INT_MAX / 2));
    if (tac__carries_datagrams(self->medium))
        return uv_udp_try_send(&self->socket.udp, &buffer, 1,
                               self->medium == TAC_UDP_SERVER ? (struct sockaddr *)&self->sender
                                                              : NULL);
    int result = self->writer ? write_stream(self, buffer) : write_file(self, buffer);
    if (result < 0 && result != UV_EAGAIN)
        self->write_error = result;
    return result;
}

ssize_t tac__channel_unsent(const tac__channel *self) {
    if (self->line)
        return (ssize_t)tac__serial_unsent(self->line);
    return self->writer && self->writer->type == UV_TCP ? tac__tcp_unsent(&self->socket.tcp) : 0;
}
