#include "remote/session.h"

#include "base/memory.h"
#include "remote/call.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    HEADER_BYTES = 16 << 10,
    HEADER_OVERHEAD = 32, /* what HTTP/2 counts for a field beside its name and value */
    WINDOW_BYTES = 4 << 20,
    BATCH_BYTES = 240 << 10,
    IDLE_BATCH_BYTES = 16 << 10,
    QUEUED_FRAMES_A_STREAM = 4,
    QUEUED_CONTROL_FRAMES = 1000,
    /* Far above what a script can cancel. nghttp2's own limit, of 33 a second, is not: it retires
     * the connection, and calls that cross its GOAWAY fail. */
    CANCELS_A_SECOND = 100000,
};

/* The headers being read. Those of two streams never interleave. */
typedef struct request_head {
    size_t size;
    bool is_post, is_grpc;
    char path[128];
} request_head;

struct tac__session {
    tac__peer peer;
    request_head head;
    TAC__VECTOR(uint8_t) batch;
    LIST_HEAD(, tac__call) open;    /* calls that have a stream */
    LIST_HEAD(, tac__call) batched; /* calls whose answer ends in the batch */
    LIST_HEAD(, tac__call) written; /* calls that a cancel may yet undo, the latest first */
    const char *refusal;
    bool is_leaving;
};

static void end_call(tac__call *call, bool written) {
    LIST_REMOVE(call, link);
    tac__call_end(call, written);
}

/* Reading */

/* What follows `prefix` in `text`, or NULL. */
static const char *after(const char *text, const char *prefix) {
    size_t size = strlen(prefix);
    return text && strncmp(text, prefix, size) == 0 ? text + size : NULL;
}

static const tac__method *find_method(const tac__service *service, const char *path) {
    const char *name = after(after(after(path, "/"), service->name), "/");
    for (size_t i = 0; name && i < service->method_count; i++)
        if (strcmp(name, service->methods[i].name) == 0)
            return &service->methods[i];
    return NULL;
}

static void open_call(tac__session *session, int32_t stream) {
    const request_head *head = &session->head;
    tac__peer *peer = &session->peer;
    const tac__method *method = find_method(peer->service, head->path);
    if (!head->is_post || !head->is_grpc) {
        tac__peer_refuse(peer, stream, "415", TAC__GRPC_INTERNAL, "this server speaks only gRPC");
        return;
    }
    if (session->refusal) {
        tac__peer_refuse(peer, stream, "200", TAC__GRPC_RESOURCE_EXHAUSTED, session->refusal);
        return;
    }
    if (!method) {
        char message[sizeof "there is no method " + sizeof head->path];
        snprintf(message, sizeof message, "there is no method %s", head->path);
        tac__peer_refuse(peer, stream, "200", TAC__GRPC_UNIMPLEMENTED, message);
        return;
    }
    tac__call *call = tac__call_new(peer, stream, method);
    if (call) {
        LIST_INSERT_HEAD(&session->open, call, link);
        nghttp2_session_set_stream_user_data(peer->http2, stream, call);
    }
}

static int on_begin_headers(TAC__UNUSED nghttp2_session *http2,
                            TAC__UNUSED const nghttp2_frame *frame, void *data) {
    tac__session *session = data;
    session->head = (request_head){0};
    return 0;
}

static int on_header(nghttp2_session *http2, const nghttp2_frame *frame, const uint8_t *name_bytes,
                     size_t name_size, const uint8_t *value_bytes, size_t value_size,
                     TAC__UNUSED uint8_t flags, void *data) {
    request_head *head = &((tac__session *)data)->head;
    const char *name = (const char *)name_bytes; /* nghttp2 terminates both */
    const char *value = (const char *)value_bytes;
    head->size += name_size + value_size + HEADER_OVERHEAD;
    if (head->size > HEADER_BYTES) {
        nghttp2_submit_rst_stream(http2, 0, frame->hd.stream_id, NGHTTP2_ENHANCE_YOUR_CALM);
        return NGHTTP2_ERR_TEMPORAL_CALLBACK_FAILURE;
    }
    if (strcmp(name, ":path") == 0)
        memcpy(head->path, value, TAC__MIN(value_size, sizeof head->path - 1));
    else if (strcmp(name, ":method") == 0)
        head->is_post = strcmp(value, "POST") == 0;
    else if (strcmp(name, "content-type") == 0)
        head->is_grpc = after(value, "application/grpc") != NULL;
    return 0;
}

