#include "remote/session.h"

#include "base/memory.h"
#include "remote/call.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_HEADER_BYTES = 16 << 10,
    HEADER_OVERHEAD = 32, /* what HTTP/2 counts for a field beside its name and value */
    WINDOW_BYTES = 4 << 20,
    BATCH_BYTES = 240 << 10,
    IDLE_BATCH_BYTES = 16 << 10, /* a larger buffer is freed once it is written */
    QUEUED_FRAMES_PER_STREAM = 4,
    QUEUED_CONTROL_FRAMES = 1000,
    /* nghttp2's default is 33, which a script can exceed. Its connection would then be closed, and
     * the calls in flight would fail. */
    MAX_CANCELS_PER_SECOND = 100000,
};

/* The headers being read. Those of two streams never interleave. */
typedef struct request_headers {
    size_t size;
    bool is_post, is_grpc;
    char path[128];
} request_headers;

typedef TAILQ_HEAD(call_list, tac__call) call_list;

struct tac__session {
    tac__peer peer;
    request_headers headers;
    TAC__VECTOR(uint8_t) batch; /* output that the socket has not yet taken */

    /* A call moves through these lists in turn. */
    call_list open;       /* its stream is open */
    call_list batched;    /* the end of its answer is in `batch` */
    call_list written;    /* the socket has its answer, but a cancel may be on its way */
    size_t written_bytes; /* that those calls hold */

    const char *refusal; /* why new calls are refused, or NULL */
    bool is_closing;
};

static void move_call(tac__call *call, call_list *from, call_list *to) {
    TAILQ_REMOVE(from, call, link);
    TAILQ_INSERT_TAIL(to, call, link);
}

static void end_call(tac__call *call, call_list *from, bool written) {
    TAILQ_REMOVE(from, call, link);
    tac__call_end(call, written);
}

static void end_written_call(tac__session *session, tac__call *call, bool written) {
    session->written_bytes -= call->held_bytes;
    end_call(call, &session->written, written);
}

/* Reading */

/* Steps over `prefix`, if the text starts with it. */
static bool skip_prefix(const char **text, const char *prefix) {
    size_t size = strlen(prefix);
    if (strncmp(*text, prefix, size) != 0)
        return false;
    *text += size;
    return true;
}

/* A path is "/SERVICE/METHOD". */
static const tac__method *find_method(const tac__service *service, const char *path) {
    if (!skip_prefix(&path, "/") || !skip_prefix(&path, service->name) || !skip_prefix(&path, "/"))
        return NULL;
    for (size_t i = 0; i < service->method_count; i++)
        if (strcmp(path, service->methods[i].name) == 0)
            return &service->methods[i];
    return NULL;
}

static void open_call(tac__session *session, int32_t stream) {
    const request_headers *headers = &session->headers;
    tac__peer *peer = &session->peer;
    const tac__method *method = find_method(peer->service, headers->path);
    if (!headers->is_post || !headers->is_grpc) {
        tac__peer_refuse(peer, stream, "415", TAC__GRPC_INTERNAL, "this server speaks only gRPC");
        return;
    }
    if (session->refusal) {
        tac__peer_refuse(peer, stream, "200", TAC__GRPC_RESOURCE_EXHAUSTED, session->refusal);
        return;
    }
    if (!method) {
        char message[sizeof "there is no method " + sizeof headers->path];
        snprintf(message, sizeof message, "there is no method %s", headers->path);
        tac__peer_refuse(peer, stream, "200", TAC__GRPC_UNIMPLEMENTED, message);
        return;
    }
    tac__call *call = tac__call_new(peer, stream, method);
    if (call) {
        TAILQ_INSERT_TAIL(&session->open, call, link);
        nghttp2_session_set_stream_user_data(peer->http2, stream, call);
    }
}

static int on_begin_headers(TAC__UNUSED nghttp2_session *http2,
                            TAC__UNUSED const nghttp2_frame *frame, void *data) {
    tac__session *session = data;
    session->headers = (request_headers){0};
    return 0;
}

