#include "remote/server.h"

#include "base/error.h"
#include "bridge/sockets.h"
#include "remote/session.h"

#include <stdlib.h>
#include <sys/queue.h>

/* Connections past the limit that are kept only to refuse their calls. A gRPC client that is sent
 * away instead reconnects at once, for ever, and its user never learns why. */
enum { SURPLUS_CONNECTIONS = 32 };

typedef struct connection {
    tac__socket socket;
    uv_write_t write;
    tac__server *server;
    tac__session *session;
    LIST_ENTRY(connection) link;
    STAILQ_ENTRY(connection) flush_link;
    bool is_admitted, needs_flush, is_writing;
} connection;

struct tac__server {
    tac__socket socket;
    uv_prepare_t before_wait;
    tac__service *service;
    tac__address place;
    uv_stat_t file; /* of a Unix socket */
    LIST_HEAD(, connection) connections;
    STAILQ_HEAD(, connection) to_flush; /* connections that may have output */
    size_t connection_count, admitted_count, handle_count;
    bool has_waiting_client; /* that there was no memory to accept */
    bool is_closing;
    char address[TAC__ADDRESS_TEXT_SIZE];
    char input[64 << 10]; /* every read is consumed at once, so connections share it */
};

static void init_socket(tac__server *server, uv_loop_t *loop, tac__socket *socket, void *data) {
    tac__socket_init(socket, loop, &server->place);
    socket->handle.data = data;
    server->handle_count++;
}

static void release(tac__server *server) {
    if (--server->handle_count == 0)
        free(server);
}

/* Connections */

static void on_connection_closed(uv_handle_t *handle) {
    connection *self = handle->data;
    tac__session_free(self->session);
    if (self->needs_flush)
        STAILQ_REMOVE(&self->server->to_flush, self, connection, flush_link);
    release(self->server);
    free(self);
}

static void hang_up(connection *self) {
    if (uv_is_closing(&self->socket.handle))
        return;
    LIST_REMOVE(self, link);
    self->server->connection_count--;
    if (self->is_admitted)
        self->server->admitted_count--;
    uv_close(&self->socket.handle, on_connection_closed);
}

/* Writing waits for the end of the loop's turn. Answers then share a system call, and the owner's
 * callbacks never run inside its own answer to a live call. */
static void schedule_flush(void *data) {
    connection *self = data;
    if (self->needs_flush)
        return;
    self->needs_flush = true;
    STAILQ_INSERT_TAIL(&self->server->to_flush, self, flush_link);
}

static void on_written(uv_write_t *write, int status) {
    connection *self = write->handle->data;
    self->is_writing = false;
    if (status < 0) {
        hang_up(self);
        return;
    }
    tac__session_written(self->session);
    schedule_flush(self);
}

/* Writes until the output ends or the socket is full. False if the connection is broken. */
static bool write_output(connection *self) {
    while (!self->is_writing) {
        ProtobufCBinaryData output = tac__session_output(self->session);
        if (!output.len)
            break;
        uv_buf_t rest = {.base = (char *)output.data, .len = output.len};
        int result = uv_try_write(&self->socket.stream, &rest, 1);
        if (result < 0 && result != UV_EAGAIN)
            return false;
        size_t taken = result < 0 ? 0 : (size_t)result;
        rest.base += taken;
        rest.len -= taken;
        if (!rest.len)
            tac__session_written(self->session);
        else if (uv_write(&self->write, &self->socket.stream, &rest, 1, on_written))
            return false;
        else
            self->is_writing = true;
    }
    return true;
}

static void flush(connection *self) {
    if (uv_is_closing(&self->socket.handle))
        return;
    if (!write_output(self) || tac__session_is_over(self->session))
        hang_up(self);
}

static void close_for_shutdown(connection *self) {
    tac__session_close(self->session, "the server is shutting down");
    write_output(self);
    hang_up(self);
}