static int on_data(nghttp2_session *http2, TAC__UNUSED uint8_t flags, int32_t stream,
                   const uint8_t *bytes, size_t size, TAC__UNUSED void *data) {
    tac__call *call = nghttp2_session_get_stream_user_data(http2, stream);
    if (call)
        tac__call_receive(call, bytes, size);
    return 0;
}

static void cancel_among(tac__call *call, int32_t stream) {
    while (call && call->stream != stream)
        call = LIST_NEXT(call, link);
    if (call)
        end_call(call, false);
}

/* A client cancels only until it has the end of the reply, so it will discard one on its way. */
static void cancel_answered(tac__session *session, const nghttp2_rst_stream *reset) {
    if (reset->error_code == NGHTTP2_NO_ERROR)
        return;
    cancel_among(LIST_FIRST(&session->batched), reset->hd.stream_id);
    cancel_among(LIST_FIRST(&session->written), reset->hd.stream_id);
}

static bool ends_stream(const nghttp2_frame *frame) {
    return (frame->hd.type == NGHTTP2_HEADERS || frame->hd.type == NGHTTP2_DATA) &&
           (frame->hd.flags & NGHTTP2_FLAG_END_STREAM);
}

static int on_frame_received(nghttp2_session *http2, const nghttp2_frame *frame, void *data) {
    int32_t stream = frame->hd.stream_id;
    if (frame->hd.type == NGHTTP2_HEADERS && frame->headers.cat == NGHTTP2_HCAT_REQUEST)
        open_call(data, stream);
    else if (frame->hd.type == NGHTTP2_RST_STREAM)
        cancel_answered(data, &frame->rst_stream);
    tac__call *call = nghttp2_session_get_stream_user_data(http2, stream);
    if (call && ends_stream(frame))
        tac__call_start(call);
    return 0;
}

static int on_stream_closed(nghttp2_session *http2, int32_t stream, TAC__UNUSED uint32_t code,
                            TAC__UNUSED void *data) {
    tac__call *call = nghttp2_session_get_stream_user_data(http2, stream);
    if (call)
        end_call(call, false);
    return 0;
}

void tac__session_set_refusal(tac__session *session, const char *reason) {
    session->refusal = reason;
}

void tac__session_receive(tac__session *session, const uint8_t *bytes, size_t size) {
    if (session->is_leaving)
        return;
    nghttp2_session *http2 = session->peer.http2;
    size_t streams = session->peer.service->limits.streams;
    ssize_t result = nghttp2_session_mem_recv(http2, bytes, size);
    if (result < 0)
        tac__session_leave(session, nghttp2_strerror((int)result));
    else if (nghttp2_session_get_outbound_queue_size(http2) >
             QUEUED_FRAMES_A_STREAM * streams + QUEUED_CONTROL_FRAMES)
        tac__session_leave(session, "the client sends and does not read");
}

/* Writing */

static int on_frame_sent(nghttp2_session *http2, const nghttp2_frame *frame, void *data) {
    if (!ends_stream(frame))
        return 0;
    tac__session *session = data;
    int32_t stream = frame->hd.stream_id;
    tac__call *call = nghttp2_session_get_stream_user_data(http2, stream);
    if (call) {
        nghttp2_session_set_stream_user_data(http2, stream, NULL);
        LIST_REMOVE(call, link);
        LIST_INSERT_HEAD(&session->batched, call, link);
    }
    /* Spare the client the rest of a request that is already refused. */
    if (!nghttp2_session_get_stream_remote_close(http2, stream))
        nghttp2_submit_rst_stream(http2, 0, stream, NGHTTP2_NO_ERROR);
    return 0;
}

static bool fill_batch(tac__session *session) {
    while (session->batch.count < BATCH_BYTES) {
        const uint8_t *bytes;
        ssize_t result = nghttp2_session_mem_send(session->peer.http2, &bytes);
        if (result <= 0)
            return result == 0;
        size_t size = (size_t)result;
        if (!tac__vector_reserve(NULL, &session->batch, size))
            return false;
        memcpy(session->batch.items + session->batch.count, bytes, size);
        session->batch.count += size;
    }
    return true;
}

ProtobufCBinaryData tac__session_output(tac__session *session) {
    if (!session->batch.count && !fill_batch(session)) {
        session->batch.count = 0;
        session->is_leaving = true;
    }
    return (ProtobufCBinaryData){.len = session->batch.count, .data = session->batch.items};
}