static int on_header(nghttp2_session *http2, const nghttp2_frame *frame, const uint8_t *name_bytes,
                     size_t name_size, const uint8_t *value_bytes, size_t value_size,
                     TAC__UNUSED uint8_t flags, void *data) {
    tac__session *session = data;
    request_headers *headers = &session->headers;
    const char *name = (const char *)name_bytes; /* nghttp2 terminates both */
    const char *value = (const char *)value_bytes;
    headers->size += name_size + value_size + HEADER_OVERHEAD;
    if (headers->size > MAX_HEADER_BYTES) {
        nghttp2_submit_rst_stream(http2, 0, frame->hd.stream_id, NGHTTP2_ENHANCE_YOUR_CALM);
        return NGHTTP2_ERR_TEMPORAL_CALLBACK_FAILURE;
    }
    if (strcmp(name, ":path") == 0)
        memcpy(headers->path, value, TAC__MIN(value_size, sizeof headers->path - 1));
    else if (strcmp(name, ":method") == 0)
        headers->is_post = strcmp(value, "POST") == 0;
    else if (strcmp(name, "content-type") == 0)
        headers->is_grpc = skip_prefix(&value, "application/grpc");
    return 0;
}

static int on_data(nghttp2_session *http2, TAC__UNUSED uint8_t flags, int32_t stream,
                   const uint8_t *bytes, size_t size, TAC__UNUSED void *data) {
    tac__call *call = nghttp2_session_get_stream_user_data(http2, stream);
    if (call)
        tac__call_receive(call, bytes, size);
    return 0;
}

static tac__call *find_call(const call_list *calls, int32_t stream) {
    tac__call *call = TAILQ_FIRST(calls);
    while (call && call->stream != stream)
        call = TAILQ_NEXT(call, link);
    return call;
}

/* nghttp2 forgets a stream once its answer is sent. But a client that cancels has not yet received
 * that answer, and will discard it, so it does not count as written. */
static void cancel_answered(tac__session *session, const nghttp2_rst_stream *reset) {
    if (reset->error_code == NGHTTP2_NO_ERROR)
        return;
    tac__call *call = find_call(&session->batched, reset->hd.stream_id);
    if (call)
        end_call(call, &session->batched, false);
    call = find_call(&session->written, reset->hd.stream_id);
    if (call)
        end_written_call(session, call, false);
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
                            void *data) {
    tac__session *session = data;
    tac__call *call = nghttp2_session_get_stream_user_data(http2, stream);
    if (call)
        end_call(call, &session->open, false);
    return 0;
}

void tac__session_set_refusal(tac__session *session, const char *reason) {
    session->refusal = reason;
}

/* Frames pile up if a client provokes answers, such as to pings, and does not read them. */
static bool is_flooded(const tac__peer *peer) {
    size_t streams = peer->service->limits.streams;
    return nghttp2_session_get_outbound_queue_size(peer->http2) >
           QUEUED_FRAMES_PER_STREAM * streams + QUEUED_CONTROL_FRAMES;
}

void tac__session_receive(tac__session *session, const uint8_t *bytes, size_t size) {
    if (session->is_closing)
        return;
    ssize_t result = nghttp2_session_mem_recv(session->peer.http2, bytes, size);
    if (result < 0)
        tac__session_close(session, nghttp2_strerror((int)result));
    else if (is_flooded(&session->peer))
        tac__session_close(session, "the client sends and does not read");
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
        move_call(call, &session->open, &session->batched);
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
        session->is_closing = true;
    }
    return (ProtobufCBinaryData){.len = session->batch.count, .data = session->batch.items};
}

/* Ends the oldest written calls, until the others hold at most `room` bytes. */
static void trim_written(tac__session *session, size_t room) {
    while (!TAILQ_EMPTY(&session->written) && session->written_bytes > room)
        end_written_call(session, TAILQ_FIRST(&session->written), true);
}

/* A call is kept for a while only if its owner wants to hear of a late cancel. */
static void mark_written(tac__session *session, tac__call *call) {
    size_t room = session->peer.service->limits.written_bytes;
    if (!call->settled || call->stage != TAC__CALL_REPLIED || call->held_bytes > room) {
        end_call(call, &session->batched, true);
        return;
    }
    trim_written(session, room - call->held_bytes);
    session->written_bytes += call->held_bytes;
    move_call(call, &session->batched, &session->written);
}