static void give_read_buffer(uv_handle_t *handle, TAC__UNUSED size_t suggested, uv_buf_t *buffer) {
    tac__server *server = ((connection *)handle->data)->server;
    *buffer = uv_buf_init(server->input, sizeof server->input);
}

static void try_to_admit(connection *self) {
    tac__server *server = self->server;
    if (server->admitted_count >= server->service->limits.connections) {
        tac__session_set_refusal(self->session, "the server has too many connections");
        return;
    }
    self->is_admitted = true;
    server->admitted_count++;
    tac__session_set_refusal(self->session, NULL);
}

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *buffer) {
    connection *self = stream->data;
    if (size < 0) {
        hang_up(self);
        return;
    }
    if (!self->is_admitted)
        try_to_admit(self);
    tac__session_receive(self->session, (const uint8_t *)buffer->base, (size_t)size);
    schedule_flush(self);
}

/* With no memory the client stays waiting, and the next turn of the loop tries again. */
static void accept_client(tac__server *server) {
    connection *self = calloc(1, sizeof *self);
    server->has_waiting_client = !self;
    if (!self)
        return;
    self->server = server;
    self->session = tac__session_new(server->service, schedule_flush, self);
    init_socket(server, server->socket.handle.loop, &self->socket, self);
    LIST_INSERT_HEAD(&server->connections, self, link);
    size_t most = server->service->limits.connections + SURPLUS_CONNECTIONS;
    bool has_room = server->connection_count < most;
    server->connection_count++;
    if (uv_accept(&server->socket.stream, &self->socket.stream) || !has_room || !self->session ||
        uv_read_start(&self->socket.stream, give_read_buffer, on_read))
        hang_up(self);
    else
        schedule_flush(self);
}

/* The server */

static void on_client(uv_stream_t *stream, int status) {
    if (status == 0)
        accept_client(stream->data);
}

static void on_server_handle_closed(uv_handle_t *handle) {
    release(handle->data);
}

static void before_wait(uv_prepare_t *prepare) {
    tac__server *server = prepare->data;
    if (server->has_waiting_client && !server->is_closing)
        accept_client(server);
    while (!STAILQ_EMPTY(&server->to_flush)) {
        connection *next = STAILQ_FIRST(&server->to_flush);
        STAILQ_REMOVE_HEAD(&server->to_flush, flush_link);
        next->needs_flush = false;
        flush(next);
    }
    if (!server->is_closing)
        return;
    while (!LIST_EMPTY(&server->connections))
        close_for_shutdown(LIST_FIRST(&server->connections));
    uv_close((uv_handle_t *)prepare, on_server_handle_closed);
}

static tac_status start(tac__server *server, uv_loop_t *loop, tac_error *error) {
    STAILQ_INIT(&server->to_flush);
    uv_prepare_init(loop, &server->before_wait);
    server->before_wait.data = server;
    server->handle_count++;
    uv_prepare_start(&server->before_wait, before_wait);

    init_socket(server, loop, &server->socket, server);
    return tac__socket_listen(&server->socket, &server->place, &server->file, on_client, error);
}

tac_status tac__server_open(tac__server **opened, uv_loop_t *loop, tac__service *service,
                            const char *address, tac_error *error) {
    tac__server *server = calloc(1, sizeof *server);
    if (!server)
        return tac__error_set(error, TAC_ERR_MEMORY, "no memory for a server");
    server->service = service;
    tac_status status = tac__address_parse(&server->place, address, error);
    if (status) {
        free(server);
        return status;
    }
    status = start(server, loop, error);
    if (status) {
        tac__server_close(server);
        return status;
    }
    tac__address_format(&server->place, server->address);
    *opened = server;
    return TAC_OK;
}

const char *tac__server_address(const tac__server *server) {
    return server->address;
}

void tac__server_close(tac__server *server) {
    server->is_closing = true;
    tac__socket_unlink(&server->place, &server->file);
    uv_close(&server->socket.handle, on_server_handle_closed);
}