static void keep_latest_written(tac__session *session, size_t room) {
    for (tac__call *call = LIST_FIRST(&session->written), *next; call; call = next) {
        next = LIST_NEXT(call, link);
        if (call->settled && call->stage == TAC__CALL_REPLIED && call->held_bytes <= room)
            room -= call->held_bytes;
        else
            end_call(call, true);
    }
}

void tac__session_written(tac__session *session) {
    session->batch.count = 0;
    if (session->batch.capacity > IDLE_BATCH_BYTES) {
        tac__vector_free(NULL, &session->batch);
        memset(&session->batch, 0, sizeof session->batch);
    }
    while (!LIST_EMPTY(&session->batched)) {
        tac__call *call = LIST_FIRST(&session->batched);
        LIST_REMOVE(call, link);
        LIST_INSERT_HEAD(&session->written, call, link);
    }
    keep_latest_written(session, session->peer.service->limits.written_bytes);
}

/* Lifetime */

static bool start_http2(tac__session *session) {
    nghttp2_session_callbacks *callbacks = NULL;
    nghttp2_option *options = NULL;
    int failure = nghttp2_session_callbacks_new(&callbacks) || nghttp2_option_new(&options);
    if (!failure) {
        nghttp2_session_callbacks_set_on_begin_headers_callback(callbacks, on_begin_headers);
        nghttp2_session_callbacks_set_on_header_callback(callbacks, on_header);
        nghttp2_session_callbacks_set_on_data_chunk_recv_callback(callbacks, on_data);
        nghttp2_session_callbacks_set_on_frame_recv_callback(callbacks, on_frame_received);
        nghttp2_session_callbacks_set_on_frame_send_callback(callbacks, on_frame_sent);
        nghttp2_session_callbacks_set_on_stream_close_callback(callbacks, on_stream_closed);
        nghttp2_option_set_no_closed_streams(options, 1);
        nghttp2_option_set_stream_reset_rate_limit(options, CANCELS_A_SECOND, CANCELS_A_SECOND);
        failure = nghttp2_session_server_new2(&session->peer.http2, callbacks, session, options);
    }
    nghttp2_option_del(options);
    nghttp2_session_callbacks_del(callbacks);
    return !failure;
}

static bool greet(const tac__peer *peer) {
    const nghttp2_settings_entry settings[] = {
        {NGHTTP2_SETTINGS_MAX_CONCURRENT_STREAMS, peer->service->limits.streams},
        {NGHTTP2_SETTINGS_MAX_HEADER_LIST_SIZE, HEADER_BYTES},
        {NGHTTP2_SETTINGS_INITIAL_WINDOW_SIZE, WINDOW_BYTES},
    };
    return !nghttp2_submit_settings(peer->http2, 0, settings, TAC__LENGTH(settings)) &&
           !nghttp2_session_set_local_window_size(peer->http2, 0, 0, WINDOW_BYTES);
}

tac__session *tac__session_new(tac__service *service, void (*wake)(void *data), void *data) {
    tac__session *session = calloc(1, sizeof *session);
    if (!session)
        return NULL;
    session->peer = (tac__peer){.service = service, .wake = wake, .data = data};
    if (start_http2(session) && greet(&session->peer))
        return session;
    tac__session_free(session);
    return NULL;
}

void tac__session_leave(tac__session *session, const char *reason) {
    nghttp2_session *http2 = session->peer.http2;
    nghttp2_submit_goaway(http2, 0, nghttp2_session_get_last_proc_stream_id(http2),
                          NGHTTP2_NO_ERROR, (const uint8_t *)reason, strlen(reason));
    session->is_leaving = true;
}

bool tac__session_is_over(const tac__session *session) {
    nghttp2_session *http2 = session->peer.http2;
    return session->is_leaving || (!session->batch.count && !nghttp2_session_want_read(http2) &&
                                   !nghttp2_session_want_write(http2));
}

void tac__session_free(tac__session *session) {
    if (!session)
        return;
    keep_latest_written(session, 0);
    while (!LIST_EMPTY(&session->batched))
        end_call(LIST_FIRST(&session->batched), false);
    while (!LIST_EMPTY(&session->open))
        end_call(LIST_FIRST(&session->open), false);
    nghttp2_session_del(session->peer.http2);
    tac__vector_free(NULL, &session->batch);
    free(session);
}