void tac__session_written(tac__session *session) {
    session->batch.count = 0;
    if (session->batch.capacity > IDLE_BATCH_BYTES) {
        tac__vector_free(NULL, &session->batch);
        memset(&session->batch, 0, sizeof session->batch);
    }
    while (!TAILQ_EMPTY(&session->batched))
        mark_written(session, TAILQ_FIRST(&session->batched));
}

/* Lifetime */

static void set_callbacks(nghttp2_session_callbacks *callbacks) {
    nghttp2_session_callbacks_set_on_begin_headers_callback(callbacks, on_begin_headers);
    nghttp2_session_callbacks_set_on_header_callback(callbacks, on_header);
    nghttp2_session_callbacks_set_on_data_chunk_recv_callback(callbacks, on_data);
    nghttp2_session_callbacks_set_on_frame_recv_callback(callbacks, on_frame_received);
    nghttp2_session_callbacks_set_on_frame_send_callback(callbacks, on_frame_sent);
    nghttp2_session_callbacks_set_on_stream_close_callback(callbacks, on_stream_closed);
}

static bool start_http2(tac__session *session) {
    nghttp2_session_callbacks *callbacks = NULL;
    nghttp2_option *options = NULL;
    bool is_started = false;
    if (nghttp2_session_callbacks_new(&callbacks) == 0 && nghttp2_option_new(&options) == 0) {
        set_callbacks(callbacks);
        nghttp2_option_set_no_closed_streams(options, 1);
#ifdef TACTUS_NGHTTP2_LIMITS_RESETS
        nghttp2_option_set_stream_reset_rate_limit(options, MAX_CANCELS_PER_SECOND,
                                                   MAX_CANCELS_PER_SECOND);
#endif
        is_started =
            nghttp2_session_server_new2(&session->peer.http2, callbacks, session, options) == 0;
    }
    nghttp2_option_del(options);
    nghttp2_session_callbacks_del(callbacks);
    return is_started;
}

static bool send_settings(const tac__peer *peer) {
    const nghttp2_settings_entry settings[] = {
        {NGHTTP2_SETTINGS_MAX_CONCURRENT_STREAMS, peer->service->limits.streams},
        {NGHTTP2_SETTINGS_MAX_HEADER_LIST_SIZE, MAX_HEADER_BYTES},
        {NGHTTP2_SETTINGS_INITIAL_WINDOW_SIZE, WINDOW_BYTES},
    };
    return nghttp2_submit_settings(peer->http2, 0, settings, TAC__LENGTH(settings)) == 0 &&
           nghttp2_session_set_local_window_size(peer->http2, 0, 0, WINDOW_BYTES) == 0;
}

tac__session *tac__session_new(tac__service *service, void (*wake)(void *data), void *data) {
    tac__session *session = calloc(1, sizeof *session);
    if (!session)
        return NULL;
    session->peer = (tac__peer){.service = service, .wake = wake, .wake_data = data};
    TAILQ_INIT(&session->open);
    TAILQ_INIT(&session->batched);
    TAILQ_INIT(&session->written);
    if (start_http2(session) && send_settings(&session->peer))
        return session;
    tac__session_free(session);
    return NULL;
}

void tac__session_close(tac__session *session, const char *reason) {
    nghttp2_session *http2 = session->peer.http2;
    nghttp2_submit_goaway(http2, 0, nghttp2_session_get_last_proc_stream_id(http2),
                          NGHTTP2_NO_ERROR, (const uint8_t *)reason, strlen(reason));
    session->is_closing = true;
}

bool tac__session_is_over(const tac__session *session) {
    nghttp2_session *http2 = session->peer.http2;
    if (session->is_closing)
        return true;
    return !session->batch.count && !nghttp2_session_want_read(http2) &&
           !nghttp2_session_want_write(http2);
}

void tac__session_free(tac__session *session) {
    if (!session)
        return;
    trim_written(session, 0);
    while (!TAILQ_EMPTY(&session->batched))
        end_call(TAILQ_FIRST(&session->batched), &session->batched, false);
    while (!TAILQ_EMPTY(&session->open))
        end_call(TAILQ_FIRST(&session->open), &session->open, false);
    nghttp2_session_del(session->peer.http2);
    tac__vector_free(NULL, &session->batch);
    free(session);
}
